"""Builds a large MEDLINE from the demo's real records: python -m benchmarks.corpus FOLDER CITATIONS.

Each citation is a copy of a real record, in which some headings, concepts and rare words are swapped for others, so
that distinct words, pairs and triples grow as benchmarks/growth.py finds that the real ones do. A copy has its own
PMID and DOI, one of many teams of authors, references to earlier PMIDs, and a year that rises with its PMID.

Every choice is a hash of the PMID, so any record can be written alone. The file's number goes into the choice of
some headings and a few concepts: the same PMID in another file is a revision of the same record.
"""

import sys
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from enum import IntEnum, auto
from functools import cache, partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from isal import igzip

from benchmarks.corpus_templates import Slot, templates
from benchmarks.real_records import DEMO_DATA
from udfs.arrays import Floats, Ints, ranges, to_numpy, whole

__all__ = ["DEMO_DATA", "FILE_RECORDS", "abstract_bytes", "build", "write_file"]

FILE_RECORDS = 30_000
RECORDS_AT_ONCE = 1000

# The shares that are swapped, and how the replacements are drawn, are tuned to the fit of benchmarks/growth.py.
HEADINGS_SWAPPED, MENTIONS_SWAPPED, ARGUMENTS_SWAPPED, RARE_WORDS_SWAPPED = 0.17, 0.1, 0.85, 0.5
HEADING_SKEW, CONCEPT_SKEW = 0.55, 0.5
"""A replacement's weight is its number of real records, and UNSEEN_RECORDS more, to this power."""
UNSEEN_RECORDS = 0.2
WORD_GROWTH, COMMON_COINED_WORDS = 0.6, 50_000
HEADINGS_REVISED, CONCEPTS_REVISED = 0.4, 0.04
"""The shares whose fate depends on the file's number."""
TEAM_GROWTH, COMMON_TEAMS = 0.6, 3
FIRST_YEAR, LAST_YEAR, YEARLY_GROWTH = 1975, 2025, 0.04

_SYLLABLES = ["".join(letters) for letters in product("bdfgklmnprstvz", "aiou", "klmnprtx")]


class Choice(IntEnum):
    """What a hash decides. Each has its own, so that they are independent."""

    HEADING = auto()
    CONCEPT = auto()
    REVISED = auto()
    WORD = auto()
    TEAM = auto()
    AGE = auto()
    FAME = auto()


class Urn(NamedTuple):
    """Draws rows by weight, from among those of one kind."""

    kind: Ints
    bounds: Floats
    """The rows of kind k divide the span from k to k + 1 by their weights. These are their upper ends."""

    @classmethod
    def of(cls, sorted_kind: Ints, weight: Floats) -> "Urn":
        kind = np.unique(sorted_kind, return_inverse=True)[1]
        return cls(kind, np.cumsum(weight / np.bincount(kind, weight)[kind]))

    def draw(self, like: Ints, chance: Floats) -> Ints:
        """A row of the same kind as each of `like`.

        >>> urn = Urn.of(np.array([0, 0, 1]), weight=np.array([3.0, 1.0, 5.0]))
        >>> urn.draw(like=np.array([0, 0, 2]), chance=np.array([0.7, 0.8, 0.1])).tolist()
        [0, 1, 2]
        """
        return np.searchsorted(self.bounds[:-1], self.kind[like] + chance)


@cache
def urns() -> tuple[Urn, Urn]:
    """Of headings, and of concepts."""
    headings, concepts = templates().headings, templates().concepts
    return (
        Urn.of(np.zeros(len(headings), int), (to_numpy(headings["records"]) + UNSEEN_RECORDS) ** HEADING_SKEW),
        Urn.of(to_numpy(concepts["kind"]), (to_numpy(concepts["records"]) + UNSEEN_RECORDS) ** CONCEPT_SKEW),
    )


def chance(choice: Choice, *numbers: Ints | int) -> Floats:
    """Between 0 and 1, evenly, and the same for the same numbers. The mixing is SplitMix64's (Steele 2014)."""
    mixed = np.full(1, choice << 56, np.uint64)
    for number in numbers:
        mixed = mixed + np.asarray(number).astype(np.uint64)
        mixed = (mixed ^ mixed >> 30) * np.uint64(0xBF58476D1CE4E5B9)
        mixed = (mixed ^ mixed >> 27) * np.uint64(0x94D049BB133111EB)
        mixed ^= mixed >> 31
    return ((mixed >> 12) + 0.5) / 2**52


