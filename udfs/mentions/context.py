"""What the rest of an abstract says of a term: the words beside it, its topic, and the concepts it surely names."""

import numpy as np

from udfs.arrays import NOWHERE, Floats, Ints, Mask, index_in, matches, pair_keys
from udfs.mentions.containers import WordSets
from udfs.mentions.matching import Candidates
from udfs.text.characters import HYPHENS
from udfs.text.english import EnglishWords, WordClass
from udfs.text.parts_of_speech import lexical_parts
from udfs.text.signs import NO_SIGN
from udfs.text.stems import STOP_WORDS
from udfs.text.words import Words

SKIPPED_BEFORE = ["of", "the", "for", "in", "a", *HYPHENS]  # so that "expression of the X" has "expression" before X
MAX_SKIPPED = 2
MAX_LIST_WORDS = 6
GENE_NOUNS = ["gene", "mrna", "locus", "promoter", "exon", "allele", "alleles", "*"]
VARIANT_NOUNS = [
    "mutation",
    "mutations",
    "polymorphism",
    "polymorphisms",
    "variant",
    "variants",
    "genotype",
    "genotypes",
]
BEFORE_A_BARE_NOUN = ["of", "to", "with", "by", "for", "from", "and", "or", "as"]
ANIMALS = ["mice", "mouse", "rat", "rats", "xenograft", "xenografts"]
STRAINS = ["strain", "strains"]


def word_before(first: Ints, words: Words) -> Ints:
    """The informative token before each word, as an index into `tokens.words`; `NOWHERE` at the start of a sentence.

    >>> from udfs.mentions.example import words_of
    >>> words = words_of("Loss of the ABC gene")
    >>> words.tokens.words.take(word_before(np.array([3]), words)).to_pylist()
    ['Loss']
    """
    skipped, token = words.among(SKIPPED_BEFORE), words.token[first] - 1
    for _ in range(MAX_SKIPPED):
        token = token - skipped[words.token_code(token)]
    return _in_same_sentence(token, first, words)


def word_after(last: Ints, words: Words) -> Ints:
    """The same for the token after each word, past a hyphen or a closing bracket."""
    token = words.token[last] + 1
    return _in_same_sentence(token + words.among([")", *HYPHENS])[words.token_code(token)], last, words)


def beyond_list(word: Ints, step: int, words: Words) -> Ints:
    """The first ordinary word after (`step` 1) or before (-1) the list of symbols that each word is in.

    >>> from udfs.mentions.example import words_of
    >>> words = words_of("In HEL, KG-1 and NB4 cells")
    >>> beyond_list(np.array([1, 5]), 1, words).tolist(), beyond_list(np.array([1, 5]), -1, words).tolist()
    ([6, 6], [0, 0])
    """
    forms = words.forms
    in_list = forms.technical | (forms.capitals > 1) | words.among(["and", "or"])
    reached = word + step
    for _ in range(MAX_LIST_WORDS):
        reached += step * (in_list[words.code.take(reached, mode="clip")] | _is_suffix(reached, words))
    inside = (reached >= 0) & (reached < len(words.token))
    token = np.where(inside, words.token.take(reached, mode="clip"), NOWHERE)
    return np.where(_in_same_sentence(token, word, words) != NOWHERE, reached, NOWHERE)


def _is_suffix(word: Ints, words: Words) -> Mask:
    """As the letter of "MDA-B" is."""
    return words.hyphenated.take(word, mode="clip") & (words.forms.length[words.code.take(word, mode="clip")] == 1)


def names_a_cell_line(candidates: Candidates, words: Words) -> Mask:
    """As in "HEL and K562 cells" and "the cell lines HEL and K562". "CD34+ cells" have a marker, and no such name."""
    after, before = beyond_list(candidates.last, 1, words), beyond_list(candidates.first, -1, words)
    line = words.among(["line", "lines"])
    is_cells = words.among(["cells"])[words.code[after]] | words.beside(after, 1, line)
    is_marker = (words.sign[candidates.last] != NO_SIGN) | words.fit(candidates.first, r"^CD\d")
    return ((is_cells & (after != NOWHERE)) | (line[words.code[before]] & (before != NOWHERE))) & ~is_marker


def is_called_a_gene(candidates: Candidates, words: Words) -> Mask:
    """As in "the DMD gene" and "DMD*2"."""
    return words.beside(candidates.last, 1, words.among(GENE_NOUNS))


def has_variants(candidates: Candidates, words: Words) -> Mask:
    """As in "APC mutations" and "variants of APC"."""
    is_noun = np.append(words.among(VARIANT_NOUNS), False)
    return is_noun[word_after(candidates.last, words)] | is_noun[word_before(candidates.first, words)]


