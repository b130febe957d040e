import csv
import io
from dataclasses import replace

import pyarrow as pa
import pytest

from tests.synonyms.corpus import ABSTRACTS, RULES, about, by_pair, counts_of, results_of, search_of
from udfs.synonyms.curation import lexicon_file
from udfs.synonyms.genes import Genes
from udfs.synonyms.inference import Link, connect
from udfs.synonyms.parameters import Mining
from udfs.synonyms.progress import findable_pairs, iterations_table, patterns_table
from udfs.vocabulary.files import read_vocabulary
from udfs.vocabulary.tables import CONCEPTS

# The seed's pattern gives two tight clusters. A pair in one of them is also written with "alias".
CLUSTERS = [f"{pair}." for pair in ["WAF1/CIP1", "CIP1/SDI1", "SDI1/WAF1", "AB1/CD2", "CD2/EF3", "EF3/AB1"] * 6]
ALIASES = [f"{a} alias {b}." for a, b in [("AB1", "CD2"), ("GH4", "IJ5"), ("IJ5", "KL6"), ("KL6", "GH4")]]


def test_screening_accepts_synonyms_and_refuses_related_genes_and_other_things():
    pairs = by_pair(results_of(ABSTRACTS)[0])
    assert set(pairs) == {"QRS1 TUV2", "TUV2 WXY3", "QRS1 WXY3", "YAK5 ZED4"}
    everything = by_pair(results_of(ABSTRACTS, min_confidence=0)[0])
    assert all(everything[pair]["confidence"] < 0.1 for pair in ["ERK1 ERK2", "ABL1 BCR", "MRS PET"])
    assert everything["ABL1 BCR"]["objections"] == [
        {"pmid": 7, "sentence": "Both BCR and ABL1 are needed for BCR-ABL1."}
    ]


def test_a_pair_has_its_counts_patterns_and_sentences():
    pair = by_pair(results_of(ABSTRACTS)[0])["QRS1 TUV2"]
    assert (pair["name"], pair["occurrences"], pair["citations"], pair["inferred"]) == ("TUV2", 2, 2, False)
    assert pair["patterns"] == ["$GENE$ <naming> $GENE$", "$GENE$ / $GENE$"]
    assert pair["examples"] == [
        {"pmid": 1, "sentence": "QRS1 (also known as TUV2) is a kinase."},
        {"pmid": 2, "sentence": "The kinase QRS1/Tuv-2, a sensor of <b>stress</b>, was cloned."},
    ]


def test_an_inferred_pair_has_its_path_and_the_product_of_its_confidences():
    synonyms, groups, _ = results_of(ABSTRACTS)
    pairs = by_pair(synonyms)
    assert pairs["QRS1 WXY3"]["path"] == ["QRS1", "TUV2", "WXY3"]
    product = pairs["QRS1 TUV2"]["confidence"] * pairs["TUV2 WXY3"]["confidence"]
    assert pairs["QRS1 WXY3"]["confidence"] == pytest.approx(product)
    assert groups["names"].to_pylist() == [["TUV2", "QRS1", "WXY3"], ["YAK5", "ZED4"]]


def test_inference_needs_edges_of_count_two():
    assert "QRS1 WXY3" not in by_pair(results_of(ABSTRACTS[:3])[0])
    assert "QRS1 WXY3" in by_pair(results_of(ABSTRACTS[:3], min_inference_count=1)[0])


@pytest.mark.parametrize(("one", "two", "text"), [("ERK1", "ERK2", ""), ("AB1", "CD2", "Both AB1 and CD2 rose.")])
def test_an_ambiguous_name_chains_two_genes_only_in_the_papers_method(one, two, text):
    links, counts = [Link(one, "P44", 0.9, 5), Link(two, "P44", 0.8, 5)], counts_of([text])
    screened, paper = (connect(links, counts, Mining(method=method), {}) for method in ("screened", "paper"))
    assert (screened.inferred, screened.groups) == ([], [[one, "P44"]])
    assert [(link.a, link.b, link.through) for link in paper.inferred] == [(one, two, ("P44",))]


def test_names_that_abbreviate_the_same_words_are_inferred_to_be_synonyms():
    abstracts = ["Presenilin 1 (PS1) rose."] * 3 + ["Then presenilin-1 (PSEN1) fell."] * 2
    [pair] = results_of(abstracts)[0].to_pylist()
    assert pair["path"] == ["PS1", "presenilin 1", "PSEN1"]
    assert [example["pmid"] for example in pair["examples"]] == [1, 4]