def ranks(chances: Floats, growth: float, common: int) -> Ints:
    """Ranks by Zipf's law, such that n draws give about n ** growth distinct ones. The first `common` are alike."""
    return np.minimum(common * (chances ** (growth / (growth - 1)) - 1), 2**40).astype(np.int64)


def spelled(numbers: Ints) -> pa.Array:
    """A coined word for each number, with a syllable for each of its digits. That of 0 is empty.

    >>> spelled(np.array([0, 1, 2, 449])).to_pylist()
    ['', 'bal', 'bam', 'balbal']
    """
    syllables, parts = pa.array([*_SYLLABLES, ""]), []
    while numbers.any() or not parts:
        parts.append(syllables.take(np.where(numbers > 0, numbers % len(_SYLLABLES), len(_SYLLABLES))))
        numbers = numbers // len(_SYLLABLES)
    return pc.binary_join_element_wise(*parts, "")


def year_of(pmid: Ints, citations: int) -> Ints:
    """Each year has YEARLY_GROWTH more citations than the one before.

    >>> year_of(np.array([1, 500, 1000, 1010]), citations=1000).tolist()
    [1975, 2011, 2025, 2025]
    """
    whole_growth = (1 + YEARLY_GROWTH) ** (LAST_YEAR + 1 - FIRST_YEAR) - 1
    years = np.log1p(whole_growth * pmid / citations) / np.log1p(YEARLY_GROWTH)
    return np.minimum(FIRST_YEAR + years.astype(np.int64), LAST_YEAR)


class Copies:
    """The pieces of some citations. Each starts as the real record's, and the methods fill slots anew."""

    def __init__(self, pmids: Ints, number: int) -> None:
        pieces, records = templates().pieces, templates().records.take(pmids % len(templates().records))
        self.number = number
        self.piece = ranges(to_numpy(records["first"]), to_numpy(records["pieces"]))
        self.pmid = np.repeat(pmids, to_numpy(records["pieces"]))
        self.slot, self.key = to_numpy(pieces["slot"])[self.piece], to_numpy(pieces["key"])[self.piece]
        self.fills: list[tuple[Ints, pa.Array]] = []

    def slots(self, slot: Slot) -> tuple[Ints, Ints, Ints]:
        """The places of this kind of slot, and the PMID and key of each."""
        places = np.flatnonzero(self.slot == slot.value)
        return places, self.pmid[places], self.key[places]

    def fill(self, places: Ints, values: pa.Array | Ints) -> None:
        self.fills.append((places, pc.cast(values, pa.large_string()).cast(pa.large_binary())))

    def identify(self) -> None:
        for slot in Slot.PMID, Slot.DOI_END:
            places, pmid, _ = self.slots(slot)
            self.fill(places, pmid if slot is Slot.PMID else -pmid)  # the sign is the hyphen of a DOI's suffix

    def date(self, citations: int) -> None:
        places, pmid, lead = self.slots(Slot.YEAR)
        self.fill(places, np.minimum(year_of(pmid, citations) + lead, LAST_YEAR))

    def rename_authors(self) -> None:
        """All surnames of a copy get the same ending, so that the same people write several papers together."""
        places, pmid, _ = self.slots(Slot.SURNAME_END)
        self.fill(places, spelled(ranks(chance(Choice.TEAM, pmid), TEAM_GROWTH, COMMON_TEAMS)))

    def cite_earlier(self) -> None:
        """Recent papers are cited most. So are those whose PMID is a multiple of a high power of 2."""
        places, pmid, key = self.slots(Slot.REFERENCE)
        earlier = ((pmid - 1) * np.sqrt(chance(Choice.AGE, pmid, key))).astype(np.int64)
        fame = (-2 * np.log2(chance(Choice.FAME, pmid, key))).astype(np.int64).clip(max=12)
        self.fill(places, np.maximum(earlier >> fame << fame, 1))

    def swap_headings(self) -> None:
        for slot, column in (Slot.HEADING_ID, "ui"), (Slot.HEADING_NAME, "name"):
            places, pmid, key = self.slots(slot)
            revision = self.number * (chance(Choice.REVISED, pmid, key) < HEADINGS_REVISED)
            swapped, chances = _some(chance(Choice.HEADING, pmid, key, revision), HEADINGS_SWAPPED)
            drawn = urns()[0].draw(np.zeros(len(chances), int), chances)
            self.fill(places[swapped], whole(templates().headings[column]).take(drawn))

    def swap_concepts(self) -> None:
        for slot, share in (Slot.MENTION, MENTIONS_SWAPPED), (Slot.ARGUMENT, ARGUMENTS_SWAPPED):
            places, pmid, concept = self.slots(slot)
            revision = self.number * (chance(Choice.REVISED, pmid, concept) < CONCEPTS_REVISED)
            swapped, chances = _some(chance(Choice.CONCEPT, pmid, concept, revision), share)
            drawn = urns()[1].draw(concept[swapped], chances)
            self.fill(places[swapped], whole(templates().concepts["name"]).take(drawn))

    def coin_words(self) -> None:
        places, pmid, key = self.slots(Slot.RARE_WORD)
        swapped, chances = _some(chance(Choice.WORD, pmid, key), RARE_WORDS_SWAPPED)
        self.fill(places[swapped], spelled(len(_SYLLABLES) + ranks(chances, WORD_GROWTH, COMMON_COINED_WORDS)))

    def xml(self) -> pa.Buffer:
        texts = [whole(templates().pieces["text"]).take(self.piece), *(values for _, values in self.fills)]
        filled = np.concatenate([places for places, _ in self.fills])
        order = np.arange(len(self.piece))
        order[filled] = len(order) + np.arange(len(filled))
        joined = pa.concat_arrays(texts).take(order)
        return joined.buffers()[2][: joined.total_values_length]


