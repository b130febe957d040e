"""The few plain sentences that open a summary."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from udfs.summary.sections import Section, is_disorder
from udfs.summary.statements import CAUSAL, VAGUE, Statement, SummaryConcept

MOST_LISTED = 5
MOST_LISTINGS = 6
MOST_DISPUTES = 2
LEADING_STATEMENTS = 5
"""These get a sentence even if their section already has one, or is not one that a review would open with."""
DISPUTED_SHARE = 0.25
"""A statement is disputed when this share of the citations with a finding deny it."""
CENTRAL_SHARE = 0.5
"""A concept is central with this share of the attention that the topic's first subject has."""
LONGEST_GENE_NAME = 30

_LISTING_SUBJECTS = {
    "TREATS": "Reported treatments for {} include ",
    "PREVENTS": "Measures reported to prevent {} include ",
    "CAUSES": "Reported causes of {} include ",
    "PREDISPOSES": "Reported risk factors for {} include ",
    "DIAGNOSES": "Tests for {} include ",
    "INHIBITS": "Reported inhibitors of {} include ",
}
_LISTING_LINKS: dict[str | None, str] = {
    Section.CAUSES: "Possible risk factors for {} include ",
    Section.GENES: "Genes and proteins tied to {} include ",
    Section.OUTCOMES: "Conditions seen with {} include ",
}
"""For a disorder, by section."""
_LISTING_EFFECTS: dict[str | None, str] = {
    Section.HARMS: "Reported harms of {} include ",
    Section.OUTCOMES: "Reported complications of {} include ",
}
_CLAIMS = {
    "TREATS": "{} as a treatment for {}",
    "PREVENTS": "{} to prevent {}",
    "CAUSES": "{} as a cause of {}",
    "PREDISPOSES": "{} as a risk factor for {}",
}
"""The predicates on which a dispute is worth a sentence."""


class StatementWords(NamedTuple):
    """The words of a sentence that stand for one statement."""

    words: str
    statement: Statement


Sentence = list[str | StatementWords]


class Listing(NamedTuple):
    """A sentence's opening words, and the concept that fills their gap."""

    opening: str
    shared: str
    label: str | None = None
    """Given if statements of two sections must not share the sentence."""


def is_disputed(statement: Statement) -> bool:
    findings = statement.citations + statement.negated_citations
    return statement.negated_citations > 0 and statement.negated_citations >= DISPUTED_SHARE * findings


def name_in_prose(heading: str, name: str, terms: Sequence[str]) -> str:
    """A heading as one would write it in a sentence. `name` and `terms` are the vocabulary's.

    >>> name_in_prose("Epilepsy, Absence", "Epilepsy, Absence", ["Absence Epilepsy"])
    'Absence Epilepsy'
    >>> name_in_prose("Cytochrome P-450 CYP2C9", "CYP2C9", []), name_in_prose("tau Proteins", "MAPT", [])
    ('CYP2C9', 'tau Proteins')
    """
    if heading != name and (len(heading) > LONGEST_GENE_NAME or name in heading.split()):
        return name
    uninverted = " ".join(reversed(heading.split(", ")))
    return uninverted if uninverted in terms else heading


def overview(
    worth: Mapping[Statement, float],
    labels: Sequence[str],
    concepts: Mapping[str, SummaryConcept],
    attention: Mapping[str, float],
) -> list[Sentence]:
    """Sentences on the best statements of each label, in the order of `labels`, and then the disputes.

    `worth` has the most telling statement first, and gives the strength of each one's evidence. A statement needs two
    citations that assert it, and no dispute, to be stated.
    """
    ranked = [each for each in worth if each.label in labels and each.label not in (Section.SITES, Section.SUBJECTS)]
    stated = [each for each in ranked if each.citations > 1 and not is_disputed(each)]
    groups = defaultdict(list)
    for statement in stated:
        listings = _listings(statement, concepts)
        groups[max(listings, key=lambda each: attention.get(each.shared, 0))].append(statement)

    most_attention = max(attention.values(), default=0)
    listed, covered = {}, set[str | None]([Section.MECHANISMS])
    for listing, group in groups.items():
        # Two citations are not listed beside better evidence, nor for a side issue.
        is_central = attention.get(listing.shared, 0) >= CENTRAL_SHARE * most_attention
        shown = [each for each in group if each.citations > 2] or (group if is_central else [])
        if shown and (group[0] in stated[:LEADING_STATEMENTS] or group[0].label not in covered):
            listed[listing] = sorted(shown, key=worth.__getitem__, reverse=True)[:MOST_LISTED]
            covered.add(group[0].label)
    strongest = sorted(listed, key=lambda each: -sum(map(worth.__getitem__, listed[each])))[:MOST_LISTINGS]
    strongest.sort(key=lambda each: labels.index(groups[each][0].label or ""))
    disputed = [each for each in ranked if each.predicate in _CLAIMS and is_disputed(each)][:MOST_DISPUTES]
    return [
        *(_sentence(each, listed[each], concepts) for each in strongest),
        *(_dispute(each, concepts) for each in disputed),
    ]


def _listings(statement: Statement, concepts: Mapping[str, SummaryConcept]) -> list[Listing]:
    """Those that can hold it."""
    subject, predicate, object_ = statement.triple
    if predicate in CAUSAL and statement.label in _LISTING_EFFECTS:
        return [Listing(_LISTING_EFFECTS[statement.label], subject)]
    if (statement.label, predicate) == (Section.PROCEDURES, "TREATS"):
        return [Listing("Treatments for {} other than drugs include ", object_)]
    disorders = [end for end in (object_, subject) if is_disorder(concepts[end])]
    if disorders and statement.label in _LISTING_LINKS and (predicate in VAGUE or statement.label == Section.GENES):
        return [Listing(_LISTING_LINKS[statement.label], end) for end in disorders]
    if predicate in _LISTING_SUBJECTS:
        by_object = Listing(_LISTING_SUBJECTS[predicate], object_)
        return [by_object, Listing("Reported uses of {} include ", subject)] if predicate == "TREATS" else [by_object]
    return [Listing("Studies link {} with ", end, statement.label) for end in (subject, object_)]


def _sentence(listing: Listing, statements: Sequence[Statement], concepts: Mapping[str, SummaryConcept]) -> Sentence:
    sentence: Sentence = [listing.opening.format(concepts[listing.shared].name)]
    for place, statement in enumerate(statements, 1):
        name = concepts[statement.subject if listing.shared == statement.object else statement.object].name
        count = f"{statement.citations:,}{' citations' if place == 1 else ''}"
        sentence.append(StatementWords(f"{name} ({count})", statement))
        sentence.append({0: ".", 1: " and "}.get(len(statements) - place, ", "))
    return sentence


def _dispute(statement: Statement, concepts: Mapping[str, SummaryConcept]) -> Sentence:
    claim = _CLAIMS[statement.predicate].format(concepts[statement.subject].name, concepts[statement.object].name)
    tally = f"{statement.citations:,} for, {statement.negated_citations:,} against"
    opening = "Findings conflict on " if statement.citations else "No citation supports "
    return [opening, StatementWords(f"{claim} ({tally})", statement), "."]
