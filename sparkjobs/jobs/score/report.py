"""The report of `score`, which is the web resource of Rubin 2005."""

import json
from collections import defaultdict
from collections.abc import Mapping
from datetime import date
from typing import Any

import numpy as np
import pyarrow as pa

from sparkjobs.reports.names import concept_names
from sparkjobs.reports.page import MAX_REPORT_BYTES
from sparkjobs.reports.triage.page import triage_report
from sparkjobs.reports.triage.stops import Stop, slider_stops
from sparkjobs.runtime.context import Context
from sparkjobs.stages.models import StoredModel
from sparkjobs.stages.selections import Selection
from udfs.triage.parameters import AIMS, SelectionParameters
from udfs.triage.resource import Resource
from udfs.triage.tables import Role

REPORT_CITATIONS = 10_000
CITATION_BYTES = MAX_REPORT_BYTES * 2 // 3
SHOWN_COLUMNS = ("rank", "pmid", "score", "title", "year", "journal_abbreviation", "reasons", "training", "retracted")


def score_report(
    context: Context,
    since: date | None,
    rules: SelectionParameters,
    stored: StoredModel,
    selection: Selection,
    citations: pa.Table,
    resource: Resource,
) -> str:
    rows = resource.rows_of(citations).to_pylist()
    evidence, names = _evidence(rows, resource)
    unlisted = sorted({f"{row['gene_id']}\t{row['drug_id']}" for row in rows if resource.is_new_pair(row)})
    known = concept_names(context, names)
    names = {concept: list(dict.fromkeys([*spelled, *known.get(concept, [])])) for concept, spelled in names.items()}
    shown, size = [], len(json.dumps([names, unlisted]))
    for row in citations.select([*SHOWN_COLUMNS, "first_selected"]).to_pylist():
        row |= {
            "first_selected": row["first_selected"] and str(row["first_selected"]),
            "isNew": bool(selection.is_new[row["rank"] - 1]),
            "reasons": _rounded(row["reasons"]),
            "sentences": evidence[row["pmid"]],
        }
        if (size := size + len(json.dumps(row))) > CITATION_BYTES:
            break
        shown.append(row)
    curve, model, store = selection.curve, stored.file.load(), str(context.store.root)
    closest = {pmid for row in shown for pmid in row["reasons"]["closest"] or ()}
    data = {
        "curve": np.column_stack([curve.threshold, np.hstack([curve.precision, curve.recall]).round(3)]).tolist(),
        "like_training": curve.like_training,
        "threshold": selection.threshold,
        "selected": selection.selected,
        "stops": _stops(selection, [row["rank"] - 1 for row in shown]),
        "model": f"{store} {stored.name}",
        "command": ["citemill", "score", stored.name, "--store", store, *_filters(rules, stored.state.kept_settings)],
        "review": ["citemill", "review", stored.name, "--store", store, "--verdicts"],
        "judged": sorted(stored.state.verdicts),
        "positives": sorted(closest.intersection(model.held_out_as(Role.POSITIVE, "pmid").tolist())),
        "since": since and str(since),
        "filtered": rules.require_gene_drug,
        "citations": shown,
        "names": names if context.store.has_vocabulary else None,
        "new_pairs": unlisted if resource.known else None,
    }
    return triage_report(context, stored, model, data, citations)


def _stops(selection: Selection, ranks: list[int]) -> list[Stop]:
    score, held = selection.score[: selection.shown], np.array(ranks, int)
    if selection.shown < len(selection.score):  # citations that are not shown may tie with the last
        held = held[score[held] > score[-1]]
    return slider_stops(score, selection.is_new[: selection.shown], held, selection.threshold)


def _filters(rules: SelectionParameters, kept: Mapping[str, Any]) -> list[str]:
    """The options, besides a threshold, with which another run selects as this one did."""
    switches = {name: getattr(rules, name) for name in {**kept, **rules.unusual()} if name not in (*AIMS, "prevalence")}
    return [f"--{'' if on else 'no-'}{name.replace('_', '-')}" for name, on in switches.items()]


def _rounded(reasons: dict[str, Any]) -> dict[str, Any]:
    amounts = {name: reasons[name] and round(reasons[name], 3) for name in ("other_terms", "resemblance", "start")}
    terms = {
        side: [(each["term"], round(each["amount"], 3)) for each in reasons[side]] for side in ("raising", "lowering")
    }
    return reasons | amounts | terms


def _evidence(
    rows: list[dict[str, Any]], resource: Resource
) -> tuple[dict[int, list[dict[str, Any]]], dict[str, list[str]]]:
    """Each citation's sentences, with the pairs in each; and each concept's name, then its spellings.

    A pair is the gene and its offsets, the drug and its offsets, the sentence's place among the pair's, and its tags.
    """
    sentences: dict[int, dict[int, dict[str, Any]]] = defaultdict(dict)
    spellings: dict[tuple[str, str], set[str]] = defaultdict(set)
    tags_of: dict[tuple[int, int, str, str], list[str]] = {}
    for place, row in enumerate(rows):
        text, key = row["sentence"], (row["pmid"], row["sentence_start"], row["gene_id"], row["drug_id"])
        if key not in tags_of:
            tags_of[key] = []
            mentions: list[str | int] = []
            for role in "gene", "drug":
                concept, name, start, end = (row[f"{role}_{part}"] for part in ("id", "name", "start", "end"))
                spellings[concept, name].add(text[start:end].lower())
                mentions += concept, start, end
            sentence = sentences[row["pmid"]].setdefault(row["sentence_start"], {"text": text, "pairs": []})
            sentence["pairs"].append([*mentions, place, tags_of[key]])
        variant = f"{row['variant']} (new)" if resource.is_new_variant(row) else row["variant"]
        if tag := ": ".join(filter(None, [variant, "null result" * row["negated"]])):
            tags_of[key].append(tag)
    evidence = defaultdict(list, {pmid: list(by_start.values()) for pmid, by_start in sentences.items()})
    return evidence, {
        concept: [name, *sorted(spelled - {""})] for (concept, name), spelled in sorted(spellings.items())
    }
