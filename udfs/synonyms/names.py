"""The paper's words, which run from one space or delimiter to the next, and which of them may be names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Ints, Mask, matches, to_numpy, whole
from udfs.text.characters import HYPHEN, plain_letters
from udfs.text.compounds import Compounds, join_tokens
from udfs.text.stems import STOP_WORDS
from udfs.text.tokens import Tokens

DELIMITER = r"""[,/%<>;+&()=\[\]?$'"‘’“”]"""
SHORTEST, LONGEST = 3, 14
NAME = rf"^[^\d\-:.*].{{{SHORTEST - 2},{LONGEST - 2}}}[^\-.:]$"
CAPITAL_OR_DIGIT = r"[\p{Lu}\d]"
ADDRESS = r"(?i)\.(?:com|org|edu|gov|net)$"
# Past the paper: a name is letters, digits and hyphens, and neither a capitalised word nor a variant.
SYMBOL = rf"^[A-Za-z](?:[\pL\pN]|{HYPHEN})*(?:\.\d)?$"
AMINO_ACID = "(?i:ala|arg|as[np]|cys|gl[nuy]|his|ile|leu|lys|met|phe|pro|ser|thr|trp|tyr|val)"
TITLED_AMINO_ACID = "(?:Ala|Arg|As[np]|Cys|Gl[nuy]|His|Ile|Leu|Lys|Phe|Pro|Thr|Trp|Tyr|Val)"
FORMULA = (
    r"(?:(?:C\d?H\d?)+(?:Cl\d?|OH|CN|COOH)|(?:Me|Et|Na|K)O(?:H|Ac)|(?:Na|K|Li|Ca|Mg|Zn|Mn|Cu|Fe|Al|C|H|NH4)\d?"
    r"(?:Cl|H?(?:SO|NO|CO|PO)[34])\d?|H2O2?)"
)
NOT_SYMBOL = "|".join(
    [
        r"^\p{Lu}\p{Ll}+" + HYPHEN + r"\p{Lu}?\p{Ll}{3,}$|^\p{Lu}\p{Ll}{5,}$",  # Long-Term, Patients
        rf"^[A-Z]\d{{2,4}}[A-Z]$|^[A-OQ-Z]\d{{2,4}}$|^{AMINO_ACID}-?\d{{2,}}\pL*$",  # V600E, T202, Ser473
        r"^(?:rs|NCT|MINT-)\d{4,}$|^[OPQ]\d\w{3}\d$",  # accession numbers
        r"-[A-Z]\d{2,4}[A-Z]$|^[A-Z]\d{2,4}[A-Z]?-\p{Lu}|\d[A-Z]\d{3,4}[A-Z]$|^[A-Z]{2}\d{2,4}[A-Z]{2}$",  # JAK2V617F
        rf"^(?:[DL]-)?{TITLED_AMINO_ACID}\d$|^[pq]\d\d\.\d$|^[XY][pq]\d",  # residues and bands: D-Ala2, Xq26
        rf"^{FORMULA}$|^p-\pL|-box$|^\pL-\pL(?:-|$)",  # CHCl3, p-ATF2, F-box, I-X-F
        r"(?i:^(?:protein|gene|factor|kinase|receptor|finger|acid|type|subunit|homolog|like|domain|member)-?\d+$)",
    ]
)
# A hyphen ends a name beside one of these, as in "anti-PD1" and "ABCG2-mediated".
AFFIX = r"^(?:\p{Ll}{4,}|non|pre|pro|Anti|Non|of|to|and|in)$"
NOT_AFFIX = r"^(?:alpha|beta|gamma|delta|epsilon|zeta|theta|kappa|sigma)$"
JOINER = rf"^(?:{HYPHEN}|[.:])$"
_LETTER_AND_DIGIT = re.compile(r"[A-Z]\d")
_MEMBER_OF_FAMILY = re.compile(r"I*\d+[A-Z]?|\d*(?:[A-Z]|ALPHA|BETA|GAMMA|DELTA)\d?|\d*I+V?")


@dataclass(frozen=True)
class NamedWords(Compounds):
    """The paper's words and punctuation marks, with the name that each stands for."""

    name_keys: pa.Array
    """For each spelling, the name that it stands for, or null."""

    @cached_property
    def names(self) -> pa.Array:
        """The distinct names, sorted."""
        return pc.unique(self.name_keys.drop_null()).sort()

    @cached_property
    def name(self) -> Ints:
        """Each word's index in `names`, or -1."""
        return to_numpy(pc.index_in(self.name_keys, self.names).fill_null(-1))[self.spelling]


def name_keys(spellings: pa.Array, strict: bool) -> pa.Array:
    """Letter case never tells names apart. Under the strict rules, nor do hyphens and Greek letters."""
    if strict:
        spellings = pc.replace_substring_regex(plain_letters(spellings), r"[^\pL\pN]", "")
    return pc.ascii_upper(spellings)


def comparable_pairs(subjects: pa.Array) -> pa.Array:
    """Pairs of names without letter case or punctuation, in which form they are compared with other lists."""
    both = pc.split_pattern(whole(subjects), " ")
    a, b = (name_keys(pc.list_element(both, side), strict=True) for side in (0, 1))
    return pc.binary_join_element_wise(pc.min_element_wise(a, b), pc.max_element_wise(a, b), " ")


def is_name(spellings: pa.Array, not_names: Sequence[str], strict: bool) -> Mask:
    stopped = pa.array([word.lower() for word in (*not_names, *STOP_WORDS)])
    fits = matches(spellings, NAME) & matches(spellings, CAPITAL_OR_DIGIT) & ~matches(spellings, ADDRESS)
    if strict:
        fits &= matches(spellings, SYMBOL) & ~matches(spellings, NOT_SYMBOL)
    return fits & ~to_numpy(pc.is_in(pc.utf8_lower(spellings), stopped))


def are_siblings(a: str, b: str) -> bool:
    """ERK1 and ERK2, or LC3I and LC3II: one stem, and a different number or letter after it."""
    if a[:2] != b[:2]:
        return False
    shared = next((at for at, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))
    if a[shared:].strip("I") + b[shared:].strip("I") and shared == min(len(a), len(b)):
        return False  # MRE11 and MRE11A
    stem = a[:shared].rstrip("0123456789I")
    one, two = a[len(stem) :], b[len(stem) :]
    if stem.isalpha() and all(map(_LETTER_AND_DIGIT.fullmatch, (one, two))) and one[1] != two[1]:
        return False  # CDC2 and CDK1
    are_members = all(map(_MEMBER_OF_FAMILY.fullmatch, (one, two)))
    return len(stem) >= 2 and are_members and one[0].isdigit() == two[0].isdigit()


def read_names(tokens: Tokens, not_names: Sequence[str], strict: bool) -> NamedWords:
    """Split the texts into the paper's words, and find which are names.

    >>> from udfs.text.tokens import tokenize
    >>> words = read_names(tokenize(["Anti-PD1 and TGF–β (TGFß) in mice"]), not_names=["anti"], strict=True)
    >>> words.name_keys.take(words.spelling).drop_null().to_pylist()
    ['PD1', 'TGFBETA', 'TGFBETA']
    """
    words = join_tokens(tokens, _continues_a_word(tokens, strict))
    keys = pc.if_else(is_name(words.spellings, not_names, strict), name_keys(words.spellings, strict), None)
    return NamedWords(tokens, words.first, words.last, words.spellings, words.spelling, keys)


def _continues_a_word(tokens: Tokens, strict: bool) -> Mask:
    def matching(pattern: str) -> Mask:
        return matches(tokens.words, pattern)[tokens.word]

    alone = matching(DELIMITER)
    joiner = np.flatnonzero(matching(JOINER))
    before, after = joiner - 1, np.minimum(joiner + 1, len(tokens) - 1)
    alone[joiner] = ~tokens.glued[after] | alone[after] | (after == joiner)  # a name cannot end with one
    if strict:
        affix = matching(AFFIX) & ~matching(NOT_AFFIX)
        alone[joiner] |= affix[before] | affix[after] | ~tokens.glued[joiner] | alone[before]
        alone |= matching(r"^[^\pL\pN.]$") & ~matching(HYPHEN)
    return tokens.glued & ~alone & ~np.roll(alone, 1)
