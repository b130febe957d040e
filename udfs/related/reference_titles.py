"""Recognises a citation in a reference list that gives neither its PMID nor its DOI.

Lists come in many styles, and a plain text wraps its lines anywhere, so a list is not parsed into fields. A
citation is cited if its title follows its first author's name, and no year beside them says otherwise.
"""

import re
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from difflib import SequenceMatcher

import numpy as np
import pyarrow as pa

from udfs.arrays import Ints, to_numpy, whole
from udfs.related.authors import first_surnames
from udfs.text.phrases import phrase_keys

AUTHOR_WORDS = 90
"""How far a title may begin after its first author: some 30 names."""
JOURNAL_WORDS = 12
"""How far a year may stand after its title."""
LONG_TITLE_WORDS = 7
LIKENESS = 0.85
"""A long title may differ by about one word in seven, as references are often typed with slips."""
_FIELD_END = re.compile(r'[.,;:?!"“”()\[\]]')
_YEAR = re.compile(r"(19|20)\d\d[a-z]?")


class ReferenceList:
    """
    >>> listed = ReferenceList("3. Okafor NJ, Li Y. Tau in the brain: a review. Neuron 2012;7:1-9.")
    >>> listed.cites("tau in the brain a review", "okafor", 2012), listed.cites("tau", "okafor", 2012)
    (True, False)
    """

    def __init__(self, text: str) -> None:
        self._words: list[str] = []
        self._field_bounds = {0}
        for field in phrase_keys(_FIELD_END.split(text)).to_pylist():
            self._words += field.split()
            self._field_bounds.add(len(self._words))
        self._places: dict[str, list[int]] = defaultdict(list)
        for place, word in enumerate(self._words):
            self._places[word].append(place)

    def has_word(self, word: str) -> bool:
        return word in self._places

    def may_cite(self, title: str) -> bool:
        """Has it enough of the title's words? This needs no author, and rules out nearly every other title."""
        return _has_most_of(self._places, title.split())

    def cites(self, title: str, first_author: str, year: int | None) -> bool:
        """The title and the name are `phrase_keys`."""
        title_words, name = title.split(), first_author.split()
        if not (title_words and name):
            return False
        spans = ((place, self._title_end(title_words, place)) for place in self._places.get(name[-1], ()))
        return any(end and self._agrees_with_year(start, end, title_words, year) for start, end in spans)

    def _title_end(self, title: list[str], author: int) -> int | None:
        """Where the title ends, if it stands after the author's name as a field of its own."""
        following = self._words[author : author + AUTHOR_WORDS + len(title)]
        is_long = len(title) >= LONG_TITLE_WORDS
        if not _has_most_of(set(following), title):
            return None
        in_title, in_following, _ = SequenceMatcher(None, title, following, autojunk=False).find_longest_match()
        start = author + in_following - in_title
        if not is_long:
            end = start + len(title)
            return end if self._words[start:end] == title and {start, end} <= self._field_bounds else None
        for end in self._field_bounds.intersection(range(start + len(title) - 2, start + len(title) + 3)):
            written = self._words[start:end]
            has_its_numbers = set(filter(str.isdigit, title)) <= set(written)  # "Part 2", "2011 facts and figures"
            if has_its_numbers and SequenceMatcher(None, title, written, autojunk=False).ratio() >= LIKENESS:
                return end
        return None

    def _agrees_with_year(self, start: int, end: int, title: list[str], year: int | None) -> bool:
        """A paper in press has no year, and one that came out online may be cited with the year before."""
        nearby = self._words[start : end + JOURNAL_WORDS]
        years = [int(word[:4]) for word in nearby if _YEAR.fullmatch(word) and word not in title]
        return year is None or not years or "press" in nearby or any(abs(other - year) <= 1 for other in years)


def _has_most_of(words: Container[str], title: list[str]) -> bool:
    return sum(word not in words for word in set(title)) <= (1 - LIKENESS) * len(title)


def find_cited(lists: Mapping[int, tuple[ReferenceList, Ints]], citations: pa.Table) -> Iterator[tuple[int, int]]:
    """Each list comes with its candidates. Gives a list's key, and the PMID of a candidate that it names."""
    pmids = to_numpy(citations["pmid"])
    names = phrase_keys(first_surnames(citations["authors"]).fill_null("")).to_pylist()
    by_a_listed_author = [
        (place, row)
        for place, (listed, own) in lists.items()
        for row in np.flatnonzero(np.isin(pmids, own)).tolist()
        if listed.has_word(names[row].rpartition(" ")[-1])
    ]
    likely = citations.select(["title", "year"]).take(pa.array([row for _, row in by_a_listed_author], pa.int64()))
    titles, years = phrase_keys(whole(likely["title"])).to_pylist(), likely["year"].to_pylist()
    for (place, row), title, year in zip(by_a_listed_author, titles, years, strict=True):
        if lists[place][0].cites(title, names[row], year):
            yield place, int(pmids[row])
