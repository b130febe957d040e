import json
from pathlib import Path

import pyarrow.parquet as pq
import pytest

from sparkjobs.cli.arguments import parse_command
from sparkjobs.cli.main import main
from sparkjobs.runtime import lists
from sparkjobs.store.batches import BatchReader
from tests.files.saved import workbook
from tests.pubmed import article, write_pubmed

SAVED = Path(__file__).with_name("saved")
ONE, TWO, THREE, ERRATUM, RETRACTED = range(98000001, 98000006)


def identified(pmid, title, doi, pmcid=None):
    ids = f'<ArticleId IdType="doi">{doi}</ArticleId>' + f'<ArticleId IdType="pmc">{pmcid}</ArticleId>' * bool(pmcid)
    return article(pmid, title).replace("<PubmedData>", f"<PubmedData><ArticleIdList>{ids}</ArticleIdList>")


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lists")
    records = [
        identified(ONE, "Lead in the water of old houses.", "10.1000/One"),
        identified(TWO, "Gout among brewers.", "10.1000/two", "PMC22"),
        identified(THREE, "Milk and cheese.", "10.1000/shared"),
        identified(ERRATUM, "Erratum.", "10.1000/shared"),
        article(RETRACTED, retracted=True),
    ]
    main(["ingest", str(write_pubmed(folder / "a.xml", *records)), "--store", str(folder / "store")])
    return str(folder / "store")


@pytest.fixture
def select(store, tmp_path):
    def select(*pmids, options=(), out="out"):
        if isinstance(pmids[0], bytes):
            (tmp_path / "list").write_bytes(pmids[0])
            pmids = [tmp_path / "list"]
        main(["select", "--pmids", *map(str, pmids), "--store", store, "--out", str(tmp_path / out), *options])
        select.record = json.loads((tmp_path / out / "run.json").read_text())
        return sorted(pq.read_table(tmp_path / out / "citations.parquet")["pmid"].to_pylist())

    return select


@pytest.mark.parametrize("file", sorted(SAVED.iterdir()), ids=lambda file: file.name)
def test_what_other_tools_save(select, file):
    assert select(file) == [ONE, TWO]


def test_a_workbook_with_a_cover(select):
    assert select(workbook(About=[["Our review"]], Included=[["Title", "PMID"], ["A", ONE], ["B", TWO]])) == [ONE, TWO]


@pytest.mark.parametrize("name", ["citations.ris", "citations.csv", "citations.parquet", ""])
def test_citemills_own_results(select, tmp_path, name):
    select(ONE, THREE, options=["--ris", "--csv"], out="first")
    assert select(tmp_path / "first" / name) == [ONE, THREE]


def test_records_without_a_pmid_are_matched_and_the_rest_counted(select):
    rows = "Title,DOI,PMCID\nA,https://doi.org/10.1000/ONE,\nB,,PMC22\nErratum,10.1000/shared,\nC,10.1000/no,\nPoster,,"
    assert select(rows.encode()) == [ONE, TWO, ERRATUM]
    assert select.record["unmatched_records"] == {"list": ["10.1000/no (line 5)", "Poster (line 6)"]}
    [notice] = select.record["notices"]
    assert notice.startswith("2 of the records in list have no PMID")


def test_an_accession_number_is_no_pmid_if_the_citation_is_another_paper(select):
    rows = [
        "Title,Accession Number,DOI",
        f"Lead in the water of old houses,{ONE},",
        f"A trial of two splints for the wrist,{TWO},",
        f"Splints,{THREE},10.1000/elsewhere",
    ]
    assert select("\n".join(rows).encode()) == [ONE]
    assert len(select.record["unmatched_records"]["list"]) == 2


def test_a_list_and_the_ledgers_are_read_once(select, monkeypatch):
    parsed, ledgers = [], []
    parse, read = lists.parse_list, BatchReader.__call__
    monkeypatch.setattr(lists, "parse_list", lambda text: parsed.append(text) or parse(text))
    monkeypatch.setattr(BatchReader, "__call__", lambda self, task: ledgers.append(self.reads) or read(self, task))
    assert select(f"{ONE} {RETRACTED} 404".encode(), options=["--no-include-retracted"]) == [ONE]
    assert (len(parsed), ledgers.count({})) == (1, 1)
    assert select.record["missing_pmids"] == {"list": [404]}
    assert select(ONE, RETRACTED, options=["--include-retracted"]) == [ONE, RETRACTED]


@pytest.mark.parametrize(
    ("arguments", "setting", "value"),
    [
        ("related --pmids 34093211", "pmids", [34093211]),
        ("related --pmids 1, 2 3,4", "pmids", [1, 2, 3, 4]),
        ("train --positives 1 2 model --negatives 3", "positives", [1, 2]),
        ("train --positives list.txt model", "positives", "list.txt"),
        ("related --pmids 2024", "pmids", "2024"),
    ],
)
def test_numbers_are_pmids_unless_a_file_has_that_name(arguments, setting, value, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "2024").touch()
    assert getattr(parse_command([*arguments.split(), "--store", "s", "--out", "o"]).settings, setting) == value
