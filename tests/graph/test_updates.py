"""Sums that are kept up to date must equal those that are made anew."""

import shutil
from datetime import timedelta
from random import Random

import pytest

from sparkjobs.stages import basis, changes
from sparkjobs.stages.graph import edges, vertices
from sparkjobs.store.location import Location
from sparkjobs.store.store import Store
from tests.graph.corpus import ARTHRITIS, ASPIRIN, GOUT, LEXICON, as_if_large
from tests.pubmed import article, deletion, write_pubmed
from udfs.features.tables import DOCUMENT_FREQUENCIES
from udfs.graph import cooccurrence
from udfs.graph.tables import COOCCURRENCE_EDGES, PREDICATION_EDGES, VERTICES

TABLES = DOCUMENT_FREQUENCIES, COOCCURRENCE_EDGES, PREDICATION_EDGES, VERTICES
HEADINGS = [("D001241", "Aspirin"), ("D001168", "Arthritis"), ("D9", "Old Name"), ("D9", "New Name"), ("D8", "Rare")]
FILLER = [article(pmid, "Nothing of note.") for pmid in range(100, 130)]


def random_article(random, pmid):
    drug, disease = random.choice(["Aspirin", "Naproxen", "Colchicine"]), random.choice(["gout", "arthritis"])
    title = f"{drug} {random.choice(['treats', 'does not treat', 'may treat'])} {disease}."
    return article(
        pmid,
        title,
        f"TNF causes {disease} in word{random.randrange(30)}." * random.randrange(2),
        year=random.choice([1990, 2000, 2010, 2020, ""]),
        mesh=random.sample(HEADINGS, random.randrange(4)),
        retracted=random.random() < 0.1,
    )


@pytest.fixture
def night(job, tmp_path):
    """Ingests some records as NLM's next file, and brings the sums up to date."""
    (tmp_path / "lexicon.tsv").write_text(LEXICON)
    job("vocabulary", paths=[tmp_path / "lexicon.tsv"], store=tmp_path / "store")
    numbers = iter(range(1, 100))

    def run(*records, **settings):
        if records:
            file = write_pubmed(tmp_path / f"pubmed26n{next(numbers):04}.xml", *records)
            job("ingest", paths=[file], store=tmp_path / "store")
        job("features", store=tmp_path / "store")
        job("graph", store=tmp_path / "store", **settings)
        return Store(Location.of(tmp_path / "store"))

    return run


@pytest.fixture
def rebuilds(monkeypatch):
    """Grows by one whenever the edges are made anew."""
    calls, rebuild = [], edges._rebuild
    monkeypatch.setattr(edges, "_rebuild", lambda *arguments: calls.append(1) or rebuild(*arguments))
    return calls


def rows(store, table):
    return store.read(table).sort_by([(name, "ascending") for name in table.key]).to_pylist()


def assert_equal_to_a_rebuild(job, store, folder):
    copy = Store(Location.of(shutil.copytree(store.root.address, folder)))
    copy.commit(lambda state: [state.datasets.pop(name) for name in ("edges_basis", "frequencies_basis", "vertices")])
    for command in "features", "graph":
        job(command, store=folder)
    for table in TABLES:
        assert rows(store, table) == rows(Store(copy.root), table)


@pytest.mark.parametrize("open_part_rows", [3, 1000], ids=["many parts", "one part"])
def test_after_additions_revisions_retractions_and_deletions(
    job, night, rebuilds, tmp_path, monkeypatch, open_part_rows
):
    monkeypatch.setattr(changes, "OPEN_PART_ROWS", open_part_rows)
    monkeypatch.setattr(cooccurrence, "EDGES_IN_A_PART", 4)
    random = Random(open_part_rows)
    night(*FILLER, *(random_article(random, pmid) for pmid in range(1, 13)))
    for number in range(3):
        pmids = random.sample(range(1, 20), 9)
        store = night(*(random_article(random, pmid) for pmid in pmids[3:]), deletion(*pmids[:3]))
        assert len(rebuilds) == 1 + number
        assert_equal_to_a_rebuild(job, store, tmp_path / f"copy{number}")


