"""Joins statements whose evidence would otherwise be split until none of them had enough."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

from udfs.summary.statements import MUTUAL, THERAPEUTIC, Statement, SummaryConcept, Support, most_cited_first
from udfs.summary.weights import Weighed
from udfs.vocabulary.tables import Group

SHARE_OF_WIDEST_CLASS = 0.5


def has_enough_citations(statement: Statement, least: int) -> bool:
    """That many assert it, or deny it. A treatment also passes when more than that have tested it."""
    findings = max(statement.citations, statement.negated_citations)
    return findings >= least or (statement.predicate in THERAPEUTIC and findings + statement.hedged_citations > least)


def pooled(
    statements: Sequence[Statement], concepts: Mapping[str, SummaryConcept], attention: Mapping[str, float], least: int
) -> list[Statement]:
    """Those with the `least` citations, once each has its reverse and a remedy's rare uses are one.

    A citation may give two triples that are joined, so their counts are upper bounds until they are `recounted`.
    """
    is_enough = partial(has_enough_citations, least=least)
    mutual, uses, others = defaultdict(list), defaultdict(list), []
    for statement in most_cited_first(statements):
        if statement.predicate in MUTUAL:
            mutual[statement.ends, statement.predicate].append(statement)
        elif statement.predicate in THERAPEUTIC:
            uses[statement.subject, statement.predicate].append(statement)
        else:
            others.append(statement)
    both_ways = [_joined(said[0], said) for said in mutual.values()]
    by_remedy = (own if any(map(is_enough, own)) else _by_class(own, concepts, attention) for own in uses.values())
    return list(filter(is_enough, chain(others, both_ways, *by_remedy)))


def without_double_counts(
    weighed: Mapping[Statement, Weighed], unpooled: Iterable[Statement], least: int
) -> dict[Statement, Weighed]:
    """Drops those that reached the `least` citations only because one citation gave two of their triples."""
    enough_alone = {each.triple for each in unpooled if has_enough_citations(each, least)}
    return {
        statement: evidence
        for statement, evidence in weighed.items()
        if not enough_alone.isdisjoint([statement.triple, *statement.joined]) or len(evidence.pmids) >= least
    }


def recounted(statements: Iterable[Statement], support: Mapping[Statement, Support]) -> list[Statement]:
    """Those that have support, with exact counts."""

    def exact(statement: Statement) -> Statement:
        asserting, denying, hedging = (len(evidence.pmids) for evidence in support[statement])
        return replace(statement, citations=asserting, negated_citations=denying, hedged_citations=hedging)

    return [exact(each) if each.joined else each for each in statements if each in support]


def _by_class(
    uses: Sequence[Statement], concepts: Mapping[str, SummaryConcept], attention: Mapping[str, float]
) -> list[Statement]:
    """One remedy's uses, with those for one class of disorders joined: ampicillin treats bacterial infections.

    Of the classes with a fair share of the uses, it is the one that the topic is most about, or else the narrowest.
    So breast cancer and melanoma are joined as neoplasms, though MeSH has both under skin diseases too.
    """
    held = defaultdict(list)
    for use in uses:
        for kind in {use.object, *concepts[use.object].ancestors} & concepts.keys():
            if concepts[kind].group == Group.DISORDER and not concepts[kind].generic:
                held[kind].append(use)
    least = max(2, SHARE_OF_WIDEST_CLASS * max(map(len, held.values()), default=0))
    classes = sorted(kind for kind in held if len(held[kind]) >= least)
    if not classes:
        return list(uses)
    best = max(classes, key=lambda kind: (attention.get(kind, 0), len(concepts[kind].ancestors), len(held[kind])))
    general = _joined(replace(uses[0], object=best), held[best])
    return [general, *(use for use in uses if use not in held[best])]


def _joined(wording: Statement, parts: Sequence[Statement]) -> Statement:
    def years(found: Iterable[int | None]) -> list[int]:
        return [year for year in found if year is not None]

    return replace(
        wording,
        joined=tuple(sorted(part.triple for part in parts if part != wording)),
        citations=sum(part.citations for part in parts),
        negated_citations=sum(part.negated_citations for part in parts),
        hedged_citations=sum(part.hedged_citations for part in parts),
        first_year=min(years(part.first_year for part in parts), default=None),
        last_year=max(years(part.last_year for part in parts), default=None),
    )
