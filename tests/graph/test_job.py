import shutil

import networkx as nx
import pytest

from sparkjobs.store.location import Location
from sparkjobs.store.store import Store
from tests.graph.corpus import ARTHRITIS, ASPIRIN, GOUT, IBUPROFEN, LEXICON, NAPROXEN, PTGS2, as_if_large, build_store
from tests.pubmed import article, write_pubmed
from udfs.errors import InputError
from udfs.graph.tables import COOCCURRENCE_EDGES, PREDICATION_EDGES, VERTICES

ROUNDS = 3


@pytest.fixture(scope="module")
def unannotated(job, tmp_path_factory):
    return build_store(job, tmp_path_factory.mktemp("graph"))


@pytest.fixture(scope="module")
def built(job, unannotated):
    store = shutil.copytree(unannotated, unannotated.with_name("built"))
    return store, job("graph", store=store, sources=["citemill", "pubtator"], pagerank_iterations=ROUNDS)


def rows(store, table):
    found = Store(Location.of(store)).read(table).to_pylist()
    keyed = {tuple(row.pop(name) for name in table.key): row for row in found}
    assert len(keyed) == len(found)
    return keyed


def test_a_citation_counts_once_across_sentences_and_sources_and_a_retracted_one_not_at_all(built):
    assert rows(built[0], PREDICATION_EDGES)[ASPIRIN, "TREATS", ARTHRITIS] == {
        "citations": 3,
        "negated_citations": 1,
        "hedged_citations": 0,
        "first_year": 1990,
        "last_year": 2010,
        "sample_pmids": [99, 5, 1],
        "years": [1980, 1990, 2010],
        "citations_by_year": [0, 1, 1],
        "negated_by_year": [1, 0, 0],
        "hedged_by_year": [0, 0, 0],
    }
    vertices = rows(built[0], VERTICES)
    assert [vertices[concept,]["citations"] for concept in (ASPIRIN, NAPROXEN, GOUT)] == [4, 2, 1]


def test_cooccurrences_are_summed_over_shards(built):
    edges = rows(built[0], COOCCURRENCE_EDGES)
    counts = {key: (row["citations"], row["first_year"], row["last_year"]) for key, row in edges.items()}
    assert {key[1:]: count for key, count in counts.items() if key[0] == "mesh"} == {
        (ARTHRITIS, ASPIRIN): (2, 1990, 2010),
        (ARTHRITIS, "MESH:D006801"): (3, 1990, 2010),
        (ASPIRIN, "MESH:D006801"): (2, 1990, 2010),
    }
    assert counts["sentence", ARTHRITIS, ASPIRIN] == (3, 1980, 2010)
    assert ("sentence", ASPIRIN, NAPROXEN) not in counts
    arthritis = rows(built[0], VERTICES)[ARTHRITIS,]
    assert (arthritis["mesh_degree"], arthritis["sentence_degree"]) == (2, 6)


def test_degree_pagerank_and_components_agree_with_a_direct_computation(built):
    vertices = {concept: row for (concept,), row in rows(built[0], VERTICES).items()}
    graph = nx.Graph((src, dst) for src, _, dst in rows(built[0], PREDICATION_EDGES))
    graph.add_nodes_from(vertices)
    assert {concept: row["degree"] for concept, row in vertices.items()} == dict(graph.degree)
    rank = dict.fromkeys(graph, 1)
    for _ in range(ROUNDS):
        rank = {node: 0.15 + 0.85 * sum(rank[other] / graph.degree[other] for other in graph[node]) for node in graph}
    for concept, row in vertices.items():
        assert row["pagerank"] == pytest.approx(rank[concept] / sum(rank.values()), abs=1e-9)
    assert {concept for concept, row in vertices.items() if row["component"] != 1} == {"MESH:D006801"}


def test_the_routes_of_a_large_store_give_the_same_rows(job, unannotated):
    settings = {"centrality_edges": ["predication", "mesh"], "pagerank_iterations": ROUNDS}
    small, large = (shutil.copytree(unannotated, unannotated.with_name(name)) for name in ("small", "large"))
    job("graph", store=small, **settings)
    with as_if_large():
        job("graph", store=large, **settings)
    for table in COOCCURRENCE_EDGES, PREDICATION_EDGES:
        assert rows(large, table) == rows(small, table)
    assert rows(large, VERTICES) == {key: pytest.approx(row, abs=1e-11) for key, row in rows(small, VERTICES).items()}
    assert rows(large, PREDICATION_EDGES)[ASPIRIN, "TREATS", ARTHRITIS]["sample_pmids"] == [5, 1]


def test_a_motif_search_on_the_graphframe(built):
    paths = built[1].graph.find("(drug)-[first]->(gene); (gene)-[second]->(disease)")
    found = paths.where("drug.drug and first.predicate = 'INHIBITS' and second.predicate = 'CAUSES'")
    assert sorted(map(tuple, found.select("drug.id", "gene.id", "disease.id").collect())) == [
        (ASPIRIN, PTGS2, ARTHRITIS),
        (IBUPROFEN, PTGS2, ARTHRITIS),
    ]


def test_imported_predications_alone_need_no_annotation_and_the_store_keeps_the_settings(job, unannotated):
    with pytest.raises(InputError, match="no predications from semrep"):
        job("graph", store=unannotated, sources=["semrep"])
    job("graph", store=unannotated, sources=["pubtator"], centrality=False, centrality_edges=["mesh"], min_citations=3)
    state = Store(Location.of(unannotated)).state
    assert not any("mentions" in shard.parts for shard in state.shards)
    assert list(rows(unannotated, COOCCURRENCE_EDGES)) == [("mesh", ARTHRITIS, "MESH:D006801")]
    vertices = rows(unannotated, VERTICES)
    assert [(vertices[c,]["degree"], vertices[c,]["pagerank"]) for c in (ARTHRITIS, ASPIRIN)] == [(1, None), (0, None)]

    assert job("graph", store=unannotated).record["counts"]["predication_edges"] == 2
    assert Store(Location.of(unannotated)).state.number == state.number


def test_a_store_in_which_no_concept_occurs_has_an_empty_graph(job, tmp_path):
    store = tmp_path / "store"
    job("ingest", paths=[write_pubmed(tmp_path / "one.xml", article(1, "Nothing of note."))], store=store)
    (tmp_path / "lexicon.tsv").write_text(LEXICON)
    job("vocabulary", paths=[tmp_path / "lexicon.tsv"], store=store)
    assert job("graph", store=store).record["counts"] == {
        "vertices": 0,
        "cooccurrence_edges": 0,
        "predication_edges": 0,
    }
    assert job("summarize", store=store).record["counts"]["themes"] == 0
