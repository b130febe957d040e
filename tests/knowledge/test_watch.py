import shutil

import pandas as pd
import pytest

from tests.pubmed import article, deletion, write_pubmed
from tests.reports.checks import check_report
from udfs.errors import InputError
from udfs.knowledge.watch_list import parse_watch_list

LATER = {"revised": "2026-01-01"}
UPDATE = (
    article(1, "Fish oil treats hyperviscosity.", "Fish oil treats inflammation.", **LATER),
    article(2, "Omega oil does not treat hyperviscosity.", **LATER),
    article(4, "This article has been retracted.", retracted=True, **LATER),
    article(9, "Fish oil does not treat asthma.", **LATER),
    article(30, "Fish oil treats gout."),
    article(31, "Aspirin does not treat inflammation."),
    article(32, "Aspirin treats gout."),
    article(33, "Fish oil treats eczema.", retracted=True),
    article(34, "Carriers of CYP2C9*2 required a significantly lower warfarin dose."),
    deletion(11),
)


@pytest.fixture(scope="module")
def updated(job, swanson, tmp_path_factory):
    folder = tmp_path_factory.mktemp("watch")
    shutil.copytree(swanson, folder / "store")
    job("ingest", paths=write_pubmed(folder / "update.xml", *UPDATE), store=folder / "store")
    return folder / "store"


@pytest.fixture
def news(job, updated, tmp_path):
    def rows(columns, *watched, **settings):
        job("watch", **{"store": updated, "out": tmp_path / "out", "watched": watched} | settings)
        return sorted(map(tuple, pd.read_csv(tmp_path / "out/news.csv")[columns.split()].to_numpy()))

    return rows


@pytest.mark.usefixtures("_either_way")
def test_only_what_a_citation_gained_or_lost_is_news(news, tmp_path, open_report):
    assert news("pmid news object_id change first", "fish oil", "aspirin TREATS inflammation") == [
        (1, "added", "T:inflammation", "revised", False),
        (2, "denied", "T:viscosity", "revised", False),
        (2, "withdrawn", "T:viscosity", "revised", False),
        (4, "retracted", "T:inflammation", "retracted", False),
        (11, "withdrawn", "T:raynaud", "deleted", False),
        (30, "added", "T:gout", "added", True),
        (31, "denied", "T:inflammation", "added", False),
    ]
    page = open_report(tmp_path / "out/report.html")
    assert "Fish oil treats inflammation." in page.inner_text("#evidence")
    page.click("text=Added (2)")
    assert "No earlier citation of the store asserts this." in page.inner_text("#evidence")
    check_report(page)


@pytest.mark.parametrize("watched", ["CYP2C9*2", "CYP2C9", "warfarin"])
def test_a_variant_s_effect_is_news_of_it_its_gene_and_its_drug(news, watched):
    assert (34, "CYP2C9*2", "T:warfarin") in news("pmid subject_id object_id", watched)


def test_a_revision_is_compared_with_the_record_before_the_first_run(news, job, updated, tmp_path):
    store = shutil.copytree(updated, tmp_path / "store")
    again = article(2, "Omega oil treats hyperviscosity.", revised="2026-02-02")
    job("ingest", paths=write_pubmed(tmp_path / "again.xml", again), store=store)
    assert news("news stance", "TREATS hyperviscosity", store=store) == [("added", "for"), ("withdrawn", "against")]
    assert news("news", "TREATS hyperviscosity", store=store, since=3) == []


def test_a_watch_list(news, tmp_path):
    listed = tmp_path / "list.csv"
    listed.write_text("Our list\n\nDrug;Variant;Notes\naspirin;CYP2C9*3;Ann's\n;;\n")
    assert news("pmid", watch_list=listed) == [(31,), (32,)]
    listed.write_text("asprin\ngout\nnifedipin\n")
    with pytest.raises(InputError, match=r'(?s)"asprin" is no id.*"nifedipin" is no id'):
        news("pmid", watch_list=listed)
    with pytest.raises(InputError, match="ame a concept"):
        news("pmid")


@pytest.mark.parametrize(
    "text",
    [
        "APOE\nDiabetes Mellitus, Type 2\n",
        'concept,,\r\nAPOE,,\r\n\r\n"Diabetes Mellitus, Type 2",,\r\n',
        "For the team\nCONCEPTS\n APOE \nDiabetes Mellitus, Type 2\nAPOE",
        "no\tgene symbol\tdisease\n1\tAPOE\tDiabetes Mellitus, Type 2",
    ],
)
def test_a_watch_list_as_people_save_it(text):
    assert parse_watch_list(text) == ["APOE", "Diabetes Mellitus, Type 2"]


@pytest.mark.parametrize(("annotated", "expected"), [(True, ["T:asthma"]), (False, ["MESH:D004485", "T:asthma"])])
def test_a_file_that_is_superseded_whole(news, job, swanson, tmp_path, annotated, expected):
    store = shutil.copytree(swanson, tmp_path / "store")
    for name, title in ("a", "Aspirin treats eczema."), ("b", "Aspirin treats eczema. Aspirin treats asthma."):
        job("ingest", paths=write_pubmed(tmp_path / f"{name}.xml", article(40, title)), store=store)
        if annotated:
            job("annotate", store=store)
    assert news("news object_id", "aspirin", store=store) == [("added", concept) for concept in expected]