def _some(chances: Floats, share: float) -> tuple[Ints, Floats]:
    """The places of this share of the chances, and those chances stretched to run from 0 to 1 again.

    >>> [each.tolist() for each in _some(np.array([0.9, 0.25, 0.125]), share=0.5)]
    [[1, 2], [0.5, 0.25]]
    """
    chosen = np.flatnonzero(chances < share)
    return chosen, chances[chosen] / share


def abstract_bytes(pmid: int) -> int:
    """Of the real record that this is a copy of."""
    records = templates().records
    return int(records["abstract_bytes"][pmid % len(records)].as_py())


def write_file(folder: Path, number: int, pmids: Sequence[int], citations: int | None = None) -> Path:
    """The same arguments always give the same file. The years span `citations`: by default, up to the highest PMID."""
    path = folder / f"pubmed26n{number:04}.xml.gz"
    if path.exists():
        return path
    folder.mkdir(parents=True, exist_ok=True)
    unfinished, citations = folder / f".{number}.unfinished", citations or max(pmids)
    with unfinished.open("wb") as raw, igzip.IGzipFile("", "wb", fileobj=raw, mtime=0) as file:
        file.write(b"<PubmedArticleSet>\n")
        for first in range(0, len(pmids), RECORDS_AT_ONCE):
            copies = Copies(np.array(pmids[first : first + RECORDS_AT_ONCE]), number)
            copies.identify()
            copies.date(citations)
            copies.rename_authors()
            copies.cite_earlier()
            copies.swap_headings()
            copies.swap_concepts()
            copies.coin_words()
            file.write(copies.xml())
        file.write(b"</PubmedArticleSet>\n")
    return unfinished.rename(path)


def spans(citations: int, file_records: int = FILE_RECORDS) -> list[range]:
    """The PMIDs of each file."""
    return [range(first, min(first + file_records, citations + 1)) for first in range(1, citations + 1, file_records)]


def build(folder: Path, citations: int, file_records: int = FILE_RECORDS) -> list[Path]:
    write = partial(write_file, folder / f"{citations}-by-{file_records}", citations=citations)
    files = spans(citations, file_records)
    templates()  # here, so that the workers do not each cut them
    with ProcessPoolExecutor() as pool:
        return list(pool.map(write, range(1, len(files) + 1), files))


if __name__ == "__main__":
    print(build(Path(sys.argv[1]), int(sys.argv[2]))[0].parent)
