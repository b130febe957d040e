import pyarrow as pa
import pytest

from udfs.text.english import WordClass
from udfs.text.parts_of_speech import lexical_parts


@pytest.mark.parametrize(
    ("part", "words"),
    [
        (WordClass.NOUN, ["Kidney", "animal", "zorbulin", "zorbulins", "p53", "5-HT"]),
        (WordClass.ADJECTIVE, ["blue", "zorbal", "zorb-like", "zorbous"]),
        (WordClass.VERB, ["becomes", "zorbulate"]),
        (WordClass.GERUND, ["zorbing"]),
        (WordClass.PARTICIPLE, ["taken", "zorbed", "zorb-treated"]),
        (WordClass.OPENER, ["the", "with"]),
        (WordClass.OF, ["Of"]),
        (WordClass.OTHER, ["zorbly", "25", ",", "study", "acgt" * 20]),
    ],
)
def test_the_lexicon_decides_and_then_the_ending(part, words):
    assert lexical_parts(pa.array(words), ["the", "study"]).tolist() == [part] * len(words)