def test_screening_learns_a_pattern_from_seeds_but_not_one_that_lists():
    seeds = ["AB1 CD2", "EF3 GH4"]
    written = [about(pair[:3], pair.replace(" ", " = ") + ", a kinase.") for pair in [*seeds, "IJ5 KL6", "MN7 OP8"]]
    listed = [f"{pair.replace(' ', ' and ')} rose." for pair in [*seeds, *(f"XA{n} YB{n}" for n in range(60))]]
    search = search_of(written + listed, seeds, rules=replace(RULES, patterns={}))
    [pattern] = patterns_table(search).to_pylist()
    assert (pattern["pattern"], pattern["reliability"], pattern["pairs"]) == ("$GENE$ = $GENE$", 2 / (4 + 5), 4)
    assert "IJ5 KL6" in search.iterations[-1].found.to_pylist()


def test_the_papers_method_goes_from_seed_to_pattern_to_seed_and_then_stops():
    search = search_of(CLUSTERS + ALIASES, method="paper")
    assert [(pattern.text, chosen.iteration) for pattern, chosen in search.chosen.items()] == [
        ("$GENE$/$GENE$", 1),
        ("$GENE$ alias $GENE$", 2),
    ]
    assert [(step.seeds, len(step.found)) for step in search.iterations] == [(1, 6), (6, 9)]
    assert "no new pair" in search.stopped


def test_the_genetic_search_leaves_out_a_pattern_that_links_clusters():
    linking = [f"{a} binds {b}." for a, b in [("WAF1", "CIP1"), ("WAF1", "AB1"), ("SDI1", "CD2"), ("EF3", "XY9")]]
    search = search_of(CLUSTERS + linking, method="paper")
    assert search.iterations[0].tried == 2
    assert [pattern.text for pattern in search.chosen] == ["$GENE$/$GENE$"]


def test_the_random_seed_decides_the_result():
    abstracts = CLUSTERS + [f"so w{chr(97 + n)} WAF1/CIP1." for n in range(20)] * 4
    first, again, other = (list(search_of(abstracts, method="paper", random_seed=n).chosen) for n in (1, 1, 2))
    assert first == again != other


def test_past_the_bound_on_matches_the_commonest_are_kept():
    search = search_of([*CLUSTERS, "WAF1/CIP1.", "XY8/ZA9."], method="paper", max_matches=6)
    assert search.truncated
    assert set(search.matches.pairs.to_pylist()) == {" ".join(sorted(text[:-1].split("/"))) for text in CLUSTERS}


def test_recall_is_of_the_gold_pairs_that_share_a_sentence():
    gold = pa.array(["QRS1 TUV2", "QRS1 WXY3", "FAR1 OFF2", "NOT1 SEEN2"])
    search = search_of([*ABSTRACTS, "Far-1 " + "and so on " * 9 + "OFF2."], gold=gold)
    last = iterations_table(search, gold, findable_pairs(search)).to_pylist()[-1]
    assert (last["verified"], last["precision"], last["recall"], last["f"]) == (2, 2 / 4, 1 / 2, 1 / 2)
    assert (last["found_precision"], last["found_f"]) == pytest.approx((1 / 3, 0.4))


def test_pairs_are_known_conflicting_or_new():
    genes = [["QRS1", "Tuv-2"], ["ZED4"], ["YAK5"]]
    pairs = by_pair(results_of(ABSTRACTS, genes)[0])
    assert {pair: (row["status"], row["gene_ids"]) for pair, row in pairs.items()} == {
        "QRS1 TUV2": ("known", ["NCBIGene:1"]),
        "TUV2 WXY3": ("new", ["NCBIGene:1"]),
        "QRS1 WXY3": ("new", ["NCBIGene:1"]),
        "YAK5 ZED4": ("conflicting", ["NCBIGene:2", "NCBIGene:3"]),
    }
    assert set(results_of(ABSTRACTS)[0]["status"].to_pylist()) == {None}


@pytest.mark.parametrize(
    ("genes", "expected"),
    [
        ([["QRS1", "TUV2"]], [("NCBIGene:1", "WXY3"), ("LEXICON:yak5", "YAK5"), ("LEXICON:yak5", "ZED4")]),
        ([["QRS1", "TUV2", "WXY3"], ["ZED4"], ["YAK5"]], []),
    ],
)
def test_the_lexicon_is_one_that_vocabulary_reads_and_has_only_what_is_new(genes, expected):
    synonyms, _, known = results_of(ABSTRACTS, genes)
    records = read_vocabulary(io.BytesIO(lexicon_file(synonyms, known, 0.3)), notice=pytest.fail).to_pylist()
    assert sorted((record["id"], *record["terms"]) for record in records) == sorted(expected)


