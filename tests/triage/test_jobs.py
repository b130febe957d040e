"""The four jobs on a store of two shards."""

import shutil
from datetime import date

import pandas as pd
import pytest

from sparkjobs.stages import selections
from tests.pubmed import deletion, write_pubmed
from tests.reports.checks import check_report
from tests.triage.corpus import invent, invented
from tests.triage.stores import FINDS, LINKED, MISSES, NEGATIVES, POSITIVES, record, scores_in, selected_in
from udfs.errors import InputError
from udfs.triage.model_file import read_model


def test_every_citation_is_scored_and_the_wanted_are_selected(scored):
    scores = scores_in(scored / "out")
    assert scores.index.tolist() == POSITIVES + NEGATIVES + FINDS + MISSES
    assert selected_in(scored / "out") == POSITIVES + FINDS[:-1]
    assert scores.query("gene_drug").index.tolist() == [*LINKED, 301]
    assert scores.training.dropna().to_dict() == dict.fromkeys(POSITIVES, "positive") | dict.fromkeys(
        NEGATIVES, "negative"
    )
    assert scores.log_likelihood_on[[203, 204]].tolist() == ["mesh", "words"]
    assert "MeSH: Pharmacogenetics" in scores.terms[203]
    assert scores.terms.notna().equals(scores.selected)
    assert scores.first_selected.notna().equals(scores.selected)


def test_spark_gives_the_scores_of_the_models_file(scored):
    expected = read_model((scored / "model/model.json").read_bytes()).score(invented(POSITIVES, True)).to_pandas()
    found = scores_in(scored / "out").loc[POSITIVES]
    assert found.log_likelihood.tolist() == expected.log_likelihood.tolist()
    assert found.score.to_numpy() == pytest.approx(expected.score.to_numpy(), abs=1e-9)


def test_the_flat_list_and_the_report_say_which_pairs_are_new(job, store, tmp_path, open_report):
    (tmp_path / "known.csv").write_text("Gene;Variant;Drug\ncyp2c9;CYP2C9*2;WARFARIN\nTPMT;;azathioprine\n")
    job("score", name="pgx", known=tmp_path / "known.csv", store=store, out=tmp_path / "out")
    rows = pd.read_csv(tmp_path / "out/pairs.csv").sort_values("pmid")
    assert rows[["pmid", "gene", "variant", "drug", "claim", "new_pair", "new_variant"]].to_numpy().tolist() == [
        [pmid, "CYP2C9", "CYP2C9*3", "Warfarin", "finding", False, True] for pmid in LINKED
    ]
    assert pd.read_parquet(tmp_path / "out/gene_drug.parquet").new.tolist() == [False]
    page = open_report(tmp_path / "out/report.html")
    assert "CYP2C9*3 (new)" in page.inner_text("#evidence")
    assert "new pair" not in page.inner_text("#partners")
    page.click("text=New pairs only")
    assert page.inner_text("#evidence") == "No pair is listed."

    (tmp_path / "known.csv").write_text("TPMT,azathioprine\n")
    job("score", name="pgx", known=tmp_path / "known.csv", store=store, out=tmp_path / "out")
    page.reload()
    assert "CYP2C9 and Warfarin new pair" in page.inner_text("#partners")
    check_report(page)


def test_pairs_and_exports_hold_the_selected_citations(scored):
    [pair] = pd.read_parquet(scored / "out/gene_drug.parquet").itertuples()
    assert (pair.gene_id, pair.drug_name, sorted(pair.pmids), list(pair.alleles)) == (
        "NCBIGene:1559",
        "Warfarin",
        LINKED,
        ["CYP2C9*3"],
    )
    exported = pd.read_csv(scored / "out/selected.csv")
    assert (
        exported.pmid.tolist() == scores_in(scored / "out").query("selected").sort_values("score").index[::-1].tolist()
    )
    assert (scored / "out/selected.ris").read_text().count("ER  - ") == len(exported)


