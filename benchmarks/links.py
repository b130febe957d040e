"""How often the leads of `links` come true: python -m benchmarks.links STORE YEAR...

Each ranking is made from the citations up to a year, for the 120 best connected drugs, genes and disorders. A lead
comes true if a later citation asserts any step between the two. All rankings choose among the same groups, and leave
out the concepts that are already joined to the start. Starts alternate between a half that was used to choose the
weights and a half that was not.
"""

import sys
from collections import defaultdict
from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse
from scipy.stats import hypergeom

from sparkjobs.runtime.context import Context
from sparkjobs.runtime.settings import StoreSettings
from sparkjobs.spark.session import Session
from sparkjobs.stages import evidence
from udfs.graph.triples import PREDICATION_COLUMNS, edges_of
from udfs.knowledge import links
from udfs.knowledge.companions import relatives
from udfs.medline.tables import CITATIONS
from udfs.mentions.tables import MENTIONS
from udfs.vocabulary.tables import CONCEPTS

TOP, STARTS, SKIM_VIAS = 20, 120, 50
PREDICATES = [*links.ONE_WAY, *links.BOTH_WAYS]


class Split:
    def __init__(self, context: Context, year: int) -> None:
        sources = evidence.chosen_sources(context.store, None)
        rows = evidence.predications(context, context.whole_store(), sources, PREDICATION_COLUMNS).collect().to_pandas()
        mentions = context.scan({MENTIONS: ["pmid", "concept_id", "sentence_start"]}).rows(MENTIONS).collect()
        years = context.scan({CITATIONS: ["pmid", "year"]}).rows(CITATIONS).collect().to_pandas()
        self.mentions = mentions.to_pandas().merge(years[years.year <= year])
        self.concepts = context.store.read(CONCEPTS, ["id", "group", "generic", "parents"])
        known = self.concepts.select(["id", "group", "generic"]).to_pandas()
        self.generic = set(known.id[known.generic])
        self.candidates = set(known.id[known.group.isin(["chemical", "disorder", "gene"])]) - self.generic
        earlier, later = rows[rows.year <= year], rows[(rows.year > year) & ~rows.negated & ~rows.hedged]
        self.related, self.come_true = _neighbours(earlier), _neighbours(later[later.predicate.isin(PREDICATES)])
        edges = edges_of(pa.Table.from_pandas(earlier), samples=0).to_pandas()
        edges = edges[edges.predicate.isin(PREDICATES) & (edges.citations > edges.negated_citations)]
        edges = edges[edges.src != edges.dst]
        back = edges.assign(src=edges.dst, dst=edges.src, step="<" + edges.predicate)
        self.steps = pd.concat([edges.assign(step=edges.predicate + ">"), back])[["src", "dst", "step", "citations"]]
        self.degree = self.steps.groupby("src").dst.nunique().sort_values(ascending=False, kind="stable")
        pairs = self.mentions[["pmid", "concept_id"]].drop_duplicates()
        concept, self.ids = pd.factorize(pairs.concept_id)
        self.has = sparse.csc_array((np.ones(len(pairs)), (pd.factorize(pairs.pmid)[0], concept)))
        self.totals = self.has.sum(axis=0)

    def allowed(self, start: str) -> set[str]:
        own = self.mentions[self.mentions.concept_id == start][["pmid", "sentence_start"]]
        kin = relatives(self.concepts, [start], narrower=True) | relatives(self.concepts, [start], narrower=False)
        return self.candidates - set(self.mentions.merge(own).concept_id) - self.related[start] - kin

    def by_links(self, start: str, allowed: set[str]) -> list[str]:
        first = self.steps[(self.steps.src == start) & ~self.steps.dst.isin(self.generic)]
        found = first.merge(self.steps, left_on="dst", right_on="src")
        found = found[found.dst_y.isin(allowed)]
        columns = [found[name] for name in ("step_x", "dst_x", "step_y", "dst_y", "citations_x", "citations_y")]
        degrees = [self.degree[found[name]].to_numpy() for name in ("dst_x", "dst_y")]
        paths = links.describe_paths(pa.table([*columns, *degrees], schema=links.PATHS))
        paths = links.open_paths(paths, pa.table({"id": list(allowed)}), [])
        return list(dict.fromkeys(links.rank_ends(paths, TOP)["end_id"].to_pylist()))

    def by_degree(self, _start: str, allowed: set[str]) -> list[str]:
        return list(self.degree.index[self.degree.index.isin(allowed)][:TOP])

    def by_fisher(self, start: str, allowed: set[str]) -> list[str]:
        """After SKiM (Millikin 2023): the start's most significant partners, and then theirs, in whole citations."""
        if start not in self.ids:
            return []
        first = self._significance(self.ids.get_loc(start)).copy()
        first[self.ids.isin({start, *self.generic})] = 0
        second = np.max([self._significance(via) for via in np.argsort(-first)[:SKIM_VIAS].tolist()], axis=0)
        return list(self.ids[np.argsort(-second * self.ids.isin(allowed), kind="stable")[:TOP]])

    @cache  # noqa: B019 (one split lives at a time)
    def _significance(self, concept: int) -> np.ndarray:
        together = (self.has[:, [concept]].T @ self.has).toarray()[0]
        met = np.flatnonzero(together)
        cases, case = np.unique(np.column_stack([together[met], self.totals[met]]), axis=0, return_inverse=True)
        chance = hypergeom.sf(cases[:, 0] - 1, self.has.shape[0], self.totals[concept], cases[:, 1])
        return np.bincount(met, -np.log10(chance.clip(min=1e-300))[case], len(together))


def _neighbours(rows: pd.DataFrame) -> dict[str, set[str]]:
    found = defaultdict(set)
    for subject, target in zip(rows.subject_id, rows.object_id, strict=True):
        found[subject].add(target)
        found[target].add(subject)
    return found


def main(store: str, *years: str) -> None:
    print("| Until | Starts | `links` | By degree | Fisher's test |\n|---|---|--:|--:|--:|")
    for year in years:
        split = Split(Context(Session(), StoreSettings(store=store)), int(year))
        starts = [concept for concept in split.degree.index if concept in split.candidates][:STARTS]
        hits = []
        for start in starts:
            allowed = split.allowed(start)
            rankings = (rank(start, allowed) for rank in (split.by_links, split.by_degree, split.by_fisher))
            hits.append([len(split.come_true[start].intersection(ends)) / TOP for ends in rankings])
        for half, name in enumerate(["tuned on", "held out"]):
            print(f"| {year} | {name} |", " | ".join(f"{mean:.3f}" for mean in np.mean(hits[half::2], axis=0)), "|")


if __name__ == "__main__":
    main(*sys.argv[1:])
