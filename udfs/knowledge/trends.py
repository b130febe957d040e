"""Finds what is rising, new or newly disputed, against the growth of the topic itself.

The topic's growth is measured in all its mentions, or all its statements, and not in citations. Recent citations have
longer abstracts, and everything would otherwise seem to rise.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.special import xlogy

from udfs.arrays import parent_rows, to_numpy
from udfs.index.arguments import keys_of
from udfs.knowledge.quotations import AGAINST, FOR, stances_of
from udfs.schema import FLOAT, INT, LONG, TEXT, conform, with_columns
from udfs.sums import aggregated

YEARLY = pa.schema({"id": TEXT, "year": INT, "citations": LONG, "denials": LONG})
PERIODS = pa.schema({"id": TEXT, **dict.fromkeys(["before", "after", "denied_before", "denied_after"], LONG)})
JUDGED = pa.schema([*PERIODS, ("trend", TEXT), ("growth", FLOAT), ("surprise", FLOAT)])
FEWEST_CITATIONS = 3
LEAST_GROWTH = 1.5
LEAST_SURPRISE = 3.84  # the G statistic at p = 0.05


def mentions_by_year(mentions: pa.Table, years: pa.ChunkedArray) -> pa.Table:
    row = mentions["row"]
    found = {"id": mentions["concept_id"].cast(TEXT), "citation": row, "year": years.take(row)}
    return _by_year(pa.table(found | {"stance": pa.repeat(FOR, len(row))}))


def statements_by_year(predications: pa.Table) -> pa.Table:
    found = {"id": keys_of(predications), "citation": predications["pmid"], "year": predications["year"]}
    return _by_year(pa.table(found | {"stance": stances_of(predications)}))


def edges_by_year(edges: pa.Table) -> pa.Table:
    """The same from rows of `predication_edges`."""
    lists = (pc.list_flatten(edges[name]) for name in ("years", "citations_by_year", "negated_by_year"))
    ids = keys_of(edges, ("src", "predicate", "dst")).take(parent_rows(edges["years"]))
    return pa.table([ids, *lists], YEARLY.names).cast(YEARLY)


def _by_year(found: pa.Table) -> pa.Table:
    once = found.filter(pc.field("year").is_valid()).group_by(found.column_names, use_threads=False).aggregate([])
    counts = with_columns(once, citations=pc.equal(once["stance"], FOR), denials=pc.equal(once["stance"], AGAINST))
    return aggregated(conform(counts, YEARLY), {"citations": "sum", "denials": "sum"})


def by_period(yearly: pa.Table, since: int) -> pa.Table:
    is_after, citations, denials = (to_numpy(yearly[name]) for name in ("year", "citations", "denials"))
    is_after = is_after >= since
    periods = [citations * ~is_after, citations * is_after, denials * ~is_after, denials * is_after]
    return pa.table([yearly["id"], *periods], schema=PERIODS)


def judge(periods: pa.Table, share_after: float, most: int) -> pa.Table:
    """The `most` surprising of each trend. `share_after` is the share of all counts that are from the year on.

    >>> periods = pa.table([[*"abc"], [5, 0, 40], [30, 6, 40], [0, 0, 0], [0, 0, 2]], schema=PERIODS)
    >>> judge(periods, share_after=0.5, most=9).select(["id", "trend", "growth"]).to_pydict()
    {'id': ['a', 'b', 'c'], 'trend': ['rising', 'new', 'disputed'], 'growth': [6.0, None, 1.0]}
    """
    before, after, denied_before, denied_after = (to_numpy(periods[name]) for name in PERIODS.names[1:])
    with np.errstate(divide="ignore", invalid="ignore"):
        growth = after / before * (1 - share_after) / share_after
    surprise, doubt = _surprise(before, after, share_after), _surprise(denied_before, denied_after, share_after)
    grows = (after >= FEWEST_CITATIONS) & (growth >= LEAST_GROWTH) & (surprise >= LEAST_SURPRISE)
    trends = {
        "disputed": (before > 0) & (denied_before == 0) & (denied_after > 0),
        "new": grows & (before == 0),
        "rising": grows,
    }
    trend = np.select(list(trends.values()), list(trends), default="")
    judged = with_columns(
        periods,
        trend=trend,
        growth=pa.array(growth.round(2), mask=before == 0),
        surprise=np.where(trends["disputed"], doubt, surprise).round(9),
    )
    return most_surprising(conform(judged.filter(trend != ""), JUDGED), most)


def most_surprising(judged: pa.Table, most: int) -> pa.Table:
    order = [("surprise", "descending"), ("before", "descending"), ("id", "ascending")]
    ranked = judged.sort_by(order)
    tops = [ranked.filter(pc.field("trend") == trend)[:most] for trend in ("rising", "new", "disputed")]
    return pa.concat_tables(tops).sort_by(order)


def _surprise(before: np.ndarray, after: np.ndarray, share_after: float) -> np.ndarray:
    """The G statistic of a split into two periods."""
    total = np.maximum(before + after, 1)
    return 2 * (xlogy(after, after / (total * share_after)) + xlogy(before, before / (total * (1 - share_after))))
