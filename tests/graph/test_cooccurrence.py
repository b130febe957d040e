import math
from collections import defaultdict
from itertools import combinations

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from udfs.graph import cooccurrence
from udfs.graph.centrality import number_components
from udfs.graph.cooccurrence import Margins, dated_pairs, deal_pairs, merge_pairs, normalised_pmi, with_strength
from udfs.graph.occurrences import TALLY_SUMS, heading_names, heading_occurrences, mention_occurrences, tally
from udfs.graph.tables import COOCCURRENCE_EDGES
from udfs.graph.vertices import COUNTED, count_neighbours, describe_vertices, number_links
from udfs.sums import aggregated

HEADINGS = pa.list_(pa.struct([("ui", pa.string()), ("name", pa.string())]))
MENTIONS = pa.schema([("row", pa.int32()), ("sentence_start", pa.int32()), ("concept_id", pa.string())])

citations = st.tuples(
    st.none() | st.integers(1000, 9999),
    st.lists(st.sampled_from(["D1", "D2", "D10", "D3", None]), max_size=5),
    st.lists(st.lists(st.sampled_from(["MESH:D1", "MESH:D2", "NCBIGene:7", "LEXICON:é"]), max_size=4), max_size=3),
)


def mesh(batch):
    lists = [[{"ui": ui, "name": f"name of {ui}"} for ui in headings] for _, headings, _ in batch]
    return pa.chunked_array([lists], HEADINGS)


def occurrences(batch):
    mentions = [
        {"row": row, "sentence_start": 100 * number, "concept_id": concept}
        for row, (_, _, sentences) in enumerate(batch)
        for number, sentence in enumerate(sentences)
        for concept in sentence
    ]
    return [
        heading_occurrences(mesh(batch)),
        mention_occurrences(pa.Table.from_pylist(mentions, MENTIONS)),
    ]


def summed_tally(batches):
    tallies = [rows for batch in batches for rows in (tally(occurrences(batch)), heading_names(mesh(batch)))]
    return aggregated(pa.concat_tables(tallies), TALLY_SUMS)


def dealt(run, margins, buckets):
    years = [pa.chunked_array([[year for year, _, _ in batch]], pa.int32()) for batch in run]
    dated = [dated_pairs(occurrences(batch), year, margins) for batch, year in zip(run, years, strict=True)]
    return [share for _, share in deal_pairs(dated, margins, buckets)]


def edges_of(batches, buckets=3, min_citations=1):
    margins = Margins.of(summed_tally(batches))
    shares = list(zip(*(dealt(run, margins, buckets) for run in (batches[::2], batches[1::2])), strict=True))
    merged = (edges for some in (shares[::2], shares[1::2]) for edges in merge_pairs(some, margins, min_citations))
    whole = (with_strength(margins, edges).select(COOCCURRENCE_EDGES.names) for edges in merged)
    return sorted(tuple(row.values()) for edges in whole for row in edges.to_pylist())


def brute_force(corpus):
    edges = []
    for kind in "mesh", "sentence":
        units = [[[f"MESH:{ui}" for ui in c[1] if ui]] if kind == "mesh" else c[2] for c in corpus]
        present = [{concept for unit in citation for concept in unit} for citation in units]
        total, years = sum(map(bool, present)), defaultdict(list)
        for (year, _, _), citation in zip(corpus, units, strict=True):
            for pair in {pair for unit in citation for pair in combinations(sorted(set(unit)), 2)}:
                years[pair].append(year)
        for pair, found in years.items():
            joint, dated = len(found) / total, [year for year in found if year]
            chance = math.prod(sum(concept in concepts for concepts in present) / total for concept in pair)
            strength = pytest.approx(1 if joint == 1 else math.log(joint / chance) / -math.log(joint), abs=1e-9)
            span, cited_in = (min(dated, default=None), max(dated, default=None)), sorted(set(dated))
            edges.append((kind, *pair, len(found), *span, strength, cited_in, list(map(dated.count, cited_in))))
    return sorted(edges)


@given(st.lists(st.lists(citations, max_size=6), min_size=1, max_size=3), st.integers(1, 4))
def test_edges_equal_a_brute_force_count_however_they_are_batched(batches, buckets):
    assert edges_of(batches, buckets) == brute_force([citation for batch in batches for citation in batch])


