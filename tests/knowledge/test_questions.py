import shutil

import pandas as pd
import pytest

from tests.pubmed import article, write_pubmed
from tests.reports.checks import check_report
from udfs.errors import InputError


@pytest.fixture
def ask(job, swanson, tmp_path):
    def rows(name, table, columns, **settings):
        job(name, **{"store": swanson, "out": tmp_path / "out"} | settings)
        return list(map(tuple, pd.read_csv(tmp_path / f"out/{table}.csv").fillna("")[columns.split()].to_numpy()))

    return rows


def test_about_counts_each_stance_apart(ask, open_report, tmp_path):
    columns = "object_id citations negated_citations hedged_citations pmids"
    assert ask("about", "statements", columns, concept="Omega oil") == [
        ("T:viscosity", 2, 1, 1, "[2, 1]"),
        ("T:inflammation", 1, 0, 0, "[4]"),
        ("T:raynaud", 1, 0, 0, "[11]"),
        ("T:asthma", 0, 1, 0, "[]"),
    ]
    assert pd.read_parquet(tmp_path / "out/companions.parquet").iloc[0][["id", "citations"]].tolist() == [
        "T:viscosity",
        4,
    ]
    page = open_report(tmp_path / "out/report.html")
    assert page.locator("#evidence h3").all_inner_texts() == [
        "For: 2 citations",
        "Against: 1 citation",
        "Only testing: 1 citation",
    ]
    assert "Fish oil does not treat hyperviscosity." in page.locator("#evidence ul").nth(1).inner_text()
    check_report(page)


def test_about_within_a_topic_and_about_a_variant(ask):
    assert ask("about", "statements", "object_id", concept="T:oil", pmids=[4, 5]) == [("T:inflammation",)]
    everything = ask("about", "companions", "id citations", concept="T:oil", pmids=list(range(1, 22)))
    assert ask("about", "companions", "id citations", concept="T:oil") == everything
    assert ask("about", "statements", "subject_id object_id pmids", concept="CYP2C9*3") == [
        ("CYP2C9*3", "T:warfarin", "[21]")
    ]
    with pytest.raises(InputError, match="no id or name of a concept"):
        ask("about", "statements", "object_id", concept="fish oyl")


def test_about_leads_to_the_mentions_and_names(ask, open_report, tmp_path):
    ask("about", "statements", "object_id", concept="fish oil", query="hyperviscosity")
    page = open_report(tmp_path / "out/report.html")
    assert "It is mentioned in 4 citations of the topic hyperviscosity." in page.inner_text(".lede")
    page.click("text=Names and mentions")
    assert "Other names: omega oil." in page.inner_text("#evidence")
    assert page.locator("#evidence li").count() == 4


@pytest.mark.usefixtures("_either_way")
def test_about_a_variant_has_its_companions_and_its_kind_of_effect(ask, open_report, tmp_path):
    assert ("T:warfarin", 1) in ask("about", "companions", "id citations", concept="cyp2c9 *3")
    page = open_report(tmp_path / "out/report.html")
    assert "change the drug's dose" in page.inner_text("#evidence")
    page.click("text=Names and mentions")
    assert "Carriers of CYP2C9*3" in page.inner_text("#evidence li")
    assert ask("about", "companions", "id", concept="rs12345") == []


def test_links_finds_what_was_only_later_said(ask, open_report, tmp_path):
    # Asthma is joined directly, by a denial. Aspirin only shares an effect. Inflammation is a hub.
    assert ask("links", "links", "rank via_id end_id effect direct_citations", start="fish oil", until=1985) == [
        (1, "T:viscosity", "T:raynaud", "lowers", 0),
        (2, "T:inflammation", "MESH:D004485", "lowers", 0),
        (3, "T:inflammation", "T:gout", "lowers", 0),
    ]
    page = open_report(tmp_path / "out/report.html")
    assert "fish oil may lower Raynaud disease" in page.inner_text("#evidence")
    assert "Hyperviscosity causes Raynaud disease." in page.inner_text("#evidence")
    check_report(page)
    assert ask("links", "links", "end_id", start="fish oil") == [("MESH:D004485",), ("T:gout",)]


def test_a_concept_that_shares_a_citation_with_the_start_is_no_lead(ask, job, swanson, tmp_path):
    store = shutil.copytree(swanson, tmp_path / "store")
    in_two_sentences = article(30, "Fish oil.", abstract="We met gout.", year=1986)
    in_a_heading = article(31, "Fish oil.", mesh=[("D004485", "Eczema")], year=1987)
    job("ingest", paths=write_pubmed(tmp_path / "update.xml", in_two_sentences, in_a_heading), store=store)
    job("graph", store=store)
    leads = [ask("links", "links", "end_id", start="fish oil", until=year, store=store) for year in (1985, 1986, 1987)]
    assert [len(each) for each in leads] == [3, 2, 1]
    assert leads[-1] == [("T:raynaud",)]


