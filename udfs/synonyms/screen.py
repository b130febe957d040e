"""Weighs the evidence on each pair into a confidence, by a logistic model whose weights are in the rules.

Evidence is in shares and not in counts, so that it means much the same in a corpus of any size.
"""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import special

from udfs.arrays import Floats, Mask, matches, to_numpy
from udfs.synonyms.counts import Counts, facts_about
from udfs.synonyms.facts import SPELLING_FACTS, Fact
from udfs.synonyms.names import are_siblings
from udfs.synonyms.network import Network
from udfs.synonyms.patterns import PatternMatches

MOST_PATTERNS = 4
OFTEN, OFTEN_SHARE = 2, 0.1  # citations that treat the two as two: too many to be slips
LEAST_SHARE = 1e-4
NEGLIGIBLE_SHARE = 0.02
SHARE_IN_NO_CITATIONS = 0.2  # a name's shares are drawn towards this, as if by one more citation
FIRST_DIGIT = re.compile(r"\d")
FRAGMENT = re.compile(r"[NC](?:T[DF]?)?|FL|WT|K[NDO]|DN|ICD|ECD|DELTA.*|MUT|S")  # added to a name, as in Apc1N

OF_PAIR = {
    Fact.LISTED: "are listed side by side, as in “A and B”",
    Fact.JOINED: "come before a word such as “pathway”, “complex” or “ratio”",
    Fact.APART: "are both used on their own",
    Fact.ONE_APART: "are not always together",
    Fact.SPELLED_WITH: "are an abbreviation and a word of its long form",
    Fact.GLOSSED: "are explained as one thing, as in “A/B, a kinase”",
    Fact.ROLE: "are called one gene or protein",
    Fact.OTHER_AFTER: "come before a word such as “cells” or “patients”",
    Fact.OPENING: "are in the opening sentences",
    Fact.CHAINED: "are in a chain of four or more, as in “A/B/C/D”",
    Fact.SUPERSCRIPT: "are written as a superscript is, as in “A(B)”",
    Fact.FAR: "are six or more words apart",
    Fact.MODIFIER: "run on into more words, as in “A, known as B kinase”",
    Fact.TAIL: "include the end of a longer name",
    Fact.STATED: "are plainly said to be one, as in “A, also called B”",
    Fact.LOOSE_CUE: "have other words between them besides a cue such as “called”",
    Fact.ORTHOLOGUES: "are called homologues",
    Fact.ACROSS_SPECIES: "have a slash between them in a paper on worms, flies or yeast, as orthologues do",
    Fact.SLASHED: "have a slash between them",
    Fact.ITEM: "are one item of a list, as in “A (B), C (D)”",
    Fact.SINGULAR: "take a verb in the singular",
    Fact.ACTING: "act together, as in “A/B-dependent”",
    Fact.SEVERAL: "go with a plural, as in “the ligases A/B”",
    Fact.THIRD_NAME: "have a third name between them",
    Fact.BOTH_OFTEN: "are each written three times or more",
    Fact.SECOND_PREFERRED: "are written with the less used name first",
}
OF_EITHER_NAME = (*SPELLING_FACTS, Fact.OTHER_CUE, Fact.DEFINED_OTHER)
DOUBTS = (
    Fact.SPELLED_WITH,
    Fact.CHAINED,
    Fact.SUPERSCRIPT,
    Fact.FAR,
    Fact.MODIFIER,
    Fact.TAIL,
    Fact.LOOSE_CUE,
    Fact.ORTHOLOGUES,
    Fact.ACROSS_SPECIES,
    Fact.ACTING,
    Fact.SEVERAL,
)
DOUBTFUL_SHARE = 0.5  # of a pair's citations
SPELLINGS = {
    "numbered_either": r"\d",
    "numbered_both": r"\d.* .*\d",
    "long": r"\S{10}",
    "yeast_protein": r"\dP\b",
    "compound": r"\d[A-Z]{3}|\d[A-Z]{2}\d",
    "mass": r"\bP\d+\b",  # p53
    "approved_form": r"\b[A-Z]{3,6}\d\d?\b|\b[A-Z]{2,6}\d\d?[A-Z]\d?\b",  # ABCG2, SLC16A9
    "catalogue": r"\b(?:KIAA|C\d+ORF|CD|SLC|TNFR?SF|ZNF|RNF)\d",  # a name that a gene has besides its own
    "serial_number": r"\d{4}",
    "one_microrna": r"^MIR\d\S* (?:[^M]|M[^I])|^(?:[^M]|M[^I])\S* MIR\d",
}


