"""What the index holds of a citation, and under which keys.

A word's key is the word and then a letter for its field, so one read finds it in every field. Any other key begins
with the name of its facet.
"""

from collections.abc import Iterator
from string import ascii_uppercase

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Ints, Mask, group_starts, pair_keys, parent_rows, ranges, to_numpy, whole
from udfs.index.postings import Postings
from udfs.query.authors import NAME_PARTS, Bylines
from udfs.query.citations import Citations, ReadColumns, Strings
from udfs.query.concordance import Sought
from udfs.query.conditions import Filled, major_qualifiers
from udfs.query.dates import DATES
from udfs.query.fields import WORD_FIELDS, QueryField
from udfs.query.journals import JOURNAL_COLUMNS
from udfs.text.phrases import FoldedWords

WORD_PATHS = WORD_FIELDS[QueryField.ALL]
LETTER_OF_PATH = dict(zip(WORD_PATHS, ascii_uppercase, strict=False))
NAMED_PATHS = (
    *("mesh.ui", "mesh.qualifiers.name", "substances.registry_number", "links.type"),
    *(
        f"{column}.{field}"
        for column in ("publication_types", "substances", "supplementary_concepts")
        for field in ("ui", "name")
    ),
    *JOURNAL_COLUMNS,
    *("languages", "status", "indexing_method", "volume", "issue", "doi", "pmcid", "article_number"),
)
FILLED_PATHS = ("abstract", "abstract_sections", "keywords", "book", "pmcid")

WORD, MAJOR, QUALIFIED, MAJOR_QUALIFIED = "word", "major", "qualified", "major qualified"
FILLED, AUTHOR_PLACE, JOURNALS, OVERLONG = "filled", "author place", "journals", "overlong"
ABSTRACT_WORDS = "abstract words"
"""Its postings have their number in the place of a position."""

POSITION_BITS = 16
"""A word's place is the number of its text within the field, and then so many bits for its position in that text."""
MAX_TEXTS = 1 << 15
LAST_DATE = 99_999_999
_BETWEEN_COLUMNS, _NULL = "\x1f", "\x1e"


def key(facet: str, value: str = "") -> str:
    return f"{facet}:{value}"


def date_key(name: str, date: int) -> str:
    return key(name, f"{date:08}")


def journals_of(keys: pa.Array) -> pa.Table:
    """The `JOURNAL_COLUMNS` that keys of the facet `JOURNALS` stand for."""
    lists = pc.split_pattern(pc.utf8_slice_codeunits(keys, len(key(JOURNALS))), _BETWEEN_COLUMNS)
    columns = [pc.list_element(lists, number) for number in range(len(JOURNAL_COLUMNS))]
    return pa.table([pc.if_else(pc.equal(column, _NULL), None, column) for column in columns], JOURNAL_COLUMNS)


def citation_postings(read: ReadColumns, count: int) -> Iterator[Postings]:
    citations = Citations(read, count, Sought.of([]))
    dated = (path for date in DATES.values() for path in date.paths)
    citations.columns([*WORD_PATHS, *NAMED_PATHS, *FILLED_PATHS, *dated])  # in one read
    for path in WORD_PATHS:
        yield from _words(citations.strings(path), path)
    for path in NAMED_PATHS:
        strings = citations.strings(path)
        yield _facet(path, strings.keys, strings.code, strings.row)
    for path in FILLED_PATHS:
        yield _flag(key(FILLED, path), np.flatnonzero(Filled((path,)).test(citations)))
    for name, date in DATES.items():
        dates, code = np.unique(np.clip(date.numbers(citations), 0, LAST_DATE + 1), return_inverse=True)
        row = np.flatnonzero(((dates > 0) & (dates <= LAST_DATE))[code])
        yield _facet(name, pc.utf8_lpad(pa.array(dates).cast(pa.string()), 8, "0"), code[row], row)
    yield from _headings(citations)
    yield from _authors(citations)
    names = citations.columns(JOURNAL_COLUMNS).select(JOURNAL_COLUMNS).columns
    joined = pc.binary_join_element_wise(*names, _BETWEEN_COLUMNS, null_handling="replace", null_replacement=_NULL)
    yield facet_of_values(JOURNALS, whole(joined), np.arange(count))


