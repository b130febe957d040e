"""Turns a query's terms into conditions. Every fault in a query is found here or in its syntax."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from udfs.arrays import Mask
from udfs.errors import InputError
from udfs.query.authors import Authored
from udfs.query.citations import Citations, ReadColumns, column_names
from udfs.query.conditions import Condition, Dated, Filled, Named, Numbered, Phrase
from udfs.query.fields import (
    AUTHOR_PLACES,
    DATE_FIELDS,
    SUGGESTIONS,
    VALUE_FIELDS,
    WORD_FIELDS,
    Field,
    Tag,
    did_you_mean,
)
from udfs.query.indexing import Indexing
from udfs.query.logic import combined, joined, terms_of
from udfs.query.syntax import Group, Node, Term, parse
from udfs.query.thesaurus import Thesaurus
from udfs.query.untagged import Piece, forms_of, pieces, without_stop_words
from udfs.query.values import date_range, language_code, language_codes, pmid_ranges
from udfs.query.words import Sieve, key_of

PROPERTIES: dict[str, Condition] = {
    "hasabstract": Filled(("abstract",)),
    "hasstructuredabstract": Filled(("abstract_sections",)),
}
"""These need no tag."""
SUBSETS = PROPERTIES | {
    "fha": PROPERTIES["hasabstract"],
    "all": Filled(("pmid",)),
    "pubmed books": Filled(("book",)),
    "inprocess": Named(("status",), ("in process", "in data review")),
    "medline": Named(("status",), ("medline",)),
    "oldmedline": Named(("status",), ("oldmedline",)),
    "publisher": Named(("status",), ("publisher",)),
    "pubmednotmedline": Named(("status",), ("pubmed not medline",)),
}
FILTER_QUERIES = {
    **{name: f"{name}[mh:noexp]" for name in ("humans", "female", "male")},
    "animal": "animals[mh:noexp]",
    **{
        name.replace(" ", ""): f'"{name}"[pt]'
        for name in (
            "case reports",
            "clinical trial",
            "meta analysis",
            "randomized controlled trial",
            "review",
            "systematic review",
        )
    },
}
"""The filters of PubMed's side bar that are plain searches."""


@dataclass(frozen=True)
class Query:
    text: str
    condition: Condition
    sieve: Sieve
    words: frozenset[str]
    """The words that it searches for or names headings by, in lower case. Some may hold the wildcard `*`."""
    headings: frozenset[str]
    """The name of every heading and qualifier that it searches for, narrower ones included."""
    mappings: tuple[str, ...]
    """What its terms were taken for in MeSH."""
    notices: tuple[str, ...]

    @property
    def columns(self) -> list[str]:
        """Those of `citations` that `matches` may read."""
        return column_names(self.condition.paths)

    def matches(self, read: ReadColumns, count: int) -> Mask:
        """Which of so many citations match? `read` is not asked for a column that cannot change the answer."""
        return self.condition.test(Citations(read, count, self.sieve))


def translate(text: str, thesaurus: Thesaurus | None = None) -> Query:
    indexing = Indexing(thesaurus or Thesaurus())
    translator = _Translator(indexing)
    condition = translator.node(parse(text))
    sieve = Sieve.of(term.words for term in terms_of(condition) if isinstance(term, Phrase))
    words, headings = frozenset(translator.words), frozenset(indexing.headings)
    return Query(text, condition, sieve, words, headings, _distinct(indexing.mappings), _distinct(indexing.notices))


class _Translator:
    def __init__(self, indexing: Indexing) -> None:
        self.indexing = indexing
        self.words: set[str] = set()

    def node(self, node: Node) -> Condition:
        if isinstance(node, Group):
            first = self.node(node.first)
            return combined(first, [(operator, self.node(item)) for operator, item in node.steps])
        if node.tag in (None, Tag(Field.ALL)) and node.text.lower() in PROPERTIES:
            return PROPERTIES[node.text.lower()]
        if node.tag is None and not node.quoted:
            return self.untagged(node.text)
        return self.tagged(node, node.tag or Tag(Field.ALL))

    def tagged(self, term: Term, tag: Tag) -> Condition:
        field = tag.field
        if field == Field.PMID:
            if not (ranges := pmid_ranges(term.text)):
                raise InputError(f'"{term.text}" is not a PMID, nor a range of them.')
            return Numbered(ranges)
        if field in DATE_FIELDS:
            return Dated(DATE_FIELDS[field], *date_range(term.text))
        if field == Field.LANGUAGE:
            return Named(("languages",), (language_code(term.text),))
        key = key_of(term.text)
        if field == Field.FILTER:
            return self.filter(key)
        if field in AUTHOR_PLACES:
            return Authored(key, exact=term.quoted, place=AUTHOR_PLACES[field])
        if field in VALUE_FIELDS:
            return Named(VALUE_FIELDS[field], (key,))
        self.words.update(key.split())
        if field in WORD_FIELDS:
            return Phrase(WORD_FIELDS[field], tuple((word,) for word in key.split()), tag.within)
        return self.indexing.tagged(term.text, tag)

    def filter(self, key: str) -> Condition:
        if key in SUBSETS:
            return SUBSETS[key]
        if key in language_codes():
            return Named(("languages",), (language_codes()[key],))
        if query := FILTER_QUERIES.get(key.replace(" ", "")):
            return self.node(parse(query))
        known = [*SUBSETS, *FILTER_QUERIES]
        raise InputError(
            f'"{key}" is not a filter that citemill has. {did_you_mean(get_close_matches(key, known, SUGGESTIONS))}'
            f"It has the languages, and: {', '.join(known)}"
        )

    def untagged(self, text: str) -> Condition:
        if ranges := pmid_ranges(text):
            return Numbered(ranges)
        if self.indexing.is_qualified_heading(text):
            return self.tagged(Term(text), Tag(Field.HEADING))
        return joined("AND", [self.piece(piece) for piece in pieces(text, self.indexing.known)])

    def piece(self, piece: Piece) -> Condition:
        if piece.key in PROPERTIES:
            return PROPERTIES[piece.key]
        if piece.may_be_author:
            # A lone letter means something only beside its word, as in "factor V".
            parts = [Piece((piece.key,))] if len(piece.words[1]) == 1 else [Piece((word,)) for word in piece.words]
            return joined("OR", [Authored(piece.key), joined("AND", [self.piece(part) for part in parts])])
        mapped, names = self.indexing.untagged(piece.key)
        ways = [*mapped, self.anywhere(without_stop_words(piece.words))]
        ways += [self.anywhere(without_stop_words(key.split())) for key in map(key_of, names) if key != piece.key]
        if piece.key.isascii() and piece.key.isdigit() and len(piece.key) == len("YYYY"):
            ways.append(Dated(DATE_FIELDS[Field.PUBLISHED], *date_range(piece.key)))
        return joined("OR", ways)

    def anywhere(self, phrases: Sequence[str]) -> Condition:
        """Each of the phrases in any field, with its words in any of their forms."""
        searched = [tuple(map(forms_of, phrase.split())) for phrase in phrases]
        self.words.update(form for phrase in searched for forms in phrase for form in forms)
        return joined("AND", [Phrase(WORD_FIELDS[Field.ALL], phrase) for phrase in searched])


def _distinct(messages: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(messages))
