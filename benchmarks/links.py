"""How often the leads of `links` come true: python -m benchmarks.links STORE YEAR...

Each ranking is made from the citations up to a year, for the 600 best connected drugs, genes and disorders. A lead
comes true if a later citation asserts any step between the two. All rankings choose among the same new concepts.
`links` puts the hubs last, so the others are shown both with the hubs and without. The starts are the half on which
benchmarks/links_fit.py does not fit.
"""

import sys
from typing import NamedTuple
from zlib import crc32

import numpy as np
import pyarrow.compute as pc
from scipy import sparse
from scipy.stats import hypergeom

from sparkjobs.runtime.context import Context
from sparkjobs.runtime.settings import StoreSettings
from sparkjobs.spark.session import Session
from udfs.arrays import NOWHERE, Floats, Ints, Mask, places_among, take, to_numpy, whole
from udfs.graph.tables import COOCCURRENCE_EDGES, PREDICATION_EDGES, VERTICES
from udfs.interchange.tables import HEADINGS
from udfs.knowledge import leads
from udfs.knowledge.hierarchy import Hierarchy
from udfs.knowledge.steps import PREDICATES, Pairs, Steps
from udfs.medline.tables import CITATIONS
from udfs.mentions.tables import MENTIONS
from udfs.schema import Table
from udfs.vocabulary.tables import CONCEPTS

TOP, STARTS, SKIM_VIAS, RESAMPLES = 20, 600, 50, 1000


class Question(NamedTuple):
    is_new: Mask
    comes_true: Mask
    leads: Ints
    features: dict[str, Floats]


class Split:
    """The whole graph is held here, and goes through the same functions as the job's passes."""

    def __init__(self, store: str, year: int) -> None:
        context = Context(Session(), StoreSettings(store=store))
        context.refresh(VERTICES)
        self.vertices = context.store.read(VERTICES).sort_by("id").combine_chunks()
        self.ids = ids = whole(self.vertices["id"])
        triples, pairs = map(context.store.read, (PREDICATION_EDGES, COOCCURRENCE_EDGES))
        self.steps, self.related = Steps.of(triples, ids, year), Pairs.in_triples(triples, ids, year)
        self.pairs = Pairs.in_sentences(pairs, ids, year)
        self.totals = leads.Totals(*self.steps.totals(len(ids)), self.pairs.degrees(len(ids)))
        self.hierarchy = Hierarchy.of(context.store.read(CONCEPTS, ["id", "parents"]), ids)
        self.is_generic = to_numpy(self.vertices["generic"])
        self.is_candidate = np.isin(to_numpy(self.vertices["group"]), leads.GROUPS) & ~self.is_generic
        self.is_hub = leads.hubs(self.totals, self.vertices)
        later = triples.filter((pc.field("last_year") > year) & pc.field("predicate").isin(PREDICATES))
        self.later = Pairs.in_triples(later, ids, None)
        self.degree = Pairs(*np.unique(np.sort(self.steps[:2], axis=0), axis=1)).degrees(len(ids))
        self.mentioned = self._by_citation(context, MENTIONS, year)
        self.present = self.mentioned + self._by_citation(context, HEADINGS, year)

    def _by_citation(self, context: Context, table: Table, year: int) -> sparse.csc_array:
        """A row for each citation up to the year, and a column for each concept."""
        dated = context.scan({CITATIONS: ["pmid", "year"]}).rows(CITATIONS).collect()
        pmids = whole(dated.filter(pc.field("year") <= year)["pmid"])
        rows = context.scan({table: ["pmid", "concept_id"]}).rows(table).collect()
        places = np.array([places_among(rows["pmid"], pmids), places_among(rows["concept_id"], self.ids)])
        citation, concept = places[:, (places != NOWHERE).all(axis=0)]
        return sparse.csc_array((np.ones(len(citation), bool), (citation, concept)), (len(pmids), len(self.ids)))

    def starts(self, held_out: bool) -> list[int]:
        best = np.argsort(-self.degree * self.is_candidate, kind="stable")[:STARTS].tolist()
        return [start for start in best if crc32(self.ids[start].as_py().encode()) % 2 == held_out]

    def question(self, start: int) -> Question:
        concepts, companions = len(self.ids), self.pairs.partners(start)
        in_its_citations = (self.present.T @ self.present[:, [start]]).nonzero()[0]
        joined = np.union1d(in_its_citations, self.related.partners(start))
        is_new = self.is_candidate & ~leads.known_already(start, joined, self.hierarchy)[:concepts]
        first = self.steps.leaving(np.arange(concepts) == start)
        second = self.steps.leaving(leads.best_vias(first, self.is_generic))
        paths = leads.path_evidence(first, take(second, is_new[second.far]), self.totals)
        shared = self.pairs.spread(leads.companion_shares(companions, self.totals, self.is_generic))
        found, group = np.flatnonzero(paths), self.vertices["group"][start].as_py()
        features = leads.lead_features(group, found, paths, shared, self.totals, self.vertices)
        comes_true = np.bincount(self.later.partners(start), minlength=concepts) > 0
        return Question(is_new, comes_true & is_new, found, features)


