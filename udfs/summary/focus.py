"""Chooses the statements that tell most about a topic, a few for each section.

1. Each pair of concepts is represented by one statement, and valued by all that is said of it.
2. The sections are filled with the best statements in turn.
3. A section loses the concepts that its own citations name only in passing.
4. Each main drug gets its best use and target, each other main subject that is still missing one statement, and each
   class of drugs its members.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from scipy import sparse

from udfs.arrays import Ints, to_numpy, whole
from udfs.summary.hierarchy import is_case_of
from udfs.summary.sections import VAGUE, Section
from udfs.summary.statements import Statement, SummaryConcept, concepts_of
from udfs.summary.subjects import STUDIED_WITH
from udfs.summary.weights import DECIMALS, SummaryWeights

VAGUE_FACTOR = 0.3
"""Of two statements about one pair, "causes" tells more than "affects"."""
OTHER_STATEMENTS_FACTOR = 0.5
"""What the pair's other statements add to the one that represents it."""
MAX_OTHERS_RATIO = 1.5
"""So that a stray statement does not rise on how often its two concepts are studied together."""
ATTENTION_EXPONENT = 0.3
CROWDING_EXPONENT = 0.8
REPEAT_FACTOR = 0.5
"""For a statement whose concepts are both in the summary already."""
SECTION_FACTORS: dict[str | None, float] = {Section.DRUGS: 4.0, Section.INTERACTIONS: 1.5, Section.SITES: 0.1}
"""A reader looks for the drugs one by one, and for few sites."""
MIN_GAIN = 0.7
"""About the worth of two citations that are half about a statement."""
MIN_STANDING = 1.2
"""See `AboutMatrix.standing`."""
MIN_STANDING_OF_DRUGS = 0.3
"""Drugs come in regimens, and a citation is seldom mainly about each."""
ESTABLISHED_WEIGHT = 2.5
"""The concepts of a statement with this weight stay, whatever their standing."""
MIN_CHANCE_OF_PROCEDURE = 0.06
"""That a citation which calls it a treatment is about it."""
MEMBERS_OF_CLASS = 3
MEMBERS_PER_CONCEPT = 0.2
SUBJECTS_PER_CONCEPT = 0.66
DRUGS_PER_CONCEPT = 0.3
MIN_CITATIONS_FOR_MAIN_DRUG = {Section.DRUGS: 2, Section.INTERACTIONS: 3}
"""The sections in which each of the topic's main drugs is to have a statement."""
MIN_VALUE_FOR_MAIN_DRUG = 0.5
MIN_VALUE_OF_RELATION = 2
"""For it to stand in place of "studied with"."""
CANDIDATES_PER_CONCEPT = 12

Values = Mapping[Statement, float]


class Focus(NamedTuple):
    chosen: list[Statement]
    """The best first."""
    left_out: list[Statement]
    """The relations that were passed over, one for each pair of concepts, the best first."""


def focus(
    statements: Sequence[Statement],
    described: Mapping[str, SummaryConcept],
    weights: SummaryWeights,
    attention: Mapping[str, float],
    about: pa.Table,
    concepts: int,
) -> Focus:
    """`statements` are labelled, `attention` is in falling order, and `concepts` is the size to aim for."""
    matrix = AboutMatrix.of(about)
    statements = [each for each in statements if not _is_incidental_treatment(each, weights, matrix)]
    pairs = _pair_values(statements, weights, attention)
    relations = {statement: value for statement, value in pairs.items() if statement.predicate != STUDIED_WITH}
    studied = _pair_values([each for each in statements if each.predicate == STUDIED_WITH], weights, attention)
    sections = _fill_sections(dict(islice(relations.items(), CANDIDATES_PER_CONCEPT * concepts)), concepts)
    chosen = {each for section in sections for each in _without_asides(section, weights, matrix)}
    subjects = list(islice(attention, round(SUBJECTS_PER_CONCEPT * concepts)))
    chosen |= _for_main_drugs(_main_drugs(relations, described, attention, concepts), chosen, relations)
    chosen |= _for_missing_subjects(subjects, concepts_of(chosen), relations, studied)
    chosen.update(_missing_members(chosen, relations, described)[: round(MEMBERS_PER_CONCEPT * concepts)])
    return Focus(
        [each for each in (*relations, *studied) if each in chosen], [each for each in relations if each not in chosen]
    )


