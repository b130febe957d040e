import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from sparkjobs.jobs import run_job
from sparkjobs.jobs.select.settings import Settings
from sparkjobs.runtime.context import Context
from sparkjobs.runtime.queries import query_topic
from sparkjobs.spark.session import Session
from tests.pubmed import article, deletion, write_pubmed
from udfs.errors import InputError

TESTS = Path(__file__).parents[1]
DESCRIPTOR = """<DescriptorRecord><DescriptorUI>{}</DescriptorUI><DescriptorName><String>{}</String></DescriptorName>
    <TreeNumberList><TreeNumber>{}</TreeNumber></TreeNumberList></DescriptorRecord>"""
HEADINGS = [("D000001", "Nerve Tissue Proteins", "D12.776.631"), ("D000002", "tau Proteins", "D12.776.631.560")]


@pytest.fixture(scope="module")
def store(job, tmp_path_factory):
    """Two shards. The vocabulary folds the heading into its gene, which must not hide it from a search."""
    folder, tau = tmp_path_factory.mktemp("select"), [HEADINGS[1][:2]]
    first = [article(pmid, "Tangles.", mesh=tau) for pmid in (1, 2, 3)] + [article(4, "Plaques.")]
    second = [article(2, "Revised."), article(5, "=Tangles.", mesh=tau, retracted=True), deletion(3)]
    for number, records in enumerate([first, second], 1):
        job("ingest", paths=[write_pubmed(folder / f"pubmed25n000{number}.xml", *records)], store=folder / "store")
    records = "".join(DESCRIPTOR.format(*heading) for heading in HEADINGS)
    (folder / "desc.xml").write_text(f"<DescriptorRecordSet>{records}</DescriptorRecordSet>")
    (folder / "hgnc.txt").write_text("symbol\tname\tentrez_id\nMAPT\ttau protein\t4137\n")
    job("vocabulary", paths=[folder / "desc.xml", folder / "hgnc.txt"], store=folder / "store")
    return folder / "store"


def test_select_writes_current_citations_and_flags_the_retracted(job, store, tmp_path):
    outcome = job("select", store=store, query="nerve tissue proteins[mh]", out=tmp_path, csv=True, ris=True)
    rows = pd.read_parquet(tmp_path / "citations.parquet").sort_values("pmid")
    assert rows[["pmid", "retracted"]].to_numpy().tolist() == [[1, False], [5, True]]
    assert outcome.record["counts"] == {"citations": 2, "retracted": 1}
    assert outcome.record["mappings"] == ('nerve tissue proteins: "Nerve Tissue Proteins"[mh] and 1 narrower',)
    assert sorted(pd.read_csv(tmp_path / "citations.csv")["title"]) == ["'=Tangles.", "Tangles."]
    assert (tmp_path / "citations.ris").read_text().count("TY  - JOUR") == 2


def test_select_writes_only_the_columns_that_are_named(job, store, tmp_path):
    job("select", store=store, query="nerve tissue proteins[mh]", out=tmp_path, columns=["retracted", "pmid"])
    assert pd.read_parquet(tmp_path / "citations.parquet").sort_values("pmid").to_dict("list") == {
        "retracted": [False, True],
        "pmid": [1, 5],
    }
    with pytest.raises(InputError, match=r"citations has no column PMID\. It has: pmid,"):
        job("select", store=store, query="tangles", columns=["PMID"])


def test_a_strategy_in_a_file_gives_each_lines_count(job, store, tmp_path):
    strategy = "My search\r\n1. tangles[ti]\r\n2. “plaques”[ti]\r\n3. 1 or 2\r\n"
    (tmp_path / "search.txt").write_text(strategy, encoding="cp1252")
    outcome = job("select", store=store, query=str(tmp_path / "search.txt"), out=tmp_path / "out")
    assert json.loads((tmp_path / "out/run.json").read_text())["query"] == [
        {"number": 1, "read_as": '"tangles"[ti]', "citations": 2},
        {"number": 2, "read_as": '"plaques"[ti]', "citations": 1},
        {"number": 3, "read_as": "#1 OR #2", "citations": 3},
    ]
    assert "#3   3  #1 OR #2" in repr(outcome)
    assert outcome.record["counts"]["citations"] == 3


def test_a_missing_file_is_not_searched_for_as_words(job, store, tmp_path):
    with pytest.raises(InputError, match=r"search\.txt"):
        job("select", store=store, query="search.txt", out=tmp_path)


def test_any_job_tells_how_it_read_a_query_that_found_nothing(job, store, tmp_path):
    with pytest.raises(InputError, match=r'read as:\s+"tangles and plaques"\[ti\]'):
        job("summarize", store=store, query="tangles and plaques[ti]", out=tmp_path)


@pytest.mark.usefixtures("_either_way")
def test_journals_are_looked_up_in_the_store(job, store, tmp_path):
    outcome = job("select", store=store, query="tangles[ti] NOT 1234-5678[ta]", out=tmp_path)
    assert outcome.record["counts"]["citations"] == 2
    assert outcome.record["notices"] == ['No journal in the store has the title, abbreviation or ISSN "1234-5678".']


def test_a_paper_has_its_retraction_once_the_notice_has_come(job, tmp_path):
    paper = write_pubmed(tmp_path / "paper.xml", article(14, "Tangles."), article(16, "Typed alone.", retracted=True))
    for path in paper, TESTS / "store/cases/notice/notice.xml":
        job("ingest", paths=[path], store=tmp_path / "store")
    job("select", store=tmp_path / "store", query="hasretractionin", out=tmp_path / "out")
    assert pd.read_parquet(tmp_path / "out/citations.parquet")["pmid"].tolist() == [14]


def test_a_store_without_the_newer_dates_is_not_searched_in_silence(job, tmp_path):
    shutil.unpack_archive(TESTS / "store/format_1.zip", store := tmp_path / "store")
    [notice] = job("select", store=store, query="1[pmid] OR 2020[edat]", out=tmp_path / "out").record["notices"]
    assert "[edat] searched the Create Date" in notice
    assert job("select", store=store, query="1[pmid] OR 2020[crdt]", out=tmp_path / "out").record["notices"] == []
    with pytest.raises(InputError, match=r"no MeSH Date.*ingest again"):
        job("select", store=store, query="2020[mhda]", out=tmp_path / "out")


def test_a_topic_leaves_out_retracted_citations(spark, store):
    assert query_topic(Context(Session(spark), Settings(store=store)), "tangles[ti]").citations == 1


def test_no_match_is_an_empty_table_and_a_notice(job, store, tmp_path):
    outcome = job("select", store=store, query="unicorn[ti]", out=tmp_path, csv=True)
    assert "No citation" in outcome.record["notices"][0]
    assert len(pd.read_parquet(tmp_path / "citations.parquet")) == len(pd.read_csv(tmp_path / "citations.csv")) == 0


def test_an_unknown_heading_is_refused_before_spark_starts(store):
    session = Session()
    with pytest.raises(InputError, match='Did you mean "tau Proteins"'):
        run_job("select", Settings(store=store, query="tau protiens[mh]"), session)
    assert session.running is None