def test_links_between_two(ask, open_report, tmp_path):
    assert ask("links", "links", "via_id", start="warfarin", end="gout") == []
    assert ask("links", "links", "via_id", start="placebo") == []
    columns = "first_step via_id second_step direction direct_citations"
    assert ask("links", "links", columns, start="Raynaud disease", end="fish oil") == [
        ("<CAUSES", "T:viscosity", "<TREATS", "backward", 1)
    ]
    page = open_report(tmp_path / "out/report.html")
    assert page.locator("#evidence h3").all_inner_texts() == [
        "hyperviscosity causes Raynaud disease: 1 citation",
        "fish oil treats hyperviscosity: 2 citations",
        "Denied that fish oil treats hyperviscosity: 1 citation",
    ]
    page.click("text=Directly (2)")
    assert "Fish oil treats Raynaud disease." in page.inner_text("#evidence li")
    assert ask("links", "links", "via_id", start="Raynaud disease", end="fish oil", groups=["drug"]) == []


@pytest.mark.usefixtures("_either_way")
def test_trends(ask, open_report, tmp_path):
    assert sorted(ask("trends", "trends", "id trend before after", since=1989)) == [
        ("T:nifedipine", "new", 0, 8),
        ("T:nifedipine TREATS T:raynaud", "new", 0, 8),
        ("T:oil TREATS T:viscosity", "disputed", 2, 0),
        ("T:raynaud", "rising", 1, 9),
    ]
    page = open_report(tmp_path / "out/report.html")
    assert page.locator("#evidence rect title").all_text_contents()[-1] == "1991: 4 of 4"
    assert page.locator("#evidence h3").all_inner_texts()[1] == "Mentioned before 1989: 1 citation"
    assert "Hyperviscosity causes Raynaud disease." in page.locator("#evidence ul").nth(1).inner_text()
    check_report(page)
    with pytest.raises(InputError, match="from 1980 to 1991"):
        ask("trends", "trends", "id", since=2000)


def test_trends_of_drugs_alone(ask, open_report, tmp_path):
    assert ask("trends", "trends", "id", since=1989, groups=["drug"]) == [
        ("T:nifedipine",),
        ("T:nifedipine TREATS T:raynaud",),
        ("T:oil TREATS T:viscosity",),
    ]
    page = open_report(tmp_path / "out/report.html")
    page.click("text=Disputed statements")
    assert "1990: denied by 1" in page.locator("#evidence rect title").all_text_contents()


def test_trends_from_the_edges_are_those_from_the_predications(ask):
    columns = "rank id trend before after denied_after"
    from_edges = ask("trends", "trends", columns, since=1989, sources=["citemill", "indexing"])
    assert from_edges == ask("trends", "trends", columns, since=1989) != []


def test_every_count_has_a_sentence_however_few_shards_are_read(ask, open_report, tmp_path):
    ask("about", "statements", "object_id", concept="fish oil", quoted_records=1)
    data = open_report(tmp_path / "out/report.html").evaluate("DATA")
    counts = [count for entries in data["lists"].values() for entry in entries for count in entry["evidence"]]
    assert len(counts) == 6 + 4 + 1
    assert all(data["quotations"][f"{count['key']} {count['stance']}"] for count in counts)


def test_an_id_may_have_spaces(ask, job, swanson, tmp_path):
    store = shutil.copytree(swanson, tmp_path / "store")
    (tmp_path / "more.csv").write_text("term,id,group,drug\nkrill,my krill 1,chemical,yes\n")
    job("vocabulary", paths=tmp_path / "more.csv", store=store)
    job("ingest", paths=write_pubmed(tmp_path / "update.xml", article(30, "Krill treats gout.")), store=store)
    news = ask("watch", "news", "subject_id predicate object_id", watched=["krill"], store=store)
    assert news == [("my krill 1", "TREATS", "T:gout")]


def test_a_pipeline_ends_with_a_page_that_leads_to_its_reports(job, swanson, tmp_path, open_report):
    pipeline = f"""store = "{swanson}"
        contents = "{tmp_path}/index.html"
        [[step]]
        job = "about"
        concept = "gout"
        out = "{tmp_path}/my #1 result"
    """
    (tmp_path / "pipeline.toml").write_text(pipeline)
    job("run", config=tmp_path / "pipeline.toml")
    page = open_report(tmp_path / "index.html")
    page.click("text=my #1 result")
    assert page.inner_text("h1") == "gout"


def test_the_index_and_a_scan_give_the_same_statements(job, swanson, tmp_path):
    store = shutil.copytree(swanson, tmp_path / "store")
    update = article(2, "Aspirin treats gout.", revised="2026-01-01"), article(40, "Fish oil treats gout.", year=1999)
    job("ingest", paths=write_pubmed(tmp_path / "update.xml", *update), store=store)
    found = []
    for _ in "scanned", "indexed":
        job("about", concept="fish oil", store=store, out=tmp_path / "out")
        found.append(pd.read_csv(tmp_path / "out/statements.csv"))
        job("annotate", store=store)
    pd.testing.assert_frame_equal(*found)
    assert found[0].set_index("object_id").pmids[["T:viscosity", "T:gout"]].tolist() == ["[1]", "[40]"]