def _pair_values(statements: Sequence[Statement], weights: SummaryWeights, attention: Mapping[str, float]) -> Values:
    """The statement that represents each pair, with its value; the best first.

    The value is the pair's weight, raised where the topic has much to say of even the lesser of the two concepts.
    """
    weight, of_pair, values = weights.of_statement, defaultdict(list), {}
    for statement in sorted(statements):
        of_pair[statement.ends].append(statement)
    for pair, said in of_pair.items():
        stated = [each for each in said if each.predicate != STUDIED_WITH] or said
        best = max(stated, key=lambda each: weight[each] * (VAGUE_FACTOR if each.predicate in VAGUE else 1))
        others = OTHER_STATEMENTS_FACTOR * sum(weight[each] for each in said if each != best)
        total = weight[best] + min(others, MAX_OTHERS_RATIO * sum(weight[each] for each in stated))
        lesser = max(total, min(attention.get(concept, 0) for concept in pair))
        values[best] = total ** (1 - ATTENTION_EXPONENT) * lesser**ATTENTION_EXPONENT
    return dict(sorted(values.items(), key=lambda item: (-item[1], item[0])))


def _fill_sections(values: Values, concepts: int) -> list[list[Statement]]:
    """Takes the best statement again and again. One counts for less as its section fills, or if it adds no concept."""
    sections: dict[str | None, list[Statement]] = defaultdict(list)
    waiting, included = list(values), set[str]()
    least_gain = MIN_GAIN * min(1, max(values.values(), default=0))  # a tiny topic keeps its best

    def gain(statement: Statement) -> float:
        novelty = REPEAT_FACTOR if statement.ends <= included else 1
        crowding = (1 + len(sections[statement.label])) ** CROWDING_EXPONENT
        return values[statement] * SECTION_FACTORS.get(statement.label, 1) * novelty / crowding

    while waiting and len(included) < concepts and gain(best := max(waiting, key=gain)) >= least_gain:
        waiting.remove(best)
        sections[best.label].append(best)
        included |= best.ends
    return [section for section in sections.values() if section]


@dataclass(frozen=True)
class AboutMatrix:
    """ABOUTNESS, with a row for each of `pmids` and a column for each concept."""

    chances: sparse.csr_array
    pmids: Ints
    column_of: Mapping[str, int]

    @classmethod
    def of(cls, about: pa.Table) -> "AboutMatrix":
        pmids, row = np.unique(to_numpy(about["pmid"]), return_inverse=True)
        ids = whole(about["concept_id"]).dictionary_encode()
        places, shape = (row, to_numpy(ids.indices)), (len(pmids), len(ids.dictionary))
        columns = {concept: column for column, concept in enumerate(ids.dictionary.to_pylist())}
        return cls(sparse.csr_array((to_numpy(about["chance"]), places), shape=shape), pmids, columns)

    def usual_chance(self, concept: str, pmids: Ints) -> float | None:
        """The median chance that these citations are about the concept. None if they are not known here."""
        rows = np.flatnonzero(np.isin(self.pmids, pmids))
        if not len(rows):
            return None
        return (
            float(np.median(self.chances[rows][:, [self.column_of[concept]]].toarray()))
            if concept in self.column_of
            else 0
        )

    def standing(self, concepts: set[str], pmids: Ints) -> dict[str, float]:
        """How much these citations are about each of n concepts, against the concept that they are (n+1)th most about.

        >>> about = pa.table({"pmid": [1, 1, 1], "concept_id": ["a", "b", "c"], "chance": [0.8, 0.4, 0.2]})
        >>> AboutMatrix.of(about).standing({"a"}, np.array([1])), AboutMatrix.of(about).standing({"c"}, np.array([1]))
        ({'a': 2.0}, {'c': 0.5})
        """
        totals = self.chances[np.isin(self.pmids, pmids)].sum(axis=0).round(DECIMALS)
        rival = np.sort(totals)[::-1][len(concepts) : len(concepts) + 1].sum()
        own = {concept: totals[self.column_of[concept]] if concept in self.column_of else 0 for concept in concepts}
        return {concept: float(total / rival) if rival else np.inf for concept, total in own.items()}


