from typing import Self

from pydantic import model_validator

from sparkjobs.runtime.settings import Address, ResultSettings
from sparkjobs.runtime.since import Since


class Settings(ResultSettings):
    positional = ("watched",)
    question = True

    watched: tuple[str, ...] = ()
    """Concepts by id or any name, variants, and statements such as "aspirin PREVENTS dementia" or "TREATS gout"."""
    watch_list: Address | None = None
    """A file with more of the same: one on each line, or in columns headed Concept, Gene, Drug and the like."""
    narrower: bool = False
    """Take in the concepts below each, such as the members of a class of drugs."""
    since: Since | None = None
    """The first run of `ingest` to report on, or the first day, as YYYY-MM-DD. By default, the last run."""

    @model_validator(mode="after")
    def _watches_something(self) -> Self:
        if not self.watched and not self.watch_list:
            raise ValueError("name a concept, a variant or a statement to watch, or give a file as `watch_list`")
        return self
