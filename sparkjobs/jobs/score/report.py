"""The report of `score`, which is the web resource of Rubin 2005. That of `train` is the part about the model."""

import json
from collections import defaultdict
from collections.abc import Collection
from typing import Any

import numpy as np
import pyarrow as pa

from sparkjobs.jobs.score.results import sentences_of
from sparkjobs.jobs.score.selection import Selection
from sparkjobs.jobs.score.settings import Settings
from sparkjobs.jobs.train.models import StoredModel
from sparkjobs.reports.page import MAX_REPORT_BYTES, render_report
from sparkjobs.runtime.context import Context
from udfs.triage.gene_drug import alleles, rs_numbers
from udfs.triage.tables import Role
from udfs.triage.thresholds import Curve

REPORT_CITATIONS = 10_000
CITATION_BYTES = MAX_REPORT_BYTES * 4 // 5
SHOWN_COLUMNS = ("rank", "pmid", "score", "title", "year", "journal_abbreviation", "terms", "training", "retracted")


def model_report(context: Context, stored: StoredModel) -> str:
    curve = stored.file.load().curve()
    return _render(context, stored, curve, {"threshold": curve.best})


def score_report(
    context: Context,
    settings: Settings,
    stored: StoredModel,
    selection: Selection,
    citations: pa.Table,
    not_alleles: Collection[str],
) -> str:
    evidence, names = _evidence(sentences_of(citations).to_pylist(), not_alleles)
    shown, size = [], len(json.dumps(names))
    for row in citations.select([*SHOWN_COLUMNS, "first_selected"]).to_pylist():
        row |= {
            "first_selected": row["first_selected"] and str(row["first_selected"]),
            "sentences": evidence[row["pmid"]],
        }
        if (size := size + len(json.dumps(row))) > CITATION_BYTES:
            break
        shown.append(row)
    data = {
        "threshold": selection.threshold,
        "selected": selection.selected,
        "since": settings.since and str(settings.since),
        "filtered": settings.require_gene_drug,
        "citations": shown,
        "names": names if context.store.has_vocabulary else None,
    }
    return _render(context, stored, selection.curve, data)


def _evidence(
    pairs: list[dict[str, Any]], not_alleles: Collection[str]
) -> tuple[dict[int, list[dict[str, Any]]], dict[str, list[str]]]:
    """Each citation's sentences, with the pairs of mentions in each; and each concept's name, then its spellings."""
    sentences: dict[tuple[int, int], dict[str, Any]] = {}
    spellings = defaultdict(set)
    for pair in pairs:
        text = pair["sentence"]
        mentions: list[str | int] = []
        for role in "gene", "drug":
            concept, name, start, end = (pair[f"{role}_{part}"] for part in ("id", "name", "start", "end"))
            spellings[concept, name].add(text[start:end].lower())
            mentions += concept, start, end
        sentences.setdefault((pair["pmid"], pair["sentence_start"]), {"text": text, "pairs": []})["pairs"].append(
            mentions
        )
    evidence = defaultdict(list)
    for (pmid, _), sentence in sorted(sentences.items()):
        evidence[pmid].append(
            sentence | {"variants": alleles(sentence["text"], not_alleles) + rs_numbers(sentence["text"])}
        )
    return evidence, {concept: [name, *sorted(spelled)] for (concept, name), spelled in sorted(spellings.items())}


def _render(context: Context, stored: StoredModel, curve: Curve, data: dict[str, Any]) -> str:
    model = stored.file.load()
    points = np.column_stack([curve.threshold, curve.precision, curve.recall]).round(3)
    return render_report(
        context,
        __package__,
        stored.name,
        data | {"curve": points.tolist()},
        model=model,
        model_id=stored.id,
        trained=stored.state.trained,
        roles={role.value: len(model.held_out_as(role)) for role in Role},
        curve=curve,
    )
