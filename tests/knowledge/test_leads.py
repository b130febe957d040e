import numpy as np
import pyarrow as pa
import pytest

from udfs.graph.triples import edges_of
from udfs.knowledge import leads
from udfs.knowledge.hierarchy import Hierarchy
from udfs.knowledge.steps import Pairs, Steps

IDS = pa.array([*"abcd"])


def edges(*rows):
    names = ["subject_id", "predicate", "object_id", "year", "negated"]
    said = [dict(zip(names, row, strict=True), pmid=pmid, hedged=False) for pmid, row in enumerate(rows)]
    return edges_of(pa.Table.from_pylist(said))


def test_a_step_holds_only_while_it_is_asserted_more_than_denied():
    found = edges(("a", "TREATS", "b", 2000, False), ("a", "TREATS", "b", 2010, True), ("a", "ISA", "c", 2005, False))
    assert [len(Steps.of(found, IDS, until).near) for until in (1999, 2000, 2009, 2010, None)] == [0, 1, 1, 0, 0]
    assert [Pairs.in_triples(found, IDS, until).partners(0).tolist() for until in (1999, 2004)] == [[], [1]]


def test_later_years_add_nothing_to_recency():
    found = edges(*[("a", "TREATS", "b", year, False) for year in (2000, 2005, 2020)])
    assert Steps.of(found, IDS, 2005).totals(4)[:, 1].tolist() == [1, 2, 1 + 2]


def test_only_paths_that_run_one_way_are_evidence():
    triples = ("a", "INHIBITS", "b"), ("b", "CAUSES", "c"), ("d", "TREATS", "b")
    steps = Steps.of(edges(*[(*triple, 2000, False) for triple in triples]), IDS, None)
    first, second = (steps.leaving(np.arange(4) == near) for near in (0, 1))
    evidence = leads.path_evidence(first, second, leads.Totals(*steps.totals(4), np.zeros(4)))
    assert evidence.tolist() == pytest.approx([0, 0, np.log(2) ** 2 / np.sqrt(3), 0])


def test_the_class_of_what_is_known_is_no_lead_but_its_sibling_is():
    concepts = pa.table({"id": ["a", "b", "c", "d"], "parents": [[], ["d"], ["d"], []]})
    assert leads.known_already(0, np.array([1]), Hierarchy.of(concepts, IDS)).tolist() == [True, True, False, True]


def test_a_hub_comes_last_whatever_its_evidence():
    size = leads.CONCEPTS_TO_A_HUB
    vertices = pa.table({"group": ["disorder"] * size, "generic": [False] * size, "drug": [False] * size})
    totals, evidence = leads.Totals(*[np.arange(size) + 1.0] * 4), np.arange(size) + 1.0
    features = leads.lead_features("chemical", np.arange(size), evidence, evidence, totals, vertices)
    order, _ = leads.rank_leads(features, leads.hubs(totals, vertices))
    assert (order[0], order[-1]) == (size - 2, size - 1)