def gather_evidence(counts: Counts, matched: PatternMatches, reliability: Floats) -> pd.DataFrame:
    """A row for each pair that the patterns match, and a column for each weight."""
    network = Network.of(matched.pairs)
    a, b = network.names.take(network.a), network.names.take(network.b)
    run_together = pc.binary_join_element_wise(a, b, ""), pc.binary_join_element_wise(b, a, "")  # BCR-ABL1
    pair, one, two, *fusions = _tally_facts(counts, [matched.pairs, a, b, *run_together])

    found = matched.by_pattern().assign(reliability=lambda rows: reliability[rows.pattern])
    by_pair = found.assign(support=found.reliability * found.citations).groupby("pair")
    support, cited = by_pair.support.sum().to_numpy(), np.minimum(by_pair.citations.sum(), pair.seen)
    support_of_name, fused = network.at_nodes(support), sum(fusion.seen for fusion in fusions)
    objections = pair.listed + pair.joined
    evidence = {
        "reliability": np.log(by_pair.reliability.max()),
        "patterns": np.log(np.minimum(by_pair.size(), MOST_PATTERNS)),
        "share_of_citations": _log_share(cited, one.seen, two.seen),
        "share_of_partners": _log_share(support, support_of_name[network.a], support_of_name[network.b]),
        **{fact.value: pair[fact] / pair.seen for fact in OF_PAIR},
        "slashed_and_apart": (pair.slashed / pair.seen) * (pair.apart / pair.seen),
        "repeated": cited > 1,
        "often_two": (objections >= OFTEN) & (objections >= OFTEN_SHARE * pair.seen),
        "fused": fused / (fused + cited),
        **_evidence_of_genes(one, two),
        **_evidence_of_kinship(a.to_pylist(), b.to_pylist()),
        **{name: matches(matched.pairs, pattern) for name, pattern in SPELLINGS.items()},
    }
    return pd.DataFrame(evidence, dtype=float)


def _tally_facts(counts: Counts, lists: Sequence[pa.Array]) -> list[pd.DataFrame]:
    """For each list of subjects, a row for each subject with the citations in which each fact holds of it."""
    subjects, facts = pc.unique(pa.chunked_array(lists)), [fact.value for fact in Fact]
    found = facts_about(counts, subjects, Fact, ["subject", "fact"])
    row, column = pc.index_in(found["subject"], subjects), pc.index_in(found["fact"], pa.array(facts))
    tally = np.zeros((len(subjects), len(facts)), dtype=np.int32)
    tally[to_numpy(row), to_numpy(column)] = to_numpy(found["citations"])
    return [pd.DataFrame(tally[to_numpy(pc.index_in(some, subjects))], columns=facts) for some in lists]


def _log_share(part: Floats, one_whole: Floats, other_whole: Floats) -> Floats:
    return np.log(np.maximum(part / np.maximum(one_whole, other_whole), LEAST_SHARE))


def _evidence_of_genes(one: pd.DataFrame, two: pd.DataFrame) -> dict[str, Floats]:
    """Whether the names are genes' at all, from the facts of each."""

    def shares(fact: Fact) -> list[Floats]:
        return [(name[fact] + SHARE_IN_NO_CITATIONS) / (name.seen + 1) for name in (one, two)]

    evidence = {f"{fact}_either": np.maximum(*shares(fact)) for fact in OF_EITHER_NAME}
    evidence["capitals_both"] = np.minimum(*shares(Fact.CAPITALS))
    # In logarithms, since a name that is a gene's in a third of its citations is nearly as sure as one in all.
    for fact in Fact.MOLECULAR, Fact.GENE_CUE:
        evidence[f"{fact}_both"] = np.log(np.minimum(*shares(fact)) + NEGLIGIBLE_SHARE)
        evidence[f"{fact}_either"] = np.log(np.maximum(*shares(fact)) + NEGLIGIBLE_SHARE)
    return evidence


def _evidence_of_kinship(earlier: list[str], later: list[str]) -> dict[str, list[bool]]:
    """How the spelling of one name is built on that of the other, which sorts after it."""
    pairs = list(zip(earlier, later, strict=True))
    return {
        "siblings": [are_siblings(a, b) for a, b in pairs],
        "same_letters": [FIRST_DIGIT.split(a)[0] == FIRST_DIGIT.split(b)[0] for a, b in pairs],
        "extended": [b.startswith(a) for a, b in pairs],
        "prefixed": [a.endswith(b) or b.endswith(a) for a, b in pairs],
        "fragment": [bool(FRAGMENT.fullmatch(b.removeprefix(a))) for a, b in pairs],
        "first_of_family": [b == f"{a}1" for a, b in pairs],
    }


def are_clear(evidence: pd.DataFrame) -> Mask:
    """Which pairs are free of the doubts that mark a family and its member, an allele or a piece of a longer name.

    Curated databases list many such pairs as aliases, so the fitted weights are too mild with them. A slash joins
    partners as readily as names, so one citation's is not enough, unless the two take a verb in the singular.
    """
    doubts = evidence[[*DOUBTS, "extended", "prefixed"]]
    is_one_slash = (evidence[Fact.SLASHED] == 1) & (evidence.repeated == 0) & (evidence[Fact.SINGULAR] == 0)
    return (doubts.to_numpy().max(axis=1, initial=0) < DOUBTFUL_SHARE) & ~is_one_slash.to_numpy()


def weigh(evidence: pd.DataFrame, weights: Mapping[str, float]) -> Floats:
    return special.expit(weights["bias"] + evidence.to_numpy() @ [weights[name] for name in evidence])
