from pydantic import PositiveInt

from sparkjobs.runtime.settings import ResultSettings


class QuotingSettings(ResultSettings):
    quoted_records: PositiveInt = 120_000
    """The report quotes and saves citations from shards that hold about this many records, and reads other shards only
    for a count that would have no sentence. Raise it for a fuller and slower report. It changes no count."""