def test_on_the_route_of_a_large_store(job, night, rebuilds, tmp_path, monkeypatch):
    monkeypatch.setattr(changes, "OPEN_PART_ROWS", 0)
    random = Random(0)
    night(*FILLER, *(random_article(random, pmid) for pmid in range(1, 13)), centrality=False)
    with as_if_large():
        store = night(*(random_article(random, pmid) for pmid in range(8, 16)), deletion(1, 2))
    assert len(rebuilds) == 1
    assert_equal_to_a_rebuild(job, store, tmp_path / "copy")


def test_what_a_deletion_took_is_made_good_from_the_other_citations(night, rebuilds):
    night(*FILLER, *(article(pmid, "Aspirin treats gout.", year=1990 + pmid) for pmid in range(1, 14)))
    store = night(deletion(1, 13), article(12, "Aspirin treats arthritis.", year=2002))
    assert len(rebuilds) == 1
    spans = {edge["dst"]: (edge["first_year"], edge["last_year"]) for edge in rows(store, PREDICATION_EDGES)}
    assert spans == {GOUT: (1992, 2001), ARTHRITIS: (2002, 2002)}
    assert rows(store, PREDICATION_EDGES)[1]["sample_pmids"] == [11, 10, 9, 8, 7, 6, 5, 4, 3, 2]
    [pair] = (edge for edge in rows(store, COOCCURRENCE_EDGES) if (edge["src"], edge["dst"]) == (ASPIRIN, GOUT))
    assert (pair["citations"], pair["first_year"], pair["last_year"], pair["years"][:2]) == (
        10,
        1992,
        2001,
        [1992, 1993],
    )


def test_a_restored_state_is_updated_from_its_own_sums(job, night, tmp_path):
    earlier = night(*FILLER, article(1, "Aspirin treats gout.")).state.number
    night(article(1, "Naproxen treats gout."), article(2, "TNF causes gout."))
    job("restore", state=earlier, store=tmp_path / "store")
    store = night(article(3, "Aspirin treats gout."))
    assert [(edge["src"], edge["sample_pmids"]) for edge in rows(store, PREDICATION_EDGES)] == [(ASPIRIN, [3, 1])]


def test_the_edges_are_made_anew_when_they_cannot_be_added_to(job, night, rebuilds, tmp_path, monkeypatch):
    store = night(*FILLER, article(1, "Aspirin treats gout."))
    (store.root / store.state.dataset(PREDICATION_EDGES.name).parts[0].path).delete()
    assert rows(night(article(2, "Aspirin treats gout.")), PREDICATION_EDGES)[0]["citations"] == 2

    (tmp_path / "block.csv").write_text("term,blocked\ngout,yes\n")
    job("vocabulary", paths=tmp_path / "block.csv", store=tmp_path / "store")
    assert rows(night(article(3, "Aspirin treats gout.")), PREDICATION_EDGES) == []

    night(article(4, "Aspirin treats arthritis."), min_citations=2)
    assert [edge["citations"] for edge in rows(night(article(5, "Aspirin and arthritis.")), COOCCURRENCE_EDGES)] == [2]

    night(min_citations=1)
    monkeypatch.setattr(basis, "MOST_CHANGED", 1)
    night(article(6, "One."), article(7, "Two."))
    assert len(rebuilds) == 7


def test_a_large_graph_keeps_its_centrality_for_some_days_but_not_its_degrees(night, rebuilds, monkeypatch):
    def measures(store):
        return {row["id"]: (row["degree"], row["pagerank"]) for row in rows(store, VERTICES)}

    monkeypatch.setattr(vertices, "SCHEDULED_LINKS", 0)
    store = night(*FILLER, article(1, "Aspirin treats gout."))
    today = store.state.now.day
    store.commit(lambda state: setattr(state.datasets["vertices"], "as_of", today - timedelta(days=6)))
    store = night(article(2, "Aspirin treats arthritis."))
    assert measures(store) == {ASPIRIN: (2, 0.5), GOUT: (1, 0.5), ARTHRITIS: (1, None)}
    assert store.state.dataset("vertices").as_of == today - timedelta(days=6)

    store.commit(lambda state: setattr(state.datasets["vertices"], "as_of", today - timedelta(days=7)))
    store = night(article(3, "Nothing."))
    assert measures(store)[GOUT] == measures(store)[ARTHRITIS] == (1, pytest.approx(0.257, abs=0.01))
    assert store.state.dataset("vertices").as_of == today

    assert measures(night(centrality=False))[GOUT] == (1, None)
    assert len(rebuilds) == 1
