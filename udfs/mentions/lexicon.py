"""The compiled lexicon: flat arrays in one Arrow file, which workers memory-map and never parse."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Any, get_type_hints

import numpy as np
import pyarrow as pa

from udfs.arrays import NOWHERE, Floats, Ints, Mask, group_starts, ranges
from udfs.mentions.containers import KeyedNumbers, WordSets
from udfs.text.english import EnglishWords
from udfs.text.spelling import BASE, Hashes
from udfs.vocabulary.tables import TYPES_OF_GROUP, Group, SemanticType

NO_CONCEPT = 0
"""The sense of words that are known and mean no concept, such as "lead to". No mention is made of them."""
SIEVE_BITS = 25
MAX_DEPTH = 10

TRAITS = {name: 1 << bit for bit, name in enumerate([*SemanticType, "drug", "generic", "broad", "headed", "vaccine"])}
"""A concept's semantic type and marks, as bits. One that is `headed` has a MeSH descriptor."""


def traits_of_group(*groups: Group) -> int:
    return sum(TRAITS[kind] for group in groups for kind in TYPES_OF_GROUP[group])


class Rank(IntEnum):
    """Where a term comes from. Of two concepts with the same term, the lower rank has it."""

    CURATED = 0
    PACKAGED = 1
    GENE_SYMBOL = 2
    DESCRIPTOR_NAME = 3
    GENE_NAME = 4
    FAMILY_NAME = 5
    """Of a descriptor of proteins, whose entry terms take in the names of the family's members."""
    DESCRIPTOR_TERM = 6
    GENE_ALIAS = 7
    FAMILY_TERM = 8
    OTHER_NAME = 9
    OTHER_TERM = 10
    LEARNED = 11
    """No vocabulary lists it, but citations use it so."""
    PARAPHRASE = 12


class Doubt(IntEnum):
    """How likely a term is to mean something else, judged by its spelling and its source."""

    CURATED = -1
    """A user's lexicon or a built-in list gives the sense, and only a definition in the text tells against it."""
    NONE = 0
    SLIGHT = 1
    """As of PTEN's alias TEP1."""
    SERIOUS = 2
    """As of CAT."""
    GRAVE = 3
    """As of ED, or of p24."""


@dataclass(frozen=True)
class UsageEvidence:
    """What is known of how terms are used. `evidence.py` compiles it from the tables in `usage/`."""

    uses: KeyedNumbers
    gene_uses: KeyedNumbers
    """For each spelling, the citations in which its meaning is known, and those of them in which it is a gene."""
    sense_uses: KeyedNumbers
    """The same for each spelling and concept, under their `sense_keys`."""
    citations: Ints
    """For each concept, the citations that surely name it."""
    name_words: WordSets
    """The words in the names of each gene and descriptor."""
    clues: WordSets
    """The rarer words in the names of each gene."""
    companions: WordSets
    """The words that are typical of abstracts about each concept."""
    collocations: KeyedNumbers
    """The log-odds that a doubtful word means its concept beside another word, under their `collocation_keys`."""
    context_words: KeyedNumbers
    context_weights: Floats
    """A row for each of `CONTEXT_WEIGHTS`, flattened. `context_words` gives a word's column; column 0 is zeros."""
    weights: Floats
    """A row for each of `MODELS` and a column for each of `FEATURES`, flattened."""


def sense_keys(spelling: Hashes, concept: Ints) -> Hashes:
    return (spelling + concept.astype(np.uint64)) * BASE


def collocation_keys(word: Hashes, next_word: Hashes) -> Hashes:
    return word * BASE * BASE - next_word


