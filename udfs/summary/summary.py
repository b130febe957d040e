"""A finished summary: numbered and named themes with their evidence, as tables and as a graph."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import networkx as nx
import numpy as np
import pyarrow as pa

from udfs.arrays import Ints, to_numpy
from udfs.studies.tables import StudyKind
from udfs.summary.graphml import graphml_bytes
from udfs.summary.hierarchy import fold
from udfs.summary.quality import Validity
from udfs.summary.statements import Statement, SummaryConcept, Support, concepts_of
from udfs.summary.subjects import STUDIED_WITH
from udfs.summary.tables import SUMMARY, THEMES
from udfs.summary.themes import Theme, leading_concepts, titles
from udfs.summary.weights import STUDY_WEIGHTS


@dataclass(frozen=True)
class NamedTheme:
    number: int
    title: str
    leading: list[str]
    theme: Theme
    concepts: list[SummaryConcept]
    pmids: Ints

    @cached_property
    def class_of(self) -> dict[Statement, Statement]:
        return fold(self.theme.statements, {concept.id: concept for concept in self.concepts})

    @cached_property
    def statements(self) -> list[Statement]:
        """The best first, with those about a class's members just after that about the class."""
        families: dict[Statement, list[Statement]] = {}
        for statement in self.theme.statements:
            general = self.class_of.get(statement, statement)
            family = families.setdefault(general, [general])
            if statement != general:
                family.append(statement)
        return [statement for family in families.values() for statement in family]


@dataclass(frozen=True)
class Summary:
    themes: list[NamedTheme]
    concepts: Mapping[str, SummaryConcept]
    support: Mapping[Statement, Support]
    studies: Mapping[Statement, dict[str, int]]
    """How many of the citations that assert it are of each kind, in the order of `StudyKind`."""
    narrower: Mapping[Statement, list[str]]
    """The names of its `narrower_objects`."""

    @classmethod
    def of(
        cls,
        themes: Sequence[Theme],
        concepts: Mapping[str, SummaryConcept],
        support: Mapping[Statement, Support],
        studies: pa.Table,
    ) -> "Summary":
        """The themes keep their order. `studies` has the `pmid` and `kind` of their citations."""
        leading = leading_concepts(themes, concepts)
        headed = zip(titles([theme.label for theme in themes], leading), leading, themes, strict=True)

        def described(statements: Iterable[Statement]) -> list[SummaryConcept]:
            return [concepts[concept] for concept in sorted(concepts_of(statements))]

        named = [
            NamedTheme(number, title, names, theme, described(theme.statements), asserting(theme.statements, support))
            for number, (title, names, theme) in enumerate(headed, 1)
        ]
        kinds = {statement: _count_kinds(each.asserting.pmids, studies) for statement, each in support.items()}
        narrower = {each: sorted(concepts[kind].name for kind in each.narrower_objects) for each in support}
        return cls(named, {concept.id: concept for concept in described(support)}, support, kinds, narrower)

    @property
    def citations(self) -> int:
        return len(asserting(self.support, self.support))

    def worth(self, statement: Statement) -> float:
        """The citations that assert it, each counted by its kind of study."""
        kinds = self.studies[statement].items()
        return statement.citations + sum(count * (STUDY_WEIGHTS.get(StudyKind(kind), 1) - 1) for kind, count in kinds)

    def statement_rows(self) -> pa.Table:
        return SUMMARY.from_rows(
            {
                "theme": named.number,
                "label": named.title,
                "rank": rank,
                "member_of": named.statements.index(general) + 1 if (general := named.class_of.get(each)) else None,
                "subject_id": each.subject,
                "subject_name": self.concepts[each.subject].name,
                "predicate": each.predicate,
                "object_id": each.object,
                "object_name": self.concepts[each.object].name,
                "narrower_objects": self.narrower[each],
                "metapredication": each.label,
                "context": each.predicate == STUDIED_WITH,
                "citations": each.citations,
                "negated_citations": each.negated_citations,
                "hedged_citations": each.hedged_citations,
                "indexed_only_citations": self.support[each].asserting.indexed_only,
                "first_year": each.first_year,
                "last_year": each.last_year,
                "studies": [{"kind": kind, "citations": count} for kind, count in self.studies[each].items()],
                "pmids": self.support[each].asserting.pmids,
                "negated_pmids": self.support[each].denying.pmids,
                "hedged_pmids": self.support[each].hedging.pmids,
            }
            for named in self.themes
            for rank, each in enumerate(named.statements, 1)
        )

    def theme_rows(self, validity: Sequence[Validity], mesh_agreement: Sequence[float | None]) -> pa.Table:
        return THEMES.from_rows(
            {
                "theme": named.number,
                "label": named.title,
                "metapredication": named.theme.label,
                "leading_concepts": named.leading,
                "concept_ids": [concept.id for concept in named.concepts],
                "cliques": len(named.theme.cluster),
                "statements": len(named.theme.statements),
                "left_out": len(named.theme.left_out),
                "citations": len(named.pmids),
                "mesh_agreement": agreement,
                **figures._asdict(),
            }
            for named, figures, agreement in zip(self.themes, validity, mesh_agreement, strict=True)
        )

    def graphml(self) -> bytes:
        """Cytoscape reads `name` and `interaction`; Gephi reads `label` and `weight`."""
        graph = nx.MultiDiGraph()
        for concept in self.concepts.values():
            themes = _spaced(named.number for named in self.themes if concept in named.concepts)
            graph.add_node(concept.id, name=concept.name, label=concept.name, group=concept.group, themes=themes)
        for row in self.statement_rows().to_pylist():
            edge = row["subject_id"], row["object_id"], "{subject_id}:{predicate}:{object_id}".format_map(row)
            # A statement of several themes is one edge, or Gephi would add up its weights.
            if graph.has_edge(*edge):
                graph.edges[edge]["themes"] += f" {row['theme']}"
                continue
            graph.add_edge(
                *edge,
                interaction=row["predicate"],
                label=row["predicate"],
                weight=float(row["citations"]),
                themes=str(row["theme"]),
                theme_label=row["label"],
                **{
                    name: row[name]
                    for name in ("theme", "context", "citations", "negated_citations", "hedged_citations")
                },
                **{name: _spaced(row[name]) for name in ("pmids", "negated_pmids", "hedged_pmids")},
            )
        return graphml_bytes(graph)


def asserting(statements: Iterable[Statement], support: Mapping[Statement, Support]) -> Ints:
    """The PMIDs that assert any of the statements, sorted."""
    return np.unique(np.concatenate([np.zeros(0, int), *(support[each].asserting.pmids for each in statements)]))


def _count_kinds(pmids: Ints, studies: pa.Table) -> dict[str, int]:
    counts = Counter(studies["kind"].filter(np.isin(to_numpy(studies["pmid"]), pmids)).to_pylist())
    return {kind.value: counts[kind] for kind in StudyKind if counts[kind]}


def _spaced(numbers: Iterable[int]) -> str:
    return " ".join(map(str, numbers))
