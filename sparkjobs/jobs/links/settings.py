from pydantic import Field, PositiveInt

from sparkjobs.reports.findings.settings import QuotingSettings
from udfs.knowledge.tables import GroupOrDrug


class Settings(QuotingSettings):
    positional = ("start", "end")
    question = True

    start: str
    """A concept's id, or any of its names."""
    end: str | None = None
    """The concept to reach. Without it, the ends are those that no citation has together with the start."""
    groups: list[GroupOrDrug] | None = Field(None, min_length=1)
    """The semantic groups of the leads, or `drug`; by default chemicals, disorders and genes. With `end`, those of the
    concepts between; by default any."""
    until: int | None = Field(None, ge=1000, le=9999)
    """Use only what was published in this year or earlier."""
    top: int = Field(50, ge=1, le=1000)
    """Without `end`: how many leads to list."""
    min_citations: PositiveInt = 1
    """Leave out steps that fewer citations assert."""

    def needs_graphframes(self) -> bool:
        return True
