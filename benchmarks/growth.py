"""Fits how the real records' counts grow, and sets a store beside the fit: python -m benchmarks.growth [STORE].

Heaps' law says that n citations have K n^b distinct items. It is fitted to nested random samples of the real records,
for words, for pairs of headings, for pairs of concepts in a sentence, and for the triples of predications.
"""

import sys
from collections import Counter
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from benchmarks.real_records import batches, real_store
from sparkjobs.store.location import Location
from sparkjobs.store.parts import read_part
from sparkjobs.store.store import Store
from udfs.arrays import Ints, parent_rows, whole
from udfs.features.tables import DOCUMENT_FREQUENCIES, FEATURES
from udfs.graph.tables import COOCCURRENCE_EDGES, PREDICATION_EDGES
from udfs.indexing.tables import INDEXING_PREDICATIONS
from udfs.medline.tables import CITATIONS
from udfs.mentions.tables import MENTIONS
from udfs.predications.tables import PREDICATIONS

SAMPLE_SHARES = np.geomspace(1 / 8, 1, 7)  # in smaller samples nearly every item is new, which overstates the growth
TRIPLE = ["subject_id", "predicate", "object_id"]
NAMES = {"word": "Words", "mesh": "MeSH pairs", "sentence": "Sentence pairs", "triple": "Predication triples"}


class Law(NamedTuple):
    factor: float
    exponent: float

    def count(self, citations: int) -> float:
        return float(self.factor * citations**self.exponent)


def fit_law(first_seen: Ints, citations: int) -> Law:
    """From the place, in a random order of the citations, of the first that has each item.

    If citations 0, 1, 4, 9 and so on each bring one item, the count is the square root:

    >>> law = fit_law(np.arange(1000) ** 2, citations=1000**2)
    >>> round(law.factor, 1), round(law.exponent, 2)
    (1.0, 0.5)
    """
    sizes = SAMPLE_SHARES * citations
    counts = np.searchsorted(np.sort(first_seen), sizes)
    exponent, intercept = np.polyfit(np.log(sizes), np.log(counts), 1)
    return Law(float(np.exp(intercept)), float(exponent))


def items(store: Store) -> dict[str, pd.DataFrame]:
    """For each of NAMES, a row for each PMID and item. The other columns are the item."""
    reads = {
        FEATURES: ["words"],
        CITATIONS: ["mesh.list.element.ui"],
        MENTIONS: ["pmid", "sentence_start", "concept_id"],
        PREDICATIONS: ["pmid", *TRIPLE],
        INDEXING_PREDICATIONS: ["pmid", *TRIPLE],
    }
    words, headings, mentions, triples = [], [], [], []
    for batch in batches(store, reads):
        stems, mesh = batch[FEATURES]["words"], batch[CITATIONS]["mesh"]
        words.append(pa.table({"pmid": batch.pmid[parent_rows(stems)], "word": whole(stems).flatten()}))
        headings.append(pa.table({"pmid": batch.pmid[parent_rows(mesh)], "id": whole(mesh).flatten().field("ui")}))
        mentions.append(batch[MENTIONS].drop_columns("row").rename_columns({"concept_id": "id"}))
        triples += [batch[table].drop_columns("row") for table in (PREDICATIONS, INDEXING_PREDICATIONS)]
    return {
        "word": pa.concat_tables(words).to_pandas(),
        "mesh": _pairs(pa.concat_tables(headings).to_pandas(), ["pmid"]),
        "sentence": _pairs(pa.concat_tables(mentions).to_pandas(), ["pmid", "sentence_start"]),
        "triple": pa.concat_tables(triples).to_pandas(),
    }


def _pairs(occurrences: pd.DataFrame, unit: list[str]) -> pd.DataFrame:
    coded = occurrences.assign(id=pd.factorize(occurrences.id)[0]).drop_duplicates()
    both = coded.merge(coded, on=unit)
    return both.loc[both.id_x < both.id_y, ["pmid", "id_x", "id_y"]]


def fit_laws(store: Store) -> dict[str, Law]:
    pmids = np.random.default_rng(0).permutation(np.sort(np.concatenate([batch.pmid for batch in batches(store, {})])))
    laws = {}
    for kind, rows in items(store).items():
        placed = rows.assign(pmid=pd.Index(pmids).get_indexer(rows.pmid))
        first_seen = placed.groupby(list(rows.columns.drop("pmid")), observed=True).pmid.min()
        laws[kind] = fit_law(first_seen.to_numpy(), len(pmids))
    return laws


def reached(store: Store) -> Counter[str]:
    """The counts of a store on which `features` and `graph` have run."""
    counts = Counter(triple=store.state.dataset(PREDICATION_EDGES.name).rows)
    for table in DOCUMENT_FREQUENCIES, COOCCURRENCE_EDGES:
        kinds = {"word"} if table is DOCUMENT_FREQUENCIES else {"mesh", "sentence"}
        for part in store.state.dataset(table.name).parts:
            found = read_part(store.root, part, ["kind"])["kind"].value_counts().to_pylist()
            counts.update({kind["values"]: kind["counts"] for kind in found if kind["values"] in kinds})
    return counts


def main(folder: str | None) -> None:
    real = real_store()
    store = Store(Location.of(folder)) if folder else real
    citations, counts = store.state.states["current"], reached(store)
    print(f"| Distinct | K | b | At 1 million | At 10 million | At {citations:,} | In the store | Over the fit |")
    print("|---" * 8 + "|")
    for kind, law in fit_laws(real).items():
        fitted = " | ".join(f"{law.count(size):,.0f}" for size in (10**6, 10**7, citations))
        found = f"{counts[kind]:,} | {counts[kind] / law.count(citations):.2f}"
        print(f"| {NAMES[kind]} | {law.factor:.1f} | {law.exponent:.3f} | {fitted} | {found} |")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else None)
