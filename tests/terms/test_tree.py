import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from tests.terms.maps import LISTS, P53, Map
from udfs.terms.background import Background, log_lifts
from udfs.terms.parameters import TreeParameters


def each_in_a_sentence(*counted):
    """For each (words, times), that many abstracts in which they stand beside p53."""
    return [f"Work on p53 and on {words}." for words, times in counted for _ in range(times)]


def test_the_example_of_the_paper():
    tree = Map("p53", P53)
    assert tree.under() == {"apoptosis": 6, "MDM2": 3}
    assert tree.under("apoptosis") == {"Bax": 3, "DNA damage": 3}
    assert tree.members("apoptosis", "DNA damage") == [3, 4, 5]
    assert tree.members("MDM2") == [7, 8, 9]
    assert tree.covered == 9


def test_a_row_describes_its_node():
    nodes = Map("p53", P53).nodes
    bax = nodes["apoptosis", "Bax"]
    assert (bax["term"], bax["parent"], bax["level"], bax["path"]) == (
        "Bax",
        "apoptosis",
        2,
        ["p53", "apoptosis", "Bax"],
    )
    assert bax["parent_node"] == nodes["apoptosis",]["node"]
    assert bax["phrase"] == "Apoptosis depends on Bax"
    assert (nodes["MDM2",]["parent"], nodes["MDM2",]["parent_node"]) == ("p53", 0)


def test_depth_width_and_least_citations():
    assert set(Map("p53", P53, depth=1).nodes) == {("apoptosis",), ("MDM2",)}
    assert [len(path) for path in Map("p53", P53, width=1, branches=1).nodes] == [1, 2]
    assert set(Map("p53", P53, min_citations=4).nodes) == {("apoptosis",)}
    with pytest.raises(ValidationError, match="113,100 nodes"):
        TreeParameters(depth=4)


def test_a_deeper_tree_only_adds_nodes():
    abstracts = [*P53, *["With p53, apoptosis by Bax. Bax is in mitochondria."] * 2]
    shallow, deep = Map("p53", abstracts), Map("p53", abstracts, depth=3)
    assert deep.members("apoptosis", "Bax", "mitochondria") == [11, 12]
    assert {path for path in deep.nodes if len(path) < 3} == set(shallow.nodes)


def test_within_phrase_asks_for_a_shared_phrase():
    abstracts = [
        *each_in_a_sentence(("senescence", 2)),
        "In p53, heat or telomere loss.",
        "Telomere loss, cold and p53.",
    ]
    assert set(Map("p53", abstracts).under()) == {"senescence", "telomere loss"}
    assert set(Map("p53", abstracts, within="phrase").under()) == {"senescence"}
    assert Map("p53", abstracts).nodes["telomere loss",]["phrase"] is None


def test_the_papers_method_ranks_any_word_by_shared_phrases():
    abstracts = [f"A{n} p53 increased." for n in range(4)] + [f"B{n} p53 in apoptosis." for n in range(3)]
    assert list(Map("p53", abstracts, method="paper").under().items()) == [("increased", 4), ("apoptosis", 3)]
    assert list(Map("p53", abstracts).under()) == ["apoptosis"]


def test_the_background_holds_back_a_word_that_is_common_everywhere():
    abstracts = each_in_a_sentence(("serum", 12), ("senescence", 8))
    assert list(Map("p53", abstracts).under()) == ["serum", "senescence"]
    assert list(Map("p53", abstracts, rest=["On serum.", "Serum again.", "On hearts."] * 100).under()) == [
        "senescence",
        "serum",
    ]


def test_lift_takes_the_neighbourhood_out_of_the_background():
    near = Map("p53", each_in_a_sentence(("serum", 5), ("senescence", 5))).near
    lifts = log_lifts(near, Background(90, 10, lambda _: {"serum": 20, "senesc": 5}))
    lift = dict(zip((term.label for term in near.terms), np.exp(lifts), strict=True))
    # Half of 10 here. Of the other 80, and 20 imagined at a half: 15 + 10 have serum, 0 + 10 senescence.
    assert (lift["serum"], lift["senescence"]) == pytest.approx((0.5 / 0.25, 0.5 / 0.1))


