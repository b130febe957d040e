import pyarrow as pa
import pytest

from tests.synonyms.corpus import ABSTRACTS, RULES, citations, counts_from, counts_of
from udfs.synonyms.counts import Reader, among
from udfs.synonyms.names import are_siblings, read_names
from udfs.synonyms.parameters import Mining
from udfs.synonyms.patterns import ContextPattern, match, patterns_around
from udfs.text.tokens import tokenize

PAPERS_EXAMPLE = [
    "Nuclear staining with WAF1/CIP1 monoclonal antibody was determined.",
    "Of the children with NOD2/CARD15 variants, few were small.",
    "Xenografts treated with PTEN/MMAC gene transfer shrank.",
    "The BCR/ABL1 fusion was absent.",
]


def names(text, strict):
    words = read_names(tokenize([text]), RULES.not_names, strict)
    return words.names.take(words.name[words.name >= 0]).to_pylist()


def contexts(text, **parameters):
    rows = among(counts_of([text], **parameters).rows.collect(), "fact", [""]).to_pylist()
    return {row["subject"]: (row["left"], row["middle"], row["right"]) for row in rows}


def facts(text, subject):
    return set(among(counts_of([text]).rows.collect(), "subject", [subject])["fact"].to_pylist())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("p53, WAF-1 (Cip1) and Nkx2.5.", ["P53", "WAF-1", "CIP1", "NKX2.5"]),
        ("P2 ABCDEFGHIJKLMN ABCDEFGHIJKLMNO", ["ABCDEFGHIJKLMN"]),
        ("insulin c-myc 53BP1 *ABC1 -ABC2", []),
        ("The DNA and RNA of Genes.com", []),
        ("AB1+CD2;EF3=GH4 [IJ5]", ["AB1", "CD2", "EF3", "GH4", "IJ5"]),
    ],
)
def test_names_follow_the_papers_pattern_and_screening_rules(text, expected):
    assert names(text, strict=False) == expected


def test_strict_names_fold_spellings_and_lose_affixes_variants_and_words():
    text = "Patients with Waf-1, anti-PD1, ABCG2-mediated, TNF-α, TNF-alpha, V600E, Ser473 or rs429358"
    assert names(text, strict=True) == ["WAF1", "PD1", "ABCG2", "TNFALPHA", "TNFALPHA"]


@pytest.mark.parametrize("pair", ["ERK1 ERK2", "LC3I LC3II", "TRKA TRKB", "COL4A5 COL4A6", "IKKALPHA IKKBETA"])
def test_siblings(pair):
    assert are_siblings(*pair.split())


@pytest.mark.parametrize("pair", ["CDC2 CDK1", "GBA GBA1", "MRE11 MRE11A", "SORL1 SORLA", "CARD15 CARDIAK", "P21 P27"])
def test_not_siblings(pair):
    assert not are_siblings(*pair.split())


def test_the_papers_waf1_cip1_example():
    mining = Mining(method="paper", min_pattern_count=1)
    counts = counts_of(PAPERS_EXAMPLE, method="paper")
    found = {new.pattern.text: new for new in patterns_around(counts, ["CIP1 WAF1"], mining)}
    assert {text: new.occurrences for text, new in found.items()} == {
        "$GENE$/$GENE$": 4,
        "with $GENE$/$GENE$": 3,
        "$GENE$/$GENE$ monoclonal": 1,
        "with $GENE$/$GENE$ monoclonal": 1,
    }
    matches = match(counts, [found["with $GENE$/$GENE$"].pattern], 100)
    assert matches.pairs.to_pylist() == ["CARD15 NOD2", "CIP1 WAF1", "MMAC PTEN"]


def test_a_pattern_must_occur_four_times():
    found = patterns_around(counts_of(PAPERS_EXAMPLE, method="paper"), ["CIP1 WAF1"], Mining(method="paper"))
    assert [new.pattern.text for new in found] == ["$GENE$/$GENE$"]


def test_an_occurrence_counts_once_however_many_patterns_match_it():
    patterns = [ContextPattern("", "$GENE$/$GENE$", ""), ContextPattern("with ", "$GENE$/$GENE$", "")]
    assert match(counts_of(PAPERS_EXAMPLE, method="paper"), patterns, 100).weights().tolist() == [1, 1, 1, 1]


