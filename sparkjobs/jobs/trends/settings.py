from pydantic import Field

from sparkjobs.reports.findings.settings import QuotingSettings
from sparkjobs.runtime.settings import TopicSettings
from udfs.imports.sources import NATIVE, Source
from udfs.knowledge.tables import GroupOrDrug


class Settings(TopicSettings, QuotingSettings):
    since: int = Field(ge=1000, le=9999)
    """The first year of the recent period. All earlier years are the other."""
    top: int = Field(100, ge=1, le=200)
    """How many concepts, and how many statements, to list for each trend."""
    groups: list[GroupOrDrug] | None = Field(None, min_length=1)
    """List only concepts of these semantic groups, or drugs, and statements that have one."""
    sources: list[Source] = Field([NATIVE], min_length=1)
    """Whose predications to use. The indexing is not a default, because recent citations have none yet."""
