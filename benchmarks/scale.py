"""Times every job on a store that is built from nothing: python -m benchmarks.scale CITATIONS [options].

First comes the nightly run, from XML to scores and edges. Then the questions, on a topic of 20,000 citations from
all over the store, and last an update of 20,000 records through to scores, edges and exports.
"""

import argparse
import shutil
from collections import Counter
from pathlib import Path
from random import Random
from typing import Any

import psutil

from benchmarks import corpus
from benchmarks.runners import PROCESSES, Api, CommandLine
from sparkjobs.jobs.ingest import sources
from sparkjobs.store.location import Location
from sparkjobs.store.store import Store

TOPIC_CITATIONS = UPDATE_RECORDS = 20_000
FULL_ABSTRACT_BYTES = 1200
MEGABYTE = 10**6
MODEL = "bench"
MODEL_QUERY = "Neoplasms/drug therapy[mh]"
PUBTATOR_ROW = "{}\ttreat\tChemical|MESH:D008687\tDisease|MESH:D003924\n"


class Bench:
    def __init__(self, folder: Path, citations: int, api: bool) -> None:
        self.folder, self.citations = folder, citations
        self.run = Api() if api else CommandLine(folder / "log.txt")

    def time(self, job: str, label: str = "", /, **settings: Any) -> float:
        seconds, peaks = self.run(job, store=self.folder / "store", **settings)
        megabytes = " | ".join(f"{peaks[kind] // MEGABYTE:,}" if peaks[kind] else "" for kind in PROCESSES)
        print(f"| {label}{job} | {seconds:.1f} | {megabytes} |", flush=True)
        return seconds

    def ask(self, job: str, label: str = "", /, **settings: Any) -> float:
        return self.time(job, label, out=self.folder / job, **settings)

    def nightly(self, files: Path, label: str = "") -> float:
        seconds = self.time("ingest", label, paths=files)
        seconds += sum(self.time(job, label) for job in ("features", "annotate", "graph"))
        if not (self.folder / "store/models").exists():
            self.time("train", name=MODEL, query=MODEL_QUERY)  # once, and not every night
        return seconds + self.ask("score", label, name=MODEL)

    def questions(self) -> None:
        pmids = Random(0).sample(range(1, self.citations + 1), min(TOPIC_CITATIONS, self.citations))
        topic, paper = self.folder / "topic.txt", self.folder / "paper.txt"
        topic.write_text("\n".join(map(str, pmids)))
        paper.write_text(str(next(pmid for pmid in pmids if corpus.abstract_bytes(pmid) > FULL_ABSTRACT_BYTES)))
        self.ask("select", query="insulin[tiab] AND Rats[mh]")
        self.ask("summarize", pmids=topic)
        self.ask("synonyms", pmids=topic)
        self.ask("terms", term="cancer", pmids=topic)
        self.ask("related", pmids=paper)
        self.ask("matches", pmids=topic)
        self.ask("review", name=MODEL)
        self.ask("explain", name=MODEL, pmids=pmids[0])
        self.time("status")

    def update(self) -> float:
        """Half of the records revise citations from all over the store, and half are new."""
        half = min(UPDATE_RECORDS // 2, self.citations // 2)
        revised = Random(1).sample(range(1, self.citations + 1), half)
        pmids = [*sorted(revised), *range(self.citations + 1, self.citations + 1 + half)]
        seconds = self.nightly(corpus.write_file(self.folder / "update", 9999, pmids), "update: ")
        return seconds + sum(self.ask("export", "update: ", table=name, since=2) for name in ("citations", "mentions"))

    def import_relations(self) -> None:
        relations = self.folder / "relation2pubtator3"
        relations.write_text("".join(map(PUBTATOR_ROW.format, range(1, self.citations + 1))))
        self.time("import-predications", paths=relations)

    def sizes(self) -> str:
        store = Store(Location.of(self.folder / "store"))
        sizes: Counter[str] = Counter()
        for path in store.state.paths():
            sizes[Path(path).parent.name] += (self.folder / "store" / path).stat().st_size
        sizes["models"] = sum(file.size for file in (store.root / "models").files(recursive=True))
        each = ", ".join(f"{name} {size / MEGABYTE:,.0f}" for name, size in sizes.most_common())
        manifest = (store.root / "manifests").files()[-1].size
        return f"{len(store.state.shards):,} shards, a manifest of {manifest // 1000:,} KB, and in MB: {each}."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("citations", type=int)
    parser.add_argument("--file-records", type=int, default=corpus.FILE_RECORDS)
    parser.add_argument("--cores", type=int, default=psutil.cpu_count())
    parser.add_argument("--api", action="store_true", help="call the Python API in one session, and not the command")
    parser.add_argument("--shard-each-file", action="store_true", help="with --api: as many parts as NLM's files give")
    parser.add_argument("--nightly-only", action="store_true")
    options = parser.parse_args()
    files = corpus.build(corpus.DEMO_DATA / "large", options.citations, options.file_records)
    folder = corpus.DEMO_DATA.parent.resolve() / "scale" / files[0].parent.name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    psutil.Process().cpu_affinity(psutil.Process().cpu_affinity()[: options.cores])
    if options.shard_each_file:
        sources.TASK_FILES = 1

    bench = Bench(folder, options.citations, options.api)
    print("| Job | Seconds | Driver, MB | Largest Python worker, MB | JVM, MB |\n|---|---|---|---|---|")
    bench.time("vocabulary", paths=corpus.DEMO_DATA / "vocabulary")
    notes = [f"XML to scores and edges: {bench.nightly(files[0].parent):.0f} s on {options.cores} cores."]
    notes.append(f"{sum(file.stat().st_size for file in files) // MEGABYTE:,} MB of input gave {bench.sizes()}")
    if not options.nightly_only:
        bench.questions()
        notes.append(f"The update, in all: {bench.update():.0f} s.")
        bench.import_relations()
    print("", *notes, sep="\n")


if __name__ == "__main__":
    main()
