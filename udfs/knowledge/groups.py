"""The concepts of the kinds to which a user limits an answer."""

from collections.abc import Collection

import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Mask, to_numpy
from udfs.knowledge.tables import DRUG
from udfs.schema import TEXT


def in_groups(concepts: pa.Table, groups: Collection[str]) -> Mask:
    """Of rows with a `group` and the flag `drug`.

    >>> concepts = pa.table({"group": ["chemical", "chemical", "gene"], "drug": [True, False, False]})
    >>> in_groups(concepts, ["drug", "gene"]).tolist()
    [True, False, True]
    """
    is_in_group = to_numpy(pc.is_in(concepts["group"], pa.array(map(str, groups), TEXT)))
    return is_in_group | (to_numpy(concepts["drug"].fill_null(False)) & (DRUG in groups))
