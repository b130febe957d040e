"""The graph as it stood in a year. Each pass keeps only a few numbers for each concept, and the steps around some."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np
import pyarrow as pa

from sparkjobs.runtime.edges import over_edges
from sparkjobs.spark.distributed import Distributed
from sparkjobs.store.workspace import Workspace
from udfs.arrays import Floats, Ints, Mask, concatenate, take
from udfs.graph.tables import COOCCURRENCE_EDGES, PREDICATION_EDGES
from udfs.knowledge.steps import STEP_COLUMNS, Pairs, Steps

Answer = TypeVar("Answer")

_NONE = np.zeros(0, np.int32)
NO_STEPS = Steps(_NONE, _NONE, _NONE, _NONE, np.zeros(0))


class Survey(NamedTuple):
    totals: Floats
    """As `Steps.totals` gives them."""
    steps: Steps
    """Those that leave the concepts that were asked about."""
    related: Ints
    """The concepts that any triple joins to the start."""


@dataclass(frozen=True)
class DatedGraph:
    workspace: Workspace
    ids: pa.Array
    until: int | None
    min_citations: int

    def survey(self, start: int, is_asked: Mask) -> Survey:
        ids, until, least = self.ids, self.until, self.min_citations

        def of_part(edges: pa.Table) -> Survey:
            steps, related = Steps.of(edges, ids, until, least), Pairs.in_triples(edges, ids, until).partners(start)
            return Survey(steps.totals(len(ids)), steps.leaving(is_asked), related)

        def merged(surveys: Iterable[Survey]) -> Iterator[Survey]:
            totals, steps, related = np.zeros((3, len(ids))), [NO_STEPS], [NO_STEPS.far]
            for each in surveys:
                totals += each.totals
                steps.append(each.steps)
                related.append(each.related)
            yield Survey(totals, concatenate(steps), np.concatenate(related))

        return next(merged(self._over_triples(of_part).map_partitions(merged).gather()))

    def steps_leaving(self, is_near: Mask, is_far: Mask) -> Steps:
        ids, until, least = self.ids, self.until, self.min_citations

        def of_part(edges: pa.Table) -> Steps:
            steps = Steps.of(edges, ids, until, least).leaving(is_near)
            return take(steps, is_far[steps.far])

        return concatenate([NO_STEPS, *self._over_triples(of_part).gather()])

    def companions(self, start: int) -> tuple[Floats, Ints]:
        """How many concepts share a sentence with each; and those that share one with the start."""
        concepts = len(self.ids)

        def of_part(pairs: Pairs) -> Floats:
            return np.array([pairs.degrees(concepts), np.bincount(pairs.partners(start), minlength=concepts)])

        degrees, with_start = self._sum_over_pairs(of_part) + np.zeros((2, concepts))
        return degrees, np.flatnonzero(with_start)

    def spread(self, weights: Floats) -> Floats:
        """For each concept, the sum of the weights of those that share a sentence with it."""
        return self._sum_over_pairs(lambda pairs: pairs.spread(weights)) + np.zeros(len(weights))

    def _over_triples(self, function: Callable[[pa.Table], Answer]) -> Distributed[Answer]:
        columns = STEP_COLUMNS + ["negated_by_year"] * bool(self.until)
        return over_edges(self.workspace, PREDICATION_EDGES, columns, function)

    def _sum_over_pairs(self, function: Callable[[Pairs], Floats]) -> Floats | int:
        ids, until = self.ids, self.until
        columns = [*COOCCURRENCE_EDGES.key] + ["first_year"] * bool(until)
        sums = over_edges(
            self.workspace, COOCCURRENCE_EDGES, columns, lambda edges: function(Pairs.in_sentences(edges, ids, until))
        )
        return sum(sums.map_partitions(lambda some: [sum(some)]).gather())
