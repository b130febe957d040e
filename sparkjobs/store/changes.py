"""The record of what each run did to the store's citations, from some run on."""

from bisect import bisect_left
from datetime import date

import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.spark.distributed import Distributed
from sparkjobs.store.datasets import over_parts
from sparkjobs.store.manifest import Manifest
from sparkjobs.store.parts import read_part
from sparkjobs.store.workspace import Workspace
from udfs.errors import InputError
from udfs.medline.tables import CHANGES


def first_run_since(state: Manifest, since: int | date) -> int:
    """The run that a user's `since` stands for. It is refused unless the record from then on is whole."""
    first_run = bisect_left(state.run_dates, since) + 1 if isinstance(since, date) else since
    if first_run > state.run + 1:
        raise InputError(f"since: the store has had {state.run} runs, not {since}. Give a day as YYYY-MM-DD.")
    if first_run < state.changes_from:
        raise InputError(
            f"since: the record of the changes before run {state.changes_from} was damaged. Give that run or a later "
            "one. Export the table whole to bring an older copy up to date."
        )
    return first_run


def changes_since(workspace: Workspace, first_run: int) -> Distributed[pa.Table]:
    root, is_recent = workspace.store.root, pc.field("run") >= first_run
    parts = workspace.store.state.dataset(CHANGES.name).parts
    recent = [part for part in parts if part.run is None or part.run >= first_run]
    return over_parts(workspace.session, recent, lambda part: read_part(root, part).filter(is_recent), CHANGES.schema)