class Fisher:
    """After SKiM (Millikin 2023): the start's most significant partners, and then theirs, in whole citations."""

    def __init__(self, split: Split) -> None:
        has = split.mentioned.tocsr().astype(int)
        has = has[has.sum(axis=1) > 0]
        self.significance, self.is_generic = (has.T @ has).tocsr().astype(float), split.is_generic
        together, totals = self.significance.tocoo(), has.sum(axis=0)
        # ln of the chance of so many or more, as a geometric series from its first term. The exact tail is slow.
        count, one, other, population = together.data, totals[together.row], totals[together.col], has.shape[0]
        ratio = (one - count) * (other - count) / ((count + 1) * (population - one - other + count + 1))
        chance = hypergeom.logpmf(count, population, one, other) - np.log1p(-ratio.clip(max=1 - 1e-9))
        self.significance.data = -chance.clip(max=0)

    def scores(self, start: int) -> Floats:
        first = self.significance[[start]].toarray()[0] * ~self.is_generic
        first[start] = 0
        return self.significance[np.argsort(-first)[:SKIM_VIAS]].max(axis=0).toarray().ravel()


def precisions(split: Split, starts: list[int]) -> tuple[Floats, int]:
    """For each start, that of `links`, and of the others without and with the hubs; and the pairs that came true."""
    fisher, rows, positives = Fisher(split), [], 0
    for start in starts:
        is_new, comes_true, found, features = split.question(start)
        tops = [found[leads.rank_leads(features, split.is_hub[found])[0][:TOP]]]
        others = split.degree, fisher.scores(start)
        for allowed in map(np.flatnonzero, (is_new & ~split.is_hub, is_new)):
            tops += [allowed[np.argsort(-scores[allowed], kind="stable")[:TOP]] for scores in others]
        rows.append([comes_true[top].sum() / TOP for top in tops])
        positives += comes_true.sum()
    return np.array(rows), positives


def main(store: str, *years: str) -> None:
    print("| Until | Pairs that came true | `links` | Degree | Fisher | Degree, with hubs | Fisher, with hubs |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for year in years:
        split = Split(store, int(year))
        found, positives = precisions(split, split.starts(held_out=True))
        resampled = found[np.random.default_rng(0).integers(len(found), size=(RESAMPLES, len(found)))].mean(axis=1)
        low, high = np.percentile(resampled[:, :1] / resampled[:, 1:], [2.5, 97.5], axis=0)
        own, *others = found.mean(axis=0)
        cells = [f"{p:.4f} ({own / p:.2f}, {a:.2f} to {b:.2f})" for p, a, b in zip(others, low, high, strict=True)]
        print(f"| {year} | {positives:,} | {own:.4f} |", " | ".join(cells), "|")


if __name__ == "__main__":
    main(*sys.argv[1:])
