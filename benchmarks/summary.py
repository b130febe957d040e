"""The quality of summaries, from the text alone and with NLM's indexing: python -m benchmarks.summary [FOLDER].

Two stores are made in FOLDER, where a later run finds them. One has its headings and publication types removed.
The shipped weights for a citation's subjects saw these citations. So they are fitted again on the even PMIDs and on
the odd, and each citation gets those of the other half.
"""

import gzip
import re
import runpy
import shutil
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import pandas as pd
import pyarrow as pa

from benchmarks.common import DATA, run_in_place
from benchmarks.summary_fit import fit
from udfs.arrays import to_numpy
from udfs.summary.aboutness import aboutness, parse_weights

OLD = [DATA / "medline" / "pubmed20n0014.xml.gz"]
ALZHEIMER = sorted((DATA / "alzheimer").glob("*.xml.gz"))
SEARCHES = sorted((DATA / "topics").glob("*.xml.gz"))
HEADINGS = ("Heart Diseases", "Lung Diseases", "Kidney Diseases", "Virus Diseases", "Mental Disorders", "Eye Diseases")
# Each topic is those citations of some files that match a query. The method was developed on the first group.
Topic = tuple[str, list[Path], str | None]
DEVELOPMENT: list[Topic] = [(path.name.split(".")[0], [path], None) for path in SEARCHES]
HELD_OUT: list[Topic] = [
    *((name, OLD, f'"{name}"[mh]') for name in HEADINGS),
    *((query, ALZHEIMER, query) for query in ("mice[tiab]", "cognitive[tiab]")),
]
RUNS = {
    "Text alone": ("text", {}),
    "With indexing": ("indexed", {}),
    "As published, on text": ("text", {"method": "paper"}),
}
FIGURES = ["f", "subjects", "drugs", "concepts"]
INDEXING = re.compile(rb"<(MeshHeadingList|ChemicalList|SupplMeshList|PublicationTypeList)>.*?</\1>", re.DOTALL)


def build_stores(folder: Path) -> None:
    files = [*OLD, *ALZHEIMER, *SEARCHES]
    (folder / "stripped").mkdir(parents=True, exist_ok=True)
    for path in files:
        text = INDEXING.sub(b"", gzip.decompress(path.read_bytes()))
        (folder / "stripped" / path.name).write_bytes(gzip.compress(text, 1))
    run_in_place("vocabulary", paths=[DATA / "vocabulary"], store=folder / "text")
    shutil.copytree(folder / "text", folder / "indexed")
    run_in_place("ingest", paths=[folder / "stripped" / path.name for path in files], store=folder / "text")
    run_in_place("ingest", paths=files, store=folder / "indexed")


def scorer() -> tuple[Callable[..., dict], Callable[[pd.DataFrame, dict], dict[str, float]]]:
    """The shared scorer's reader, and its measure of a summary against the citations of one topic."""
    summary = runpy.run_path(str(DATA.parent / "score.py"))["summary"]
    names = summary.__globals__
    read, names["read_citations"] = names["read_citations"], lambda given: given[0]
    names["table"], names["mesh_kinds"] = cache(names["table"]), cache(names["mesh_kinds"])
    return cache(lambda *files: read(files)), summary


def selected(folder: Path, query: str) -> list[int]:
    run_in_place("select", store=folder / "indexed", query=query, out=folder / "selected")
    return pd.read_parquet(folder / "selected" / "citations.parquet", columns=["pmid"]).pmid.tolist()


def cross_fitted(store: Path) -> Callable[[pa.Table, pa.Table, pa.Table], pa.Table]:
    weights = [parse_weights(fit(store, remainders=[1 - remainder])) for remainder in (0, 1)]

    def of_half(remainder: int, mentioned: pa.Table, starred: pa.Table, concepts: pa.Table) -> pa.Table:
        mentioned, starred = (rows.filter(to_numpy(rows["pmid"]) % 2 == remainder) for rows in (mentioned, starred))
        return aboutness(mentioned, starred, concepts, weights[remainder])

    return lambda *tables: pa.concat_tables([of_half(0, *tables), of_half(1, *tables)])


def measure(folder: Path) -> None:
    (read, score), out, figures = scorer(), folder / "out", []
    for group, topics in {"development": DEVELOPMENT, "held out": HELD_OUT}.items():
        for name, files, query in topics:
            citations = read(*files)
            if query:
                citations = {pmid: citations[pmid] for pmid in selected(folder, query) if pmid in citations}
            for label, (store, settings) in RUNS.items():
                run_in_place("summarize", store=folder / store, pmids=sorted(citations), out=out, **settings)
                rows = pd.read_parquet(out / "summary.parquet")
                found = score(rows, citations) if len(rows) else dict.fromkeys(FIGURES, 0)
                figures.append({"group": group, "run": label, **found})
                print(name, len(citations), label, *(f"{found[each]:.2f}" for each in FIGURES), sep=" | ", flush=True)
    print(pd.DataFrame(figures).groupby(["group", "run"], sort=False)[FIGURES].mean().round(2))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        chosen = Path(sys.argv[1] if sys.argv[1:] else scratch)
        if not (chosen / "indexed").exists():
            build_stores(chosen)
        with patch("udfs.summary.aboutness.aboutness", cross_fitted(chosen / "indexed")):
            measure(chosen)