@pytest.mark.parametrize(
    ("counted", "expected"),
    [
        ([("mutations", 3), ("mutation", 2), ("Mutations", 1)], {"mutations": 6}),
        ([("tumours", 1), ("tumors", 2)], {"tumors": 3}),
        ([("metastases", 2), ("metastasis", 3)], {"metastasis": 5}),
        ([("colon cancer (CC)", 2), ("cancer", 9), ("CC", 2)], {"cancer": 11, "colon cancer": 4}),
        ([("osteoarthritis (OA)", 2), ("OA", 2)], {"osteoarthritis": 4}),
        ([("head and neck", 6), ("neck", 1)], {"head and neck": 6}),
        ([("liver and kidney", 5), ("liver", 9), ("kidney", 9)], {"liver": 14, "kidney": 14}),
        ([("head and neck cancer (HNC)", 2), ("HNC", 1)], {"head and neck cancer": 3}),
        ([("genes", 4), ("genesis", 2)], {"genesis": 2}),
        ([("viruses", 2), ("virus", 1)], {"viruses": 3}),
        ([("β-catenin", 3), ("beta catenin", 2)], {"β-catenin": 5}),
        ([("IL-6", 3), ("IL6", 2)], {"IL-6": 5}),
        ([("telomere shortening", 3), ("shortening of telomeres", 2)], {"telomere shortening": 5}),
        ([("reactive oxygen species (ROS)", 2), ("ROS", 4)], {"reactive oxygen species": 6}),
        ([("AIDS", 2), ("aids", 3)], {"AIDS": 2, "aids": 3}),
        ([("ataxia telangiectasia kinase", 4)], {"ataxia telangiectasia kinase": 4}),
        ([("quality of life", 3)], {"quality of life": 3}),
        ([("vitamin A", 3), ("vitamin D", 2)], {"vitamin A": 3, "vitamin D": 2}),
    ],
)
def test_variants_merge_and_terms_stay_whole(counted, expected):
    assert Map("p53", each_in_a_sentence(*counted)).under() == expected


def test_siblings_are_not_near_copies():
    tree = Map("p53", each_in_a_sentence(("survivin", 8), ("survivin protein", 6), ("cisplatin, with nausea", 12)))
    assert len(set(tree.under()) & {"survivin", "survivin protein"}) == 1
    assert len(set(tree.under()) & {"cisplatin", "nausea"}) == 1


def test_a_child_is_no_piece_of_its_parent():
    tree = Map("p53", each_in_a_sentence(("lung cancer", 4), ("cancer", 16), ("cisplatin", 1)))
    assert tree.under()["lung cancer"] == 4
    assert tree.under("lung cancer") == {}


def test_word_lists_can_be_replaced():
    abstracts = each_in_a_sentence(("senescence", 3), ("safety", 2))
    assert list(Map("p53", abstracts).under()) == ["senescence"]
    assert list(Map("p53", abstracts, lists=LISTS._replace(general=["work", "senescent"])).under()) == ["safety"]


def test_one_citation_gives_no_node():
    assert Map("p53", ["Only p53 and apoptosis, with apoptosis."]).nodes == {}


NAMES = ["senescence", "cisplatin", "melanoma", "ubiquitin", "hypoxia"]


@given(st.lists(st.sets(st.sampled_from([*NAMES, "p53"]), min_size=1), max_size=25))
def test_a_cluster_is_the_citations_with_every_term_on_its_path(sets):
    sets = [*sets, *[{"p53", "hypoxia"}] * 2]
    tree = Map("p53", [f"On {', '.join(sorted(names))}." for names in sets], depth=3)
    assert "hypoxia" in tree.under()
    for path, row in tree.nodes.items():
        expected = [pmid for pmid, names in enumerate(sets, 1) if names >= {"p53", *path}]
        assert row["citations"] == len(expected) >= 2
        if len(path) == 1:
            assert tree.members(*path) == expected
    assert tree.covered == sum("p53" in names and bool(names & set(tree.under())) for names in sets)