def facet_of_values(facet: str, values: pa.Array, row: Ints) -> Postings:
    """Record `row[i]` has `values[i]`."""
    strings = Strings.of(row, values.fill_null(""))
    return _facet(facet, strings.distinct, strings.code, row)


def _facet(facet: str, values: pa.Array, code: Ints, row: Ints, place: Ints | int = 0) -> Postings:
    return Postings.of(pc.binary_join_element_wise(key(facet), values, ""), code, row, place)


def _flag(name: str, row: Ints, place: Ints | int = 0) -> Postings:
    return Postings.of(pa.array([name]), np.zeros(len(row), np.int32), row, place)


def _numbers_within(row: Ints) -> Ints:
    """
    >>> _numbers_within(np.array([4, 4, 4, 7, 9, 9])).tolist()
    [0, 1, 2, 0, 0, 1]
    """
    every = np.arange(len(row))
    return every - np.maximum.accumulate(every * group_starts(row))


def _words(strings: Strings, path: str) -> Iterator[Postings]:
    letter, is_counted = LETTER_OF_PATH[path], path in WORD_FIELDS[QueryField.TITLE_ABSTRACT]
    words = FoldedWords.of(strings.distinct)
    # Authors share affiliations, and headings share qualifiers. Where words are not counted, once is enough.
    texts = np.sort(pair_keys(strings.row, strings.code)[np.diff(words.bounds)[strings.code] > 0])
    row, code = np.divmod(texts[group_starts(texts) | is_counted], 1 << 32)
    number, lengths = _numbers_within(row), np.diff(words.bounds)[code]
    fits: Mask = (number < MAX_TEXTS) & (lengths <= 1 << POSITION_BITS)
    yield _flag(key(OVERLONG, letter), row[~fits])
    row, code, number, lengths = row[fits], code[fits], number[fits], lengths[fits]
    if path == "abstract":
        yield _flag(key(ABSTRACT_WORDS), row, lengths)
    word = words.word[ranges(words.bounds[code], lengths)]
    values = pc.binary_join_element_wise(words.distinct, letter, "\t")
    yield _facet(WORD, values, word, np.repeat(row, lengths), ranges(number << POSITION_BITS, lengths))


def _headings(citations: Citations) -> Iterator[Postings]:
    uis, headings = citations.strings("mesh.ui"), citations.column("mesh").flatten()
    is_major = to_numpy(headings.field("major").fill_null(False))
    yield _facet(MAJOR, uis.keys, uis.code[is_major], uis.row[is_major])
    lists = headings.field("qualifiers")
    heading = parent_rows(lists)
    pairs = pc.binary_join_element_wise(lists.flatten().field("name"), uis.keys.take(uis.code[heading]), "/")
    yield facet_of_values(QUALIFIED, pairs, uis.row[heading])
    is_major = is_major[heading] & major_qualifiers(lists)
    yield facet_of_values(MAJOR_QUALIFIED, pairs.filter(is_major), uis.row[heading][is_major])


def _authors(citations: Citations) -> Iterator[Postings]:
    """An author's place is their number in the byline, which ties the parts of a name together."""
    bylines = Bylines(citations)
    row, number = bylines.row, _numbers_within(bylines.row)
    for part in NAME_PARTS:
        names = citations.strings(f"authors.{part}")
        named = np.flatnonzero(to_numpy(pc.not_equal(names.keys, ""))[names.code])
        yield _facet(part, names.keys, names.code[named], row[named], number[named])
    for place in 0, -1:
        placed = bylines.is_at(place)
        yield _flag(key(AUTHOR_PLACE, str(place)), row[placed], number[placed])
