"""Mentions and predications against the gold corpora.

CITEMILL_DATA=... python -m benchmarks.annotate_quality
"""

import gzip
import re
import shutil
import tempfile
from pathlib import Path

import pandas as pd

from benchmarks.common import DATA, run_citemill, run_scorer

# Rules and lists were tuned on the even PMIDs alone.
PARTS = {"tuning": (0,), "held out": (1,), "whole": (0, 1)}
MEASURES = {
    "bc5cdr": [("concepts", "mentions"), ("causes", "predications")],
    "biored": [("genes", "mentions")],
    "gnormplus": [("genes", "mentions")],
    "nlm_gene": [("genes", "mentions")],
    "semrep_gold": [("predications", "predications")],
}


def write_gold_part(corpus: Path, parities: tuple[int, ...], folder: Path) -> Path:
    """The corpus's gold file without the lines of other citations."""
    (gold,) = corpus.glob("gold.*")
    opener = gzip.open if gold.suffix == ".gz" else open
    with opener(gold, "rt", encoding="utf-8") as lines, opener(folder / gold.name, "wt", encoding="utf-8") as part:
        for line in lines:
            pmid = re.match(r"\d+", line)
            if pmid is None or int(pmid[0]) % 2 in parities:
                part.write(line)
    shutil.copyfile(corpus / "citations.xml.gz", folder / "citations.xml.gz")
    return folder / gold.name


def main(work: Path) -> None:
    run_citemill("vocabulary", DATA / "vocabulary", "--store", work / "vocabulary")
    for name, measures in MEASURES.items():
        corpus, store = DATA / "annotated" / name, shutil.copytree(work / "vocabulary", work / name)
        run_citemill("ingest", corpus / "citations.xml.gz", "--store", store)
        for measure, table in measures:
            run_citemill("export", table, "--store", store, "--out", work / "out")
            rows = pd.read_parquet(work / "out" / f"{table}.parquet")
            for part, parities in PARTS.items():
                rows[(rows.pmid % 2).isin(parities)].to_parquet(work / "part.parquet")
                gold = write_gold_part(corpus, parities, work)
                figures = run_scorer(measure, work / "part.parquet", gold)
                print(f"{measure:13}{name:12}{part:9}{figures}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
