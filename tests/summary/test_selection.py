from collections import Counter

import numpy as np
import pyarrow as pa
import pytest

from udfs.summary.attention import ABOUTNESS, aboutness
from udfs.summary.cutoffs import count_degrees, degree_cutoff, frequency_cutoff, is_novel, most_cited, uninformative
from udfs.summary.focus import attend, focus, with_context
from udfs.summary.parameters import SummaryParameters
from udfs.summary.statements import Statement, concepts_of
from udfs.summary.themes import Theme

PAPER = SummaryParameters(method="paper")


def test_the_papers_cutoffs_are_the_mean_plus_half_the_deviation():
    values = Counter([2, 4, 4, 4, 5, 5, 7, 9])  # mean 5, deviation 2
    assert (degree_cutoff(values, PAPER), frequency_cutoff(values, PAPER)) == (7, 6)


def test_adaptive_cutoffs_rise_with_the_topic_and_give_way_to_the_users():
    small, large = {1: 200, 2: 20}, {1: 90_000, 40: 5_000, 300: 700, 9_000: 10}
    assert [frequency_cutoff(topic, SummaryParameters()) for topic in (small, large, {})] == [1, 300, 1]
    assert [degree_cutoff(topic, SummaryParameters()) for topic in (small, large, {})] == [1, 300, 1]
    assert frequency_cutoff({1: 2_000, 2: 60, 5: 60}, SummaryParameters()) == 2
    assert frequency_cutoff(large, SummaryParameters(min_citations=2)) == 2


def test_a_neighbour_counts_once_and_ties_among_candidates_go_by_triple():
    triples = [("b", "TREATS", "a", 2), ("a", "CAUSES", "b", 2), ("a", "TREATS", "b", 1), ("c", "TREATS", "a", 3)]
    edges = pa.table(list(zip(*triples, strict=True)), names=["src", "predicate", "dst", "citations"])
    assert dict(zip(*count_degrees(edges).to_pydict().values(), strict=True)) == {"a": 2, "b": 1, "c": 1}
    assert most_cited(edges, min_citations=2, limit=2)["src"].to_pylist() == ["c", "a"]
    assert most_cited(edges, min_citations=3, limit=2)["src"].to_pylist() == ["c"]


def test_the_novelty_filter():
    concepts = pa.table(
        {
            "id": ["drugs", "patients", "rats", "agonists", "parkinson"],
            "group": ["chemical", "people", "organism", "chemical", "disorder"],
            "generic": [True, False, False, False, False],
            "semantic_type": ["chemical", None, "animal", None, "disease"],
        }
    )
    rows = [
        "agonists TREATS parkinson",
        "drugs TREATS parkinson",
        "agonists TREATS patients",
        "agonists TREATS rats",
        "parkinson PROCESS_OF agonists",
        "agonists INHIBITS agonists",
    ]
    predications = pa.table(list(zip(*map(str.split, rows), strict=True)), ["subject_id", "predicate", "object_id"])
    assert is_novel(predications, uninformative(concepts), ["PROCESS_OF"]).tolist() == [True] + [False] * 5


def test_a_title_counts_for_more_than_repetition():
    mentions = pa.table({"row": [0] * 5, "concept_id": ["a", "b", "b", "b", "b"], "start": [3, 20, 30, 40, 50]})
    rows = aboutness(mentions, np.array([7]), np.array([10])).to_pylist()
    assert {row["concept_id"]: row["weight"] for row in rows} == pytest.approx({"a": 0.46, "b": 0.15})


def statement(subject, object_, pmids, label="T", predicate="P"):
    return Statement(subject, predicate, object_, label, len(pmids), tuple(pmids))


def about(**citations):
    rows = [{"pmid": pmid, "concept_id": c, "weight": 0.5} for c, pmids in citations.items() for pmid in pmids]
    return pa.Table.from_pylist(rows, ABOUTNESS)


def test_what_is_said_in_passing_gives_way_though_it_has_more_citations():
    statements = [
        statement("a", "h", range(10)),
        statement("b", "h", range(10, 20)),
        statement("saline", "h", range(20)),
    ]
    attention = about(a=range(10), b=range(10, 20), h=range(20), saline=[0], other=range(4))
    chosen, _ = focus(
        attend([*statements, statement("x", "y", [50, 51], "C"), statement("x", "z", [52], "C")], attention), 6
    )
    assert sorted(s.subject for s in chosen if s.label == "T") == ["a", "b"]


def test_a_small_topic_is_judged_less_strictly_and_needs_no_mentions():
    def strictness(citations):
        statements = [
            statement(f"{label}{n}", "h", range(start := 100 * (3 * n + index), start + citations), label)
            for index, label in enumerate("TCI")
            for n in range(2)
        ]
        chosen, used = focus(attend(statements, about()), 7)
        assert sorted(chosen) == sorted(statements)
        return used

    assert strictness(1) < 1 == strictness(20)


def test_a_pair_is_not_repeated_under_one_label_or_by_a_stray_reading():
    statements = [
        statement("a", "h", range(20)),
        statement("h", "a", range(15)),
        statement("b", "h", range(20, 40)),
        statement("a", "h", [1], "C", "CAUSES"),
        statement("b", "h", [21], "C", "CAUSES"),
    ]
    assert attend(statements, about()).statements == [statements[0], statements[2]]


def test_a_theme_is_tied_to_what_its_citations_are_about_by_a_statement_that_does_not_swamp_it():
    pathway = [statement("a", "b", range(10), "I"), statement("b", "c", range(10, 20), "I")]
    modest, swamping, aside = (
        statement("a", "h", [0, 1], "C"),
        statement("b", "h", range(100, 400), "C"),
        statement("a", "x", [2, 3, 4], "C"),
    )
    attention = attend(
        [*pathway, modest, swamping, aside], about(a=range(10), b=range(20), c=range(10, 20), h=range(400), x=[2])
    )
    assert with_context(Theme.of((), pathway), attention).context == (modest,)


def test_a_label_with_much_evidence_is_not_lost_when_others_fill_the_summary():
    focused = [statement(f"{label}{n}", "h", range(9), label) for label in "ABC" for n in range(2)]
    diffuse = [statement(drug, "h", range(20, 29), "T") for drug in "xy"]
    attention = about(
        **dict.fromkeys(concepts_of(focused) - {"h"}, range(9)), h=range(29), x=[20], y=[21], z=range(20, 29)
    )
    assert sorted(focus(attend(focused + diffuse, attention), 6)[0]) == sorted(focused + diffuse)