def test_a_new_threshold_scores_nothing_and_large_selections_give_the_same_rows(
    job, scored, store, tmp_path, monkeypatch
):
    monkeypatch.setenv("CITEMILL_FORCE_SPARK", "true")
    monkeypatch.setattr("sparkjobs.jobs.score.job.REPORT_CITATIONS", 1)
    monkeypatch.setattr("sparkjobs.jobs.score.job.MAX_EXPORTED", 1)
    done = job("score", name="pgx", threshold=-99, require_gene_drug=True, store=store, out=tmp_path / "out")
    assert done.record["counts"]["newly_scored"] == 0
    assert selected_in(tmp_path / "out") == [*LINKED, 301]
    now, before = (scores_in(folder / "out").terms[LINKED].map(list) for folder in (tmp_path, scored))
    assert now.equals(before)
    assert pd.read_parquet(tmp_path / "out/gene_drug.parquet").citations.tolist() == [3]


def test_after_an_update_only_what_changed_is_scored_and_new(job, store, tmp_path, monkeypatch):
    update = [record(401, True), record(402, False), record(204, True), record(302, True), deletion(205)]
    job("ingest", paths=[write_pubmed(tmp_path / "update.xml", *update)], store=store)
    monkeypatch.setattr(selections, "today", lambda: date(2999, 1, 8))
    done = job("score", name="pgx", since="2999-01-02", store=store, out=tmp_path / "out")
    assert done.record["counts"]["newly_scored"] == 4
    assert sorted(pd.read_csv(tmp_path / "out/selected.csv").pmid) == [302, 401]
    assert 205 not in scores_in(tmp_path / "out").index


def test_an_update_reads_nothing_of_the_old_shards_citations(job, scored, store, tmp_path):
    old = [part for table in ("citations", "features", "mentions") for part in (store / "parts" / table).iterdir()]
    job("ingest", paths=[write_pubmed(tmp_path / "update.xml", record(401, True), deletion(202))], store=store)
    for part in old:
        part.write_bytes(bytes(part.stat().st_size))
    job("score", name="pgx", store=store, out=tmp_path / "out")
    assert selected_in(tmp_path / "out") == [*POSITIVES, 201, *FINDS[2:-1], 401]
    assert pd.read_parquet(tmp_path / "out/gene_drug.parquet").pmids.map(list).tolist() == [[201]]
    now, before = (scores_in(folder / "out").terms[POSITIVES].map(list) for folder in (tmp_path, scored))
    assert now.equals(before)


def test_a_lower_threshold_explains_the_citations_that_it_adds(job, trained, tmp_path, monkeypatch):
    store = shutil.copytree(trained / "store", tmp_path / "store")
    monkeypatch.setattr(selections, "FEWEST_RUNNERS_UP", 2)
    job("score", name="pgx", threshold=99, store=store)
    job("score", name="pgx", store=store, out=tmp_path / "out")
    exported = pd.read_csv(tmp_path / "out/selected.csv").set_index("pmid").sort_index()
    assert exported.title.to_dict() == {pmid: invent(pmid, True)[0] for pmid in POSITIVES + FINDS[:-1]}
    assert exported.terms.tolist() == scores_in(tmp_path / "out").terms.dropna().map("; ".join).tolist()


def test_runs_with_and_without_the_filter_keep_each_others_work(job, trained, scored, tmp_path, monkeypatch):
    store = shutil.copytree(trained / "store", tmp_path / "store")
    job("vocabulary", paths=[scored / "lexicon.csv"], store=store)
    monkeypatch.setattr(selections, "MOST_RUNNERS_UP", 1)
    job("score", name="pgx", store=store)
    job("score", name="pgx", threshold=-99, require_gene_drug=True, store=store)
    for part in (store / "parts/citations").iterdir():
        part.write_bytes(bytes(part.stat().st_size))
    job("score", name="pgx", store=store, out=tmp_path / "out")
    assert selected_in(tmp_path / "out") == POSITIVES + FINDS[:-1]


