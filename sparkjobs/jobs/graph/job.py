from typing import TYPE_CHECKING

from sparkjobs.jobs.graph.settings import Settings
from sparkjobs.runtime.context import Context
from sparkjobs.runtime.result import Result
from sparkjobs.stages import evidence
from sparkjobs.stages.graph.settings import stored_parameters
from sparkjobs.stages.graph.strength import cooccurrence_edges
from udfs.graph.parameters import GraphParameters
from udfs.graph.tables import COOCCURRENCE_EDGES, PREDICATION_EDGES, VERTICES

if TYPE_CHECKING:
    from graphframes import GraphFrame
    from pyspark.sql import DataFrame


def run(context: Context, settings: Settings) -> Result:
    store = context.store
    store.require_citations()
    evidence.chosen_sources(store, settings.sources)  # a source that is refused must not be remembered
    kept = stored_parameters(store)
    given = settings.model_fields_set.intersection(GraphParameters.model_fields)
    store.remember("graph", {name: value for name, value in settings if name in given and value != getattr(kept, name)})

    tables = {
        VERTICES: context.dataset(VERTICES),
        COOCCURRENCE_EDGES: cooccurrence_edges(context),
        PREDICATION_EDGES: context.dataset(PREDICATION_EDGES),
    }
    day = store.state.dataset(VERTICES.name).as_of
    return Result(
        tables=tables,
        counts={table.name: store.state.datasets[table.name].rows for table in tables},
        details={"stored_settings": dict(stored_parameters(store)), "centrality_date": day},
        text=f"PageRank and components are those of {day}." if day else "",
        graph=lambda: _as_graph(*(rows.frame() for rows in tables.values())),
    )


def _as_graph(vertices: "DataFrame", cooccurrences: "DataFrame", predications: "DataFrame") -> "GraphFrame":
    from pyspark.sql import functions as F

    from sparkjobs.spark.graphframes import graph_frame

    edges = predications.withColumn("kind", F.lit("predication")).unionByName(cooccurrences, allowMissingColumns=True)
    return graph_frame(vertices, edges)
