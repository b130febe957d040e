"""Times searches with the index, beside the scan, DuckDB and tantivy: python -m benchmarks.index STORE [PEER...].

The store needs MeSH and its index. Each engine gets the same compiled query and gives the set of citations, on one
core; citemill also counts every line. Each is opened beforehand. Times are CPU seconds. The peers are `scan`, `duckdb`,
`tantivy` and `s3`, which counts the requests and bytes of a whole `select` on a copy of the store in a loopback server.
By default, all.
"""

import logging
import os
import sys
import time
import tomllib
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any

from benchmarks.search_peers import DuckDB, TantivyIndex
from sparkjobs.jobs import job_module, run_job
from sparkjobs.runtime.context import Context
from sparkjobs.runtime.queries import compile_query, query_topic
from sparkjobs.spark import placement
from sparkjobs.spark.session import Session
from sparkjobs.store.location import Location
from tests.processes import free_port, loopback_aws
from udfs.query.translate import Query

Engine = Callable[[Query], int]
"""Finds the citations, and says how many they are."""


def searches() -> dict[str, list[str]]:
    written = tomllib.loads(Path(__file__).with_name("searches.toml").read_text())

    def strategy(names: str) -> str:
        *concepts, design = names.split()
        lines = []
        for concept in concepts:
            for tag, terms in zip(("mh", "tiab"), written["concepts"][concept], strict=True):
                lines.append(" OR ".join(f'"{term}"[{tag}]' for term in terms.split("; ")))
            lines.append(f"#{len(lines) - 1} OR #{len(lines)}")
        lines += [written["filters"][design], "animals[mh] NOT humans[mh]", "#3 AND #6 AND #7 NOT #8"]
        return "\n".join(f"#{number} {line}" for number, line in enumerate(lines, 1))

    return {"short queries": written["short"], "strategies": list(map(strategy, written["strategies"]))}


def run(job: str, **values: Any) -> None:
    run_job(job, job_module(job, "settings").Settings(**values), Session())


def opened(store: str) -> Context:
    return Context(Session(), job_module("select", "settings").Settings(store=store))


def without_index(context: Context) -> Context:
    context.store.state.indexes.clear()
    return context


def citemill(context: Context, query: Query) -> int:
    return query_topic(context, query, retracted=True).citations


def search_anew(store: str, query: Query, indexed: bool = True) -> int:
    return citemill(opened(store) if indexed else without_index(opened(store)), query)


def count(peer: DuckDB | TantivyIndex, query: Query) -> int:
    return len(peer.pmids(query))


def timed(engine: Engine, query: Query) -> tuple[float, int] | None:
    began = time.process_time()
    try:
        found = engine(query)
    except NotImplementedError:
        return None
    return time.process_time() - began, found


def compare(kind: str, queries: Sequence[Query], engines: dict[str, Engine]) -> None:
    print(f"\n{kind:14}{'asked':>6}{'median s':>10}{'total s':>9}{'/ index':>9}{'same count':>12}")
    rows = [{name: timed(engine, query) for name, engine in engines.items()} for query in queries]
    for name in engines:
        pairs = [(*row[name], *row["index"]) for row in rows if row[name]]
        seconds, ratio = [pair[0] for pair in pairs], median(theirs / ours for theirs, _, ours, _ in pairs)
        same = sum(theirs == ours for _, theirs, _, ours in pairs)
        print(f"{name:14}{len(pairs):6}{median(seconds):10.3f}{sum(seconds):9.2f}{ratio:9.2f}{same:12}")
    for query, row in zip(queries, rows, strict=True):
        if len(set((counts := {name.strip(): found[1] for name, found in row.items() if found}).values())) > 1:
            print(f"The counts differ, {counts}: {query.text}")


def on_s3(store: str, queries: dict[str, str], scratch: Path) -> None:
    import boto3
    from moto.server import DomainDispatcherApplication, create_backend_app
    from werkzeug.serving import make_server

    moto, traffic = DomainDispatcherApplication(create_backend_app), Counter[str]()

    def counting(request: dict[str, Any], respond: Callable[..., Any]) -> Iterable[bytes]:
        body = b"".join(moto(request, respond))
        traffic.update(requests=1, bytes=len(body))
        return [body]

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    os.environ.update(loopback_aws(port := free_port()))
    Thread(target=make_server("127.0.0.1", port, counting, threaded=True).serve_forever, daemon=True).start()
    boto3.client("s3").create_bucket(Bucket="bench")
    root, copy = Location.of(store), Location.of("s3://bench/store")
    needed = ("citations", "ledger", "index", "vocabulary_records")
    paths = [path for path in opened(store).store.state.paths() if path.split("/")[1] in needed]
    for path in [*paths, f"manifests/{(root / 'manifests').files()[-1].location.name}"]:
        (copy / path).write((root / path).read_bytes())

    print(f"\nOn S3: requests and MB{'':14}{'found':>8}{'scan':>16}{'index':>16}{'whole select':>16}")
    for name, text in queries.items():
        query, costs = compile_query(opened(store), text), []
        searching = (partial(search_anew, str(copy), query, indexed) for indexed in (False, True))
        for work in (*searching, partial(run, "select", store=str(copy), query=text, out=scratch / "found")):
            traffic.clear()
            work()
            costs.append(f"{traffic['requests']:8,}{traffic['bytes'] / 1e6:8.1f}")
        print(f"{name:36}{search_anew(store, query):8,}{''.join(costs)}")


def main(store: str, *peers: str) -> None:
    peers = peers or ("scan", "duckdb", "tantivy", "s3")
    placement.SMALL = sys.maxsize  # everything runs in this process, where its CPU time is counted
    context, texts = opened(store), searches()
    print(f"{context.store.state.states['current']:,} citations")
    with TemporaryDirectory() as folder:
        scratch, export = Path(folder), Path(folder, "export/citations.parquet")
        engines: dict[str, Engine] = {"index": partial(citemill, context), "  opened anew": partial(search_anew, store)}
        if {"duckdb", "tantivy"}.intersection(peers):
            run("select", store=store, out=export.parent)
        if "scan" in peers:
            engines["scan"] = partial(citemill, without_index(opened(store)))
        if "duckdb" in peers:
            engines["duckdb"] = partial(count, DuckDB(export))
            engines["  no accents"] = partial(count, DuckDB(export, ignore_accents=True))
        if "tantivy" in peers:
            engines["tantivy"] = partial(count, TantivyIndex(export, scratch))
        for kind, some in texts.items():
            compare(kind, [compile_query(context, text) for text in some], engines)
        if "s3" in peers:
            short = ("propranolol[tiab]", "aspirin[tiab] AND stroke[tiab]", "hypertension[mh]")
            on_s3(store, {**{text: text for text in short}, "the first strategy": texts["strategies"][0]}, scratch)


if __name__ == "__main__":
    main(*sys.argv[1:])
