from tests.terms.maps import Map

BRAINSTEM = ["Tau in the locus coeruleus (LC). Tau harms the LC."] * 4


def test_an_abstract_that_defines_an_abbreviation_otherwise_is_not_in_its_cluster():
    others = [
        "Tau by liquid chromatography (LC). Tau was seen by LC.",
        "Tau by liquid chromatography-mass spectrometry (LC-MS). Tau was seen by LC-MS.",
        "Tau was seen by LC.",
    ]
    tau = Map("tau", BRAINSTEM + others)
    assert tau.members("locus coeruleus") == [1, 2, 3, 4]
    assert tau.under()["locus coeruleus"] == 4


def test_a_longer_abbreviation_keeps_its_citations_when_its_part_is_ambiguous():
    others = ["Tau by liquid chromatography (LC)."] * 2 + ["Tau was seen by LC-MS/MS."] * 3
    near = Map("tau", BRAINSTEM + others).near
    assert dict(zip((term.label for term in near.terms), near.citations.totals, strict=True))["LC-MS/MS"] == 3


def test_an_abbreviation_with_one_meaning_in_the_topic_counts_where_it_is_not_defined():
    assert Map("tau", [*BRAINSTEM, "Tau harms the LC."]).members("locus coeruleus") == [1, 2, 3, 4, 5]


def test_an_abbreviation_that_opens_with_a_greek_letter_joins_its_long_form():
    abstracts = ["Tau binds to alpha-synuclein (α-syn). Tau is found with α-syn."] * 3 + ["Tau is found with α-syn."]
    tau = Map("tau", abstracts)
    assert tau.under() == {"alpha-synuclein": 4}
    assert tau.nodes["alpha-synuclein",]["variants"] == ["α-syn"]


def test_a_greek_letter_is_a_term_only_if_it_stands_free():
    bound = ["beta-actin", "amyloid beta", "beta-catenin", "interferon beta"]
    terms = Map("p53", [f"Here p53 is found with tau, and with {term}." for term in bound * 3]).near.terms
    assert {term.label for term in terms} & {"tau", "beta", *bound} == {"tau", *bound}


def test_a_prefix_that_hangs_on_a_hyphen_is_no_term():
    abstracts = ["Estrogen is low in peri- and postmenopausal women.", "Estrogen is given in peri-operative care."] * 3
    assert "peri" not in {term.label for term in Map("estrogen", abstracts).near.terms}
