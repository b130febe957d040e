"""How much each statement tells about a topic, and how much the topic is about each concept."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import NOWHERE, Floats, Ints, Mask, group_starts, index_in, pair_keys, to_numpy, whole
from udfs.schema import with_columns
from udfs.studies.tables import StudyKind
from udfs.summary.statements import Stance, Statement
from udfs.summary.support import TRIPLE, stances, statement_numbers, triple_keys

PREDICATION_COLUMNS = ["pmid", *TRIPLE, "negated", "hedged", "confidence", "source"]

STUDY_WEIGHTS = {
    StudyKind.GUIDELINE: 2.0,
    StudyKind.SYSTEMATIC_REVIEW: 2.0,
    StudyKind.RANDOMIZED_TRIAL: 2.0,
    StudyKind.TRIAL: 1.5,
    StudyKind.OBSERVATIONAL: 1.2,
    StudyKind.CASE_REPORT: 0.7,
    StudyKind.ANIMAL: 0.6,
    StudyKind.IN_VITRO: 0.5,
    StudyKind.COMMENT: 0.5,
    StudyKind.PROTOCOL: 0.5,
    StudyKind.NOTICE: 0.0,
}
"""What a citation of each kind is worth, after the usual levels of evidence. Any other is worth 1."""
STANCE_WEIGHTS = {Stance.ASSERTS: 1.0, Stance.DENIES: 1.0, Stance.HEDGES: 0.6}
"""A denial tells as much about a topic as an assertion does."""
IMPORTED_CONFIDENCE = 0.7  # imported rows have none of their own
UNANNOTATED_CHANCE = 0.5  # that a citation is about an argument, where nothing else is known of the citation
LEAST_CHANCE = 0.02
SURENESS_EXPONENT = 1.5  # so that many faint chances, as of "Research", count for less than a few strong ones
DECIMALS = 9  # beyond these, a sum depends on the order of its rows
_GOLDEN_RATIO = (5**0.5 - 1) / 2


class Weighed(NamedTuple):
    """What the weighed citations give for one statement."""

    weight: float
    pmids: Ints
    """Those that assert it."""
    sources: frozenset[str] = frozenset()
    confidences: Sequence[float] = ()
    """One for each citation."""
    subject_chance: float = UNANNOTATED_CHANCE
    """The median chance that a citation is mainly about its subject."""


def in_sample(pmids: Ints, share: float) -> Mask:
    """An even sample that depends on nothing but the PMID.

    >>> int(in_sample(np.arange(1000), 0.1).sum())
    100
    """
    return pmids * _GOLDEN_RATIO % 1 < share


def weigh(
    statements: Sequence[Statement], predications: pa.Table, about: pa.Table, studies: pa.Table
) -> dict[Statement, Weighed]:
    """A statement's weight sums, over its citations, confidence × stance × kind of study × relevance.

    Relevance is the geometric mean of the chances that the citation is mainly about the subject and the object.
    `about` is of ABOUTNESS.
    """
    numbers = statement_numbers(predications, triple_keys(statements))
    rows = with_columns(predications, statement=numbers).filter(numbers.is_valid())
    statement, pmid, stance = to_numpy(rows["statement"]), to_numpy(rows["pmid"]), stances(rows)
    kind = studies["kind"].take(pc.index_in(rows["pmid"], whole(studies["pmid"]))).to_pylist()
    of_subject, of_object = (_chances(about, pmid, rows[end]) for end in ("subject_id", "object_id"))
    confidence = to_numpy(rows["confidence"].fill_null(IMPORTED_CONFIDENCE))
    weight = (
        confidence
        * np.array([STANCE_WEIGHTS[each] for each in Stance])[stance]
        * np.array([STUDY_WEIGHTS.get(each, 1.0) for each in kind])
        * np.sqrt(of_subject * of_object)
    )
    source = to_numpy(rows["source"].cast(pa.string()))

    def weighed(own: Ints) -> Weighed:
        if not len(own):
            return Weighed(0, pmid[own])
        best = own[group_starts(pmid[own])]  # a citation counts once, by its weightiest row
        return Weighed(
            weight=round(float(weight[best].sum()), DECIMALS),
            pmids=np.unique(pmid[own][stance[own] == Stance.ASSERTS]),
            sources=frozenset(source[own]),
            confidences=confidence[best].tolist(),
            subject_chance=median(of_subject[best].tolist()),
        )

    order = np.lexsort((-weight, pmid, statement))
    bounds = pairwise(np.searchsorted(statement[order], np.arange(len(statements) + 1)))
    return {each: weighed(order[start:end]) for each, (start, end) in zip(statements, bounds, strict=True)}


def attention(about: pa.Table) -> dict[str, float]:
    """For each concept, roughly how many citations are mainly about it: highest first."""
    totals = (
        with_columns(about, chance=pc.power(about["chance"], SURENESS_EXPONENT))
        .group_by("concept_id")
        .aggregate([("chance", "sum")])
    )
    sums = zip(totals["concept_id"].to_pylist(), to_numpy(totals["chance_sum"]).round(DECIMALS).tolist(), strict=True)
    return dict(sorted(sums, key=lambda item: (-item[1], item[0])))


def _chances(about: pa.Table, pmid: Ints, concept_ids: pa.ChunkedArray) -> Floats:
    known = whole(about["concept_id"]).dictionary_encode()
    concept = to_numpy(pc.index_in(concept_ids.cast(pa.string()), known.dictionary).fill_null(len(known.dictionary)))
    place = index_in(pair_keys(pmid, concept), pair_keys(to_numpy(about["pmid"]), to_numpy(known.indices)))
    unknown = np.where(np.isin(pmid, to_numpy(about["pmid"])), LEAST_CHANCE, UNANNOTATED_CHANCE)
    return np.where(place == NOWHERE, unknown, np.append(to_numpy(about["chance"]), 0)[place])
