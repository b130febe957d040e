"""Times every job on a generated store: python -m benchmarks.scale CITATIONS [PHASE ...] [options].

`build` goes from XML to scores and edges. `questions` asks about topics of 20,000 citations from all over the store,
and `large` about one of 300,000. `update` takes 20,000 records through to scores and edges in one command, and
`imported` builds the graph with an imported source. A phase that is run alone uses the store that is there.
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
from udfs.graph.tables import VERTICES

PHASES = "build", "questions", "large", "update", "imported"
TOPIC_CITATIONS = UPDATE_RECORDS = 20_000
LARGE_TOPIC_CITATIONS = 300_000
FULL_ABSTRACT_BYTES = 1200
MEGABYTE = 10**6
MODEL = "bench"
MODEL_QUERY = "Neoplasms/drug therapy[mh]"
QUERIES = {"few hits": "metformin[ti] AND lactic[ti]", "many hits": "insulin[tiab] AND Animals[mh:noexp]"}
UPDATE = """
[[step]]
job = "ingest"
paths = ["{file}"]
[[step]]
job = "features"
[[step]]
job = "annotate"
[[step]]
job = "graph"
[[step]]
job = "score"
name = "{model}"
out = "{out}"
"""


class Bench:
    def __init__(self, folder: Path, citations: int, file_records: int, api: bool) -> None:
        self.folder, self.citations, self.file_records = folder, citations, file_records
        self.run = Api() if api else CommandLine(folder / "log.txt")

    def time(self, job: str, label: str = "", /, **settings: Any) -> None:
        seconds, peaks, cpu = self.run(job, store=self.folder / "store", **settings)
        megabytes = " | ".join(f"{peaks[kind] // MEGABYTE:,}" if peaks[kind] else "" for kind in PROCESSES)
        print(f"| `{job}`{label and ', '}{label} | {seconds:.1f} | {cpu or 0:.0f} | {megabytes} |", flush=True)

    def ask(self, job: str, label: str = "", /, **settings: Any) -> None:
        self.time(job, label, out=self.folder / job, **settings)

    def build(self) -> None:
        files = corpus.build(corpus.DEMO_DATA / "large", self.citations, self.file_records)
        shutil.rmtree(self.folder / "store", ignore_errors=True)
        self.time("vocabulary", paths=corpus.DEMO_DATA / "vocabulary")
        self.time("ingest", paths=files[0].parent)
        for job in "index", "features", "annotate", "graph":
            self.time(job)
        self.time("train", name=MODEL, query=MODEL_QUERY)
        self.ask("score", name=MODEL)

    def questions(self) -> None:
        for label, query in QUERIES.items():
            self.ask("select", label, query=query)
        self.ask("select", "many hits, PMIDs alone", query=QUERIES["many hits"], columns="pmid")
        pmids = self.on_a_topic(TOPIC_CITATIONS)
        paper = next(pmid for pmid in pmids if corpus.abstract_bytes(pmid) > FULL_ABSTRACT_BYTES)
        self.ask("related", pmids=paper)
        self.ask("about", concept="metformin")
        self.ask("links", start="metformin")
        self.ask("trends", query="insulin[tiab]", since=2015)
        self.ask("review", name=MODEL)
        self.time("status")

    def large(self) -> None:
        self.on_a_topic(LARGE_TOPIC_CITATIONS)

    def on_a_topic(self, size: int) -> list[int]:
        pmids, topic = Random(0).sample(range(1, self.citations + 1), min(size, self.citations)), self.folder / "topic"
        topic.write_text("\n".join(map(str, pmids)))
        for job, settings in {"summarize": {}, "synonyms": {}, "terms": {"term": "cancer"}}.items():
            self.ask(job, f"{len(pmids):,} citations", pmids=topic, **settings)
        return pmids

    def update(self) -> None:
        """Half of the records revise citations from all over the store, and half are new."""
        state, half = self.store.state, min(UPDATE_RECORDS // 2, self.citations // 2)
        first_new = max(shard.last_pmid for shard in state.shards) + 1
        pmids = [*sorted(Random(state.run).sample(range(1, first_new), half)), *range(first_new, first_new + half)]
        file = corpus.write_file(self.folder / "update", 9000 + state.run, pmids, self.citations)
        (pipeline := self.folder / "update.toml").write_text(
            UPDATE.format(file=file, model=MODEL, out=self.folder / "score")
        )
        self.time("run", "an update", config=pipeline)

    def imported(self) -> None:
        """A relation for each citation, between a chemical and a disorder that are drawn with a heavy tail."""
        random, relations = Random(0), self.folder / "relation2pubtator3"
        vertices = self.store.read(VERTICES).sort_by([("citations", "descending")]).to_pandas()
        ends = [vertices["id"][vertices["group"] == group].tolist() for group in ("chemical", "disorder")]
        ends = [[each for each in ids if each.startswith("MESH:")] for ids in ends]
        with relations.open("w") as file:
            for pmid in range(1, self.citations + 1):
                chemical, disorder = (ids[int(len(ids) ** random.random()) - 1] for ids in ends)
                file.write(f"{pmid}\ttreat\tChemical|{chemical}\tDisease|{disorder}\n")
        self.time("import-predications", paths=relations)
        self.time("graph", "with that source", sources=["citemill", "indexing", "pubtator"], centrality=False)

    @property
    def store(self) -> Store:
        return Store(Location.of(self.folder / "store"))

    def sizes(self) -> str:
        store, sizes = self.store, Counter[str]()
        for path in store.state.paths():
            sizes[Path(path).parent.name] += (self.folder / "store" / path).stat().st_size
        sizes["models"] = sum(file.size for file in (store.root / "models").files(recursive=True))
        each = ", ".join(f"{name} {size / MEGABYTE:,.0f}" for name, size in sizes.most_common())
        manifest = (store.root / "manifests").files()[-1].size
        return f"{len(store.state.shards):,} shards, a manifest of {manifest // 1000:,} KB, and in MB: {each}."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("citations", type=int)
    parser.add_argument("phases", nargs="*", help=f"some of {PHASES}; by default all")
    parser.add_argument("--file-records", type=int, default=corpus.FILE_RECORDS)
    parser.add_argument("--cores", type=int, default=psutil.cpu_count())
    parser.add_argument("--api", action="store_true", help="call the Python API in one session, and not the command")
    parser.add_argument("--shard-each-file", action="store_true", help="with --api: as many parts as NLM's files give")
    options = parser.parse_args()
    folder = corpus.DEMO_DATA.parent.resolve() / "scale" / f"{options.citations}-by-{options.file_records}"
    folder.mkdir(parents=True, exist_ok=True)
    psutil.Process().cpu_affinity(psutil.Process().cpu_affinity()[: options.cores])
    if options.shard_each_file:
        sources.TASK_FILES = 1

    bench = Bench(folder, options.citations, options.file_records, options.api)
    print(
        "| Job | Seconds | CPU seconds | Driver, MB | Largest Python worker, MB | JVM, MB |", "|---" * 6 + "|", sep="\n"
    )
    for phase in options.phases or PHASES:
        getattr(bench, phase)()
    print("", bench.sizes(), sep="\n")


if __name__ == "__main__":
    main()
