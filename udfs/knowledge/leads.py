"""Ranks the concepts that a start reaches only through others, after Swanson 1986.

A path of two steps makes a concept a lead. A linear model, fitted on the pairs that later came to be joined, then
orders the leads. It takes the logarithm of each count, so that only ratios matter, whatever the size of the store.
"""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from itertools import product
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from udfs.arrays import Floats, Ints, Mask, places_among, take, to_numpy
from udfs.knowledge.hierarchy import Hierarchy
from udfs.knowledge.links import path_weights
from udfs.knowledge.steps import RUNS_BACKWARD, RUNS_FORWARD, Steps
from udfs.wordlists import packaged_word_list

WEIGHTS = files(__package__).joinpath("lead_weights.tsv")
GROUPS = ("chemical", "disorder", "gene")
MOST_VIAS = 500
MOST_HUBS, CONCEPTS_TO_A_HUB = 20, 250
_LEAST_RECENCY = 2.0**-10  # that of one citation of 1950


class Totals(NamedTuple):
    """Each has an item for every concept."""

    steps: Floats
    citations: Floats
    recency: Floats
    companions: Floats
    """The concepts that it shares a sentence with."""


def known_already(start: int, joined: Ints, hierarchy: Hierarchy) -> Mask:
    """What is joined to the start and the classes of that, and the start's own classes and members.

    A drug that is known to treat breast neoplasms needs no path to suggest that it treats neoplasms.
    """
    return hierarchy.with_broader(np.append(joined, start)) | hierarchy.with_narrower([start])


def best_vias(first: Steps, is_generic: Mask) -> Mask:
    """Where the start's best supported steps lead. A hub's neighbours would reach everything."""
    support = np.bincount(first.far, first.citations, len(is_generic)) * ~is_generic
    is_via = np.zeros(len(support), bool)
    is_via[np.argsort(-support, kind="stable")[:MOST_VIAS]] = True
    return is_via & (support > 0)


def companion_shares(companions: Ints, totals: Totals, is_generic: Mask) -> Floats:
    """What each of the start's companions passes to each of its own. Their sum is resource allocation (Zhou 2009)."""
    shares = np.zeros(len(is_generic))
    shares[companions] = ~is_generic[companions] / totals.companions[companions]
    return shares


def path_evidence(first: Steps, second: Steps, totals: Totals) -> Floats:
    """For each concept, the weight of the paths to it whose steps run the same way. Each way is summed apart."""
    concepts = len(totals.steps)
    evidence = np.zeros(concepts)
    for runs in RUNS_FORWARD, RUNS_BACKWARD:
        into, onward = take(first, runs[first.kind]), take(second, runs[second.kind])
        support = np.bincount(into.far, into.citations, concepts)[onward.near]
        evidence += np.bincount(
            onward.far, path_weights(support, onward.citations, totals.steps[onward.near]), concepts
        )
    return evidence


def lead_features(
    start_group: str, leads: Ints, paths: Floats, shared: Floats, totals: Totals, vertices: pa.Table
) -> dict[str, Floats]:
    """`paths` is the `path_evidence`, and `shared` the spread of the `companion_shares`."""
    steps, citations, recency, companions = take(totals, leads)
    group = places_among(vertices["group"].take(leads), pa.array(GROUPS))
    counts = {
        "paths": paths[leads],
        "shared_companions": shared[leads] + 1 / len(shared),
        "companions": companions + 1,
        "steps": steps,
        "citations": citations,
        "recency": recency + _LEAST_RECENCY,
    }
    flags = {f"{a}_to_{b}": (group == GROUPS.index(b)) & (a == start_group) for a, b in product(GROUPS, GROUPS[1:])}
    flags["drug"] = to_numpy(vertices["drug"].take(leads))
    return {name: np.log(count) for name, count in counts.items()} | {name: flag * 1.0 for name, flag in flags.items()}


def hubs(totals: Totals, vertices: pa.Table) -> Mask:
    """The few best connected drugs, disorders and genes. Nearly everything is joined to them in time."""
    steps = totals.steps * np.isin(to_numpy(vertices["group"]), GROUPS) * ~to_numpy(vertices["generic"])
    is_hub = np.zeros(len(steps), bool)
    is_hub[np.argsort(-steps, kind="stable")[: min(MOST_HUBS, np.count_nonzero(steps) // CONCEPTS_TO_A_HUB)]] = True
    return is_hub


def rank_leads(features: Mapping[str, Floats], is_hub: Mask) -> tuple[Ints, Floats]:
    """Their order, with the hubs last; and each one's score, which is 1 for the first."""
    logit = np.sum([weight * features[name] for name, weight in _weights().items()], axis=0).round(6)
    order = np.lexsort((-logit, is_hub))
    return order, np.exp(logit - logit[order[:1]]).round(4)


@cache
def _weights() -> dict[str, float]:
    return {name: float(weight) for name, weight in map(str.split, packaged_word_list(__package__, WEIGHTS.name))}
