"""Sums that are kept up to date must equal those that are made anew."""

import re
import shutil
from datetime import timedelta
from math import log
from random import Random

import pyarrow.parquet as pq
import pytest

import citemill
from sparkjobs.stages import basis, sums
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
        assert store.state.dataset(table.name).rows == len(rows(store, table))


@pytest.mark.parametrize(
    ("small_part_rows", "most_replaced"), [(0, 1), (3, 0.5), (1000, 0)], ids=["parts stay", "some stay", "none stays"]
)
def test_after_additions_revisions_retractions_and_deletions(
    job, night, rebuilds, tmp_path, monkeypatch, small_part_rows, most_replaced
):
    monkeypatch.setattr(sums, "SMALL_PART_ROWS", small_part_rows)
    monkeypatch.setattr(sums, "MOST_REPLACED", most_replaced)
    monkeypatch.setattr(cooccurrence, "EDGES_IN_A_PART", 4)
    random = Random(small_part_rows)
    night(*FILLER, *(random_article(random, pmid) for pmid in range(1, 13)))
    for number in range(3):
        pmids = random.sample(range(1, 20), 9)
        store = night(*(random_article(random, pmid) for pmid in pmids[3:]), deletion(*pmids[:3]))
        assert len(rebuilds) == 1 + number
        assert_equal_to_a_rebuild(job, store, tmp_path / f"copy{number}")


def test_on_the_route_of_a_large_store(job, night, rebuilds, tmp_path, monkeypatch):
    monkeypatch.setattr(sums, "SMALL_PART_ROWS", 0)
    monkeypatch.setattr(sums, "MOST_REPLACED", 1)
    random = Random(0)
    night(*FILLER, *(random_article(random, pmid) for pmid in range(1, 13)), centrality=False)
    with as_if_large():
        store = night(*(random_article(random, pmid) for pmid in range(8, 16)), deletion(1, 2))
    assert len(rebuilds) == 1
    assert_equal_to_a_rebuild(job, store, tmp_path / "copy")


@pytest.fixture
def with_a_replaced_row(night, monkeypatch):
    """The states before and after an update that touches one of five pairs."""
    monkeypatch.setattr(sums, "SMALL_PART_ROWS", 0)
    headed = (article(pmid, "No names.", mesh=[("D0", "Hub"), (f"D{pmid}", "Spoke")]) for pmid in range(1, 5))
    before = night(*FILLER, *headed, article(5, "Aspirin treats gout."), article(6, "Aspirin."), article(7, "TNF."))
    return before, night(article(8, "Aspirin and gout."))


def test_an_update_writes_only_the_rows_that_it_touches(with_a_replaced_row):
    [old], [kept, new] = (store.state.dataset(COOCCURRENCE_EDGES.name).parts for store in with_a_replaced_row)
    assert (kept.path, kept.rows, kept.replaced.rows, new.rows) == (old.path, 5, 1, 1)


def test_spark_and_an_export_leave_out_a_replaced_row_and_give_the_strength_of_today(
    with_a_replaced_row, spark, job, tmp_path, capsys
):
    store, columns = with_a_replaced_row[1].root.address, ["dst", "citations", "strength"]
    # Of the four citations with a mention, three have aspirin, and two have gout and both.
    expected = [(GOUT, 2, pytest.approx(log(4 / 3) / log(2))), *((f"MESH:D{n}", 1, 0) for n in range(1, 5))]
    frame = citemill.table(spark, "cooccurrence_edges", store=store)
    assert sorted(map(tuple, frame.select(*columns).collect())) == expected
    job("export", table="cooccurrence_edges", columns=columns, store=store, out=tmp_path / "out")
    written = pq.read_table(tmp_path / "out/cooccurrence_edges.parquet").to_pylist()
    assert sorted(tuple(row.values()) for row in written) == expected
    frame.select("dst").explain()
    assert not re.search("Arrow|concept_tally", capsys.readouterr().out)


def test_a_lost_bitmap_is_found_and_the_edges_are_made_anew(with_a_replaced_row, night, job):
    store = with_a_replaced_row[1]
    bitmap = store.state.dataset(COOCCURRENCE_EDGES.name).parts[0].replaced.bitmap
    (store.root / bitmap.path).delete()
    [damage] = job("status", store=store.root.address).record["status"]["damaged"]
    assert (damage["path"], damage["command"]) == (bitmap.path, "graph")
    assert [edge["citations"] for edge in rows(night(), COOCCURRENCE_EDGES)] == [1, 1, 1, 1, 2]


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
