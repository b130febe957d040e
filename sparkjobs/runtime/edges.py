"""Passes over the graph's stored edges."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import pyarrow as pa

from sparkjobs.spark.distributed import NO_SCHEMA, Distributed, distribute_reads
from sparkjobs.spark.placement import opening
from sparkjobs.store.parts import read_part
from sparkjobs.store.workspace import Workspace
from udfs.schema import Table

Answer = TypeVar("Answer")

EDGES_LIKE_A_FILE = 150_000  # a few encoded columns of so many take as long to read as a file does to open


def over_edges(
    workspace: Workspace,
    table: Table,
    columns: Sequence[str],
    function: Callable[[pa.Table], Answer],
    schema: pa.Schema = NO_SCHEMA,
) -> Distributed[Answer]:
    """What `function` gives for each part, whose ids come dictionary-encoded. Several threads may run it at once."""
    workspace.refresh(table)
    root, edges = workspace.store.root, workspace.store.state.dataset(table.name)
    seconds = opening(workspace.session, len(edges.parts) + edges.rows // EDGES_LIKE_A_FILE)
    return distribute_reads(
        workspace.session, edges.parts, lambda part: function(read_part(root, part, columns, table)), seconds, schema
    )
