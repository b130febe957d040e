from pydantic import Field, PositiveInt

from sparkjobs.reports.findings.settings import QuotingSettings
from udfs.vocabulary.tables import Group


class Settings(QuotingSettings):
    positional = ("start", "end")
    question = True

    start: str
    """A concept's id, or any of its names."""
    end: str | None = None
    """The concept to reach. Without it, the ends are those that are never joined to the start directly."""
    groups: list[Group] = Field([Group.CHEMICAL, Group.DISORDER, Group.GENE], min_length=1)
    """Without `end`: the semantic groups of the ends."""
    until: int | None = Field(None, ge=1000, le=9999)
    """Use only what was published in this year or earlier."""
    top: int = Field(50, ge=1, le=1000)
    """How many ends to list."""
    min_citations: PositiveInt = 1
    """Leave out steps that fewer citations assert."""

    def needs_graphframes(self) -> bool:
        return True