@dataclass(frozen=True)
class Lexicon:
    keys: Hashes
    """Of every term and every beginning of a term, sorted."""
    sieve: np.ndarray
    """Bits that are set for the leading bits of each key, so that most misses need no search."""
    continues: Mask
    """Some longer term begins with this key."""
    sense_bounds: Ints
    """Key i has senses `sense_bounds[i]` to `sense_bounds[i + 1]`, the likeliest first."""

    concept: Ints
    cased_key: Hashes
    """Of a symbol, whose letter case matters; 0 for words."""
    gaps: Ints
    """The most spaces that the text may have between the term's words: "men in" is not "menin"."""
    rank: Ints
    length: Ints
    """In letters and digits."""
    doubt: Ints
    english: Mask
    """In lower case, the term is an ordinary word, as CAT is."""
    word_class: Ints
    """Of a term that is one word of the English dictionary; else `NOWHERE`."""
    lettered: Mask
    """Run together or spaced otherwise, it may be ordinary words: lamin A as "lamina", ara-T as "a rat"."""
    signs: Ints
    """The plus and minus signs that the text must have, as in `Spans`; 0 if any will do."""

    ids: pa.Array
    names: pa.Array
    traits: Ints
    parent_bounds: Ints
    parents: Ints
    """Concept i is a kind of `parents[parent_bounds[i]:parent_bounds[i + 1]]`."""
    mesh_records: KeyedNumbers
    """The concept of each MeSH record, by the hash of its `ui`."""
    english_words: EnglishWords
    """A copy, so that a worker need not load the package that has them."""
    word_classes: KeyedNumbers
    """The `WordClass` of each of those words, plus 1, under its key."""
    gene_words: Hashes
    ordinary_words: Hashes
    """The keys of the words in the lists of these names."""
    evidence: UsageEvidence

    def find(self, keys: Hashes) -> tuple[Ints, Ints]:
        """Which of the keys are known, and where they are in `self.keys`."""
        slot = sieve_slots(keys)
        likely = np.flatnonzero(self.sieve[slot >> 3] >> (slot.astype(np.uint8) & 7) & 1 != 0)
        likely = likely[np.argsort(keys[likely])]  # searches in order stay in the processor's cache
        sought = keys[likely]
        place = np.searchsorted(self.keys[:-1], sought)
        known = np.flatnonzero(self.keys[place] == sought)
        return likely[known], place[known]

    def places(self, keys: Hashes) -> Ints:
        """Where each key is in `self.keys`, or `NOWHERE`."""
        places = np.full(len(keys), NOWHERE)
        known, place = self.find(keys)
        places[known] = place
        return places

    def is_term(self, place: Ints) -> Mask:
        return (place != NOWHERE) & (self.sense_bounds[place + 1] > self.sense_bounds[place])

    def begins_a_term(self, place: Ints) -> Mask:
        return (place != NOWHERE) & self.continues[place]

    def is_from_user(self, sense: Ints) -> Mask:
        return (sense != NOWHERE) & (self.rank[sense] == Rank.CURATED)

    def is_a(self, concept: Ints, traits: int) -> Mask:
        return self.traits.take(concept) & traits != 0

    def descends(self, concept: Ints, ancestor: Ints) -> Mask:
        """Is each concept a kind of its supposed ancestor?"""
        found = np.zeros(len(concept), dtype=bool)
        pair = np.arange(len(concept))
        for _ in range(MAX_DEPTH):
            counts = self.parent_bounds[concept + 1] - self.parent_bounds[concept]
            above = self.parents[ranges(self.parent_bounds[concept], counts)]
            reached = np.sort(np.repeat(pair, counts) * len(self.traits) + above)
            pair, concept = np.divmod(reached[group_starts(reached)], len(self.traits))
            found[pair[concept == ancestor[pair]]] = True
        return found

    def serialize(self) -> pa.Buffer:
        columns = {name: pa.ListArray.from_arrays([0, len(values)], values) for name, values in _columns(self)}
        table = pa.table(columns)

        def write(sink: pa.NativeFile) -> int:
            with pa.ipc.new_file(sink, table.schema) as writer:
                writer.write_table(table)
            return int(sink.tell())

        content = pa.allocate_buffer(write(pa.MockOutputStream()))  # a buffer that grows is copied again and again
        write(pa.FixedSizeBufferWriter(content))
        return content


def sieve_slots(keys: Hashes) -> Ints:
    return (keys >> np.uint64(64 - SIEVE_BITS)).view(np.int64)


def open_lexicon(path: str | Path) -> Lexicon:
    batch = pa.ipc.open_file(pa.memory_map(str(path))).get_batch(0)

    def read(kind: Any, name: str) -> Any:
        if _is_container(kind):
            return kind(*(read(part, f"{name}.{field}") for field, part in get_type_hints(kind).items()))
        values = batch[name].values
        return values if kind is pa.Array else values.to_numpy().view(bool) if kind == Mask else values.to_numpy()

    return read(Lexicon, "lexicon")


def _columns(value: Any, name: str = "lexicon") -> Iterator[tuple[str, pa.Array]]:
    """Every array within the value, under a name such as `lexicon.evidence.clues.keys`."""
    if _is_container(type(value)):
        for field in get_type_hints(type(value)):
            yield from _columns(getattr(value, field), f"{name}.{field}")
    elif isinstance(value, np.ndarray):
        yield name, pa.array(value.view(np.uint8) if value.dtype == bool else value)  # Arrow would pack them as bits
    else:
        yield name, value


def _is_container(kind: Any) -> bool:
    return kind in (Lexicon, UsageEvidence, KeyedNumbers, WordSets, EnglishWords)
