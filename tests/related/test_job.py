import math

import pytest

from sparkjobs.jobs.related import inputs, search
from sparkjobs.jobs.related.settings import Settings
from sparkjobs.runtime.settings import validate
from tests.pubmed import article, write_pubmed
from tests.related.corpus import ABSTRACT, CORPUS, TITLE, the_paper
from udfs.errors import InputError
from udfs.related.rough import RoughTerms

TABLES = ("related", "background", "search_terms", "search_pairs", "noun_phrases")
TEXT_ALONE = {"mesh_weight": 0, "authors_weight": 0, "citations_weight": 0}


def by(column, rows):
    return {row[column]: row for row in rows}


def ranking(answer):
    return [(row["pmid"], row["score"], row["reason"]) for row in answer["related"] + answer["background"]]


@pytest.fixture(scope="module")
def answer(ask):
    return ask(pmids=[1])


def test_related_has_the_papers_on_the_subject_with_the_reasons(answer):
    related = by("pmid", answer["related"])
    assert [row["rank"] for row in answer["related"]] == list(range(1, 21))
    assert list(related)[:3] == [2, 3, 4]
    assert not related.keys() & {1, 6, 7, 999}  # itself, a retracted paper, one that is only cited, an absent one

    assert related[2]["score"] == pytest.approx(1 + 0.3 * math.log(2))
    assert {"tau pathology", "Microglial TREM2"} <= set(related[2]["shared_phrases"])
    assert "tau" not in related[2]["shared_phrases"]
    assert related[2]["reason"].endswith("also indexed under tau Proteins / Microglia; also by OKAFOR N.")
    assert [related[pmid]["in_references"] for pmid in (2, 4)] == [True, False]


def test_a_word_that_most_citations_have_is_no_reason(answer):
    assert by("pmid", answer["related"])[39]["reason"] == "Shares only general words."  # "patients"


def test_background_has_what_the_neighbours_cite(answer):
    background = by("pmid", answer["background"])
    assert list(background) == [7, 8]  # not the paper itself, nor what only a retracted paper cites
    assert (background[7]["similarity"], background[7]["cited_by"]) == (0, [2, 3, 4])
    assert background[7]["reason"] == "Cited by 3 of the nearest papers."
    assert [row["in_references"] for row in background.values()] == [True, False]


@pytest.mark.parametrize(("nearer", "background"), [(0, [8]), (3, [8]), (5, [])])
def test_a_neighbour_is_sought_among_five_times_as_many_citations(ask, make_store, nearer, background):
    without_references = [article(pmid, "kidney liver") for pmid in range(1, nearer + 2)]
    store = make_store([*without_references, article(7, "kidney", references=[8]), article(8, "ear")])
    assert [row["pmid"] for row in ask(pmids=[1], store=store, neighbours=1)["background"]] == background


def test_concepts_find_a_paper_that_uses_another_name(ask, make_store, tmp_path, monkeypatch):
    store = make_store([article(1, "Zorbulin in rats"), article(2, "A trial of quexatide"), article(3, "Old rats")])
    (tmp_path / "lexicon.csv").write_text("id,term,group\nX:1,zorbulin,chemical\nX:1,quexatide,chemical\n")
    ask("vocabulary", paths=[tmp_path / "lexicon.csv"], store=store)
    assert [row["pmid"] for row in ask(pmids=[1], store=store, concepts_weight=0)["related"]] == [3]

    with monkeypatch.context() as patch:
        patch.setattr("sparkjobs.stages.refresh.QUESTION_LIMIT", 2)
        unannotated = ask(pmids=[1], store=store)
    assert [row["pmid"] for row in unannotated["related"]] == [3]
    assert "without concepts" in unannotated["record"]["notices"][0]

    related = ask(pmids=[1], store=store)["related"]
    assert [(row["pmid"], row["shared_phrases"]) for row in related] == [(2, ["Zorbulin"]), (3, ["rats"])]


