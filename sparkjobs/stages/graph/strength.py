"""The co-occurrence edges with their `strength`. It rests on the whole store's counts, so it is not stored."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from sparkjobs.spark.distributed import Distributed
from sparkjobs.store.workspace import Workspace
from udfs.graph.cooccurrence import STORED_COOCCURRENCE_EDGES, Margins, with_strength
from udfs.graph.tables import CONCEPT_TALLY, COOCCURRENCE_EDGES


def cooccurrence_edges(workspace: Workspace, columns: Sequence[str] = COOCCURRENCE_EDGES.names) -> Distributed:
    if "strength" not in columns:
        return workspace.dataset(STORED_COOCCURRENCE_EDGES, columns)
    needed = {*COOCCURRENCE_EDGES.key, "citations", *columns}
    stored = workspace.dataset(STORED_COOCCURRENCE_EDGES, sorted(needed - {"strength"}))
    tally, margins = workspace.dataset(CONCEPT_TALLY), Margins.of(workspace.store.read(CONCEPT_TALLY))

    def native() -> Any:
        from sparkjobs.spark.strength import join_strength

        return join_strength(stored.frame(), tally.frame(), margins.totals.tolist()).select(*columns)

    edges = stored.map(partial(with_strength, margins), COOCCURRENCE_EDGES.select(columns).schema)
    return replace(edges, native=native)
