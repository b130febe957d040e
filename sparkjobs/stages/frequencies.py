"""The stage that counts document frequencies. Each task sums many shards, so little is left to shuffle."""

import pyarrow as pa

from sparkjobs.spark.distributed import Distributed
from sparkjobs.stages.basis import Basis
from sparkjobs.stages.registry import FREQUENCIES
from sparkjobs.stages.sums import apply_change
from sparkjobs.store.manifest import Dataset
from sparkjobs.store.parts import write_dataset
from sparkjobs.store.scan import Topic
from sparkjobs.store.workspace import Workspace
from udfs.features.frequencies import FREQUENCY_SUMS, TERM_COLUMNS, count_documents
from udfs.features.tables import DOCUMENT_FREQUENCIES, FEATURES
from udfs.sums import negated


def build(workspace: Workspace) -> dict[str, Dataset]:
    basis = Basis.of(workspace, FREQUENCIES, [FEATURES])
    if difference := basis.difference():
        added, removed = (_count(workspace, topic).collect() for topic in difference)
        change = FREQUENCY_SUMS.total(added, negated(removed, ["citations"]))
        frequencies = apply_change(workspace, FREQUENCY_SUMS, change)
    else:
        totals = _count(workspace, workspace.whole_store())
        frequencies = write_dataset(workspace.store.root, DOCUMENT_FREQUENCIES, totals)
    return {DOCUMENT_FREQUENCIES.name: frequencies, **basis.write()}


def _count(workspace: Workspace, topic: Topic) -> Distributed[pa.Table]:
    scan = workspace.scan({FEATURES: list(TERM_COLUMNS.values())}, topic, light=True)
    counts = scan.map(lambda batch: count_documents(batch[FEATURES]), DOCUMENT_FREQUENCIES.schema)
    return counts.aggregate({"citations": "sum"}, counts.seconds if topic.chosen is None else None)
