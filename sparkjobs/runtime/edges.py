"""Passes over the graph's stored edges."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import pyarrow as pa

from sparkjobs.spark.distributed import NO_SCHEMA, Distributed
from sparkjobs.store.datasets import skim_parts
from sparkjobs.store.parts import read_part
from sparkjobs.store.workspace import Workspace
from udfs.schema import Table

Answer = TypeVar("Answer")


def over_edges(
    workspace: Workspace,
    table: Table,
    columns: Sequence[str],
    function: Callable[[pa.Table], Answer],
    schema: pa.Schema = NO_SCHEMA,
) -> Distributed[Answer]:
    """What `function` gives for each part, whose ids come dictionary-encoded. Several threads may run it at once."""
    workspace.refresh(table)
    root, parts = workspace.store.root, workspace.store.state.dataset(table.name).parts
    return skim_parts(workspace.session, parts, lambda part: function(read_part(root, part, columns, table)), schema)
