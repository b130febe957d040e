"""The index in a store, through updates, merges, restores, damage and rival writers."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sparkjobs.jobs import job_module, run_job
from sparkjobs.jobs.select.settings import Settings
from sparkjobs.runtime.context import Context
from sparkjobs.runtime.findings import topic_of_concepts
from sparkjobs.runtime.queries import query_topic
from sparkjobs.runtime.topics import topic_of
from sparkjobs.spark.session import Session
from sparkjobs.stages import index
from sparkjobs.stages.registry import CITATION_INDEX
from sparkjobs.store import parts
from sparkjobs.store.location import Location
from tests.index.generated import OPERATOR, PHRASE, TEXT
from tests.pubmed import article, deletion, write_pubmed
from udfs.errors import InputError
from udfs.index.tables import INDEX
from udfs.medline.tables import CITATIONS

LEXICON = """term,id,group,drug
aspirin,MESH:D001241,chemical,yes
acetylsalicylic acid,MESH:D001241,chemical,yes
gout,MESH:D006073,disorder,
asthma,MESH:D001249,disorder,
CYP2C19,NCBIGene:1557,gene,
BRAF,NCBIGene:673,gene,
"""
VARIED = "The CYP2C19*12 allele and the BRAF Val600Glu mutation were genotyped."


def run(name, store, **values):
    return run_job(name, job_module(name, "settings").Settings(store=store, **values), Session())


def ingest(store, number, *records):
    run("ingest", store, paths=[write_pubmed(store.parent / f"pubmed25n{number:04}.xml", *records)])


def opened(store, indexed=True):
    context = Context(Session(), Settings(store=store))
    if not indexed:
        context.store.state.indexes.clear()
    return context


def pmids_of(context, topic):
    found = sorted(pmid for pmids in context.scan({}, topic).gather(lambda batch: batch.pmid) for pmid in pmids)
    assert len(found) == topic.citations
    return found


def search(store, query, indexed=True, retracted=False):
    """The PMIDs, and the count of each line."""
    context = opened(store, indexed)
    return pmids_of(context, query_topic(context, query, retracted)), [line.citations for line in context.search.lines]


def piece_sizes(store):
    return sorted(piece.records for piece in opened(store).store.state.indexes["index"])


PMID = st.integers(1, 9)
RECORD = st.builds(deletion, PMID) | st.builds(
    article,
    PMID,
    TEXT.map("A {}".format),
    TEXT,
    journal=st.sampled_from(["Gut", "Gut (London)"]),
    retracted=st.booleans(),
)
TERM = PHRASE.map('"{}"[tiab]'.format) | st.sampled_from(["gut[ta]", "hasretractionin", "2:5[pmid]", "tau", "1[pg]"])
STRATEGY = st.builds("#1 {}\n#2 {} OR all[sb]\n#3 #2 {} #1".format, TERM, TERM, OPERATOR)
UPDATE = st.tuples(st.lists(RECORD, min_size=1, max_size=4), st.sampled_from([True, True, False]), STRATEGY)


@settings(max_examples=6)
@given(st.lists(UPDATE, min_size=4, max_size=6), st.booleans())
def test_it_agrees_with_the_scan_after_every_update(updates, retracted):
    with TemporaryDirectory() as folder, patch.object(index, "PIECE_RECORDS", 6):
        store = Path(folder, "store")
        ingest(store, 1, *(article(pmid, "Tau of amyloid") for pmid in range(1, 6)))
        run("index", store)
        for number, (records, is_indexed, query) in enumerate(updates, 2):
            ingest(store, number, *records)
            if is_indexed:
                run("index", store)
                assert CITATION_INDEX.is_current(opened(store).store)
            assert search(store, query, True, retracted) == search(store, query, False, retracted)
            both = [opened(store), opened(store, indexed=False)]
            listed = [pmids_of(each, topic_of(each, np.arange(2, 8), retracted=retracted)) for each in both]
            assert listed[0] == listed[1]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    store = tmp_path_factory.mktemp("built") / "store"
    ingest(
        store, 1, article(1, "Aspirin treats gout."), article(2, "Gout.", VARIED), article(3, "Aspirin treats gout.")
    )
    titles = ["Acetylsalicylic acid causes asthma.", "Aspirin does not treat gout."]
    ingest(store, 2, *(article(pmid, title) for pmid, title in enumerate(titles, 4)), deletion(3))
    (store.parent / "lexicon.csv").write_text(LEXICON)
    run("vocabulary", store, paths=[store.parent / "lexicon.csv"])
    run("features", store)
    run("annotate", store)
    return store


@pytest.fixture
def store(built, tmp_path):
    return shutil.copytree(built, tmp_path / "store")


def test_a_question_opens_no_shard_once_features_and_annotate_have_run(store):
    context = opened(store)
    for table in "citations", "ledger", "mentions", "predications":
        for part in (store / "parts" / table).iterdir():
            part.write_bytes(bytes(part.stat().st_size))
    assert query_topic(context, "gout[ti] AND aspirin[concept] AND journal of tests[ta]").citations == 2
    assert topic_of(context, np.array([2, 3, 4])).citations == 2


@pytest.mark.parametrize("indexed", [True, False])
@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("aspirin[concept]", [1, 4, 5]),
        ("MESH:D001241[concept] NOT aspirin[ti]", [4]),
        ('"acetylsalicylic acid TREATS gout"[statement]', [1]),
        ("aspirin causes[statement] OR TREATS gout[statement]", [1, 4]),
        ("gout TREATS aspirin[statement]", []),
        ("cyp2c19*12[variant] AND braf v600e[variant] AND p.V600E[variant]", [2]),
        ("CYP2C19*2[variant] OR CYP2C19-V600E[variant]", []),
    ],
)
def test_a_query_asks_for_what_was_found(built, query, expected, indexed):
    assert search(built, query, indexed)[0] == expected


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("asprin[concept]", 'Did you mean "aspirin"'),
        ("aspirin cures gout[statement]", "is not a statement.*TREATS"),
        ("BRAFF V600E[variant]", 'Did you mean "BRAF"'),
        ("gout V600E[variant]", "is not a gene"),
        ("*2[variant]", "is not a variant"),
        ("pgx[model]", "no model named pgx"),
    ],
)
def test_what_cannot_be_asked_for_is_refused(built, query, message):
    with pytest.raises(InputError, match=message):
        search(built, query)


def test_the_topic_of_some_concepts(built):
    context = opened(built)
    assert pmids_of(context, topic_of_concepts(context, ["MESH:D006073", "MESH:D001249"])) == [1, 2, 4, 5]


def test_a_block_applies_before_the_index_knows_of_it(store):
    (store.parent / "block.csv").write_text("term,id,block\nacetylsalicylic acid,MESH:D001241,yes\n")
    run("vocabulary", store, paths=[store.parent / "block.csv"])
    assert search(store, "aspirin[concept]")[0] == [1, 5]
    run("index", store)
    assert search(store, "aspirin[concept]")[0] == [1, 5]


def test_spark_builds_and_asks_it(job, store):
    ingest(store, 3, article(1, "Revised."), article(6, "Gout."))
    job("index", store=store, force_spark=True)
    found = job("select", store=store, query="gout[ti] OR asthma[concept]", force_spark=True)["citations"]
    assert sorted(row.pmid for row in found.collect()) == [2, 4, 5, 6]


def test_it_is_built_and_asked_on_s3(bucket, tmp_path):
    file = write_pubmed(tmp_path / "a.xml", article(1, "Gout of the toe."), article(2, "The toe of gout."))
    run("ingest", bucket, paths=[file])
    run("index", bucket)
    [shard] = (context := opened(bucket)).store.state.shards
    (context.store.root / shard.parts["citations"].path).delete()
    assert search(bucket, '"gout of the"[ti]')[0] == [1]


def test_a_question_writes_nothing_when_the_index_is_behind(store, monkeypatch):
    ingest(store, 3, article(1, "Revised."), article(6, "Gout."))
    monkeypatch.setattr(Location, "write", lambda *_: pytest.fail("wrote"))
    assert search(store, "gout[ti]")[0] == [2, 5, 6]


def test_a_topic_reads_only_its_row_groups(tmp_path, monkeypatch):
    monkeypatch.setitem(parts.GROUP_ROWS, "citations", 2)
    ingest(store := tmp_path / "store", 1, *(article(pmid, f"Title {pmid}") for pmid in range(1, 8)))
    [file] = (store / "parts/citations").iterdir()
    title = pq.read_metadata(file).row_group(1).column(2)
    with file.open("r+b") as stream:
        stream.seek(title.dictionary_page_offset)
        stream.write(bytes(title.total_compressed_size))

    def titles(*pmids):
        context = opened(store)
        scan = context.scan({CITATIONS: ["title"]}, topic_of(context, np.array(pmids)))
        return scan.rows(CITATIONS).collect()["title"].to_pylist()

    assert titles(2, 5, 7) == ["Title 2", "Title 5", "Title 7"]
    with pytest.raises(OSError, match="Cannot read"):
        titles(3)


def test_small_pieces_are_merged_and_full_ones_left_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(index, "PIECE_RECORDS", 12)
    store, sizes = tmp_path / "store", []
    for pmid in range(1, 11):
        ingest(store, pmid, article(pmid))
        run("index", store)
        sizes.append(piece_sizes(store))
    assert sizes == [[1], [2], [3], [1, 3], [5], [1, 5], [2, 5], [8], [1, 8], [2, 8]]


def test_long_records_make_smaller_pieces(tmp_path, monkeypatch):
    store = tmp_path / "store"
    for pmid in range(1, 5):
        ingest(store, pmid, article(pmid))
    largest = max(shard.parts["citations"].size for shard in opened(store).store.state.shards)
    monkeypatch.setattr(index, "PIECE_BYTES", int(2.1 * largest))
    run("index", store)
    assert piece_sizes(store) == [2, 2]


def test_a_restore_brings_back_that_states_index(store):
    before = opened(store).store.state
    ingest(store, 3, *(article(pmid, "Revised.") for pmid in range(1, 9)))
    run("index", store)
    run("restore", store, state=before.number)
    assert opened(store).store.state.indexes == before.indexes
    assert search(store, "gout[ti]")[0] == [1, 2, 5]


def test_rival_writers_count_no_citation_twice(store):
    ingest(store, 3, article(6, "Gout."))
    rivals = [opened(store), opened(store)]
    for rival in rivals:
        assert rival.store.exists
    ingest(store, 4, deletion(6, 2), article(7, "Gout."))
    for rival in rivals:
        rival.settings = job_module("index", "settings").Settings(store=store)
        rival.refresh(INDEX)
    assert search(store, "gout[ti]") == ([1, 5, 7], [3])
    run("index", store)
    assert sum(piece_sizes(store)) == 6


@pytest.mark.parametrize("spoil", [lambda whole: whole[:-9], lambda whole: whole[:30] + bytes(40) + whole[70:]])
@pytest.mark.parametrize("part", ["postings", "roster"])
def test_a_damaged_piece_is_never_trusted(store, part, spoil):
    [piece] = opened(store).store.state.indexes["index"]
    file = store / getattr(piece, part).path
    file.write_bytes(spoil(file.read_bytes()))
    assert search(store, "gout[ti] AND 2020[dp]")[0] == [1, 2, 5]
    with pytest.raises(InputError, match="Run `citemill index`"):
        run("status", store, verify=True)


def test_a_store_in_which_nothing_was_found_has_an_empty_concept_index(tmp_path):
    ingest(store := tmp_path / "store", 1, article(1, "Nothing."))
    (tmp_path / "lexicon.csv").write_text(LEXICON)
    run("vocabulary", store, paths=[tmp_path / "lexicon.csv"])
    run("annotate", store)
    assert search(store, "gout[concept] OR nothing[ti] NOT TREATS gout[statement]")[0] == [1]