def test_a_blocked_drug_links_nothing_from_the_next_run_on(job, store, tmp_path):
    (tmp_path / "blocks.csv").write_text("term,action\nwarfarin,block\n")
    job("vocabulary", paths=[tmp_path / "blocks.csv"], store=store)
    done = job("score", name="pgx", store=store, out=tmp_path / "out")
    assert not scores_in(tmp_path / "out").gene_drug.any()
    assert done.record["counts"]["newly_scored"] == done.record["rows"]["gene_drug"] == 0
    assert "NCBIGene:1559" not in done.report


def test_without_a_vocabulary_there_is_no_filter(job, trained, tmp_path):
    with pytest.raises(InputError, match="no vocabulary"):
        job("score", name="pgx", require_gene_drug=True, store=trained / "store")
    done = job("score", name="pgx", threshold=99, store=trained / "store", out=tmp_path)
    assert "no vocabulary" in done.record["notices"][0]
    assert scores_in(tmp_path).gene_drug.isna().all()
    assert done.record["counts"]["selected"] == done.record["rows"]["gene_drug"] == 0


@pytest.mark.parametrize("table", ["model", "scores", "links", "shortlist", "selections"])
def test_status_names_the_job_that_mends_a_cut_part(job, scored, store, tmp_path, table):
    for part in (store / "models/pgx/parts" / table).iterdir():
        part.write_bytes(part.read_bytes()[:100])
    [command] = {damage["command"] for damage in job("status", store=store).record["status"]["damaged"]}
    job(command.removesuffix(" pgx"), name="pgx", store=store)
    job("score", name="pgx", store=store, out=tmp_path / "out")
    assert selected_in(tmp_path / "out") == POSITIVES + FINDS[:-1]
    assert "Every part is sound" in repr(job("status", verify=True, store=store))


def test_a_query_trains_without_its_own_terms(job, store, tmp_path):
    job("train", name="q", query="metabolizer[ti]", method="ensemble", folds=2, store=store, out=tmp_path)
    model = read_model((tmp_path / "model.json").read_bytes())
    terms = [term for held in model.scorer.indexed.vocabulary.terms.values() for term in held.to_pylist()]
    assert "genotyp" in terms
    assert not any("metabol" in term for term in terms)
    assert model.held_out.num_rows == 149
    assert model.with_background


def test_few_positives_are_warned_of(job, store):
    done = job("train", name="few", positives=POSITIVES[:12], method="log_likelihood", folds=2, store=store)
    assert done.record["notices"] == ["The model has only 12 positives, so its ranking and its estimates are rough."]


def test_explain_accounts_for_the_stored_score(job, scored, tmp_path):
    done = job("explain", name="pgx", pmids=204, store=scored / "store", out=tmp_path)
    total = pd.read_parquet(tmp_path / "explanation.parquet").contribution.sum()
    assert total == pytest.approx(scores_in(scored / "out").score[204])
    assert "as it has no MeSH" in repr(done)


@pytest.mark.parametrize(
    ("name", "values", "message"),
    [
        ("train", {"positives": POSITIVES, "negatives": [5, 101]}, "1 PMID is in both .*: 5"),
        ("train", {"positives": [1, 2]}, "at least 3 positives"),
        ("train", {"name": "new"}, "no model named new to train again. Give the positives"),
        ("train", {"positives": POSITIVES, "name": "../x"}, "name: should be"),
        ("score", {"name": "pkx"}, "no model named pkx. Its models are: pgx"),
        ("score", {"precision": 0.9, "recall": 0.9}, "only one of"),
        ("score", {"precision": 90}, "precision: should be less than or equal to 1"),
        ("score", {"since": "04/01/2027"}, "year first"),
        ("review", {}, "Give `out`"),
    ],
)
def test_mistakes_are_named(job, trained, name, values, message):
    with pytest.raises(InputError, match=message):
        job(name, **{"name": "pgx", "store": trained / "store"} | values)
