from itertools import groupby
from operator import itemgetter
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa

from sparkjobs.jobs.links.settings import Settings
from sparkjobs.reports.findings.page import EvidenceCount, FindingEntry, findings_report, worded
from sparkjobs.runtime.context import Context
from udfs.arrays import to_numpy
from udfs.query.findings import BETWEEN_PARTS

Path: TypeAlias = dict[str, Any]

SHOWN_ENDS, SHOWN_FOR_AN_END, SHOWN_BETWEEN_TWO = 100, 5, 300
STEPS = (("start", "first", "via"), ("via", "second", "end"))
GLOSSARY = {
    "path": "Two statements that share a concept. It is a lead to read about, and not a finding.",
    "hub": "A concept with very many statements. A path through one counts for less, and as a lead it comes last.",
}


def shown_paths(links: pa.Table, is_open: bool) -> list[Path]:
    if not is_open:
        return list(links[:SHOWN_BETWEEN_TWO].to_pylist())
    rank = to_numpy(links["rank"])
    place_among_its_ends = np.arange(len(rank)) - np.searchsorted(rank, rank)
    return list(links.filter((rank <= SHOWN_ENDS) & (place_among_its_ends < SHOWN_FOR_AN_END)).to_pylist())


def step_keys(path: Path) -> list[str]:
    return [BETWEEN_PARTS.join(_triple(path, step, "id")) for step in STEPS]


def report(
    context: Context,
    start: str,
    end: str | None,
    settings: Settings,
    links: pa.Table,
    shown: list[Path],
    quotations: pa.Table,
    direct: int,
) -> str:
    until, records = settings.until, settings.quoted_records
    when = f" Only citations of {until} or earlier are used." if until else ""
    if end is None:
        totals = {row["values"]: row["counts"] for row in links["end_id"].value_counts().to_pylist()}
        ends = [_end(list(paths), totals[end_id]) for end_id, paths in groupby(shown, itemgetter("end_id"))]
        lede = (
            f"No statement and no sentence of the store joins these to {start}, but paths through other concepts do. "
            "Those that a later citation is likeliest to join to it come first."
        )
        return findings_report(
            context, "links", f"Leads from {start}", lede + when, {"Leads": ends}, quotations, GLOSSARY, records
        )
    lede = f"{len(links):,} paths join the two, and {direct:,} citations join them directly."
    lists = {
        "Running one way": [_path(path) for path in shown if path["direction"] != "none"],
        "A shared cause or effect": [_path(path) for path in shown if path["direction"] == "none"],
    }
    return findings_report(context, "links", f"{start} and {end}", lede + when, lists, quotations, GLOSSARY, records)


def _triple(path: Path, step: tuple[str, str, str], field: str) -> tuple[str, str, str]:
    near, far, arrowed = path[f"{step[0]}_{field}"], path[f"{step[2]}_{field}"], path[f"{step[1]}_step"]
    return (far, arrowed[1:], near) if arrowed.startswith("<") else (near, arrowed[:-1], far)


def _evidence(path: Path) -> list[EvidenceCount]:
    return [
        EvidenceCount(worded(*_triple(path, step, "name")), path[f"{step[1]}_citations"], key)
        for step, key in zip(STEPS, step_keys(path), strict=True)
    ]


def _implication(path: Path) -> str:
    cause, target = (path["start_name"], path["end_name"])[:: -1 if path["direction"] == "backward" else 1]
    return f"Through {path['via_name']}, {cause} may {path['effect'][:-1]} {target}." if path["effect"] else ""


def _path(path: Path) -> FindingEntry:
    evidence = _evidence(path)
    figure = f"{path['first_citations']:,} and {path['second_citations']:,}"
    return FindingEntry(
        "; ".join(each.label for each in evidence), [path["via_id"]], figure, evidence, _implication(path)
    )


def _end(paths: list[Path], total: int) -> FindingEntry:
    evidence = dict.fromkeys(each for path in paths for each in _evidence(path))
    remarks = [
        *dict.fromkeys(map(_implication, paths)),
        f"The best {len(paths)} paths are below." * (len(paths) < total),
    ]
    remarks.insert(0, f"By way of {', '.join(dict.fromkeys(path['via_name'] for path in paths))}.")
    figure = f"{total:,} path{'s' * (total > 1)}"
    return FindingEntry(
        paths[0]["end_name"], [paths[0]["end_id"]], figure, list(evidence), " ".join(filter(None, remarks))
    )
