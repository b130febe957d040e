"""Which concepts are kinds of which, and the folding of statements about members under one about their class."""

from collections.abc import Collection, Mapping, Sequence

import pyarrow as pa
import pyarrow.compute as pc

from udfs.summary.statements import Statement, SummaryConcept


def ancestors(ids: Collection[str], vocabulary: pa.Table) -> dict[str, frozenset[str]]:
    """Everything that each concept is a kind of, by the `parents` column of the vocabulary."""
    parents: dict[str, list[str]] = {}
    while unread := set(ids).union(*parents.values()) - parents.keys():
        rows = vocabulary.select(["id", "parents"]).filter(pc.field("id").isin(sorted(unread))).to_pylist()
        parents |= {concept: [] for concept in unread} | {row["id"]: row["parents"] or [] for row in rows}

    def above(concept: str) -> frozenset[str]:
        found, level = set[str](), {concept}
        while level := {parent for each in level for parent in parents[each]} - found:
            found |= level
        return frozenset(found - {concept})  # MeSH has a few cycles

    return {concept: above(concept) for concept in ids}


def is_case_of(member: Statement, general: Statement, concepts: Mapping[str, SummaryConcept]) -> bool:
    """The two differ in one concept, and the member's is a kind of the other's.

    So "Donepezil treats Alzheimer Disease" is a case of "Cholinesterase Inhibitors treats Alzheimer Disease".
    """
    if member.predicate != general.predicate:
        return False
    if member.object == general.object:
        return general.subject in concepts[member.subject].ancestors
    return member.subject == general.subject and general.object in concepts[member.object].ancestors


def fold(statements: Sequence[Statement], concepts: Mapping[str, SummaryConcept]) -> dict[Statement, Statement]:
    """For each statement that folds under others, the first of those that itself folds under none.

    A drug always folds under its class. Any other case does so only if it has no more citations than the general one.
    """

    def folds(member: Statement, general: Statement) -> bool:
        is_drug_of_class = member.object == general.object and concepts[member.subject].drug
        return is_case_of(member, general, concepts) and (is_drug_of_class or member.citations <= general.citations)

    classes = [each for each in statements if not any(folds(each, other) for other in statements)]
    return {each: general for general in reversed(classes) for each in statements if folds(each, general)}
