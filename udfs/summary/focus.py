"""Chooses the statements that tell most about a topic, a few for each section.

1. Each pair of concepts is represented by one statement, and valued by all that is said of it.
2. The sections are filled with the best statements in turn.
3. A section loses the concepts that its own citations name only in passing.
4. What a reader would miss is added: the main disease's best known causes, genes and tests, each main drug's best use
   and target, the members of each class of drugs, and a statement for each other main subject.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import NamedTuple

import pyarrow as pa

from udfs.summary.asides import without_asides
from udfs.summary.hierarchy import is_case_of
from udfs.summary.sections import Section
from udfs.summary.statements import VAGUE, Statement, SummaryConcept, concepts_of, most_cited_first
from udfs.summary.subjects import STUDIED_WITH
from udfs.summary.weights import Weighed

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
TEXTBOOK_SECTIONS = (Section.CAUSES, Section.GENES, Section.DIAGNOSIS)
TEXTBOOK_FACTS = 5
MIN_CITATIONS_OF_TEXTBOOK_FACT = 4
MEMBERS_OF_CLASS = 3
MEMBERS_PER_CONCEPT = 0.2
SUBJECTS_PER_CONCEPT = 0.66
DRUGS_PER_CONCEPT = 0.4
MIN_CITATIONS_FOR_MAIN_DRUG = {Section.DRUGS: 2, Section.INTERACTIONS: 3}
"""The sections in which each of the topic's main drugs is to have a statement."""
MIN_VALUE_FOR_MAIN_DRUG = 0.35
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
    weighed: Mapping[Statement, Weighed],
    described: Mapping[str, SummaryConcept],
    attention: Mapping[str, float],
    about: pa.Table,
    concepts: int,
) -> Focus:
    """The statements are labelled, `attention` is in falling order, and `concepts` is the size to aim for."""
    weights = {statement: each.weight for statement, each in weighed.items()}
    pairs = _pair_values(weights, attention)
    relations = {each: value for each, value in pairs.items() if each.predicate != STUDIED_WITH}
    studied = _pair_values({each: weights[each] for each in weights if each.predicate == STUDIED_WITH}, attention)
    subjects = list(islice(attention, round(SUBJECTS_PER_CONCEPT * concepts)))

    filled = _fill_sections(dict(islice(relations.items(), CANDIDATES_PER_CONCEPT * concepts)), concepts)
    chosen = without_asides(filled, weighed, about)
    chosen |= _textbook_facts(subjects[:1], relations)
    chosen |= _for_main_drugs(_main_drugs(relations, described, attention, concepts), chosen, relations)
    chosen.update(_missing_members(chosen, relations, described)[: round(MEMBERS_PER_CONCEPT * concepts)])
    chosen |= _for_missing_subjects(subjects, concepts_of(chosen), relations, studied)
    return Focus(
        [each for each in (*relations, *studied) if each in chosen], [each for each in relations if each not in chosen]
    )


def _pair_values(weight: Values, attention: Mapping[str, float]) -> Values:
    """The statement that represents each pair, with its value; the best first.

    The value is the pair's weight, raised where the topic has much to say of even the lesser of the two concepts.
    """
    of_pair, values = defaultdict(list), {}
    for statement in sorted(weight):
        of_pair[statement.ends].append(statement)
    for pair, said in of_pair.items():
        stated = [each for each in said if each.predicate != STUDIED_WITH] or said
        best = max(stated, key=lambda each: weight[each] * (VAGUE_FACTOR if each.predicate in VAGUE else 1))
        others = OTHER_STATEMENTS_FACTOR * sum(weight[each] for each in said if each != best)
        total = weight[best] + min(others, MAX_OTHERS_RATIO * sum(weight[each] for each in stated))
        lesser = max(total, min(attention.get(concept, 0) for concept in pair))
        values[best] = total ** (1 - ATTENTION_EXPONENT) * lesser**ATTENTION_EXPONENT
    return dict(sorted(values.items(), key=lambda item: (-item[1], item[0])))


def _fill_sections(values: Values, concepts: int) -> dict[str | None, list[Statement]]:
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
    return sections


def _textbook_facts(subjects: Sequence[str], relations: Values) -> set[Statement]:
    """What everyone knows is said often but in passing, so it has many citations and little weight."""
    own = most_cited_first(each for each in relations if not each.ends.isdisjoint(subjects))
    known = [each for each in own if each.citations >= MIN_CITATIONS_OF_TEXTBOOK_FACT]
    sections = ([each for each in known if each.label == section] for section in TEXTBOOK_SECTIONS)
    return {statement for section in sections for statement in section[:TEXTBOOK_FACTS]}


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
    drugs = [each for each in attention if each in stated and described[each].drug]
    return drugs[: round(DRUGS_PER_CONCEPT * concepts)]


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