def test_a_variant_matches_in_any_notation(ask, make_store, tmp_path):
    titles = "The V600E mutation of BRAF", "The Val600Glu mutation of BRAF", "The K601E mutation of BRAF"
    store = make_store([article(pmid, title) for pmid, title in enumerate(titles, 1)])
    (tmp_path / "lexicon.csv").write_text("id,term,group\nX:1,BRAF,gene\n")
    ask("vocabulary", paths=[tmp_path / "lexicon.csv"], store=store)
    related = ask(pmids=[1], store=store)["related"]
    assert [(row["pmid"], "V600E" in row["shared_phrases"]) for row in related] == [(2, True), (3, False)]


def test_a_reference_with_no_identifier_is_cited_and_not_a_find(ask, tmp_path):
    references = (
        "1. Lindqvist A. A TREM2\nagonist. Brain 2014;3:1.\n2. Other B. TREM2 deficiency and tau pathology. 2013."
    )
    (tmp_path / "draft.txt").write_text(f"TREM2 in mice\nWe bred them.\nReferences\n{references}")
    answer = ask(paper=[tmp_path])
    term = by("phrase", answer["search_terms"])["TREM2"]
    assert (term["cited"], sorted(term["finds"])) == ([3], [1, 2, 5])
    assert by("pmid", answer["related"])[3]["in_references"]


def test_similarity_is_the_cosine_worked_out_by_hand(ask, make_store):
    store = make_store([article(1, "kidney liver"), article(2, "kidney"), article(3, "liver"), article(4, "liver")])
    related = ask(pmids=[1], store=store, phrases_weight=0)["related"]
    liver_to_kidney = (math.log(5 / 3.5) / math.log(5 / 2.5)) ** 1.5
    assert [row["pmid"] for row in related] == [2, 4, 3]
    assert [row["score"] for row in related] == pytest.approx([1, liver_to_kidney, liver_to_kidney])


def test_a_bare_title_is_marked_down_against_an_abstract(ask, make_store):
    abstract = " ".join(f"word{number}" for number in range(99))
    store = make_store([article(1, "kidney"), article(2, "kidney"), article(3, "kidney", abstract), article(4, "ear")])
    cosine, bare_title = 1 / math.sqrt(100), (1 / 10) ** 0.25
    assert [row["score"] for row in ask(pmids=[1], store=store)["related"]] == pytest.approx([1, cosine / bare_title])


@pytest.mark.parametrize("references", [(), (9, 20, 21)])
def test_the_papers_own_references_never_change_its_list(ask, answer, make_store, references):
    store = make_store({**CORPUS, 1: the_paper(references)}.values())
    assert ranking(ask(pmids=[1], store=store)) == ranking(answer)


def test_with_the_other_weights_at_0_the_score_is_the_similarity_of_the_text(ask):
    related = by("pmid", ask(pmids=[1], **TEXT_ALONE)["related"])
    assert (next(iter(related)), related[2]["score"], related[2]["shared_headings"]) == (2, 1, [])


def test_retracted_papers_count_on_request(ask):
    answer = ask(pmids=[1], include_retracted=True)
    assert 6 in by("pmid", answer["related"])
    assert 9 in by("pmid", answer["background"])


def test_search_terms_are_validated_by_the_same_or_different_authors(answer):
    terms = by("phrase", answer["search_terms"])
    assert not terms.keys() & {"patients", "zorbulin"}  # one is broad, and the other finds only the paper

    def facts(phrase):
        row = terms[phrase]
        return row["hit_count"], sorted(row["cited"]), sorted(row["finds"]), row["cv_s"], row["cv_d"]

    assert facts("TREM2") == (5, [2, 3], [5], True, True)  # 5 has it as a keyword; 1 and 6 are only counted
    assert facts("tau pathology") == (4, [2], [4], True, False)  # 10 has it across title and abstract
    assert facts("IL-1β") == (3, [3], [], False, True)
    assert terms["tau pathology"]["pubmed_query"] == '"tau pathology"[tiab]'
    assert answer["record"]["counts"]["with_a_cv_d_term"] == 1


