"""lxml with no entities and no network, and errors that name what is wrong with a file."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from lxml import etree

from udfs.errors import InputError

Element = etree._Element
Layouts = Mapping[str, Sequence[str]]
"""The tags of the records under each acceptable root. A root that is its own record lists itself."""

HEAD_BYTES = 1 << 16
MAX_RECORD_BYTES = 32 << 20  # the largest real citations, with thousands of authors, take a few MB
SAFE: dict[str, Any] = {
    "resolve_entities": False,
    "load_dtd": False,
    "no_network": True,
    "huge_tree": False,  # keeps libxml2's limits: 256 levels of nesting, 10 MB in one text
    "remove_comments": True,
    "remove_pis": True,
}


def parse_records(content: bytes, layouts: Layouts, kind: str) -> list[Element]:
    """The records of a small file, as trees. `kind` names such a file in errors."""
    parser = etree.XMLParser(**SAFE)
    with naming_damage():
        record_tags = layouts[str(read_root(content[:HEAD_BYTES], layouts, kind).tag)]
        feed(parser, content)
        root = parser.close()
    records = [root] if root.tag in record_tags else root[:]
    require_records((str(record.tag) for record in records), record_tags)
    return records


def require_records(found: Iterable[str], record_tags: Sequence[str]) -> None:
    for tag in found:
        if tag not in record_tags:
            raise InputError(f"holds <{tag}> where a record should be")


@contextmanager
def naming_damage() -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        raise InputError(f"is cut short, damaged or past a limit of XML size or nesting: {error.msg}") from None


def read_root(head: bytes, layouts: Layouts, kind: str) -> Element:
    """The root that these first bytes open, if it is one of the layouts."""
    # Lenient, so that a web page is recognised as one even though it is not well-formed.
    root = etree.fromstring(head, etree.XMLParser(recover=True, **SAFE))
    if root is None:
        raise InputError("holds no XML element")
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise InputError("declares XML entities, which are never expanded")
    if root.tag not in layouts:
        found = "an HTML page" if str(root.tag).lower().endswith("html") else f"XML with the root <{root.tag!s}>"
        raise InputError(f"is {found}, not {kind}")
    return root


def feed(parser: "etree.XMLParser[Any]", chunk: bytes) -> None:
    parser.feed(chunk)
    # The parser only warns of these when the file names a DTD, and the text after one would be lost.
    for entry in parser.feed_error_log:
        if entry.type == etree.ErrorTypes.WAR_UNDECLARED_ENTITY:
            raise InputError(f"uses an XML entity, which is never expanded: {entry.message}, line {entry.line}")


def limit_record(size: int) -> None:
    if size > MAX_RECORD_BYTES:
        raise InputError(f"holds a record of more than {MAX_RECORD_BYTES >> 20} MB")
