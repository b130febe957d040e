"""Describes and orders paths of two steps."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Floats, Ints, places_among, to_numpy, whole
from udfs.knowledge.steps import RUNS_BACKWARD, RUNS_FORWARD, SIGN, STEP_KINDS
from udfs.schema import LONG, TEXT, with_columns

PATHS = pa.schema(
    {
        **{"first_step": TEXT, "via_id": TEXT, "second_step": TEXT, "end_id": TEXT},
        **{"first_citations": LONG, "second_citations": LONG, "via_steps": LONG},
    }
)


def path_weights(first_citations: Ints, second_citations: Ints, via_steps: Ints | Floats) -> Floats:
    """More for more evidence on both steps, and less through a hub, which leads everywhere."""
    return np.log1p(first_citations) * np.log1p(second_citations) / np.sqrt(via_steps)


def describe_paths(paths: pa.Table) -> pa.Table:
    """With the `direction` and `effect` of each.

    >>> paths = pa.table({"first_step": ["INHIBITS>", "TREATS>"], "second_step": ["CAUSES>", "<TREATS"]})
    >>> describe_paths(paths).select(["direction", "effect"]).to_pylist()
    [{'direction': 'forward', 'effect': 'lowers'}, {'direction': 'none', 'effect': None}]
    """
    first, second = (places_among(paths[name], STEP_KINDS) for name in ("first_step", "second_step"))
    forward, backward = (runs[first] & runs[second] for runs in (RUNS_FORWARD, RUNS_BACKWARD))
    return with_columns(
        paths,
        direction=pa.array(["none", "forward", "backward", "either"]).take(forward + 2 * backward),
        effect=pa.array(["lowers", None, "raises"]).take(SIGN[first] * SIGN[second] * (forward | backward) + 1),
    )


def in_order(paths: pa.Table, ends: pa.Table) -> pa.Table:
    """With the `rank` and `score` of their ends, which come best first. Paths with an effect lead those to each end."""
    place = pc.index_in(paths["end_id"], whole(ends["id"]))
    ranked = with_columns(
        paths,
        rank=pc.add(place, 1),
        score=ends["score"].take(place),
        opposed=pc.equal(paths["direction"], "none"),
        unsigned=paths["effect"].is_null(),
        weight=path_weights(*(to_numpy(paths[name]) for name in ("first_citations", "second_citations", "via_steps"))),
    )
    ties = [(name, "ascending") for name in ("via_id", "first_step", "second_step")]
    kinds = [(name, "ascending") for name in ("rank", "opposed", "unsigned")]
    return ranked.sort_by([*kinds, ("weight", "descending"), *ties])
