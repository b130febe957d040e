from collections import defaultdict
from collections.abc import Mapping
from itertools import groupby
from operator import itemgetter
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pyarrow as pa

from sparkjobs.jobs.links.direct import Direct
from sparkjobs.jobs.links.settings import Settings
from sparkjobs.reports.findings.page import EvidenceCount, FindingEntry, counted, findings_report
from sparkjobs.reports.findings.statements import SAVED_PMIDS, statement_entry, statement_key
from sparkjobs.runtime.context import Context
from udfs.arrays import to_numpy
from udfs.query.findings import BETWEEN_PARTS

Path: TypeAlias = dict[str, Any]
Entries: TypeAlias = Mapping[str, FindingEntry]
"""Each triple's, by its key."""

SHOWN_ENDS, SHOWN_FOR_AN_END, SHOWN_BETWEEN_TWO = 100, 5, 300
STEPS = (("start", "first", "via"), ("via", "second", "end"))
GLOSSARY = {
    "path": "Two statements that share a concept. It is a lead to read about, and not a finding.",
    "hub": "A concept with very many statements. A path through one counts for less, and as a lead it comes last.",
}
SIGNED, UNSIGNED, OPPOSED = KINDS_OF_PATH = ("May raise or lower", "Effect unknown", "A shared cause or effect")


class Reading(NamedTuple):
    """Of the triples that the page shows."""

    statements: pa.Table
    quotations: pa.Table


def shown_paths(links: pa.Table, is_open: bool) -> list[Path]:
    if not is_open:
        return list(links[:SHOWN_BETWEEN_TWO].to_pylist())
    rank = to_numpy(links["rank"])
    place_among_its_ends = np.arange(len(rank)) - np.searchsorted(rank, rank)
    return list(links.filter((rank <= SHOWN_ENDS) & (place_among_its_ends < SHOWN_FOR_AN_END)).to_pylist())


def step_keys(path: Path) -> list[str]:
    keys = []
    for near, step, far in STEPS:
        one, other, arrowed = path[f"{near}_id"], path[f"{far}_id"], path[f"{step}_step"]
        triple = (other, arrowed[1:], one) if arrowed.startswith("<") else (one, arrowed[:-1], other)
        keys.append(BETWEEN_PARTS.join(triple))
    return keys


def report(
    context: Context,
    start: str,
    end: str | None,
    settings: Settings,
    links: pa.Table,
    shown: list[Path],
    read: Reading,
    direct: Direct | None,
) -> str:
    entries = {statement_key(row): statement_entry(row) for row in read.statements.to_pylist()}
    if direct is None:
        totals = {row["values"]: row["counts"] for row in links["end_id"].value_counts().to_pylist()}
        by_end = groupby(shown, itemgetter("end_id"))
        lists = {"Leads": [_lead(list(paths), totals[end_id], entries) for end_id, paths in by_end]}
        title, quotations = f"Leads from {start}", read.quotations
        lede = (
            f"No citation of the store has one of these together with {start}, but paths of two steps join them. "
            "Those that a later citation is likeliest to join to it come first."
        ) + f" links.csv has all {len(totals):,}." * (len(totals) > SHOWN_ENDS)
    else:
        lists = _by_via(shown, entries) | {"Directly": [entries[key] for key in entries if key in direct.keys]}
        if pmids := direct.in_one_sentence:
            evidence = EvidenceCount("In one sentence", len(pmids), direct.end, pmids=pmids[:SAVED_PMIDS])
            lists["Directly"].append(FindingEntry("Both in one sentence", [], f"{len(pmids):,}", [evidence]))
        title, quotations = f"{start} and {end}", pa.concat_tables([read.quotations, direct.sentences])
        paths, citations = counted(len(links), "path"), counted(direct.citations, "citation")
        lede = f"They are joined directly in {citations}, and by {paths} through the concepts that are listed here."
        lede += f" The page has the best {len(shown):,} paths, and links.csv all." * (len(shown) < len(links))
    lede += f" Only citations of {settings.until} or earlier are used." * bool(settings.until)
    return findings_report(context, "links", title, lede, lists, quotations, GLOSSARY, settings.quoted_records)


def _by_via(paths: list[Path], entries: Entries) -> dict[str, list[FindingEntry]]:
    """Each concept between is listed once, with all its paths, under the kind of the best."""
    through = defaultdict(list)
    for path in paths:
        through[path["via_id"]].append(path)
    lists: dict[str, list[FindingEntry]] = {kind: [] for kind in KINDS_OF_PATH}
    for via, own in through.items():
        best, keys = own[0], [key for keys in zip(*map(step_keys, own), strict=True) for key in keys]
        kind = SIGNED if best["effect"] else OPPOSED if best["direction"] == "none" else UNSIGNED
        effects = " or ".join(sorted({path["effect"][:-1] for path in own if path["effect"]}))
        figure = f"may {effects}; " * bool(effects) + counted(len(own), "path")
        remark = " ".join(_implications(own)) or f"{'; '.join(entries[key].name for key in step_keys(best))}."
        lists[kind].append(FindingEntry(best["via_name"], [via], figure, _evidence(keys, entries), remark))
    return lists


def _lead(paths: list[Path], total: int, entries: Entries) -> FindingEntry:
    remarks = [
        f"By way of {'; '.join(dict.fromkeys(path['via_name'] for path in paths))}.",
        *_implications(paths),
        *[f"The steps of the best {len(paths)} paths are below."] * (len(paths) < total),
    ]
    evidence = _evidence([key for path in paths for key in step_keys(path)], entries)
    return FindingEntry(paths[0]["end_name"], [paths[0]["end_id"]], counted(total, "path"), evidence, " ".join(remarks))


def _evidence(keys: list[str], entries: Entries) -> list[EvidenceCount]:
    """The citations for each step, and any against it."""
    evidence: list[EvidenceCount] = []
    for step in map(entries.__getitem__, dict.fromkeys(keys)):
        asserting, denying, _ = step.evidence
        evidence += asserting._replace(label=step.name), denying._replace(label=f"Denied that {step.name}")
    return evidence


def _implications(paths: list[Path]) -> list[str]:
    def implied(path: Path) -> str:
        cause, target = (path["start_name"], path["end_name"])[:: -1 if path["direction"] == "backward" else 1]
        return f"Through {path['via_name']}, {cause} may {path['effect'][:-1]} {target}."

    return list(dict.fromkeys(implied(path) for path in paths if path["effect"]))
