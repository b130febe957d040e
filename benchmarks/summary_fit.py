"""Fits udfs/summary/aboutness.tsv: python -m benchmarks.summary_fit STORE.

STORE holds the shared medline/, alzheimer/ and topics/ files and the vocabulary. Only their citations are used.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import OneHotEncoder

import udfs.summary
from benchmarks.common import DATA
from sparkjobs.jobs.summarize.reading import TopicReader
from sparkjobs.jobs.summarize.settings import Settings
from sparkjobs.runtime.context import Context
from sparkjobs.spark.session import Session
from sparkjobs.store.batches import Batch
from udfs.arrays import Mask, to_numpy
from udfs.graph.vertices import look_up
from udfs.imports.sources import OWN_SOURCES
from udfs.medline.tables import CITATIONS
from udfs.summary.aboutness import WEIGHTS_FILE, text_features
from udfs.vocabulary.tables import CONCEPTS

FILES = [path.name for folder in ("medline", "alzheimer", "topics") for path in (DATA / folder).glob("*.xml.gz")]
MIN_CITATIONS = 6  # for a concept to have a weight of its own
MIN_WEIGHT = 0.4
HEADER = """\
# A logistic regression for whether NLM stars a concept that a citation mentions, fitted by benchmarks/summary_fit.py
# on MEDLINE records, courtesy of the U.S. National Library of Medicine.
# Between tabs: a feature and its weight; or a concept, the weight that it adds, and its name.
"""


def fit(store: Path, remainders: Sequence[int] = (0, 1)) -> list[str]:
    """The file's lines, from the citations whose PMIDs leave these remainders when divided by 2."""

    def is_used(batch: Batch) -> Mask:
        is_of_files = pc.is_in(batch[CITATIONS]["file"].cast(pa.string()), pa.array(FILES))
        return to_numpy(is_of_files) & np.isin(batch.pmid % 2, remainders)

    context = Context(Session(), Settings.model_validate({"store": store}))
    topic = context.scan({CITATIONS: ["file"]}).choose("the fitted citations", is_used)
    reader = TopicReader(context, topic, OWN_SOURCES, sample=topic.citations)
    concepts, starred, mentioned = context.store.read(CONCEPTS), reader.starred(), reader.prominence()
    mentioned = mentioned.filter(pc.field("pmid").isin(starred["pmid"].unique()))
    features = text_features(mentioned, concepts)
    is_starred = to_numpy(pc.is_in(_keys(mentioned), _keys(starred)))
    is_heading = to_numpy(look_up(mentioned["concept_id"], concepts, "heading").is_valid())  # no other can be starred

    ids = to_numpy(mentioned["concept_id"])[is_heading, None]
    counted, counts = np.unique(ids, return_counts=True)
    common = counted[counts >= MIN_CITATIONS]
    own = OneHotEncoder(categories=[common], handle_unknown="ignore").fit_transform(ids)
    matrix, labels = sparse.hstack([np.column_stack(list(features.values()))[is_heading], own]), is_starred[is_heading]
    model = LogisticRegression(C=0.7, fit_intercept=False, max_iter=1000).fit(matrix, labels)
    print(f"{len(labels):,} pairs, AUC {roc_auc_score(labels, model.decision_function(matrix)):.3f} on the same")

    general, particular = np.split(model.coef_[0], [len(features)])
    names = look_up(pa.array(common), concepts, "name").to_pylist()
    lines = [f"{name}\t{weight:.2f}\n" for name, weight in zip(features, general, strict=True)]
    for concept, weight, name in zip(common, particular, names, strict=True):
        if abs(weight) >= MIN_WEIGHT:
            lines.append(f"{concept}\t{weight:.2f}\t{name}\n")
    return lines


def _keys(rows: pa.Table) -> pa.ChunkedArray:
    return pc.binary_join_element_wise(rows["pmid"].cast(pa.string()), rows["concept_id"], " ")


if __name__ == "__main__":
    weights = fit(Path(sys.argv[1]))
    Path(udfs.summary.__file__).with_name(WEIGHTS_FILE).write_text(HEADER + "".join(weights))
