"""Fits the starting patterns' reliability and the weights of `synonyms`, and prints them for its rules.toml.

It reads only the development part of the corpus. A pair is a positive if a curated database has it.

    CITEMILL_DATA=... python -m benchmarks.synonyms_fit
"""

import sys
import tempfile
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from sklearn.linear_model import LogisticRegression

from benchmarks.common import DATA, run_citemill
from benchmarks.synonyms import PARTS, build_store, write_part
from sparkjobs.jobs.synonyms.counts import TopicCounts
from sparkjobs.spark.distributed import in_memory
from sparkjobs.spark.session import Session
from udfs.sums import aggregated
from udfs.synonyms.counts import COUNTS, MEASURES, Reader
from udfs.synonyms.mine import DOUBT
from udfs.synonyms.names import comparable_pairs
from udfs.synonyms.parameters import Mining
from udfs.synonyms.patterns import ContextPattern, match
from udfs.synonyms.rules import built_in_rules
from udfs.synonyms.screen import DOUBTS, gather_evidence

sys.path.append(str(DATA.parent))
import score

# Databases list some members of a family as each other's aliases, which would teach too mild a weight.
SIBLINGS = -4.0


def curated_pairs() -> set[str]:
    hgnc, info = score.table("vocabulary/hgnc_complete_set.txt.gz"), score.gene_info()
    uniprot = score.table("scoring/uniprot_human.tsv.gz", quoting=3)
    lists = [*(hgnc.symbol + "|" + hgnc.alias_symbol + "|" + hgnc.prev_symbol), *(info.Symbol + "|" + info.Synonyms)]
    groups = [names.split("|") for names in lists]
    groups += [names.split() for names in uniprot[uniprot.Status == "reviewed"]["Gene.names"] if ";" not in names]
    return {" ".join(pair) for names in groups for pair in combinations(sorted(set(map(score.squash, names))), 2)}


def fit(citations: pa.Table, curated: set[str]) -> tuple[dict[str, float], dict[str, float]]:
    rules, mining = built_in_rules(), Mining()
    counts = TopicCounts(in_memory(Session(), [aggregated(Reader(rules, mining).count(citations), MEASURES)], COUNTS))
    matches = match(counts, [ContextPattern("", text, "") for text in rules.patterns], mining.max_matches)
    correct = np.array([pair in curated for pair in comparable_pairs(matches.pairs).to_pylist()])
    found = matches.by_pattern()
    pairs, hits = (np.bincount(found.pattern, each, len(rules.patterns)) for each in (None, correct[found.pair]))
    reliability = ((hits + 0.5) / (pairs + DOUBT)).round(3)
    evidence = gather_evidence(counts, matches, reliability)
    model = LogisticRegression(solver="newton-cholesky").fit(evidence, correct)
    weights = pd.Series([*model.intercept_, *model.coef_[0]], ["bias", *evidence]).round(2)
    weights["siblings"] = SIBLINGS
    weights[list(DOUBTS)] = weights[list(DOUBTS)].clip(upper=0)  # the report lists them as objections
    return dict(zip(rules.patterns, reliability, strict=True)), weights.to_dict()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        store = build_store(work / "store", [write_part(work / "part.xml.gz", PARTS["development"])])
        run_citemill("export", "citations", "--store", store, "--out", work / "out")
        patterns, weights = fit(pq.read_table(work / "out" / "citations.parquet"), curated_pairs())
    print("[patterns]", *(f'"{text}" = {share}' for text, share in patterns.items()), sep="\n")
    print("\n[weights]", *(f"{name} = {weight}" for name, weight in weights.items()), sep="\n")


if __name__ == "__main__":
    main()
