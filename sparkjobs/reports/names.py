"""The names by which a page's search finds concepts."""

from collections.abc import Collection

import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.runtime.context import Context
from udfs.vocabulary.tables import CONCEPTS

MOST_NAMES = 30
COLUMNS = ["id", "name", "terms"]


def concept_names(context: Context, ids: Collection[str], read: pa.Table | None = None) -> dict[str, list[str]]:
    """The vocabulary's name for each, and then its shortest other names, which are those that readers type.

    `read` is the table `concepts`, if the job has it already.
    """
    if not ids:
        return {}
    concepts = context.store.read(CONCEPTS, COLUMNS) if read is None else read.select(COLUMNS)
    wanted = concepts.filter(pc.is_in(concepts["id"], pa.array(ids, pa.string()))).to_pylist()
    return {each["id"]: [each["name"], *sorted(each["terms"], key=len)[:MOST_NAMES]] for each in wanted}
