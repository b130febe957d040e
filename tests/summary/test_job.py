import json
from itertools import combinations
from xml.etree import ElementTree

import networkx as nx
import pandas as pd
import pytest

from tests.graph.corpus import ARTHRITIS, ASPIRIN, MARKUP, as_if_large, build_store


@pytest.fixture(scope="module")
def store(job, tmp_path_factory):
    return build_store(job, tmp_path_factory.mktemp("summary"))


@pytest.fixture(scope="module")
def summarized(job, store):
    out = store.with_name("out")
    return out, job("summarize", store=store, out=out, sources=["citemill", "pubtator"], pmids=[1, 2, 3, 4, 5])


@pytest.fixture
def page(summarized, open_report):
    return open_report(summarized[0] / "report.html")


def test_themes_hold_the_topics_novel_statements_with_their_citations(summarized):
    summary = pd.read_parquet(summarized[0] / "summary.parquet")
    [context] = summary[summary.context].itertuples()
    assert (context.theme, context.predicate, context.object_name) == (2, "TREATS", "arthritis")
    summary = summary[~summary.context]
    found = [(r.theme, r.subject_name, r.predicate, r.object_name, list(r.pmids)) for r in summary.itertuples()]
    assert found == [
        (1, "aspirin", "TREATS", "arthritis", [1, 5]),
        (1, "ibuprofen", "TREATS", "arthritis", [2]),
        (1, "naproxen", "TREATS", "arthritis", [5]),
        (2, "aspirin", "INHIBITS", "PTGS2", [1]),
        (2, "ibuprofen", "INHIBITS", "PTGS2", [2]),
        (3, "PTGS2", "CAUSES", "arthritis", [4]),
        (3, "TNF", "CAUSES", "arthritis", [4]),
    ]
    assert list(summary.negated_pmids[0]) == [3]
    themes = pd.read_parquet(summarized[0] / "themes.parquet")
    assert list(themes.metapredication) == ["Drug treatment", "Substance interactions", "Etiology"]
    assert themes.mesh_agreement.fillna(-1).tolist() == pytest.approx([2 / 4, 2 / 4, -1])


def test_the_run_records_what_was_used_and_returns_the_topics_graph(summarized):
    record = json.loads((summarized[0] / "run.json").read_text())
    assert [record["used"][name] for name in ("min_degree", "min_citations", "cliques")] == [1, 1, 4]
    assert record["quality"]["mesh_agreement"] == 0.5
    assert "too little evidence for a full summary: this one has 6 concepts" in record["notices"][0]
    assert summarized[1].graph.edges.count() == 7


def test_the_routes_of_a_large_topic_give_the_same_summary(job, store, summarized, tmp_path):
    with as_if_large():
        large = job("summarize", store=store, out=tmp_path, sources=["citemill", "pubtator"], pmids=[1, 2, 3, 4, 5])
    assert large.report == summarized[1].report
    assert (tmp_path / "summary.parquet").read_bytes() == (summarized[0] / "summary.parquet").read_bytes()
    assert large.graph.edges.count() == 7


def test_graphml_has_the_same_statements(summarized):
    graph = nx.read_graphml(summarized[0] / "summary.graphml")
    edge = graph.edges[ASPIRIN, ARTHRITIS]
    assert (len(graph), graph.size(), graph.nodes[ASPIRIN]["themes"]) == (6, 7, "1 2")
    assert (edge["interaction"], edge["citations"], edge["pmids"]) == ("TREATS", 2, "1 5")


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


def test_an_edge_gives_its_sentences_as_text_with_the_contradiction_beside_them(page):
    page.get_by_role("button", name="TNF causes arthritis (1 citation)").press("Enter")
    assert page.inner_text("#panel h3") == "TNF causes arthritis"
    page.get_by_role("button", name="aspirin treats arthritis (2 citations)").click()
    assert MARKUP in page.inner_text(".supporting")
    assert "Aspirin does not treat arthritis." in page.inner_text(".contradicting")
    assert page.get_attribute(".contradicting a", "href") == "https://pubmed.ncbi.nlm.nih.gov/3/"
    assert page.locator("img").count() == 0


def test_the_picker_shows_one_theme_with_its_predicates(page):
    assert page.locator("#network .link").count() == 7
    page.locator("#picker").get_by_text("Etiology").click()
    assert page.locator("#network .predicate").all_text_contents() == ["causes", "causes"]
    page.locator("#icicle .cluster").last.click()
    assert "4 cliques" in page.inner_text("#panel h3")


def test_the_picture_can_be_saved(page):
    with page.expect_download() as saving:
        page.click("#save")
    assert "naproxen" in "".join(ElementTree.parse(saving.value.path()).getroot().itertext())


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
