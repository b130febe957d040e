"""Reads a file of the concepts, variants and statements to watch."""

import re

from udfs.errors import InputError, WrongKindError
from udfs.files.text import split_lines
from udfs.sheets import Sheet, find_sheet
from udfs.wordlists import parse_entries, parse_word_list

MOST_ENTRIES = 5000
_HEADING = re.compile(
    r"watch(ed|_?list)?|(concept|statement|variant|gene|drug|disease|term|name|symbol)s?(_(name|symbol|id))?"
)


def parse_watch_list(text: str) -> list[str]:
    r"""One entry on each line, or a table. Every column with a heading such as Gene or Drug is read.

    >>> parse_watch_list("My list\nGene;Drug;Note\nCYP2C19;clopidogrel;urgent\nTPMT;;")
    ['CYP2C19', 'clopidogrel', 'TPMT']
    >>> parse_watch_list("Concept\nDiabetes Mellitus, Type 2\nTREATS gout  # for Ann")
    ['Diabetes Mellitus, Type 2', 'TREATS gout']
    """
    sheet = find_sheet(split_lines(text), lambda columns: any(map(_HEADING.fullmatch, columns)))
    cells = _cells(sheet) if sheet else parse_entries(text)
    entries = list(dict.fromkeys(" ".join(cell.split()) for cell in cells))
    if not entries:
        raise WrongKindError("names nothing to watch")
    if len(entries) > MOST_ENTRIES:
        raise InputError(f"has {len(entries):,} entries, and a watch list may have {MOST_ENTRIES:,}")
    return entries


def _cells(sheet: Sheet) -> list[str]:
    if len(sheet.columns) == 1:
        return [entry for entry in parse_entries("\n".join(sheet.lines)) if entry.lower() != sheet.columns[0]]
    wanted = [place for place, heading in enumerate(sheet.columns) if _HEADING.fullmatch(heading)]
    rows = (cells for _, cells in sheet.rows() if not cells[0].startswith("#"))
    return parse_word_list("\n".join(cells[place] for cells in rows for place in wanted))
