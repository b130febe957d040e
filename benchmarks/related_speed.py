"""Times one paper's neighbours beside bm25s: python -m benchmarks.related_speed STORE [PAPERS].

The store needs its features and its index. Both engines get the same papers, one at a time, and take turns. Times
are CPU seconds. bm25s gives 20 PMIDs, from an index of titles and abstracts that it has saved beforehand.
"""

import resource
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import bm25s
import numpy as np
import Stemmer

from sparkjobs.jobs.related.inputs import load_lexicon, load_not_phrases, load_papers
from sparkjobs.jobs.related.search import search_store
from sparkjobs.jobs.related.settings import Settings
from sparkjobs.runtime.context import Context
from sparkjobs.spark.session import Session
from sparkjobs.stages.features import stop_words
from udfs.medline.tables import CITATIONS
from udfs.related.profiles import profile_papers
from udfs.text.tokens import citation_texts

TOP = 20
BM25S_COMMAND = f"""
import sys, bm25s, Stemmer
words = bm25s.tokenize(sys.argv[2], stemmer=Stemmer.Stemmer("english"), return_ids=False, show_progress=False)
print(bm25s.BM25.load(sys.argv[1], mmap=True).retrieve(words, k={TOP + 1}, show_progress=False).documents)
"""


def cpu_seconds(work: Callable[[], object]) -> float:
    def spent() -> float:
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    began = spent()
    work()
    return spent() - began


def neighbours(store: str, pmid: int) -> None:
    """As far as the most similar PMIDs. By then the job has also counted the phrases and run the searches."""
    settings = Settings(store=store, pmids=[pmid])
    context = Context(Session(), settings)
    papers, lexicon = load_papers(context, settings), load_lexicon(context, settings)
    stopped, not_phrases = stop_words(context.store), load_not_phrases(settings)
    profiles = profile_papers(papers, stopped, not_phrases, settings.max_words, lexicon)
    with search_store(context, papers, profiles, settings) as search:
        assert len(search.answers[0].similar.pmid) >= TOP


def python(*arguments: object) -> None:
    subprocess.run([sys.executable, *map(str, arguments)], check=True, capture_output=True)


def main(store: str, papers: str = "5") -> None:
    context = Context(Session(), Settings(store=store, pmids=[1]))
    scan = context.scan({CITATIONS: ["pmid", "title", "abstract"]}, light=True)
    citations = scan.rows(CITATIONS).collect().sort_by("pmid")
    texts = citation_texts(citations).to_pylist()
    with_abstract = np.flatnonzero([bool(abstract) for abstract in citations["abstract"].to_pylist()])
    options = {"stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    peer = bm25s.BM25()
    indexing = cpu_seconds(lambda: peer.index(bm25s.tokenize(texts, **options), show_progress=False))

    with TemporaryDirectory() as folder:
        saved, listed, out = (Path(folder, name) for name in ("bm25s", "paper.txt", "out"))
        peer.save(saved)

        def retrieve(index: bm25s.BM25, text: str) -> None:
            index.retrieve(bm25s.tokenize(text, return_ids=False, **options), k=TOP + 1, show_progress=False)

        def measure(row: int) -> dict[str, float]:
            pmid, text = citations["pmid"][row].as_py(), texts[row]
            listed.write_text(str(pmid))
            works = {
                "bm25s, index in memory": lambda: retrieve(peer, text),
                "bm25s, index on disk": lambda: retrieve(bm25s.BM25.load(saved, mmap=True), text),
                "citemill, neighbours and searches": lambda: neighbours(store, pmid),
                "bm25s, whole command": lambda: python("-c", BM25S_COMMAND, saved, text),
                "citemill related, whole command": lambda: python(
                    *("-m", "citemill", "related", "--pmids", listed, "--store", store, "--out", out)
                ),
            }
            return {name: cpu_seconds(work) for name, work in works.items()}

        rows = [measure(row) for row in np.random.default_rng(0).choice(with_abstract, int(papers), replace=False)]

    print(f"\nOne paper's neighbours among {len(texts):,} citations, which bm25s indexed in {indexing:.1f} s")
    for name in rows[0]:
        print(f"{name:36}{median(row[name] for row in rows):8.3f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
