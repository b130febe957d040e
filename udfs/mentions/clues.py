"""The telling words in the names of each gene, which say whether an abstract is about it (Lesk 1986).

"NBS1" is an alias of two genes, but only one of them has "Nijmegen" and "breakage" in its names.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import NOWHERE, Ints, index_in, matches, parent_rows, ranges, run_starts, to_numpy, whole
from udfs.mentions.lexicon import Lexicon
from udfs.mentions.matching import Candidates
from udfs.text.spelling import Hashes
from udfs.text.tokens import tokenize
from udfs.text.words import Words, read_words
from udfs.vocabulary.tables import Source

CLUE = r"^\pL\p{Ll}{3,}$"
MAX_GENES_OF_CLUE = 150  # "kinase" and "domain" tell nothing


def compile_clues(concepts: pa.Table) -> tuple[Ints, Hashes]:
    """The lexicon's `clue_bounds` and `clues`."""
    genes = np.flatnonzero(to_numpy(pc.equal(concepts["source"], Source.HGNC.value)))
    names = concepts["terms"].take(genes)
    words = read_words(tokenize(whole(names).flatten()), whole_terms=True)
    word = np.flatnonzero(matches(words.tokens.words, CLUE)[words.code])
    concept, key = genes[parent_rows(names)[words.row[word]]] + 1, words.forms.folded.value[words.code[word]]
    order = np.lexsort((key, concept))
    distinct = order[run_starts(concept[order], key[order])]
    _, clue, bearers = np.unique(key[distinct], return_inverse=True, return_counts=True)
    telling = distinct[bearers[clue] <= MAX_GENES_OF_CLUE]
    return np.searchsorted(concept[telling], np.arange(len(concepts) + 2)).astype(np.int32), key[telling]


def count_clues(candidates: Candidates, words: Words, lexicon: Lexicon) -> Ints:
    """How many of each concept's clues its abstract holds. The term in question is no clue to itself."""
    concept, row = candidates.concept, words.row[candidates.first]
    counts = lexicon.clue_bounds[concept + 1] - lexicon.clue_bounds[concept]
    clue = lexicon.clues[ranges(lexicon.clue_bounds[concept], counts)]
    question = np.repeat(np.arange(len(concept)), counts)
    keys = words.forms.folded.value
    is_asked = np.bincount(row[question], minlength=len(words.tokens.texts)) > 0
    word = np.flatnonzero((index_in(keys, clue) != NOWHERE)[words.code] & np.repeat(is_asked, np.diff(words.bounds)))
    held = index_in(clue + row[question].astype(np.uint64), keys[words.code[word]] + words.row[word].astype(np.uint64))
    return np.bincount(question[(held != NOWHERE) & (clue != candidates.key[question])], minlength=len(concept))