def test_pairs_are_apart_and_find_what_has_both(ask):
    pairs = {frozenset(row["phrases"]): row for row in ask(pmids=[1], pairs=200)["search_pairs"]}
    assert pairs[frozenset({"TREM2", "tau pathology"})]["hits"] == [2]
    assert frozenset({"tau", "tau pathology"}) not in pairs
    assert frozenset({"agonist", "hippocampus"}) not in pairs


def test_the_method_as_published_keeps_the_newest_hits_and_lone_phrases(ask):
    terms = by("phrase", ask(pmids=[1], hit_order="recent", min_hits=0, hits=2, search_terms=99)["search_terms"])
    assert (terms["tau"]["hits"], terms["tau"]["hit_count"]) == ([4, 2], 5)
    assert terms["zorbulin"]["hits"] == []


def test_earlier_only_keeps_to_the_papers_year(ask):
    answer = ask(pmids=[1], earlier_only=True)
    assert max(row["year"] for row in answer["related"]) == 2014
    term = by("phrase", answer["search_terms"])["tau pathology"]
    assert (term["pubmed_query"], term["hit_count"]) == ('"tau pathology"[tiab] AND 1000:2015[dp]', 3)


@pytest.mark.parametrize("earlier_only", [False, True])
def test_each_hit_count_is_what_select_gives_for_the_query(ask, earlier_only):
    answer = ask(pmids=[1], earlier_only=earlier_only, pairs=10)
    searches = answer["search_terms"] + answer["search_pairs"]
    assert len(searches) > 10
    for tried in searches:
        selected = {row["pmid"] for row in ask("select", query=tried["pubmed_query"])["citations"]}
        assert (tried["hit_count"], set(tried["hits"])) == (len(selected), selected - {1, 6})


def test_a_papers_rows_do_not_depend_on_the_others_asked_about(ask, answer, monkeypatch):
    monkeypatch.setattr(search, "HITS_PER_PASS", 1000)
    together = ask(pmids=[3, 20, 4, 1, 404])
    for table in TABLES:
        assert [row for row in together[table] if row["query_pmid"] == 1] == answer[table]
    assert together["record"]["missing_pmids"] == {"the list": [404]}


def test_a_hit_count_holds_what_came_out_online_in_time(ask, make_store):
    online = "<ArticleDate><Year>2015</Year><Month>12</Month><Day>01</Day></ArticleDate></Article>"
    late = article(3, "TREM2", year=2016).replace("</Article>", online)
    store = make_store([article(1, "TREM2", year=2015), article(2, "TREM2", year=2014), late])
    [term] = ask(pmids=[1], store=store, earlier_only=True, broad_above=9)["search_terms"]
    assert (term["hit_count"], term["hits"]) == (3, [2])
    assert len(ask("select", store=store, query=term["pubmed_query"])["citations"]) == 3


def test_the_rows_are_the_same_however_much_the_indexes_cover(ask, tmp_path, monkeypatch):
    store, records = tmp_path / "store", list(CORPUS.values())
    (tmp_path / "lexicon.csv").write_text("id,term,group\nX:1,TREM2,gene\nX:2,zorbulin,chemical\nX:2,gavage,chemical\n")
    ask("vocabulary", paths=[tmp_path / "lexicon.csv"], store=store)
    superseded = article(20, TITLE, ABSTRACT)
    files = [superseded, *records[:3]], [*records[3:], article(40, "R47H of TREM2")], [article(41, "TREM2 p.Arg47His")]
    for number, some in enumerate(files):
        ask("ingest", paths=[write_pubmed(tmp_path / f"{number}.xml", *some)], store=store)

    def rows():
        return ask(pmids=[1, 41], store=store) | {"record": None}

    scanned = rows()
    assert 8 in by("pmid", scanned["related"])  # by a concept alone
    monkeypatch.setattr("sparkjobs.stages.index.PIECE_RECORDS", 10)
    with monkeypatch.context() as patch:
        patch.delattr(RoughTerms, "in_citations")
        ask("index", store=store)
        for piece in (store / "parts/concept_index").iterdir():
            piece.unlink()
        assert rows() == scanned

        monkeypatch.setattr("sparkjobs.stages.index.PIECE_RECORDS", 100)  # so the two indexes are split differently
        ask("index", store=store)
        patch.delattr(RoughTerms, "concepts_in_tables")
        assert rows() == scanned
    damaged = max((store / "parts/index").iterdir(), key=lambda file: file.stat().st_size)
    damaged.write_bytes(bytes(damaged.stat().st_size))
    assert rows() == scanned