def is_mass_noun(word: Ints, other_mentions: Ints, words: Words, english: EnglishWords) -> Mask:
    """Does each word stand with no article or adjective, and modify no noun, as the name of a substance may?

    >>> from udfs.mentions.example import example_lexicon, words_of
    >>> words = words_of("Lead reduces growth, but the lead fell, as lead compounds do")
    >>> lead = np.array([0, 5, 8])
    >>> is_mass_noun(lead, other_mentions=lead[:0], words=words, english=example_lexicon().english_words).tolist()
    [True, False, False]
    """
    is_word, following = words.tokens.is_word, words.following[word]
    is_bare = ~words.beside(word, -1, (is_word & ~words.among(BEFORE_A_BARE_NOUN)) | words.among(HYPHENS))
    next_word = words.tokens.words.take(words.code[following])
    next_class = lexical_parts(next_word, STOP_WORDS, english)
    modifies = np.isin(next_class, [WordClass.NOUN, WordClass.ADJECTIVE, WordClass.GERUND])
    # The dictionary has "causes" as a noun, but between two names it is a verb.
    is_verb = matches(next_word, "s$") & np.isin(words.following[following], other_mentions, kind="table")
    return is_bare & ((following == NOWHERE) | ~modifies | is_verb)


def names_a_strain(candidates: Candidates, words: Words) -> Mask:
    """As in "CD-1 mice" and "strain K-12"."""
    after, before = word_after(candidates.last, words), word_before(candidates.first, words)
    return np.append(words.among(ANIMALS + STRAINS), False)[after] | np.append(words.among(STRAINS), False)[before]


def _in_same_sentence(token: Ints, word: Ints, words: Words) -> Ints:
    sentence, bounds = words.tokens.sentence[words.token[word]], words.tokens.sentence_bounds
    return np.where((token >= bounds[sentence]) & (token < bounds[sentence + 1]), words.token_code(token), NOWHERE)


def mean_per_text(of_spelling: Floats, words: Words, prior_words: int = 0) -> Floats:
    """The mean, over each text's words, of a number that each of `tokens.words` has."""
    totals = np.append(0, np.cumsum(of_spelling[words.code]))[words.bounds]
    return np.diff(totals) / np.maximum(np.diff(words.bounds) + prior_words, 1)


def count_words_held(candidates: Candidates, words: Words, *kinds: WordSets) -> Ints:
    """For each kind of set, how many words of each candidate's set its abstract holds. A term is no clue to itself.

    This is the method of Lesk (1986). Of the two genes with the alias OCT1, only the second carries cations:

    >>> from udfs.mentions.example import example_lexicon, words_of
    >>> from udfs.mentions.matching import find_candidates
    >>> words, lexicon = words_of("OCT1 moves organic cations"), example_lexicon()
    >>> found = find_candidates(words, lexicon)
    >>> clues = count_words_held(found, words, lexicon.evidence.clues)[0]
    >>> sorted(zip(lexicon.names.take(found.concept).to_pylist(), clues.tolist()))
    [('POU2F1', 0), ('SLC22A1', 2)]
    """
    row, keys = words.row[candidates.first], words.forms.folded.value
    of_kind = [sets.words_of(candidates.concept) for sets in kinds]
    candidate, sought = map(np.concatenate, zip(*of_kind, strict=True))
    kind = np.repeat(np.arange(len(kinds)), [len(each) for each, _ in of_kind])

    # Words are numbered by the first token that has their key, and only those that are sought are looked at.
    number_of_token, number = words.first_with_key, index_in(sought, keys)
    is_own = (sought == candidates.key[candidate]) | (sought == keys[words.code[candidates.first]][candidate])
    candidate, kind, number = (each[(number != NOWHERE) & ~is_own] for each in (candidate, kind, number))
    is_sought = np.zeros(len(keys), dtype=bool)
    is_sought[number] = True
    is_asked = np.bincount(row[candidate], minlength=len(words.tokens.texts)) > 0
    word = np.flatnonzero(is_sought[number_of_token][words.code] & np.repeat(is_asked, np.diff(words.bounds)))
    present = np.sort(pair_keys(words.row[word], number_of_token[words.code[word]]))

    wanted = pair_keys(row[candidate], number)
    held = np.append(present, NOWHERE)[np.searchsorted(present, wanted)] == wanted
    counts = np.bincount((kind * len(row) + candidate)[held], minlength=len(kinds) * len(row))
    return counts.reshape(len(kinds), len(row))


def is_named_otherwise(asked: Candidates, sure: Candidates, words: Words) -> Mask:
    """Does the abstract surely mention the concept by some other term?"""
    question, answer = (pair_keys(words.row[each.first], each.concept) for each in (asked, sure))
    found = np.zeros(len(question), dtype=bool)
    # If any sure term differs from the one in question, then the least or the greatest of them does.
    for order in np.argsort(sure.key), np.argsort(~sure.key):
        sure_place = index_in(question, answer[order])
        has = np.flatnonzero(sure_place != NOWHERE)
        found[has] |= sure.key[order][sure_place[has]] != asked.key[has]
    return found


def is_listed_with(asked: Candidates, others: Candidates, words: Words) -> Mask:
    """Does only a slash, a comma or "and" part the symbol from one of the others, as in "PI3K/Akt"?"""
    separator = words.among(["/", ",", "and", "or"])
    listed = np.zeros(len(asked.first), dtype=bool)
    for step, own_end, other_end in (-1, asked.first, others.last), (1, asked.last, others.first):
        is_other = np.zeros(len(words.tokens), dtype=bool)
        is_other[words.token[other_end]] = True
        in_same_text = words.beside(own_end, 2 * step, words.tokens.is_word)
        neighbour = is_other.take(words.token[own_end] + 2 * step, mode="clip")
        listed |= words.beside(own_end, step, separator) & in_same_text & neighbour
    return listed
