"""Streams the records of a large XML file in constant memory, with no entities and no network."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import IO, Any

from lxml import etree

from udfs.errors import InputError

Element = etree._Element
Layouts = Mapping[str, Sequence[str]]
"""The tags of the records under each acceptable root. A root that is its own record lists itself."""

CHUNK_BYTES = 1 << 16
MAX_RECORD_BYTES = 32 << 20  # the largest real citations, with thousands of authors, take a few MB
SAFE: dict[str, Any] = {
    "resolve_entities": False,
    "load_dtd": False,
    "no_network": True,
    "huge_tree": False,  # keeps libxml2's limits: 256 levels of nesting, 10 MB in one text
    "remove_comments": True,
    "remove_pis": True,
}


def stream_records(stream: IO[bytes], layouts: Layouts, kind: str) -> Iterator[Element]:
    """Each record as a tree, valid until the next is asked for. `kind` names such a file in errors."""
    head = stream.read(CHUNK_BYTES)
    with naming_damage():
        root = str(read_root(head, layouts, kind).tag)
        for record in _records(head, stream, root, is_set=root not in layouts[root]):
            if record.tag not in layouts[root]:
                raise InputError(f"holds <{record.tag!s}> on line {record.sourceline}, where a record should be")
            yield record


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


def _records(chunk: bytes, stream: IO[bytes], root_tag: str, is_set: bool) -> Iterator[Element]:
    """The root's children, or the root itself where it is a lone record."""
    # Every child but the last is complete, so no event is needed for them, and the parser stays in C.
    parser = etree.XMLPullParser(["start"], tag=root_tag, **SAFE)
    feed(parser, chunk)
    _, root = next(parser.read_events())
    unfinished_bytes = 0
    while chunk:
        unfinished_bytes += len(chunk)
        if len(root) > 1 and is_set:
            yield from root[:-1]
            del root[:-1]
            unfinished_bytes = 0
        limit_record(unfinished_bytes)
        feed(parser, chunk := stream.read(CHUNK_BYTES))
    parser.close()
    yield from root if is_set else [root]
