from math import sqrt

import numpy as np
import pyarrow as pa
import pytest

from udfs.summary.aboutness import ABOUTNESS, STARRED, aboutness, prominence
from udfs.summary.focus import focus
from udfs.summary.hierarchy import ancestors, fold
from udfs.summary.overview import overview
from udfs.summary.pooling import has_enough_citations
from udfs.summary.sections import Section, in_sections
from udfs.summary.statements import Statement, SummaryConcept
from udfs.summary.subjects import SUBJECTS, mentioned_subjects, subject_pairs
from udfs.summary.weights import PREDICATION_COLUMNS, Weighed, attention, weigh
from udfs.vocabulary.tables import CONCEPTS, GROUP_OF_TYPE

TYPES = {
    "disease": "gout arthritis nephropathy obesity ulcer",
    "pathology": "fibrosis",
    "chemical": "nsaids ibuprofen naproxen colchicine lead saline",
    "gene": "ABCG2 PTGS2",
    "fluid": "plasma",
    "organ": "kidney",
    "test": "ultrasound",
    "therapy": "surgery",
    "animal": "ticks",
    "person": "veterans",
}
DRUGS = {"nsaids", "ibuprofen", "naproxen", "colchicine"}
PARENTS = {"gout": {"arthritis"}, "nephropathy": {"gout"}, "ibuprofen": {"nsaids"}, "naproxen": {"nsaids"}}
KNOWN = {
    name: SummaryConcept(
        name, name, GROUP_OF_TYPE[kind], kind, name in DRUGS, ancestors=frozenset(PARENTS.get(name, ()))
    )
    for kind, names in TYPES.items()
    for name in names.split()
}


def said(text, citations=2, negated=0, hedged=0):
    [statement] = in_sections([Statement(*text.split(), None, citations, negated, hedged)], KNOWN, {"gout": 9}, False)
    return statement


@pytest.mark.parametrize(
    ("text", "section"),
    [
        ("lead CAUSES gout", Section.CAUSES),
        ("ticks ASSOCIATED_WITH arthritis", Section.CAUSES),
        ("obesity CAUSES gout", Section.CAUSES),
        ("gout CAUSES obesity", Section.OUTCOMES),
        ("gout CAUSES nephropathy", Section.OUTCOMES),
        ("ABCG2 PREDISPOSES gout", Section.GENES),
        ("ABCG2 STIMULATES PTGS2", Section.MECHANISMS),
        ("ultrasound DIAGNOSES gout", Section.DIAGNOSIS),
        ("colchicine TREATS gout", Section.DRUGS),
        ("surgery TREATS gout", Section.PROCEDURES),
        ("naproxen INHIBITS PTGS2", Section.INTERACTIONS),
        ("naproxen CAUSES ulcer", Section.HARMS),
        ("ibuprofen CAUSES gout", Section.CAUSES),
        ("lead ASSOCIATED_WITH gout", Section.MECHANISMS),
        ("kidney LOCATION_OF ABCG2", Section.SITES),
        ("veterans STUDIED_WITH gout", Section.SUBJECTS),
        ("fibrosis COEXISTS_WITH gout", Section.MECHANISMS),
        ("colchicine COEXISTS_WITH naproxen", None),
        ("arthritis COEXISTS_WITH gout", None),
        ("gout STUDIED_WITH arthritis", None),
        ("plasma LOCATION_OF colchicine", None),
        ("colchicine ASSOCIATED_WITH gout", None),
    ],
)
def test_each_statement_has_its_place_in_a_review_or_none(text, section):
    found = in_sections([Statement(*text.split())], KNOWN, {"gout": 9, "naproxen": 1}, own_labels=False)
    assert [statement.label for statement in found] == ([section] if section else [])


def test_one_citation_is_not_enough_but_a_treatment_may_have_only_been_tested():
    statements = [
        said("colchicine TREATS gout", 1, hedged=1),
        said("colchicine TREATS gout", 0, negated=1, hedged=2),
        said("lead CAUSES gout", 1, hedged=5),
        said("lead CAUSES gout", 0, negated=2),
    ]
    assert [has_enough_citations(statement, 2) for statement in statements] == [False, True, False, True]


def test_members_fold_under_their_class():
    rows = [{"id": name, "parents": sorted(parents)} for name, parents in PARENTS.items()]
    assert ancestors(["nephropathy", "lead"], CONCEPTS.from_rows(rows)) == {
        "nephropathy": {"gout", "arthritis"},
        "lead": set(),
    }
    texts = ["ibuprofen TREATS gout", "nsaids TREATS gout", "naproxen PREVENTS gout", "colchicine TREATS gout"]
    member, general, *others = map(said, texts)
    assert fold([member, general, *others], KNOWN) == {member: general}
    common, rare = said("ABCG2 CAUSES gout", 90), said("ABCG2 CAUSES arthritis", 3)
    assert fold([common, rare], KNOWN) == {}


