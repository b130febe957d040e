"""What shapes the graph's tables."""

from typing import Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from udfs.imports.sources import Source
from udfs.parameters import Parameters

EdgeKind = Literal["predication", "mesh", "sentence"]


class GraphParameters(Parameters):
    """The store keeps those that are given, for later runs."""

    sources: list[Source] | None = Field(None, min_length=1)
    """Whose predications to use; by default `citemill`, from the text, and `indexing`, from the headings. Without
    `citemill`, no sentences are paired. With only imported sources, `annotate` is not needed."""
    min_citations: PositiveInt = 1
    """Leave out co-occurrences that are in fewer citations than this."""
    centrality: bool = True
    """Compute PageRank and connected components."""
    centrality_days: NonNegativeInt = 7
    """After an update, a graph of over four million edges keeps its PageRank and components for so many days."""
    centrality_edges: list[EdgeKind] = Field(["predication"], min_length=1)
    """The kinds of edge that degree, PageRank and components follow."""
    pagerank_iterations: PositiveInt = 20
    """Rounds of PageRank."""
