"""What an update changed in the evidence: the difference between what its citations say now and said before."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Ints, Mask, to_numpy, whole
from udfs.knowledge.quotations import STANCES
from udfs.schema import TEXT, with_columns

ADDED, DENIED, TESTED = NEWS_OF_STANCES = ("added", "denied", "tested")
RETRACTED, WITHDRAWN = "retracted", "withdrawn"


def find_news(before: pa.Table, now: pa.Table, retracted: Ints) -> pa.Table:
    """The quotations that are news, with their kind of `news`.

    `before` is what the changed citations said while they counted as evidence, and `now` what those that still count
    say. Here citation 1 is revised to say b in place of a, 2 is revised and says the same, and 3 is retracted:

    >>> before = pa.table({"pmid": [1, 2, 3], "key": [*"aaa"], "stance": ["for"] * 3})
    >>> now = pa.table({"pmid": [1, 2], "key": [*"ba"], "stance": ["for"] * 2})
    >>> find_news(before, now, retracted=np.array([3])).select(["pmid", "key", "news"]).to_pydict()
    {'pmid': [1, 1, 3], 'key': ['b', 'a', 'a'], 'news': ['added', 'withdrawn', 'retracted']}
    """
    came, went = now.filter(~_is_among(now, before)), before.filter(~_is_among(before, now))
    by_stance = pa.array(NEWS_OF_STANCES).take(pc.index_in(came["stance"], pa.array(STANCES)))
    by_cause = pa.array(np.where(np.isin(to_numpy(went["pmid"]), retracted), RETRACTED, WITHDRAWN), TEXT)
    return pa.concat_tables([with_columns(came, news=by_stance), with_columns(went, news=by_cause)])


def _is_among(some: pa.Table, others: pa.Table) -> Mask:
    def claims(rows: pa.Table) -> pa.Array:
        return whole(pc.binary_join_element_wise(rows["pmid"].cast(TEXT), rows["key"], rows["stance"], " "))

    return to_numpy(pc.is_in(claims(some), claims(others)))
