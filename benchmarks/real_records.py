"""The demo's two files from NLM, and what citemill finds in them. The generated corpus is made from these."""

from collections.abc import Iterator
from pathlib import Path

import citemill
from sparkjobs.store.batches import Batch, BatchReader, Reads
from sparkjobs.store.location import Location
from sparkjobs.store.store import Store

DEMO_DATA = Path(__file__).parent.parent / "demo/data"
FILES = DEMO_DATA / "medline"


def real_store() -> Store:
    """It is built on first use, in about a minute, and kept."""
    folder = DEMO_DATA / "real-store"
    if not folder.exists():
        unfinished, spark = folder.with_suffix(".unfinished"), citemill.session()
        citemill.vocabulary(spark, paths=[DEMO_DATA / "vocabulary"], store=unfinished)
        citemill.ingest(spark, paths=[FILES], store=unfinished)
        for job in citemill.features, citemill.annotate, citemill.graph:
            job(spark, store=unfinished)
        unfinished.rename(folder)
    return Store(Location.of(folder))


def batches(store: Store, reads: Reads) -> Iterator[Batch]:
    read = BatchReader(store.root, reads, retracted=False)
    return (read((shard, None)) for shard in store.state.shards)