def about(**citations):
    rows = [{"pmid": pmid, "concept_id": c, "chance": 0.8} for c, pmids in citations.items() for pmid in pmids]
    return pa.Table.from_pylist(rows, ABOUTNESS)


def test_a_title_counts_for_more_than_repetition_and_a_star_for_most():
    mentions = pa.table({"row": [0] * 5, "concept_id": ["a", "b", "b", "b", "c"], "start": [3, 20, 30, 40, 50]})
    mentioned = prominence(mentions, np.array([7]), pa.chunked_array([["Ten chars."]]))
    vocabulary = CONCEPTS.from_rows(
        {"id": name, "semantic_type": "disease", "heading": name, "tree_numbers": ["C05"]} for name in "abc"
    )
    assert list(attention(aboutness(mentioned, STARRED.empty_table(), vocabulary))) == ["a", "b", "c"]
    starred = pa.table([[7], ["c"]], schema=STARRED)
    assert list(attention(aboutness(mentioned, starred, vocabulary))) == ["c", "a", "b"]


def test_a_citation_counts_once_by_confidence_kind_of_study_and_relevance():
    rows = [(1, False, 0.5), (1, False, 0.9), (2, False, 0.5), (3, True, 1.0), (4, False, 1.0)]
    columns = zip(*((pmid, "lead", "CAUSES", "gout", False, *rest, "citemill") for pmid, *rest in rows), strict=True)
    studies = pa.table({"pmid": [1, 2], "kind": ["randomized_trial", "animal"]})
    statement = said("lead CAUSES gout")
    weights = weigh(
        [statement], pa.table(list(columns), PREDICATION_COLUMNS), about(lead=[1, 2, 3], gout=[1, 2, 3, 4]), studies
    )
    expected = 0.8 * (0.9 * 2 + 0.5 * 0.6 + 0.6) + sqrt(0.8 * 0.02)
    assert (weights[statement].weight, set(weights[statement].pmids)) == (pytest.approx(expected), {1, 2, 4})


def chosen(evidence, aboutness, concepts=20):
    """`evidence` gives each statement's weight and PMIDs."""
    weighed = {said(text, len(pmids)): Weighed(weight, np.array(pmids)) for text, (weight, pmids) in evidence.items()}
    found = focus(weighed, KNOWN, attention(aboutness), aboutness, concepts)
    return [[" ".join(statement.triple) for statement in each] for each in found]


def test_a_pair_is_stated_once_and_the_more_telling_predicate_is_preferred():
    evidence = {
        "ABCG2 ASSOCIATED_WITH gout": (4, range(8)),
        "ABCG2 CAUSES gout": (2, range(4)),
        "ABCG2 STUDIED_WITH gout": (9, range(9)),
    }
    assert chosen(evidence, about(ABCG2=range(9), gout=range(9))) == [["ABCG2 CAUSES gout"], []]


def test_what_is_said_in_passing_is_left_out_and_a_missing_subject_is_brought_in():
    evidence = {
        "lead CAUSES gout": (5, range(10)),
        "saline CAUSES gout": (1.5, range(3)),
        "veterans STUDIED_WITH gout": (3, range(4)),
    }
    found = chosen(evidence, about(lead=range(10), gout=range(10), veterans=range(4), kidney=range(3)))
    assert found == [["lead CAUSES gout", "veterans STUDIED_WITH gout"], ["saline CAUSES gout"]]


def test_a_class_of_drugs_brings_its_members_and_a_full_section_makes_room_for_another():
    evidence = {
        "ABCG2 CAUSES gout": (30, range(30)),
        "PTGS2 CAUSES gout": (9, range(3)),
        "ultrasound DIAGNOSES gout": (8, range(8)),
        "nsaids TREATS gout": (5, range(5)),
        "naproxen TREATS gout": (0.1, range(2)),
    }
    kept, left_out = chosen(evidence, about(gout=range(30)), concepts=4)
    assert ("naproxen TREATS gout" in kept, left_out) == (True, ["PTGS2 CAUSES gout"])


def test_a_gene_that_many_citations_name_in_passing_is_a_textbook_fact():
    def kept(citations):
        evidence = {"lead CAUSES gout": (9, range(9)), "ABCG2 ASSOCIATED_WITH gout": (0.4, range(citations))}
        return "ABCG2 ASSOCIATED_WITH gout" in chosen(evidence, about(gout=range(10), lead=range(9)))[0]

    assert (kept(3), kept(4)) == (False, True)


