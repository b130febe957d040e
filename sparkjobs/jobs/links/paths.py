"""Finds paths of two steps with a GraphFrames motif."""

import numpy as np
import pyarrow as pa
from pyspark.sql import functions as F

from sparkjobs.spark.distributed import from_frame
from sparkjobs.spark.graphframes import graph_frame
from sparkjobs.spark.local import LIGHT_JVM
from sparkjobs.spark.rows import as_frame
from sparkjobs.spark.session import Session
from udfs.arrays import Floats
from udfs.knowledge.links import PATHS
from udfs.knowledge.steps import STEP_KINDS, Steps


def find_paths(session: Session, ids: pa.Array, start: str, steps: Steps, steps_of_each: Floats) -> pa.Table:
    """The rows of PATHS that lead from the start along these steps."""
    if not len(steps.near):
        return PATHS.empty_table()
    session.configure({"spark.driver.defaultJavaOptions": LIGHT_JVM})
    used = np.union1d(steps.near, steps.far)
    vertices = pa.table({"id": ids.take(used), "steps": steps_of_each[used].astype(np.int64)})
    ends = {"src": ids.take(steps.near), "dst": ids.take(steps.far)}
    edges = pa.table(ends | {"step": STEP_KINDS.take(steps.kind), "citations": steps.citations.astype(np.int64)})
    graph = graph_frame(*(F.broadcast(as_frame(session, rows, rows.schema)) for rows in (vertices, edges)))
    found = graph.find("(a)-[first]->(via); (via)-[second]->(end)").where(F.col("a.id") == start)
    paths = found.selectExpr(
        *("first.step as first_step", "via.id as via_id", "second.step as second_step", "end.id as end_id"),
        *("first.citations as first_citations", "second.citations as second_citations", "via.steps as via_steps"),
    )
    return from_frame(session, paths, PATHS).collect()
