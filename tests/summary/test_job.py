import json
from itertools import combinations
from xml.etree import ElementTree

import networkx as nx
import pandas as pd
import pytest

from tests.graph.corpus import ARTHRITIS, ASPIRIN, MARKUP, as_if_large, build_store
from tests.pubmed import article, write_pubmed
from tests.reports.checks import PHONE, check_report, saved, saved_list

TOPIC = {"sources": ["citemill", "indexing", "pubtator"], "pmids": [1, 2, 3, 4, 5, 8, 9], "min_citations": 1}
INDEXED = [("D009288", "*Naproxen", ["therapeutic use"]), ("D001168", "*Arthritis", ["drug therapy"])]


@pytest.fixture(scope="module")
def store(job, tmp_path_factory):
    return build_store(job, tmp_path_factory.mktemp("summary"))


@pytest.fixture(scope="module")
def summarized(job, tmp_path_factory):
    store = build_store(job, folder := tmp_path_factory.mktemp("summarized"))
    more = (
        article(8, "An old remedy.", mesh=INDEXED, types=["Clinical Trial"]),
        article(9, "Does aspirin treat arthritis?"),
    )
    job("ingest", paths=[write_pubmed(folder / "third.xml", *more)], store=store)
    return folder / "out", job("summarize", store=store, out=folder / "out", **TOPIC)


@pytest.fixture
def page(summarized, open_report):
    return open_report(summarized[0] / "report.html")


def test_themes_are_sections_with_every_citation_of_their_statements(summarized):
    summary = pd.read_parquet(summarized[0] / "summary.parquet").set_index(["subject_name", "predicate", "object_name"])
    assert list(dict.fromkeys(summary.metapredication))[:2] == ["Genes and proteins", "Drug treatment"]
    assert not summary.index.has_duplicates
    assert "placebo" not in summary.index.get_level_values(0)
    aspirin, naproxen = (summary.loc[drug, "TREATS", "arthritis"] for drug in ("aspirin", "naproxen"))
    assert [list(aspirin[name]) for name in ("pmids", "negated_pmids", "hedged_pmids")] == [[1, 5], [3], [9]]
    assert (aspirin.citations, aspirin.negated_citations, aspirin.hedged_citations) == (2, 1, 1)
    assert (list(naproxen.pmids), naproxen.indexed_only_citations) == ([5, 8], 1)
    assert list(naproxen.studies) == [{"kind": "trial", "citations": 1}, {"kind": "human", "citations": 1}]


def test_the_run_opens_with_sentences_and_prints_no_figure_of_accuracy(summarized):
    record = json.loads((summarized[0] / "run.json").read_text())
    assert record["overview"] == [
        "Reported treatments for arthritis include naproxen (2 citations) [5, 8].",
        "Findings conflict on aspirin as a treatment for arthritis (2 for, 1 against) [5, 1, 3].",
    ]
    assert list(record["counts"]) == ["citations", "citations_in_summary", "themes", "concepts", "statements"]
    assert record["quality"]["mesh_agreement"] is None  # the headings had a part in it
    assert "too little evidence for a full summary" in record["notices"][0]


def test_by_default_no_statement_rests_on_one_citation(job, store, tmp_path):
    outcome = job("summarize", store=store, out=tmp_path, sources=["citemill"])
    rows = pd.read_parquet(tmp_path / "summary.parquet")
    assert rows[["subject_id", "predicate", "object_id"]].to_numpy().tolist() == [[ASPIRIN, "TREATS", ARTHRITIS]]
    assert outcome.record["quality"]["mesh_agreement"] == 1


def test_the_routes_of_a_large_topic_give_the_same_summary(job, summarized, tmp_path):
    with as_if_large():
        large = job("summarize", store=summarized[0].with_name("store"), out=tmp_path, **TOPIC)
    assert large.report == summarized[1].report
    assert (tmp_path / "summary.parquet").read_bytes() == (summarized[0] / "summary.parquet").read_bytes()
    assert large.graph.edges.where("predicate = 'TREATS'").count() == 3


def test_the_papers_method_keeps_the_triangles_among_central_concepts(job, store):
    outcome = job("summarize", store=store, method="paper", min_citations=1)
    # Degrees 5, 3, 2, 2, 1, 1, 1 and 1: the mean is 2 and the deviation 1.3, so only two concepts are above 2.7.
    assert [outcome.record["used"][name] for name in ("min_degree", "central_concepts", "cliques")] == [3, 2, 0]
    outcome = job("summarize", store=store, method="paper", min_citations=1, min_degree=2)
    assert [outcome.record["counts"][name] for name in ("themes", "concepts", "statements")] == [1, 4, 5]


