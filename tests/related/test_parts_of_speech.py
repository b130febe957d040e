import pyarrow as pa
import pytest

from udfs.text.parts_of_speech import Part, lexical_parts


@pytest.mark.parametrize(
    ("part", "words"),
    [
        (Part.NOUN, ["Kidney", "animal", "zorbulin", "zorbulins", "p53", "5-HT"]),
        (Part.ADJECTIVE, ["blue", "zorbal", "zorb-like", "zorbous"]),
        (Part.VERB, ["becomes", "zorbulate"]),
        (Part.GERUND, ["zorbing"]),
        (Part.PARTICIPLE, ["taken", "zorbed", "zorb-treated"]),
        (Part.OPENER, ["the", "with"]),
        (Part.OF, ["Of"]),
        (Part.OTHER, ["zorbly", "25", ",", "study", "acgt" * 20]),
    ],
)
def test_the_lexicon_decides_and_then_the_ending(part, words):
    assert lexical_parts(pa.array(words), ["the", "study"]).tolist() == [part] * len(words)
