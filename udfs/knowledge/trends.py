"""Finds what is rising, new or newly disputed, against the growth of the topic itself.

The topic's growth is measured in all its mentions, or all its statements, and not in citations. Recent citations have
longer abstracts, and everything would otherwise seem to rise.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.special import chdtrc, xlogy

from udfs.arrays import parent_rows, to_numpy
from udfs.index.arguments import keys_of
from udfs.knowledge.quotations import AGAINST, FOR, stances_of
from udfs.schema import FLOAT, INT, LONG, TEXT, conform, with_columns
from udfs.sums import aggregated

YEARLY = pa.schema({"id": TEXT, "year": INT, "citations": LONG, "denials": LONG})
PERIODS = pa.schema({"id": TEXT, **dict.fromkeys(["before", "after", "denied_before", "denied_after"], LONG)})
JUDGED = pa.schema([*PERIODS, ("trend", TEXT), ("growth", FLOAT), ("surprise", FLOAT), ("p_value", FLOAT)])
FEWEST_CITATIONS = 3
LEAST_GROWTH = 1.5
LEAST_SURPRISE = 3.84  # the G statistic at p = 0.05
NEARLY_NONE = 1e-12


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

    Here c is denied for the first time, and d far more often than it was. So is e, but its rise is the greater news.

    >>> asserted, denied = [[5, 0, 40, 90, 2], [30, 6, 40, 60, 50]], [[0, 0, 0, 3, 0], [0, 0, 2, 30, 1]]
    >>> judged = judge(pa.table([[*"abcde"], *asserted, *denied], schema=PERIODS), share_after=0.5, most=9)
    >>> judged.sort_by("id").select(["trend", "growth"]).to_pydict()
    {'trend': ['rising', 'new', 'disputed', 'disputed', 'rising'], 'growth': [6.0, None, 1.0, 0.67, 25.0]}
    """
    before, after, denied_before, denied_after = (to_numpy(periods[name]) for name in PERIODS.names[1:])
    all_before, all_after = before + denied_before, after + denied_after
    with np.errstate(divide="ignore", invalid="ignore"):
        growth = after / before * (1 - share_after) / share_after
        growth_of_denial = (denied_after / all_after) / (denied_before / all_before)
    rise = _surprise(before, after, share_after)
    # Denials are judged against the statement's own citations, and not against the topic's.
    own_share_after = (all_after / np.maximum(all_before + all_after, 1)).clip(NEARLY_NONE, 1 - NEARLY_NONE)
    doubt = _surprise(denied_before, denied_after, own_share_after) + _surprise(before, after, own_share_after)
    grows = (after >= FEWEST_CITATIONS) & (growth >= LEAST_GROWTH) & (rise >= LEAST_SURPRISE)
    is_denied_more = (denied_before == 0) | ((growth_of_denial >= LEAST_GROWTH) & (doubt >= LEAST_SURPRISE))
    is_disputed = (before > denied_before) & (denied_after > 0) & is_denied_more & ~(grows & (rise > doubt))
    trend = np.select([is_disputed, grows & (before == 0), grows], ["disputed", "new", "rising"], default="")
    surprise = np.where(is_disputed, doubt, rise).clip(0).round(9)
    judged = with_columns(
        periods,
        trend=trend,
        growth=pa.array(growth.round(2), mask=before == 0),
        surprise=surprise,
        p_value=chdtrc(1, surprise),
    )
    return most_surprising(conform(judged.filter(trend != ""), JUDGED), most)


def most_surprising(judged: pa.Table, most: int) -> pa.Table:
    order = [("surprise", "descending"), ("before", "descending"), ("id", "ascending")]
    ranked = judged.sort_by(order)
    tops = [ranked.filter(pc.field("trend") == trend)[:most] for trend in ("rising", "new", "disputed")]
    return pa.concat_tables(tops).sort_by(order)


def _surprise(before: np.ndarray, after: np.ndarray, share_after: float | np.ndarray) -> np.ndarray:
    """The G statistic of a split into two periods."""
    total = np.maximum(before + after, 1)
    return 2 * (xlogy(after, after / (total * share_after)) + xlogy(before, before / (total * (1 - share_after))))