def test_too_little_evidence_is_said_and_not_an_error(job, store, tmp_path, open_report):
    outcome = job("summarize", store=store, out=tmp_path, sources=["pubtator"], method="paper")
    assert outcome.record["rows"] == {"summary": 0, "themes": 0}
    assert "too little evidence" in open_report(tmp_path / "report.html").inner_text(".notice")


def test_a_statement_gives_its_sentences_as_text_with_denials_and_aims_apart(page):
    page.locator("#overview").get_by_role("button", name="aspirin as a treatment").press("Enter")
    assert MARKUP in page.inner_text(".asserting")
    assert "Aspirin does not treat arthritis." in page.inner_text(".denying")
    assert "Only tested or proposed in 1 citation" in page.inner_text(".hedging")
    assert page.locator("img").count() == 0
    assert saved_list(page, ".denying")[1] == "3\n"
    check_report(page)


def test_evidence_from_the_indexing_says_so_and_shows_the_title(page):
    page.get_by_role("option", name="naproxen treats arthritis").click()
    quoted = page.locator(".asserting li").last.inner_text()
    assert ("An old remedy." in quoted, "NLM's indexing" in quoted) == (True, True)


def test_a_themes_citations_are_saved_and_the_choice_survives_reload_and_back(page):
    page.locator("#picker").get_by_text("Drug treatment").click()
    page.get_by_role("option", name="ibuprofen treats").click()
    page.reload()
    assert page.inner_text("#panel h3") == "ibuprofen treats arthritis"
    name, pmids = saved_list(page, "#listed")
    assert (name.endswith("drug-treatment-4-citations.txt"), pmids.split()) == (True, ["8", "5", "2", "1"])
    page.go_back()
    assert page.inner_text("#panel h3") != "ibuprofen treats arthritis"


def test_the_search_tells_what_is_hidden_from_what_is_absent(page):
    page.fill("#search", "PMID 8")
    assert page.get_by_role("option").count() == 1
    page.locator("#picker").get_by_text("Genes and proteins").click()
    assert "1 statement is hidden by the choice of theme" in page.inner_text("#outcome")
    page.fill("#search", "warfarin")
    assert "not in these results" in page.inner_text("#outcome")


def test_the_graph_leads_to_the_evidence_and_is_saved_with_its_key(page):
    page.set_viewport_size(PHONE)
    page.get_by_role("button", name="Graph").click()
    page.get_by_role("button", name="PTGS2 causes arthritis (1 citation)").press("Enter")
    assert page.inner_text("#panel h3") == "PTGS2 causes arthritis"
    assert page.locator("#panel h3").bounding_box()["y"] < PHONE["height"]
    check_report(page)
    words = "".join(ElementTree.fromstring(saved(page, page.locator("#save"))[1]).itertext())
    assert all(expected in words for expected in ("naproxen", "all themes", "Arrows run from"))


def test_cliques_have_their_icicle_plot(job, store, tmp_path, open_report):
    job("summarize", store=store, out=tmp_path, method="paper", min_citations=1, min_degree=2)
    page = open_report(tmp_path / "report.html")
    page.locator("#icicle .cluster").last.click()
    assert "2 cliques" in page.inner_text("#panel h3")
    check_report(page)


def test_the_backbone_of_a_dense_graph_keeps_every_concept_and_the_strongest_links(page):
    kept = page.evaluate("""() => {
      const nodes = Array.from({ length: 12 }, (_, number) => ({ number }));
      const complete = nodes.flatMap((subject) => nodes.slice(0, subject.number).map((object) =>
        ({ subject, object, theme: themes[0], citations: subject.number * object.number + 1 })));
      return backboneOf(linksOf(complete)).map((link) => link.ends.map((end) => end.number));
    }""")
    assert (len(kept), kept[0], len(graph := nx.Graph(kept)), nx.is_connected(graph)) == (15, [10, 11], 12, True)


def test_no_labels_overlap_even_in_a_crowded_graph(page):
    boxes = page.evaluate("""() => {
      const random = randomNumbers(1), pick = (items) => items[Math.floor(random() ** 2 * items.length)];
      const name = (number) => "Long-Named Receptors, Type ".slice(0, 4 + number % 24) + number;
      const many = Array.from({ length: 60 }, (_, number) => ({ number, name: name(number) }));
      const drawn = Array.from({ length: 120 },
        () => ({ ...statements[0], subject: pick(many), object: pick(many), theme: pick(themes) }));
      byId("network").replaceChildren(drawNetwork(drawn.filter((s) => s.subject !== s.object), {}).node);
      return [...document.querySelectorAll("#network text")].map((text) => text.getBoundingClientRect().toJSON());
    }""")
    assert len(boxes) > 45
    for a, b in combinations(boxes, 2):
        assert a["right"] <= b["left"] or b["right"] <= a["left"] or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]
