from typing import Literal, Self

from pydantic import Field, model_validator

from sparkjobs.runtime.settings import TopicSettings
from sparkjobs.runtime.since import Since

TableName = Literal[
    "citations",
    "features",
    "document_frequencies",
    "concepts",
    "headings",
    "mentions",
    "predications",
    "variants",
    "variant_drug",
    "indexing_predications",
    "studies",
    "vertices",
    "cooccurrence_edges",
    "predication_edges",
    "changes",
    "rejects",
]


class Settings(TopicSettings):
    positional = ("table",)
    question = False

    table: list[Literal[TableName, "graph"]] = Field(min_length=1)
    """The tables to write, or `graph` for the formats kgx and vosviewer."""
    format: Literal["parquet", "csv", "delta", "kgx", "vosviewer"] = "parquet"
    """Run again, a Delta export brings itself up to date."""
    columns: list[str] | None = None
    """Only these columns. The others are never read."""
    since: Since | None = None
    """Only what changed in or after this run of `ingest` (a number) or on or after this day (YYYY-MM-DD).
    `changes` is written beside it, to say which PMIDs to remove. It needs a folder apart from the whole copy."""
    include_retracted: bool = False
    """Keep the mentions and predications of retracted citations."""

    @model_validator(mode="after")
    def _fits_the_format(self) -> Self:
        is_graph = self.format in ("kgx", "vosviewer")
        if "graph" in self.table and not is_graph:
            raise ValueError("`graph` needs the format kgx or vosviewer. For a table, export predication_edges")
        if is_graph and (self.table != ["graph"] or self.columns):
            raise ValueError(f"the format {self.format} is for `graph` alone, with no other table and no `columns`")
        if self.since and self.format not in ("parquet", "csv"):
            raise ValueError(f"`since` is for parquet and csv. An export as {self.format} is always current as a whole")
        if not is_graph and (self.query is not None or self.pmids is not None):
            raise ValueError("a topic applies only to `graph`. For a topic's citations, use `citemill select`")
        return self

    def needs_graphframes(self) -> bool:
        return any(name == "vertices" or name.endswith("_edges") for name in self.table)
