"""Which characters count as the same: the hyphens, the apostrophes, and each letter with its plain spelling."""

import re
import unicodedata

import pyarrow as pa
import pyarrow.compute as pc

HYPHENS = ["-", "‐", "‑", "‒", "–", "−"]
"""Typesetters join the parts of a name with any of these. The em dash parts clauses, and is not one."""
HYPHEN = "[" + "".join(HYPHENS).replace("-", r"\-") + "]"
"""The same as a regular expression."""
APOSTROPHES = ["'", "’", "′"]

GREEK = {
    chr(code): unicodedata.name(chr(code)).split()[-1].lower().replace("lamda", "lambda")
    for code in range(ord("α"), ord("ω") + 1)
} | {"ß": "beta", "ɛ": "epsilon"}  # two Latin letters that are often typed for their Greek look-alikes

# Unicode does not take these apart into a letter and an accent.
_LATIN = {"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i"}
_SMALL_LETTERS = GREEK | _LATIN
_CAPITALS = {letter.upper(): name.capitalize() for letter, name in _SMALL_LETTERS.items() if letter not in "ßı"}
_SPELLINGS = str.maketrans(_SMALL_LETTERS | _CAPITALS)
_GERMAN_SHARP_S = r"(\pL[aeiou])ß|^([AEIOU])ß(\p{Ll}{2})"  # it follows a vowel inside a word: Weiß, Aßmann
NOT_IN_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]"
"""The control characters other than tabs and line ends, and two that are no characters."""


def without_controls(name: str) -> str:
    """The name on one line, with a space in place of whatever XML cannot hold.

    >>> without_controls("Alzheimer\\x01 disease\\n")
    'Alzheimer disease'
    """
    return " ".join(re.sub(NOT_IN_XML, " ", name).split())


def plain_letters(words: pa.Array) -> pa.Array:
    """Each word without accents and with Greek letters spelled out. Letter case is kept.

    >>> plain_letters(pa.array(["Sjögren", "TGFβ", "TGFß", "Weiß", "ΔF508"])).to_pylist()
    ['Sjogren', 'TGFbeta', 'TGFbeta', 'Weiss', 'DeltaF508']
    """
    wide = pc.invert(pc.string_is_ascii(words))
    if not pc.any(wide).as_py():
        return words
    unaccented = pc.replace_substring_regex(pc.utf8_normalize(words.filter(wide), "NFKD"), r"\pM", "")
    if pc.any(pc.match_substring(unaccented, "ß")).as_py():  # the pattern is slow to compile
        unaccented = pc.replace_substring_regex(unaccented, _GERMAN_SHARP_S, r"\1\2ss\3")
    spelled = pa.array([word.translate(_SPELLINGS) for word in unaccented.to_pylist()], pa.string())
    return pc.replace_with_mask(words, wide, spelled)


def fold(words: pa.Array) -> pa.Array:
    """Each word as a searcher types it: in plain letters and in lower case."""
    return pc.utf8_lower(plain_letters(words))