def test_a_row_of_the_lexicon_has_its_sentence_and_the_source_of_its_other_name():
    synonyms, _, known = results_of(ABSTRACTS, [["QRS1", "TUV2"], ["ZED4", "YAK5"]])
    [row] = csv.DictReader(io.StringIO(lexicon_file(synonyms, known, 0.3).decode("utf-8-sig")))
    assert (row["term"], row["pmid"], row["sentence"]) == ("WXY3", "3", "TUV2, also called WXY3, is a kinase.")
    assert row["note"] == "No source has this term; hgnc has TUV2"


def test_an_alias_alone_gives_a_gene_no_new_term():
    synonyms, _, known = results_of(ABSTRACTS[4:5], [["APPROVED9", "ZED4"]])
    assert synonyms["status"].to_pylist() == ["new"]
    assert b"YAK5" not in lexicon_file(synonyms, known, 0.3)


def test_a_name_with_a_species_prefix_makes_no_new_concept():
    synonyms, _, known = results_of([about("hQRS1", "The kinase hQRS1 (also called TUV2) was cloned.")], [["QRS1"]])
    assert synonyms["status"].to_pylist() == ["new"]
    assert b"TUV2" not in lexicon_file(synonyms, known, 0.3)


def test_a_known_pair_names_its_source():
    gene = {"id": "NCBIGene:1", "name": "QRS1", "source": "hgnc"}
    merged = gene | {"terms": ["QRS1", "TUV2", "WXY3", "OWN4"], "curated_terms": ["OWN4"]}
    genes = Genes(
        CONCEPTS.from_rows([merged]), CONCEPTS.from_rows([gene | {"terms": ["TUV2"]}]), [*merged["terms"], "X9Y"]
    )
    sources = [genes.judge("QRS1", other).known_by for other in ["TUV2", "WXY3", "OWN4", "X9Y"]]
    assert sources == ["hgnc", "mesh", "lexicon", None]


@pytest.mark.parametrize(
    "opening",
    [
        "The kinase QRS1 (also called QRS1N) was cloned.",
        "The kinase QRS1 (also called QRS1-K52A) was cloned.",
        "The kinase QRS1, a homolog of TUV2, was cloned.",
        "The kinase QRS1, also known as TUV2 binding protein, was cloned.",
        "The kinase QRS1(TUV2), a sensor, was cloned.",
        "The kinase ZED4(QRS1) (also called TUV2) was cloned.",
        "The kinases ZED4/QRS1 (encoding TUV2 and YAK5) were cloned.",
        "The solvent CH3OH (also called CHCl3) was used.",
    ],
)
def test_fragments_mutants_homologues_and_solvents_are_not_new_pairs(opening):
    assert not results_of([about("QRS1", opening)] * 3, [["QRS1"]])[0]


@pytest.mark.parametrize(
    ("plain", "doubtful"),
    [
        ("The ligase QRS1/TUV2 was cloned.", "The ligases QRS1/TUV2 were cloned."),
        ("The kinase QRS1 (also called TUV) was cloned.", "The kinase QRS1 (also called TUVs) was cloned."),
        ("We cloned growth factor 1 (QRS1, TUV2).", "We cloned them again today (QRS1, TUV2)."),
    ],
)
def test_a_plural_counts_against_a_pair_and_one_proteins_long_name_for_it(plain, doubtful):
    [surer], [weaker] = (
        results_of([about("QRS1", opening)], min_confidence=0)[0]["confidence"].to_pylist()
        for opening in (plain, doubtful)
    )
    assert 1 - weaker > 1.5 * (1 - surer)


def test_one_citations_slash_makes_no_new_pair_unless_the_two_take_a_singular_verb():
    def new_pairs(*openings):
        return set(by_pair(results_of([about("QRS1", each) for each in openings], [["QRS1"]])[0]))

    glossed = "The kinase QRS1/TUV2, a sensor, was cloned."
    assert new_pairs(glossed) == set()
    assert new_pairs(glossed, glossed) == new_pairs("The kinase QRS1/TUV2 is a sensor.") == {"QRS1 TUV2"}


def test_two_genes_that_share_an_alias_are_not_one_group():
    _, groups, _ = results_of(ABSTRACTS[:4], [["QRS1", "TUV2"], ["WXY3", "TUV2"]])
    [names] = groups["names"].to_pylist()
    assert not {"QRS1", "WXY3"} <= set(names)


@pytest.mark.parametrize("method", ["screened", "paper"])
@pytest.mark.parametrize("abstracts", [[""], ["no names here."], ["AB1 and CD2."]])
def test_a_topic_without_synonyms_gives_empty_tables(abstracts, method):
    synonyms, groups, _ = results_of(abstracts, method=method)
    assert (len(synonyms), len(groups), len(patterns_table(search_of(abstracts, method=method)))) == (0, 0, 0)
