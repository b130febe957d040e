"""The report's data: the tree, and as much evidence as there is room for."""

import json
from collections.abc import Mapping

import pyarrow as pa

from sparkjobs.reports.page import MAX_REPORT_BYTES, render_report
from sparkjobs.runtime.context import Context
from sparkjobs.store.scan import Topic
from udfs.arrays import Ints
from udfs.terms.listing import list_evidence
from udfs.terms.stemmed import Stemmed
from udfs.terms.tree import Tree

EVIDENCE_BYTES = int(0.9 * MAX_REPORT_BYTES)
GLOSSARY = {
    "cluster": "The citations that hold a term and every term above it in the tree. A citation may be in many.",
    "shared phrase": "A longer sequence of words, around the term, that citations of the cluster have in common.",
    "precision": "The share of the terms here that the reference has.",
    "recall": "The share of the reference's terms that are here.",
    "F": "The harmonic mean of precision and recall.",
}


def render(
    context: Context,
    topic: Topic,
    tree: Tree,
    sizes: Ints,
    sample: pa.Table,
    text: Stemmed,
    counts: Mapping[str, float],
) -> str:
    nodes = [
        [node.path[-1], parent, size, node.phrase]
        for node, parent, size in zip(tree.nodes, tree.parents, sizes.tolist(), strict=True)
    ]
    data = {"nodes": nodes, **list_evidence(tree, sample, text, EVIDENCE_BYTES - len(json.dumps(nodes)))}
    title = f"Terms near “{tree.domain.term}”"
    values = {"topic": topic, "domain": tree.domain, "counts": counts}
    return render_report(
        context,
        __package__,
        title,
        data,
        pmids=data["citations"]["pmid"],
        citations=sample,
        glossary=GLOSSARY,
        **values,
    )
