import pytest

from tests.synonyms.corpus import RULES
from udfs.errors import InputError
from udfs.synonyms.name_lists import built_in_seeds, parse_pairs


def test_there_are_eight_built_in_seeds():
    seeds = parse_pairs(built_in_seeds(), strict=True, every_line=True)
    assert (len(seeds), seeds[0]) == (8, "CIP1 WAF1")


@pytest.mark.parametrize(
    "text",
    [
        "CIP1, WAF1\nNOD2, CARD15\n",
        "cip1\twaf-1\r\n\r\n\t\r\ncard15\tnod2",
        "CIP1 WAF1\n# mine\nNOD2   CARD15  # Crohn's",
        "WAF1/CIP1\nNOD2/CARD15",
        'My seeds;;\nName;Synonym;Note\n"CIP1";"WAF1";checked\nNOD2;CARD15;"sure; twice"\n',
        "Name,Note,Synonym\nCIP1,two\u2028lines,WAF1\nNOD2,,CARD15\n",
        "hgnc_id\tsymbol\tname\talias_symbol\nHGNC:1\tCIP1\tan inhibitor, of kinases\tWAF1\nHGNC:2\tNOD2\t\tCARD15|X\n",
    ],
)
def test_pairs_as_users_write_them(text):
    assert parse_pairs(text, strict=True, every_line=True) == ["CIP1 WAF1", "CARD15 NOD2"]


def test_a_line_of_three_names_is_three_pairs():
    assert parse_pairs("AB1|CD2|EF3\nLONE1", strict=True, every_line=False) == ["AB1 CD2", "AB1 EF3", "CD2 EF3"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no pair of names"),
        ("CIP1\nWAF1", "has no pair of names"),
        ("CIP1, WAF1\n\nNOD2", "line 3 has no two different names"),
        ("CIP1, W1\nNOD2, CARD15", "line 1 has no two different names"),
        ("AB1,CD2,human\nEF3,GH4,human\nIJ5,KL6,human", "has HUMAN on every line"),
        (",".join(f"AB{n}" for n in range(201)), "line 1 has over 200 names"),
    ],
)
def test_faulty_seeds(text, message):
    with pytest.raises(InputError, match=message):
        parse_pairs(text, strict=True, every_line=True)


def test_a_users_rules_replace_only_their_entries():
    rules = RULES.replaced_by('cues.naming = "Alias nicknamed"\nweights.bias = 1\npatterns."$GENE$  = $GENE$" = 0.5')
    assert rules.cues == RULES.cues | {"naming": ["alias", "nicknamed"]}
    assert rules.weights == RULES.weights | {"bias": 1}
    assert rules.patterns == RULES.patterns | {"$GENE$ = $GENE$": 0.5}


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("[weights", "is not TOML"),
        ("weights.biass = 1", r"has `biass` under \[weights\]"),
        ("weights.bias = nan", "weights.bias"),
        ("[weight]", "fault at weight"),
        ('patterns."$GENE$ nicknamed $GENE$" = 0.5', "Put other words under"),
        ('patterns."A/B" = 0.5', "has the pattern 'A/B'"),
        ('patterns."$GENE$ / $GENE$" = 2', "less than or equal to 1"),
    ],
)
def test_faulty_rules(toml, message):
    with pytest.raises(InputError, match=message):
        RULES.replaced_by(toml)