def test_exact_contexts_keep_to_four_words_and_one_sentence():
    assert contexts("so AB1 (CD2) gene.", method="paper") == {"AB1 CD2": ("so ", "$GENE$ ($GENE$)", " gene")}
    assert contexts("AB1 a b, c d CD2.", method="paper") == {"AB1 CD2": ("", "$GENE$ a b, c d $GENE$", "")}
    assert contexts("AB1 a b c d e CD2. EF3 is.", method="paper") == {}


@pytest.mark.parametrize(
    ("text", "middle"),
    [
        ("AB1 (also known as CD2) is", "$GENE$ <naming> $GENE$"),
        ("AB1 protein, hereafter referred to as CD2, is", "$GENE$ <naming> $GENE$"),
        ("AB1, which is also called the big slow thing (CD2)", "$GENE$ <naming> * ( $GENE$"),
        ("It is known as AB1 and CD2.", "<naming> $GENE$ , $GENE$"),
        ("AB1 [bile salt export pump; CD2]", "$GENE$ ( * , $GENE$ )"),
        ("AB1 gene, which encodes the slow pump CD2", "$GENE$ <encoding> $GENE$"),
        ("AB1/XY3/CD2", "$GENE$ / * / $GENE$"),
        ("pump (AB1/CD2)", "( $GENE$ / $GENE$ )"),
        ("AB1 induced XY3 (also known as CD2)", "$GENE$ * ( <naming> $GENE$"),
    ],
)
def test_loose_patterns(text, middle):
    assert contexts(text)["AB1 CD2"] == ("", middle, "")


@pytest.mark.parametrize(
    ("subject", "fact", "holds_in", "not_in"),
    [
        ("AB1 CD2", "listed", "Both AB1 and CD2 rose.", "It is called AB1 and CD2."),
        ("AB1 CD2", "listed", "AB1, CD2, and more rose.", "AB1, CD2 for short, rose."),
        ("AB1 CD2", "joined", "The AB1/CD2 signaling axis.", "The AB1/CD2 gene."),
        ("AB1 CD2", "apart", "AB1/CD2 rose. AB1 fell. CD2 fell.", "AB1/CD2 rose. AB1/CD2 fell. CD2 fell."),
        ("MAPK MKP1", "spelled_with", "MAPK phosphatase 1 (MKP1) rose.", "MAPK and a big kinase (MKP1) rose."),
        ("MCI", "defined_other", "Mild cognitive impairment (MCI).", "Mast cell integrin (MCI)."),
        ("AB1", "gene_cue", "Mutations in AB1 arose.", "Delays in AB1 arose."),
        ("AB1 CD2", "item", "The genes AB1 (CD2), EF3 (GH4) rose.", "AB1 (CD2), a kinase, rose."),
        ("AB1 CD2", "singular", "AB1/CD2 is a kinase.", "AB1/CD2 are kinases."),
        ("AB1 CD2", "acting", "An AB1/CD2-dependent step.", "The AB1/CD2 gene."),
        ("AB1 CD2", "across_species", "In Drosophila, AB1/CD2 rose.", "In Drosophila, AB1 (CD2) rose."),
        ("AB1 CD2", "tail", "EF3 and AB1 (designated CD2 and GH4) rose.", "EF3 and AB1 (designated CD2) rose."),
    ],
)
def test_facts(subject, fact, holds_in, not_in):
    assert fact in facts(holds_in, subject)
    assert facts(not_in, subject) >= {"seen"}
    assert fact not in facts(not_in, subject)


@pytest.mark.parametrize("method", ["screened", "paper"])
def test_counts_do_not_depend_on_the_batches(method):
    reader, rows = Reader(RULES, Mining(method=method)), citations(ABSTRACTS)
    batches = pa.concat_tables(reader.count(rows[start:stop]) for start, stop in [(5, 8), (0, 0), (0, 1), (1, 5)])
    together, apart = (counts_from(each).rows.collect().to_pylist() for each in (reader.count(rows), batches))
    assert together
    assert sorted(map(str, together)) == sorted(map(str, apart))