def test_a_citations_subjects_are_its_stars_or_else_its_title_with_the_topics_chief_ones():
    citations = pa.table({"pmid": [11, 12, 13], "year": [2000] * 3, "title": ["Title."] * 3})
    found = [(0, "b", 0), (0, "x", 3), (0, "a", 9), (0, "c", 20), (1, "a", 0), (1, "b", 3), (2, "a", 9), (2, "b", 20)]
    mentions = pa.Table.from_pylist([{"row": n, "concept_id": c, "start": at, "end": at + 2} for n, c, at in found])
    mentioned = mentioned_subjects(mentions, citations["title"], leading=["a", "b", "c"])
    starred = pa.table([[1, 1], ["a", "c"], ["a", "c"], [True, True]], schema=SUBJECTS)
    pairs = subject_pairs(mentioned, starred, citations, leading=["a", "b", "c"]).to_pylist()
    assert sorted((row["pmid"], row["subject_id"], row["object_id"], row["source"]) for row in pairs) == [
        (11, "b", "a", "citemill"),
        (12, "c", "a", "indexing"),
    ]
    assert [(row["subject_text"], row["object_text"]) for row in pairs if row["pmid"] == 11] == [("Ti", "")]


def opening(*ranked, worth=lambda statement: statement.citations):
    sentences = overview({each: worth(each) for each in ranked}, list(Section), KNOWN, {"gout": 9})
    return ["".join(getattr(part, "words", part) for part in sentence) for sentence in sentences]


def test_the_overview_follows_the_sections_and_states_nothing_disputed_or_untested_as_a_fact():
    assert opening(
        said("colchicine TREATS gout", 1200),
        said("naproxen TREATS gout", 3, negated=2),
        said("nsaids TREATS gout", 5),
        said("saline TREATS gout", 2),
        said("ibuprofen TREATS gout", 0, hedged=4),
        said("lead CAUSES gout", 2),
        said("ABCG2 INTERACTS_WITH PTGS2", 2, negated=1),
        said("veterans STUDIED_WITH gout", 9),
    ) == [
        "Reported causes of gout include lead (2 citations).",
        "Reported treatments for gout include colchicine (1,200 citations) and nsaids (5).",
        "Findings conflict on naproxen as a treatment for gout (3 for, 2 against).",
    ]


def test_the_overview_lists_the_best_evidence_first_and_reads_a_link_from_either_end():
    assert opening(
        said("gout CAUSES ulcer", 9),
        said("gout COEXISTS_WITH ulcer", 4),
        said("obesity COEXISTS_WITH gout", 3),
        said("gout ASSOCIATED_WITH ABCG2", 2),
        worth=lambda statement: 6 if statement.subject == "obesity" else statement.citations,
    ) == [
        "Genes and proteins tied to gout include ABCG2 (2 citations).",
        "Conditions seen with gout include obesity (3 citations) and ulcer (4).",
        "Reported complications of gout include ulcer (9 citations).",
    ]


def test_a_test_and_a_cause_are_listed_under_their_disease_and_a_thin_side_issue_is_not():
    texts = ["ultrasound DIAGNOSES gout", "ultrasound DIAGNOSES ulcer", "ticks CAUSES gout", "ticks CAUSES ulcer"]
    assert opening(*map(said, texts)) == [
        "Reported causes of gout include ticks (2 citations).",
        "Tests for gout include ultrasound (2 citations).",
    ]


def test_a_chemical_that_the_topic_uses_as_a_drug_has_harms():
    def section_of_harm(treating):
        statements = [Statement("lead", "CAUSES", "ulcer"), Statement("lead", "TREATS", "gout", citations=treating)]
        return in_sections(statements, KNOWN, {"lead": 1}, own_labels=False)[0].label

    assert (section_of_harm(1), section_of_harm(2)) == (Section.CAUSES, Section.HARMS)


def test_a_main_drug_has_its_use_and_its_target_though_the_sections_are_full():
    evidence = {
        "ABCG2 CAUSES obesity": (90, range(90)),
        "lead CAUSES ulcer": (80, range(80)),
        "naproxen TREATS gout": (1, range(2)),
        "naproxen INHIBITS PTGS2": (1, range(3)),
    }
    kept, _ = chosen(evidence, about(obesity=range(90), ulcer=range(80), lead=range(80), naproxen=range(3)), concepts=4)
    assert set(kept) == set(evidence)


def test_a_star_on_a_class_passes_to_the_member_that_the_title_names():
    mentions = pa.table({"row": [0], "concept_id": ["naproxen"], "start": [0]})
    mentioned = prominence(mentions, np.array([7]), pa.chunked_array([["Naproxen."]]))
    vocabulary = CONCEPTS.from_rows([{"id": "naproxen", "semantic_type": "chemical", "parents": ["nsaids"]}])
    found = aboutness(mentioned, pa.table([[7, 8], ["nsaids"] * 2], schema=STARRED), vocabulary)
    assert {tuple(row.values()) for row in found.to_pylist()} == {
        (7, "naproxen", 1),
        (7, "nsaids", 0.5),
        (8, "nsaids", 1),
    }
