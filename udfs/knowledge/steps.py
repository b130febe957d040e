"""The graph's edges as arrays of numbers, as they stood in some year. A concept's number is its place among the ids."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import NOWHERE, Floats, Ints, Mask, concatenate, parent_rows, places_among, take, to_numpy

RAISING = ("CAUSES", "STIMULATES", "AUGMENTS", "PREDISPOSES", "PRODUCES", "COMPLICATES")
LOWERING = ("TREATS", "PREVENTS", "INHIBITS", "DISRUPTS")
ONE_WAY = (*RAISING, *LOWERING, "AFFECTS", "CONVERTS_TO")
BOTH_WAYS = (
    *("ASSOCIATED_WITH", "COEXISTS_WITH", "INTERACTS_WITH"),
    *("POSITIVELY_CORRELATES_WITH", "NEGATIVELY_CORRELATES_WITH"),
)
PREDICATES = (*ONE_WAY, *BOTH_WAYS)
"""Others, such as LOCATION_OF and ISA, carry no influence and make no step."""

STEP_KINDS = pa.array([name for predicate in PREDICATES for name in (f"{predicate}>", f"<{predicate}")])
"""Each predicate, walked from its subject and then from its object."""
RUNS_FORWARD = np.ravel([(True, predicate in BOTH_WAYS) for predicate in PREDICATES])
RUNS_BACKWARD = np.ravel([(predicate in BOTH_WAYS, True) for predicate in PREDICATES])
SIGN = np.repeat([(predicate in RAISING) - (predicate in LOWERING) for predicate in PREDICATES], 2)

STEP_COLUMNS = ["src", "predicate", "dst", "citations", "negated_citations", "years", "citations_by_year"]
DOUBLING_YEARS = 5
_UNIT_YEAR, _YEARS_AROUND = 2000, 100


class Steps(NamedTuple):
    """Step i leads from `near[i]` to `far[i]`. It is a triple that is asserted more often than it is denied."""

    near: Ints
    far: Ints
    kind: Ints
    citations: Ints
    recency: Floats
    """Its citations, each weighing twice as much as one that is `DOUBLING_YEARS` older."""

    @classmethod
    def of(cls, edges: pa.Table, ids: pa.Array, until: int | None, min_citations: int = 1) -> "Steps":
        """Each from its subject. `edges` has STEP_COLUMNS and, with `until`, `negated_by_year`."""
        edge, year = parent_rows(edges["years"]), to_numpy(pc.list_flatten(edges["years"]))
        counts = year <= (until or np.inf)

        def summed(column: str, weights: Floats | Mask) -> Floats:
            return _sums(edge, to_numpy(pc.list_flatten(edges[column])) * weights, len(edges))

        asserted, denied = to_numpy(edges["citations"]), to_numpy(edges["negated_citations"])
        if until:
            asserted, denied = summed("citations_by_year", counts).astype(int), summed("negated_by_year", counts)
        worth = np.exp2((year - _UNIT_YEAR).clip(-_YEARS_AROUND, _YEARS_AROUND) / DOUBLING_YEARS)
        near, far = places_among(edges["src"], ids), places_among(edges["dst"], ids)
        predicate = places_among(edges["predicate"], pa.array(PREDICATES))
        is_step = (predicate != NOWHERE) & (near != far) & (asserted >= min_citations) & (asserted > denied)
        return take(cls(near, far, 2 * predicate, asserted, summed("citations_by_year", worth * counts)), is_step)

    def reversed(self) -> "Steps":
        return self._replace(near=self.far, far=self.near, kind=self.kind ^ 1)

    def leaving(self, is_near: Mask) -> "Steps":
        """Those that touch the marked concepts, each turned to lead away from them.

        >>> treats = 2 * PREDICATES.index("TREATS")
        >>> steps = Steps(np.array([0, 1]), np.array([1, 2]), np.full(2, treats), np.ones(2), np.ones(2))
        >>> from_one = steps.leaving(np.array([False, True, False]))
        >>> from_one.far.tolist(), STEP_KINDS.take(from_one.kind).to_pylist()
        ([2, 0], ['TREATS>', '<TREATS'])
        """
        return concatenate([take(self, is_near[self.near]), take(self, is_near[self.far]).reversed()])

    def totals(self, concepts: int) -> Floats:
        """Three rows: each concept's steps, their citations and their recency."""
        weights = None, self.citations, self.recency
        return np.array([sum(np.bincount(end, each, concepts) for end in self[:2]) for each in weights], float)


class Pairs(NamedTuple):
    """Concepts `one[i]` and `other[i]` are joined, in no direction."""

    one: Ints
    other: Ints

    @classmethod
    def in_sentences(cls, edges: pa.Table, ids: pa.Array, until: int | None) -> "Pairs":
        """From `kind`, `src` and `dst` of `cooccurrence_edges` and, with `until`, `first_year`."""
        counts = places_among(edges["kind"], pa.array(["sentence"])) != NOWHERE
        if until:
            counts &= to_numpy(edges["first_year"].fill_null(until + 1)) <= until
        return cls(*(places_among(edges[end], ids)[counts] for end in ("src", "dst")))

    @classmethod
    def in_triples(cls, edges: pa.Table, ids: pa.Array, until: int | None) -> "Pairs":
        """With any predicate, and even if it is only denied or tested."""
        pairs = cls(places_among(edges["src"], ids), places_among(edges["dst"], ids))
        by_then = parent_rows(edges["years"])[to_numpy(pc.list_flatten(edges["years"])) <= until] if until else None
        return pairs if by_then is None else take(pairs, np.bincount(by_then, minlength=len(edges)) > 0)

    def spread(self, weights: Floats) -> Floats:
        """For each concept, the sum of the weights of those that it is joined to.

        >>> Pairs(np.array([0, 1]), np.array([1, 2])).spread(np.array([1.0, 10.0, 100.0])).tolist()
        [10.0, 101.0, 10.0]
        """
        size = len(weights)
        return _sums(self.one, weights[self.other], size) + _sums(self.other, weights[self.one], size)

    def degrees(self, concepts: int) -> Ints:
        return np.bincount(self.one, minlength=concepts) + np.bincount(self.other, minlength=concepts)

    def partners(self, concept: int) -> Ints:
        return np.concatenate([self.other[self.one == concept], self.one[self.other == concept]])


def _sums(places: Ints, values: Floats, size: int) -> Floats:
    return np.bincount(places, values, size).astype(float, copy=False)  # of no values, NumPy gives integers