def _is_incidental_treatment(statement: Statement, weights: SummaryWeights, about: AboutMatrix) -> bool:
    """Trials name an outcome such as "activities of daily living" beside the disease, and are not about it."""
    if statement.label != Section.PROCEDURES:
        return False
    chance = about.usual_chance(statement.subject, weights.pmids[statement])
    return chance is not None and chance < MIN_CHANCE_OF_PROCEDURE


def _without_asides(section: list[Statement], weights: SummaryWeights, about: AboutMatrix) -> list[Statement]:
    """The weakest concept goes first, since without its citations the others may stand."""
    least = MIN_STANDING_OF_DRUGS if section[0].label == Section.DRUGS else MIN_STANDING
    established = concepts_of(each for each in section if weights.of_statement[each] >= ESTABLISHED_WEIGHT)
    established |= {each.object for each in section if each.narrower_objects}  # its citations need not name the class
    while section:
        standing = about.standing(concepts_of(section), np.concatenate([weights.pmids[each] for each in section]))
        weakest = min(sorted(standing.keys() - established), key=standing.__getitem__, default=None)
        if weakest is None or standing[weakest] >= least:
            break
        section = [statement for statement in section if weakest not in statement.ends]
    return section


def _for_missing_subjects(
    subjects: Sequence[str], included: set[str], relations: Values, studied: Values
) -> set[Statement]:
    """That two concepts are studied together is said only if no relation between them is well attested."""
    telling = {each: value for each, value in relations.items() if each.label != Section.SITES}
    attested = {each.ends: each for each, value in telling.items() if each.citations and value >= MIN_VALUE_OF_RELATION}
    values, added = {**telling, **studied}, set()
    for subject in subjects:
        if subject not in included and (own := [each for each in values if subject in each.ends]):
            best = max(own, key=values.__getitem__)
            added.add(attested.get(best.ends, best))
            included = included | best.ends
    return added


def _main_drugs(
    relations: Values, described: Mapping[str, SummaryConcept], attention: Mapping[str, float], concepts: int
) -> list[str]:
    stated = concepts_of(each for each in relations if each.label in MIN_CITATIONS_FOR_MAIN_DRUG)
    return [each for each in attention if each in stated and described[each].drug][
        : round(DRUGS_PER_CONCEPT * concepts)
    ]


def _for_main_drugs(drugs: Sequence[str], chosen: set[Statement], relations: Values) -> set[Statement]:
    """The best use of each drug that has none stated, and likewise its best target."""
    added = set[Statement]()
    for section, least in MIN_CITATIONS_FOR_MAIN_DRUG.items():
        known = [each for each in relations if each.label == section and each.citations >= least]
        known = [each for each in known if relations[each] >= MIN_VALUE_FOR_MAIN_DRUG]
        for drug in set(drugs) - concepts_of(each for each in chosen if each.label == section):
            added.update(islice((each for each in known if drug in each.ends), 1))
    return added


def _missing_members(
    chosen: set[Statement], relations: Values, described: Mapping[str, SummaryConcept]
) -> list[Statement]:
    """The best few drugs of each class that is chosen, the best first."""
    drugs = [statement for statement in relations if statement.label == Section.DRUGS]
    members = set[Statement]()
    for general in chosen.intersection(drugs):
        cases = (each for each in drugs if each.object == general.object and is_case_of(each, general, described))
        members.update(islice(cases, MEMBERS_OF_CLASS))
    return [statement for statement in drugs if statement in members - chosen]
