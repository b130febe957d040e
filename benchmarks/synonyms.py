"""Both methods of `synonyms`, scored against curated databases: python -m benchmarks.synonyms."""

import gzip
import tempfile
from collections.abc import Callable
from pathlib import Path

from lxml import etree

from benchmarks.common import DATA, run_citemill, run_scorer

FOLDERS = ("triage/mutations/*", "annotated/*/*", "alzheimer/*", "medline/pubmed21n1298")
CORPUS = [path for folder in FOLDERS for path in sorted(DATA.glob(f"{folder}.xml.gz"))]
# The rules were written and the weights fitted on the development part alone.
PARTS = {"development": lambda pmid: pmid % 3 != 0, "held out": lambda pmid: pmid % 3 == 0}


def build_store(store: Path, files: list[Path]) -> Path:
    run_citemill("ingest", *files, "--store", store)
    return store


def write_part(target: Path, holds: Callable[[int], bool]) -> Path:
    with gzip.open(target, "wb", compresslevel=1) as part:
        part.write(b"<PubmedArticleSet>")
        for path in CORPUS:
            with gzip.open(path) as source:
                for _, article in etree.iterparse(source, tag="PubmedArticle"):
                    if holds(int(article.findtext("MedlineCitation/PMID"))):
                        part.write(etree.tostring(article))
                    article.clear()
        part.write(b"</PubmedArticleSet>")
    return target


def measure(label: str, store: Path, files: list[Path], *options: object) -> None:
    out = store.with_name("out")
    run_citemill("synonyms", *options, "--store", store, "--out", out)
    print(f"{label:45}{run_scorer('synonyms', out / 'synonyms.parquet', *files)}", flush=True)


def quality(work: Path) -> None:
    corpora = {"held out": [write_part(work / "held out.xml.gz", PARTS["held out"])], "whole": CORPUS}
    for name, files in corpora.items():
        store = build_store(work / name, files)
        measure(f"{name}, screened", store, files)
        if name == "held out":
            measure(f"{name}, screened, from 0.3", store, files, "--min-confidence", 0.3)
            for iterations in 1, 9:
                measure(f"{name}, paper, {iterations}", store, files, "--method", "paper", "--iterations", iterations)
        run_citemill("vocabulary", DATA / "vocabulary", "--store", store)
        measure(f"{name}, screened, with the vocabulary", store, files)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        quality(Path(folder))
