from pydantic import Field

from sparkjobs.runtime.settings import ResultSettings
from sparkjobs.runtime.since import Since


class Settings(ResultSettings):
    positional = ("watched",)
    question = True

    watched: list[str] = Field(min_length=1)
    """Concepts by id or any name, and statements such as "aspirin PREVENTS dementia" or "TREATS gout"."""
    since: Since | None = None
    """The first run of `ingest` to report on, or the first day, as YYYY-MM-DD. By default, the last."""
