"""Reading by columns must give what lxml's tree gives, however the XML is spelt and wherever a chunk ends."""

import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from udfs.errors import InputError
from udfs.xml.columns import Outline
from udfs.xml.markup import plain_text
from udfs.xml.parsing import SAFE
from udfs.xml.pieces import PIECE_BYTES, stream_pieces

LAYOUTS = {"all": ["r"]}
NAMES = "a", "ab", "é"
PROLOGS = "", "\ufeff", '<?xml version="1.0"?>\n<!-- <r> --><!DOCTYPE all SYSTEM "a>b.dtd" [<!ELEMENT r ANY>]>\n'
TEXTS = (
    *("word", " ", "\r\n", "β", "1 > 0", "it's", '"', "&lt;a&gt;", "&#x3b1;", "&amp;"),
    *("<!-- </r> <a> ' -->", "<?pi <a> ?>", "<?pi?>", "<![CDATA[</a><!-- & ]]>", "<![CDATA[]]>"),
)
ATTRIBUTES = "", " ", ' k="v"', " k = 'a>b'", ' j="/>" k="it\'s &amp; >>"', '\n k="x\ny"'


def elements(names, content):
    def spell(name, attributes, inside):
        return f"<{name}{attributes}>{''.join(inside)}</{name} >" if inside else f"<{name}{attributes}/>"

    return st.builds(spell, st.sampled_from(names), st.sampled_from(ATTRIBUTES), st.lists(content, max_size=4))


CONTENT = st.recursive(st.sampled_from(TEXTS), lambda inner: elements(NAMES, inner), max_leaves=8)
BODIES = st.lists(elements(["r"], CONTENT) | st.sampled_from(TEXTS), max_size=5).map("".join)


class Trickle(io.BytesIO):
    """Gives the opening whole, and then a few bytes at a time."""

    def __init__(self, opening, rest, step):
        super().__init__(opening + rest)
        self.opening, self.step = len(opening), step

    def read(self, _):
        return super().read(self.step if self.tell() else self.opening)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(PROLOGS), BODIES, st.integers(1, 60))
def test_columns_agree_with_the_tree(prolog, body, step):
    opening, rest = f"{prolog}<all>".encode(), f"{body}<r/></all><!-- end -->".encode()
    expected = etree.fromstring(opening + rest, etree.XMLParser(**SAFE))[:]
    found = Outline(list(stream_pieces(Trickle(opening, rest, step), LAYOUTS, ""))).records()
    while expected:
        assert found.text().to_pylist() == [plain_text(element) for element in expected]
        assert found.attributes("k")[0].to_pylist() == [element.get("k") for element in expected]
        assert found.is_named("ab").tolist() == [element.tag == "ab" for element in expected]
        found = found.each().children(*NAMES)
        assert found.row.tolist() == [row for row, element in enumerate(expected) for _ in element]
        expected = [child for element in expected for child in element]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(BODIES, st.integers(0, 1000), st.sampled_from([b"", b"<", b">", b"&", b'"', b"/", b"\xff", b"\x01"]))
def test_what_lxml_refuses_is_refused(body, place, damage):
    content = f"<r k='v'>{body}</r><r/>".encode()
    place %= len(content)
    content = b"%b%b%b</all>" % (content[:place], damage, content[place + 1 :])
    try:
        records = etree.fromstring(b"<all>" + content, etree.XMLParser(**SAFE))[:]
    except etree.XMLSyntaxError:
        records = None
    pieces = stream_pieces(Trickle(b"<all>", content, 7), LAYOUTS, "")
    if records and all(record.tag == "r" for record in records):
        assert len(Outline(list(pieces)).records()) == len(records)
    else:
        with pytest.raises(InputError):
            list(pieces)


def test_a_large_file_is_never_held_whole():
    content = b"<all>%b</all>" % (b"<r>%b</r>" % (b"x" * 1000) * 5000)
    sizes = [piece.size for piece in stream_pieces(io.BytesIO(content), LAYOUTS, "")]
    assert max(sizes) < PIECE_BYTES + 2000 < len(content) / 4
