from pydantic import Field

from sparkjobs.reports.findings.settings import QuotingSettings
from sparkjobs.runtime.settings import TopicSettings
from udfs.imports.sources import Source


class Settings(TopicSettings, QuotingSettings):
    positional = ("concept",)

    concept: str
    """An id, or any of the concept's names; or a variant, such as rs4244285 or CYP2C19*2."""
    narrower: bool = False
    """Take in the concepts below it, such as the members of a class of drugs."""
    sources: list[Source] | None = Field(None, min_length=1)
    """Whose predications to use; by default citemill's own and the indexing."""

    def needs_graphframes(self) -> bool:
        return True
