"""Parses a PubMed query. Operators have no precedence: they apply from left to right."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple, NoReturn

from udfs.errors import InputError
from udfs.query.fields import DATE_FIELDS, NAME_FIELDS, Field, Tag, parse_tag
from udfs.query.words import WILDCARD, key_of

OPERATORS = ("AND", "OR", "NOT")
MAX_CHARACTERS = 1_000_000
MAX_DEPTH = 100
CHARACTERS_SHOWN = 30

_STRAIGHT_QUOTES = str.maketrans(dict.fromkeys("“”„‟«»＂", '"') | dict.fromkeys("‘’", "'"))
_TOKEN = re.compile(
    r"""(?P<quoted>"[^"]*") | (?P<tag>\[[^\[\]]*\]) | (?P<open>\() | (?P<close>\))
      | (?P<word>[^\s"()\[\]]+) | (?P<stray>\S)""",
    re.VERBOSE,
)
_STRAY = {'"': "This quote is never closed", "[": "This [ is never closed", "]": "This ] closes nothing"}
_SYMBOLS = {"&&": "AND", "||": "OR", "|": "OR"}


@dataclass(frozen=True)
class Term:
    text: str
    quoted: bool = False
    tag: Tag | None = None


@dataclass(frozen=True)
class Group:
    first: "Node"
    steps: tuple[tuple[str, "Node"], ...]
    """Each operator, and what it joins to all that came before."""


Node = Term | Group


class _Token(NamedTuple):
    kind: str
    text: str
    start: int


def parse(query: str) -> Node:
    if len(query) > MAX_CHARACTERS:
        raise InputError(f"The query is longer than {MAX_CHARACTERS:,} characters. Give a list of PMIDs as `pmids`.")
    if not query.strip():
        raise InputError("The query is empty. Leave it out to take the whole store.")
    parser = _Parser(query.translate(_STRAIGHT_QUOTES))
    node = parser.sequence(depth=0)
    if parser.next.kind != "end":
        parser.fail("This ) closes nothing")
    return node


class _Parser:
    def __init__(self, query: str) -> None:
        self.query = query
        tokens = [_Token(str(found.lastgroup), found[0], found.start()) for found in _TOKEN.finditer(query)]
        if stray := next((token for token in tokens if token.kind == "stray"), None):
            self.fail(_STRAY[stray.text], stray)
        self.tokens = deque(_with_operators([*tokens, _Token("end", "", len(query))]))

    @property
    def next(self) -> _Token:
        return self.tokens[0]

    def take(self, kind: str) -> _Token | None:
        return self.tokens.popleft() if self.next.kind == kind else None

    def fail(self, fault: str, token: _Token | None = None) -> NoReturn:
        start = (token or self.next).start
        first = max(0, start - CHARACTERS_SHOWN)
        shown = re.sub(r"\s", " ", self.query[first : start + CHARACTERS_SHOWN])
        raise InputError(f"{fault}, at character {start + 1:,} of the query:\n  {shown}\n  {' ' * (start - first)}^")

    def sequence(self, depth: int) -> Node:
        first, steps = self.operand(depth), []
        while self.next.kind not in ("close", "end"):
            operator = token.text if (token := self.take("operator")) else "AND"
            if operator == "AND" and self.next[:2] == ("operator", "NOT"):
                operator = self.tokens.popleft().text
            steps.append((operator, self.operand(depth)))
        return Group(first, tuple(steps)) if steps else first

    def operand(self, depth: int) -> Node:
        if opening := self.take("open"):
            if depth == MAX_DEPTH:
                self.fail(f"Parentheses are nested more than {MAX_DEPTH} deep", opening)
            inner = self.sequence(depth + 1)
            if not self.take("close"):
                self.fail("This ( is never closed", opening)
            return _tagged(inner, self.tag())
        term = self.term()
        if term.tag and term.tag.field in (*DATE_FIELDS, Field.PMID) and self.next.text.startswith(":"):
            return self.range_from(term)
        return term

    def term(self) -> Term:
        first = self.next
        if self.take("quoted"):
            # "Heading"/qualifier, and the range "2020":"2024"
            rest = self.words() if self.next.kind == "word" and self.next.text[0] in "/:" else ""
            if rest in ("/", ":") and (second := self.take("quoted")):
                rest += second.text[1:-1]
            if self.next.text == WILDCARD:
                rest += self.tokens.popleft().text
            term = Term(first.text[1:-1].strip() + rest, quoted=True)
        elif first.kind == "word":
            term = Term(self.words())
        elif first.kind == "tag":
            self.fail("A tag must follow its term")
        elif first.text == "NOT":
            self.fail("NOT needs a term before it, such as all[sb]")
        else:
            self.fail("A term is missing")
        # Folding takes a third of a second to load, for which a fault of syntax should not wait.
        if not any(map(str.isalnum, term.text if term.text.isascii() else key_of(term.text))):
            self.fail("This term has no letter or digit", first)
        if re.fullmatch(r"#\d+", term.text):
            self.fail("There is no search history here. Put the earlier search in parentheses", first)
        return replace(term, tag=self.tag())

    def words(self) -> str:
        return " ".join(token.text for token in iter(lambda: self.take("word"), None))

    def tag(self) -> Tag | None:
        return parse_tag(token.text[1:-1]) if (token := self.take("tag")) else None

    def range_from(self, start: Term) -> Term:
        """PubMed itself writes a range as "2020"[dp] : "2024"[dp]."""
        colon = self.tokens.popleft()
        if colon.text != ":":
            self.tokens.appendleft(_Token("word", colon.text[1:], colon.start + 1))
        end = self.term()
        if end.tag != start.tag:
            self.fail("Both ends of a range need the same tag", colon)
        return replace(start, text=f"{start.text}:{end.text}")


def _with_operators(tokens: list[_Token]) -> Iterator[_Token]:
    """Operators come in any letter case, but "and" within `wounds and injuries[mh]` is part of the name."""
    runs = [list(run) for _, run in groupby(map(_as_capitals_operator, tokens), lambda token: token.kind == "word")]
    for run, following in zip(runs, [*runs[1:], runs[-1]], strict=True):
        tagged = following[0].kind == "tag"
        is_name = tagged and parse_tag(following[0].text[1:-1]).field in NAME_FIELDS
        for token in run:
            word = token.text.upper()
            in_name = is_name and word != "OR" and token is not run[0]
            is_term = tagged and token is run[-1]
            is_operator = token.kind == "word" and word in OPERATORS and not (in_name or is_term)
            yield _Token("operator", word, token.start) if is_operator else token


def _as_capitals_operator(token: _Token) -> _Token:
    text = _SYMBOLS.get(token.text, token.text)
    return _Token("operator", text, token.start) if text in OPERATORS else token


def _tagged(node: Node, tag: Tag | None) -> Node:
    """A tag after parentheses goes to each term in them that has none."""
    if tag is None:
        return node
    if isinstance(node, Term):
        return replace(node, tag=node.tag or tag)
    return Group(_tagged(node.first, tag), tuple((operator, _tagged(item, tag)) for operator, item in node.steps))
