"""F of a topic's terms against its MeSH headings, beside word frequency, NMF and Lingo: python -m benchmarks.terms.

The store is $CITEMILL_DATA/medline and the topics. A topic's reference is every heading that NLM gave any of
its citations, under any of its entry terms. Each peer gives as many terms as the tree has, and the tree's
terms are judged by their labels alone. Of the topics, only amyloid had a part in setting the weights.
"""

import time
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd
import Stemmer
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer

from benchmarks.common import DATA, run_in_place
from benchmarks.lingo import DEFAULT_MATRIX_CELLS, Lingo
from udfs.terms.reference import Accuracy, evaluate

TOPICS = {
    "antipsychotic": DATA / "triage/AtypicalAntipsychotics/citations.xml.gz",
    "diabetes": DATA / "triage/OralHypoglycemics/citations.xml.gz",
    "pharmacokinetics": DATA / "triage/pharmacokinetics/citations.xml.gz",
    "amyloid": DATA / "alzheimer",
}
VARIANTS: dict[str, dict[str, Any]] = {
    "default": {},
    "no vocabulary": {"vocabulary": False},
    "within phrases": {"within": "phrase"},
    "within phrases, no vocabulary": {"within": "phrase", "vocabulary": False},
    "as published": {"method": "paper", "vocabulary": False},
}
NMF_TOPICS = (10, 20, 50)
PEER_TERMS = 10_000
LINGO_STEMS = 1_000
LINGO_TOPICS = {  # Lingo is made for up to about a thousand documents
    "antipsychotic": TOPICS["antipsychotic"],
    "diabetes": TOPICS["diabetes"],
    "estrogen": DATA / "triage/Estrogens/citations.xml.gz",
    "NSAID": DATA / "triage/NSAIDS/citations.xml.gz",
}


class Topic:
    def __init__(self, term: str, path: Path, folder: Path, entry_terms: pd.Series) -> None:
        self.term, self.path, self.out = term, path, folder / "out"
        run_in_place("ingest", paths=[path], store=folder / term)
        run_in_place("export", table=["citations"], store=folder / term, out=self.out)
        self.citations = pd.read_parquet(self.out / "citations.parquet").query("not retracted").sort_values("pmid")
        headings = {heading["ui"] for mesh in self.citations.mesh for heading in mesh}
        self.reference = entry_terms[sorted(headings & set(entry_terms.index))].tolist()

    def tree(self, **settings: Any) -> pd.DataFrame:
        """Level by level, and in each the best first."""
        run_in_place("terms", term=self.term, pmids=self.citations.pmid.tolist(), out=self.out, **settings)
        return pd.read_parquet(self.out / "terms.parquet").sort_values(["level", "rank", "node"])

    @cached_property
    def peers(self) -> list[np.ndarray]:
        """The terms of word frequency, and then those of each NMF."""
        words = CountVectorizer(
            stop_words="english", ngram_range=(1, 2), token_pattern=r"\b[^\W\d]\w+", min_df=2, max_features=PEER_TERMS
        )
        counts = words.fit_transform(self.citations.title + " " + self.citations.abstract)
        names, weighted = words.get_feature_names_out(), TfidfTransformer().fit_transform(counts)
        frequent = names[np.argsort(-counts.getnnz(axis=0), kind="stable")]
        models = (NMF(topics, init="nndsvd", tol=1e-3, random_state=0).fit(weighted) for topics in NMF_TOPICS)
        return [frequent, *(names[np.argsort(-each.components_, axis=1, kind="stable").T.ravel()] for each in models)]

    def judge(self, terms: Iterable[str]) -> Accuracy:
        return evaluate([[term] for term in terms], self.reference)

    def row(self, terms: list[str]) -> str:
        ours = self.judge(terms)
        frequency, *models = (self.judge(islice(distinct(peer), len(terms))).f for peer in self.peers)
        figures = " | ".join(
            f"{figure:.3f}" for figure in (ours.precision, ours.recall, ours.f, frequency, max(models))
        )
        return f"{len(terms)} | {figures} | {ours.f / max(frequency, *models):.2f}"


def distinct(terms: Iterable[str]) -> Iterator[str]:
    """So that no peer spends a place on a plural."""
    stemmer, seen = Stemmer.Stemmer("porter"), set()
    for term in terms:
        if (stems := frozenset(stemmer.stemWords(term.split()))) not in seen:
            seen.add(stems)
            yield term


def beside_words(topics: list[Topic], folder: Path) -> Iterator[str]:
    yield "| Topic | Variant | Terms | Precision | Recall | F | Frequency's F | NMF's F | Ratio |"
    yield "|---|---|---|---|---|---|---|---|---|"
    for topic in topics:
        runs = {name: {"store": folder / "store", **settings} for name, settings in VARIANTS.items()}
        runs["the topic is the store, no vocabulary"] = {"store": folder / topic.term}
        for name, settings in runs.items():
            nodes = topic.tree(**settings)
            yield f"| {topic.term} | {name} | {topic.row(sorted(set(nodes.term)))} |"
            if name in ("default", "no vocabulary"):
                yield f"| {topic.term} | {name}, first level | {topic.row(nodes.term[nodes.level == 1].tolist())} |"


def beside_lingo(topics: list[Topic], folder: Path) -> Iterator[str]:
    """Both read the topic's text and nothing else, and the longer list is cut to the length of the other."""
    yield "| Topic | Lingo's matrix | Terms | F | Lingo's F | Ratio | CPU seconds | Lingo's |"
    yield "|---|---|---|---|---|---|---|---|"
    lingo = Lingo(folder / "lingo")
    for topic in topics:
        topic.tree(store=folder / topic.term)  # loads the code, as Lingo's warm-up does
        alone = folder / f"{topic.term} again"
        run_in_place("ingest", paths=[topic.path], store=alone)
        began = time.process_time()
        ours = topic.tree(store=alone).term.unique()
        seconds = time.process_time() - began
        sizes = {"default": DEFAULT_MATRIX_CELLS, f"{LINGO_STEMS:,} stems": LINGO_STEMS * len(topic.citations)}
        for size, cells in sizes.items():
            labels, lingo_seconds = lingo.cluster(topic.citations, topic.term, cells)
            theirs = list(distinct(label.lower() for label in labels))
            terms = min(len(ours), len(theirs))
            f, lingo_f = (topic.judge(listed[:terms]).f for listed in (ours, theirs))
            figures = f"{f:.3f} | {lingo_f:.3f} | {f / max(lingo_f, 1e-9):.2f} | {seconds:.1f} | {lingo_seconds:.1f}"
            yield f"| {topic.term} | {size} | {terms} | {figures} |"


def measure(folder: Path) -> Iterator[str]:
    entry_terms = pd.read_csv(DATA / "scoring/descriptor_terms.tsv.gz", sep="\t", quoting=3, keep_default_na=False)
    entry_terms = entry_terms.groupby("DescriptorUI").TermName.agg(list)
    topics = {term: Topic(term, path, folder, entry_terms) for term, path in (TOPICS | LINGO_TOPICS).items()}
    yield from beside_lingo([topics[term] for term in LINGO_TOPICS], folder)
    run_in_place("ingest", paths=[DATA / "medline", *TOPICS.values()], store=folder / "store")
    run_in_place("vocabulary", paths=sorted(DATA.glob("vocabulary/*.gz")), store=folder / "store")
    yield ""
    yield from beside_words([topics[term] for term in TOPICS], folder)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        for line in measure(Path(scratch)):
            print(line, flush=True)
