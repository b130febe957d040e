import pandas as pd

from tests.pubmed import article, write_pubmed
from tests.vocabulary.small import write_files
from udfs.summary.pooling import pooled
from udfs.summary.statements import Statement, SummaryConcept

KINDS = {
    "infection": "",
    "bacterial": "infection",
    "typhoid": "bacterial infection",
    "syphilis": "bacterial infection",
    "malaria": "infection",
    "gout": "",
}
KNOWN = {name: SummaryConcept(name, name, "disorder", ancestors=frozenset(KINDS[name].split())) for name in KINDS}


def pool(*said, **attention):
    statements = [Statement(*text.split(), citations=count, first_year=1990 + count) for text, count in said]
    found = pooled(statements, KNOWN, attention, least=2)
    return {" ".join(each.triple): (each.citations, each.first_year, each.narrower_objects) for each in found}


def test_a_link_has_the_citations_of_both_directions_and_a_cause_does_not():
    said = [("a COEXISTS_WITH b", 1), ("b COEXISTS_WITH a", 2), ("a CAUSES b", 1), ("b CAUSES a", 2)]
    assert pool(*said) == {"b COEXISTS_WITH a": (3, 1991, []), "b CAUSES a": (2, 1992, [])}


def test_rare_uses_join_under_their_narrowest_class_unless_the_remedy_has_a_common_use():
    rare = [(f"ampicillin TREATS {disorder}", 1) for disorder in ("typhoid", "syphilis", "malaria", "gout")]
    assert pool(*rare) == {"ampicillin TREATS bacterial": (2, 1991, ["syphilis", "typhoid"])}
    assert list(pool(*rare, infection=5, bacterial=1)) == ["ampicillin TREATS infection"]
    assert list(pool(*rare[1:], ("ampicillin TREATS typhoid", 2))) == ["ampicillin TREATS typhoid"]


def test_a_joined_statement_has_the_citations_of_its_kinds_and_needs_two_different_ones(job, tmp_path):
    titles = ["Aspirin treats dementia.", "Aspirin treats Alzheimer disease."]
    titles += ["Zorbinib treats dementia and Alzheimer disease."]
    (write_files(tmp_path / "nlm") / "mine.csv").write_text("term,group,drug\nzorbinib,chemical,yes")
    store, citations = tmp_path / "store", (article(pmid, title) for pmid, title in enumerate(titles, 1))
    job("vocabulary", paths=[tmp_path / "nlm"], store=store)
    job("ingest", paths=[write_pubmed(tmp_path / "a.xml", *citations)], store=store)
    job("summarize", store=store, out=tmp_path / "out")
    (row,) = pd.read_parquet(tmp_path / "out/summary.parquet").query("predicate == 'TREATS'").itertuples()
    assert (row.subject_name, row.object_name, row.citations, list(row.pmids)) == ("Aspirin", "Dementia", 2, [1, 2])
    assert list(row.narrower_objects) == ["Alzheimer Disease"]
