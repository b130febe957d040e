"""How good the lists and searches of `related` are, each beside BM25 where that applies.

    python -m benchmarks.related_recall [subject | references | topics | titles | searches]...

The papers of $CITEMILL_DATA/alzheimer with five or more references in that set are ordered by the SHA-256 of
their PMIDs. The first 500 were used to choose the weights, and `references` and `searches` use the next 500.
"""

import gzip
import json
import shutil
import sys
from collections.abc import Iterable
from copy import copy
from functools import cache
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from lxml import etree

from benchmarks.common import DATA, run_citemill, run_scorer
from tests.quality.corpora import read_citations
from udfs.related.paper_files import read_papers
from udfs.related.reference_titles import ReferenceList, find_cited

FILES = sorted(DATA.glob("alzheimer/*.xml.gz"))
MIN_REFERENCES = 5
HELD_OUT = slice(500, 1000)
RANKINGS = {
    "default": [],
    "no vocabulary": ["--concepts-weight", "0"],
    "similarity alone": ["--citations-weight", "0", "--authors-weight", "0"],
}
AS_PUBLISHED = ["--hit-order", "recent", "--min-hits", "0", "--earlier-only"]
SEARCHES = {
    "default": [],
    "TF-IDF": ["--ranking", "tfidf"],
    "newest hits": AS_PUBLISHED[:2],
    "as published": AS_PUBLISHED,
}


@cache
def read_articles() -> dict[int, etree._Element]:
    found = (article for path in FILES for article in etree.parse(path).iter("PubmedArticle"))
    return {int(article.findtext("MedlineCitation/PMID", "")): article for article in found}


def references(article: etree._Element) -> set[int]:
    cited = article.xpath("PubmedData/ReferenceList//ArticleId[@IdType='pubmed']/text()")
    return {int(pmid) for pmid in cited if pmid.isdigit()}


def by_hash(pmids: Iterable[int]) -> list[int]:
    return sorted(pmids, key=lambda pmid: sha256(str(pmid).encode()).hexdigest())


def citing_papers() -> list[int]:
    articles = read_articles()
    inside = {pmid: (references(article) & articles.keys()) - {pmid} for pmid, article in articles.items()}
    return by_hash(pmid for pmid, cited in inside.items() if len(cited) >= MIN_REFERENCES)


def new_store(work: Path, name: str, *files: Path) -> Path:
    """With the whole vocabulary."""
    if not (work / "vocabulary").exists():
        run_citemill("vocabulary", DATA / "vocabulary", "--store", work / "vocabulary")
    store = shutil.copytree(work / "vocabulary", work / name)
    run_citemill("ingest", *files, "--store", store)
    return store


def ask(store: Path, pmids: Iterable[int], *options: str) -> Path:
    listed, out = store.parent / "queries.txt", store.parent / "out"
    listed.write_text("\n".join(map(str, pmids)))
    run_citemill("related", "--pmids", listed, *options, "--store", store, "--out", out)
    return out


def measure_subject(work: Path) -> None:
    """Papers on the same gene and drug. Only the second half is scored: the first was watched during the design."""
    folder = DATA / "pharmacogenetics"
    store = new_store(work, "pharmacogenetics", folder / "citations.xml.gz")
    gold = pd.read_csv(folder / "gold.tsv", sep="\t", keep_default_na=False).query("gene != ''")
    pmids = by_hash(set(gold.merge(gold, on=["gene", "drug"]).query("pmid_x != pmid_y").pmid_x))
    for name, options in RANKINGS.items():
        out = ask(store, pmids[len(pmids) // 2 :], *options)
        print(f"subject, {name}: {run_scorer('neighbours', out / 'related.parquet', folder)}", flush=True)


def measure_references(work: Path) -> None:
    """A paper's own references, from a store that lacks the reference lists of all the papers asked about."""
    for chosen, queries in {"held out": citing_papers()[HELD_OUT], "all": citing_papers()}.items():
        articles = {pmid: copy(article) for pmid, article in read_articles().items()}
        for pmid in queries:
            etree.strip_elements(articles[pmid], "ReferenceList")
        file = work / "stripped.xml.gz"
        records = b"".join(map(etree.tostring, articles.values()))
        file.write_bytes(gzip.compress(b"<PubmedArticleSet>" + records + b"</PubmedArticleSet>", 1))
        store = new_store(work, chosen, file)
        for name, options in RANKINGS.items() if chosen == "held out" else [("default", [])]:
            out = ask(store, queries, *options)
            for table in "related", "background":
                figures = run_scorer("related", out / f"{table}.parquet", work / "queries.txt", *FILES)
                print(f"references, {chosen}, {name}, {table}: {figures}", flush=True)


def measure_topics(work: Path) -> None:
    """The share of a topic's lists that hold its most listed paper."""
    for file in [*sorted(DATA.glob("topics/*.xml.gz")), DATA / "pharmacogenetics/citations.xml.gz"]:
        topic = f"{file.parent.name} {file.name}"
        out = ask(new_store(work, topic, file), set(read_citations(file)["pmid"].to_pylist()))
        related = pd.read_parquet(out / "related.parquet")
        print(f"{topic}: {related.pmid.value_counts().max() / related['query'].nunique():.3f}", flush=True)


def measure_titles(_: Path) -> None:
    """References found by title when the full texts' PMIDs are hidden, against those PMIDs."""
    citations = read_citations(*FILES)
    stored = np.array(citations["pmid"])
    linked = found = others = 0
    for file in sorted(DATA.glob("full_text/*.nxml")):
        [paper] = read_papers(file.name, file.read_bytes())
        hidden = etree.parse(file)
        etree.strip_elements(hidden, "pub-id", with_tail=False)
        [unlinked] = read_papers(file.name, etree.tostring(hidden))
        listed = ReferenceList(unlinked.unlinked_references)
        by_title = {pmid for _, pmid in find_cited({0: (listed, stored)}, citations)}
        linked += len(paper.references & set(stored))
        found += len(by_title & paper.references)
        others += len(by_title - paper.references)
        print(f"{file.name}, with no PMID in the file: {sorted(by_title - paper.references)}")
    print(f"titles: {found} of {linked} found, and {others} others", flush=True)


def validated(out: Path) -> str:
    counts = json.loads((out / "run.json").read_text())["counts"]
    related = pd.read_parquet(out / "related.parquet")
    by_others = related[related.in_references.eq(True) & related.shared_authors.map(len).eq(0)]
    counts["with_a_cv_d_related_paper"] = by_others["query"].nunique()
    shares = (f"{name} {value / counts['papers']:.1%}" for name, value in counts.items() if "_cv_" in name)
    return f"{counts['papers']} papers, {', '.join(shares)}"


def measure_searches(work: Path) -> None:
    store, out = new_store(work, "alzheimer", *FILES), work / "out"
    for name, options in SEARCHES.items():
        print(f"abstracts, {name}: {validated(ask(store, citing_papers()[HELD_OUT], *options))}", flush=True)
        run_citemill("related", "--paper", DATA / "full_text", *options, "--store", store, "--out", out)
        print(f"full text, {name}: {validated(out)}", flush=True)


MEASURES = {
    "subject": measure_subject,
    "references": measure_references,
    "topics": measure_topics,
    "titles": measure_titles,
    "searches": measure_searches,
}

if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        for measure in sys.argv[1:] or MEASURES:
            MEASURES[measure](Path(folder))
