from pydantic import Field

from sparkjobs.runtime.settings import TopicSettings


class Settings(TopicSettings):
    include_retracted: bool = True
    """Keep retracted citations, as PubMed does. The column `retracted` flags them."""
    columns: list[str] | None = Field(None, min_length=1)
    """Only these columns in `citations.parquet`. A search with thousands of hits is far quicker so."""
    csv: bool = False
    """Also write `citations.csv`, for a spreadsheet."""
    ris: bool = False
    """Also write `citations.ris`, for a reference manager or a screening tool."""
