"""A vocabulary of four genes, for the examples in this package's docstrings."""

import io
from functools import cache

import pyarrow as pa

from udfs.mentions.compile import compile_lexicon
from udfs.mentions.find import find_mentions
from udfs.mentions.lexicon import Lexicon
from udfs.text.tokens import tokenize
from udfs.text.words import Words, read_words
from udfs.vocabulary.build import build_concepts
from udfs.vocabulary.files import read_vocabulary

GENES = b"""symbol,name,alias_symbol,alias_name,entrez_id
CAT,catalase,,,847
POU2F1,POU class 2 homeobox 1,OCT1,octamer-binding transcription factor 1,5451
PTEN,phosphatase and tensin homolog,,,5728
SLC22A1,solute carrier family 22 member 1,OCT1,organic cation transporter 1,6580
"""


def example_concepts(*lexicons: str) -> pa.Table:
    files = [GENES, *(text.encode() for text in lexicons)]
    return build_concepts(pa.concat_tables(read_vocabulary(io.BytesIO(file)) for file in files))


@cache
def example_lexicon() -> Lexicon:
    return compile_lexicon(example_concepts())


def words_of(text: str) -> Words:
    return read_words(tokenize([text]))


def mentions_in(text: str) -> list[tuple[str, str]]:
    """The words and the concept's name of each."""
    tokens = tokenize([text])
    found = find_mentions(tokens, example_lexicon())
    texts, names = tokens.spans(found.first, found.last), example_lexicon().names.take(found.concept)
    return list(zip(texts.to_pylist(), names.to_pylist(), strict=True))