def test_shards_and_a_shuffle_give_the_same_rows(ask, job, tmp_path):
    records, store = list(CORPUS.values()), tmp_path / "store"
    for half in range(2):
        job("ingest", paths=[write_pubmed(tmp_path / f"{half}.xml", *records[half::2])], store=store)
        if not half:
            job("index", store=store)  # so one shard's phrases come from the index, and the other's from its text
    whole = ask(pmids=[1, 3])
    sharded = job("related", pmids=[1, 3], store=store, force_spark=True)
    for table in "related", "background", "search_terms", "search_pairs":
        assert [row.asDict() for row in sharded[table].collect()] == whole[table]


def test_a_file_of_a_stored_paper_is_taken_for_that_paper(ask, answer, tmp_path):
    (tmp_path / "mine.txt").write_text(f"{TITLE}\n{ABSTRACT}\nReferences\nKnee surgery. PMID 20")
    own = ask(paper=[tmp_path])
    assert ranking(own) == ranking(answer)
    assert {(row["query"], row["query_pmid"]) for row in own["related"]} == {("mine.txt", 1)}


def test_a_new_text_is_answered_without_mesh_authors_or_year(ask, tmp_path):
    for folder, text in ("a", "A TREM2 agonist in mice\nReferences\nPMID: 3"), ("b", "Qwertic blorfs"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "draft.txt").write_text(text)
    answer = ask(paper=[tmp_path], earlier_only=True)
    assert {(row["query"], row["query_pmid"]) for row in answer["related"]} == {(f"{tmp_path}/a/draft.txt", None)}
    term = by("phrase", answer["search_terms"])["TREM2 agonist"]
    assert (term["cited"], term["finds"], term["validated"], term["cv_d"]) == ([3], [1], True, None)
    undated, unrelated = answer["record"]["notices"]
    assert undated.startswith("The year is not known")
    assert unrelated == f"Nothing is related to {tmp_path}/b/draft.txt."


def test_a_paper_with_no_phrase_gives_empty_tables(ask, make_store):
    answer = ask(pmids=[1], store=make_store([article(1, "Why not?"), article(2)]))
    assert [answer[table] for table in TABLES] == [[]] * 5


def test_a_list_of_words_replaces_the_built_in_one(ask, tmp_path):
    (tmp_path / "words.txt").write_text("TREM2\n")
    phrases = by("phrase", ask(pmids=[1], not_phrases=tmp_path / "words.txt")["noun_phrases"])
    assert "tau pathology" in phrases
    assert not any("TREM2" in phrase for phrase in phrases)


def test_bad_requests_are_refused(ask, tmp_path, monkeypatch):
    for sources in {}, {"pmids": [1], "paper": "a.txt"}:
        with pytest.raises(InputError, match="either `pmids` or `paper`"):
            validate(Settings, {"store": "s", "out": "o", **sources})
    with pytest.raises(InputError, match="None of the PMIDs is in the store"):
        ask(pmids=[404])
    with pytest.raises(InputError, match="takes 5,000 papers, and this has 5,001"):
        ask(pmids=list(range(1, 5002)))
    (tmp_path / "a.txt").write_text(ABSTRACT)
    monkeypatch.setattr(inputs, "MAX_CHARACTERS", 50)
    with pytest.raises(InputError, match="pass the 50 characters"):
        ask(paper=[tmp_path])
