"""Which of a paper's terms would mean something to the reader of a reason, and what to call them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import pyarrow as pa

from udfs.text.english import WordClass, english_words
from udfs.text.phrases import phrase_keys

SHORT_FORM_CHARACTERS = 4
PROMINENT_SHARE, PROMINENT_COUNT = 0.4, 3
"""A phrase is prominent if the title has it, or if its count is at least 3 and 40% of the paper's highest."""


class Label(NamedTuple):
    """How a reason names a phrase, concept or heading."""

    text: str
    key: str
    """Its words, folded."""


def is_prominent(count: int, highest_count: int, in_title: bool) -> bool:
    return in_title or count >= max(PROMINENT_COUNT, PROMINENT_SHARE * highest_count)


def names_a_subject(phrase: str, count: int, prominent: bool) -> bool:
    """An everyday noun does if it is prominent, and an everyday phrase if it is repeated. An adjective never does.

    >>> [names_a_subject(text, 2, False) for text in ("version", "clinical", "home safety", "ADAS-cog")]
    [False, False, True, True]
    >>> names_a_subject("music", 1, True), names_a_subject("clinical", 1, True)
    (True, False)
    """
    classes = [_everyday_words().get(word[0].lower() + word[1:]) for word in phrase.split()]
    if len(classes) == 1 and classes[0] is not None:
        return prominent and classes[0] in (WordClass.NOUN, WordClass.GERUND)
    if " of " in phrase:  # "use of copeptin" adds nothing to "copeptin"
        return count > 1
    return prominent or count > 1 or (len(classes) > 1 and None in classes)


def clearest(spellings: Counter[str]) -> str:
    """A concept's commonest spelling that is not a short abbreviation, in lower case if the paper has it so.

    >>> clearest(Counter({"DHA": 9, "Docosahexaenoic acid": 1, "docosahexaenoic acid": 1}))
    'docosahexaenoic acid'
    """
    return max(spellings, key=lambda text: (len(text) > SHORT_FORM_CHARACTERS, spellings[text], text))


def main_headings(mesh: Sequence[Mapping[str, Any]]) -> list[str]:
    """The names of the headings that NLM starred, or of all if it starred none."""
    starred = [heading for heading in mesh if heading["major"]]
    return [heading["name"] for heading in starred or mesh if heading["name"]]


def labels_of(texts: list[Mapping[int, str]]) -> list[dict[int, Label]]:
    """From each paper's names for its terms."""
    keys = iter(phrase_keys(pa.array([text for own in texts for text in own.values()], pa.string())).to_pylist())
    return [{term: Label(text, next(keys)) for term, text in own.items()} for own in texts]


@cache
def _everyday_words() -> dict[str, int]:
    words, classes = english_words()
    return dict(zip(words.to_pylist(), classes.tolist(), strict=True))
