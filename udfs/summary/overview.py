"""The few plain sentences that open a summary."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from udfs.summary.sections import CAUSAL, VAGUE, Section
from udfs.summary.statements import MUTUAL, Statement, SummaryConcept
from udfs.vocabulary.tables import Group

MOST_LISTED = 4
MOST_LISTINGS = 5
MOST_DISPUTES = 2
LEADING_STATEMENTS = 5
"""These get a sentence even if their theme already has one."""
DISPUTED_SHARE = 0.25
"""A statement is disputed when this share of the citations with a finding deny it."""

_LISTING_SUBJECTS = {
    "TREATS": "Reported treatments for {} include ",
    "PREVENTS": "Measures reported to prevent {} include ",
    "CAUSES": "Reported causes of {} include ",
    "PREDISPOSES": "Reported risk factors for {} include ",
    "DIAGNOSES": "Tests for {} include ",
    "INHIBITS": "Reported inhibitors of {} include ",
}
_LISTING_OBJECTS = {
    "TREATS": "Reported uses of {} include ",
    "CAUSES": "Reported effects of {} include ",
    "PREDISPOSES": "Reported risks of {} include ",
}
_LISTING_LINKS: dict[str | None, str] = {
    Section.CAUSES: "Possible risk factors for {} include ",
    Section.GENES: "Genes and proteins tied to {} include ",
    Section.OUTCOMES: "Conditions seen with {} include ",
}
"""For a disorder, by section."""
_LISTING_ANY_LINKS = "Studies link {} with "
_PHRASES = {
    "ISA": "is a kind of",
    "LOCATION_OF": "is a site of",
    "PREDISPOSES": "predisposes to",
    "MANIFESTATION_OF": "is a manifestation of",
    "SAME_AS": "is the same as",
}
_NEEDS_IS = ("PART_OF", "ASSOCIATED_WITH", "COMPARED_WITH", "HIGHER_THAN", "LOWER_THAN", "METHOD_OF", "STUDIED_WITH")


class StatementWords(NamedTuple):
    """The words of a sentence that stand for one statement."""

    words: str
    statement: Statement


Sentence = list[str | StatementWords]


def phrase_of(predicate: str) -> str:
    verb = predicate.lower().replace("_", " ")
    return _PHRASES.get(predicate, f"is {verb}" if predicate in _NEEDS_IS else verb)


def wording(statement: Statement, concepts: Mapping[str, SummaryConcept]) -> str:
    return f"{concepts[statement.subject].name} {phrase_of(statement.predicate)} {concepts[statement.object].name}"


def is_disputed(statement: Statement) -> bool:
    findings = statement.citations + statement.negated_citations
    return statement.negated_citations > 0 and statement.negated_citations >= DISPUTED_SHARE * findings


def overview(
    ranked: Sequence[Statement], labels: Sequence[str], concepts: Mapping[str, SummaryConcept]
) -> list[Sentence]:
    """Sentences on the best statements of the most cited labels, in the order of `labels`, and then the disputes.

    `ranked` has the best first. A statement needs two citations that assert it, and no dispute, to be stated.
    """
    ranked = [each for each in ranked if each.label in labels and each.label not in (Section.SITES, Section.SUBJECTS)]
    waiting = [each for each in ranked if each.citations > 1 and not is_disputed(each)]
    leading, groups = waiting[:LEADING_STATEMENTS], list[tuple[list[Statement], str]]()
    while waiting:
        first = waiting[0]
        group, shared = _group_of(first, waiting, concepts)
        if first in leading or all(other[0].label != first.label for other, _ in groups):
            groups.append((sorted(group, key=lambda each: -each.citations)[:MOST_LISTED], shared))
        waiting = [each for each in waiting if each not in group]
    groups = sorted(groups, key=lambda each: -sum(statement.citations for statement in each[0]))[:MOST_LISTINGS]
    groups.sort(key=lambda each: labels.index(each[0][0].label or ""))
    disputed = [each for each in ranked if is_disputed(each)][:MOST_DISPUTES]
    return [*(_listing(*each, concepts) for each in groups), *(_dispute(each, concepts) for each in disputed)]


def _group_of(
    first: Statement, waiting: Sequence[Statement], concepts: Mapping[str, SummaryConcept]
) -> tuple[list[Statement], str]:
    """The statements like `first` that share one of its concepts, and that concept: the one that more of them share."""
    alike = [each for each in waiting if (each.label, each.predicate) == (first.label, first.predicate)]
    if first.predicate in MUTUAL:
        sharing = {end: [each for each in alike if end in each.ends] for end in (first.object, first.subject)}
    else:
        sharing = {
            first.object: [each for each in alike if each.object == first.object],
            first.subject: [each for each in alike if each.subject == first.subject],
        }

    def preference(end: str) -> tuple[int, bool, bool]:
        has_complications = first.label == Section.OUTCOMES and first.predicate in CAUSAL and end == first.subject
        return len(sharing[end]), concepts[end].group == Group.DISORDER, has_complications

    shared = max(sharing, key=preference)
    return sharing[shared], shared


def _opening(first: Statement, shared: SummaryConcept) -> str:
    shares_object = shared.id == first.object
    if shares_object and (first.label, first.predicate) == (Section.PROCEDURES, "TREATS"):
        return "Treatments for {} other than drugs include "
    by_section = (
        _LISTING_LINKS.get(first.label) if shared.group == Group.DISORDER and first.predicate in VAGUE else None
    )
    by_predicate = (_LISTING_SUBJECTS if shares_object else _LISTING_OBJECTS).get(first.predicate)
    return by_predicate or by_section or _LISTING_ANY_LINKS


def _listing(group: Sequence[Statement], shared: str, concepts: Mapping[str, SummaryConcept]) -> Sentence:
    sentence: Sentence = [_opening(group[0], concepts[shared]).format(concepts[shared].name)]
    for place, statement in enumerate(group, 1):
        name = concepts[statement.subject if shared == statement.object else statement.object].name
        sentence.append(
            StatementWords(f"{name} ({statement.citations:,}{' citations' if place == 1 else ''})", statement)
        )
        sentence.append({0: ".", 1: " and "}.get(len(group) - place, ", "))
    return sentence


def _dispute(statement: Statement, concepts: Mapping[str, SummaryConcept]) -> Sentence:
    tally = f"{statement.citations:,} for, {statement.negated_citations:,} against"
    opening = "It is disputed whether " if statement.citations else "No citation shows that "
    return [opening, StatementWords(f"{wording(statement, concepts)} ({tally})", statement), "."]