def test_the_threshold_applies_to_the_sum_over_batches():
    batches = [[(2001, ["D1", "D2", "D3"], [])], [(1999, ["D2", "D1"], [])]]
    assert edges_of(batches, min_citations=2) == [
        ("mesh", "MESH:D1", "MESH:D2", 2, 1999, 2001, 1.0, [1999, 2001], [1, 1])
    ]


def test_a_pair_is_whole_though_its_citations_are_summed_in_two_slices(monkeypatch):
    monkeypatch.setattr(cooccurrence, "_SLICE", 2)
    batch = [(year, ["D1", "D2"], []) for year in (2003, None, 2001, 2002, None)]
    assert edges_of([batch]) == [("mesh", "MESH:D1", "MESH:D2", 5, 2001, 2003, 1.0, [2001, 2002, 2003], [1, 1, 1])]


def test_a_merge_gives_its_edges_in_order_a_part_at_a_time(monkeypatch):
    monkeypatch.setattr(cooccurrence, "EDGES_IN_A_PART", 4)
    batch = [(2000, ["D4", "D3", "D2", "D1"], [])]
    margins = Margins.of(summed_tally([batch]))
    parts = merge_pairs(zip(dealt([batch], margins, 3)), margins)
    found = [[edge["src"][-1] + edge["dst"][-1] for edge in part.to_pylist()] for part in parts]
    assert found == [["12", "13", "14", "23"], ["24", "34"]]


def test_strength_does_not_reward_a_common_term():
    # Of 1,000 citations: 50 shared with a term that is on half of them, or only 10 with one that is on 10.
    common, specific = normalised_pmi(np.array([50, 10]), np.array([100, 100]), np.array([500, 10]), np.array(1000))
    assert (common, specific) == (pytest.approx(0), pytest.approx(0.5))


def test_a_heading_on_every_citation_is_spread_over_the_buckets():
    batch = [(2000, ["D0", f"D{number}"], []) for number in range(1, 401)]
    assert [len(share) for share in dealt([batch], Margins.of(summed_tally([batch])), 8)] == [50] * 8


def test_vertices_count_a_citation_once_and_are_named_from_the_vocabulary_or_the_citations():
    batch = [(2000, ["D1", "D2", "D3"], [["MESH:D1", "NCBIGene:7"], ["MESH:D1"]]), (2000, [], [["MESH:D1"]])]
    concepts = pa.table(
        {
            "id": ["MESH:D1", "NCBIGene:7"],
            "name": ["Aspirin", "MAPT"],
            "group": ["chemical", "gene"],
            "generic": [False, False],
            "drug": [True, False],
            "merged_ids": [[], ["MESH:D2"]],
        }
    )
    imported = pa.table([["MESH:D1", "UMLS:C1"], [5, 1]], schema=COUNTED)
    vertices = describe_vertices(summed_tally([batch]), imported, concepts, concepts)
    assert [tuple(row.values()) for row in vertices.to_pylist()] == [
        ("MESH:D1", "Aspirin", "chemical", True, False, None, 7),
        ("MESH:D2", "name of D2", "gene", False, False, "NCBIGene:7", 1),
        ("MESH:D3", "name of D3", "concept", False, False, None, 1),
        ("NCBIGene:7", "MAPT", "gene", False, False, None, 1),
        ("UMLS:C1", "UMLS:C1", "concept", False, False, None, 1),
    ]


def test_neighbours_are_counted_by_kind():
    edges = pa.table({"kind": ["mesh", "mesh", "sentence"], "src": ["a", "a", "b"], "dst": ["b", "c", "c"]})
    assert count_neighbours(edges, pa.array(["a", "b", "c"])).tolist() == [[2, 1, 1], [0, 1, 1]]


def test_a_loop_or_a_triple_that_is_only_denied_is_no_link():
    edges = pa.table({"src": ["c", "a", "a"], "dst": ["b", "a", "b"], "citations": [1, 1, 0]})
    assert number_links(edges, pa.array(["a", "b", "c"])).to_pylist() == [{"src": 1, "dst": 2}]


def test_components_are_numbered_by_size_whatever_their_labels():
    assert number_components(np.array([9, 4, 4, 7, 4, 7, 2])).tolist() == [3, 1, 1, 2, 1, 2, 4]
