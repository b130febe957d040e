"""Plain text from elements that hold inline markup or MathML."""

import re

from udfs.xml.parsing import Element

# An element that is parsed apart from its file can have lost what its prefix stands for. PubMed has no other.
_MATHML = re.compile(r"(?:\{http://www.w3.org/1998/Math/MathML\}|\w+:)(.+)")
_LINE_BREAK = re.compile(r"[ \t\r]*\n\s*")
_EXPONENT = re.compile(r"\s*[-+−–]?\s*\.?\d")
_SECOND_RENDERINGS = {"annotation", "annotation-xml"}
_MATH_OPERATORS = {"msup": "^", "mfrac": "/"}
_MATH_GRIDS = {"mtable", "mtr"}


def plain_text(element: Element) -> str:
    text = _flatten(element) if len(element) else element.text or ""
    return (_LINE_BREAK.sub(" ", text) if "\n" in text else text).strip()


def _flatten(element: Element) -> str:
    if _math_name(element):
        return _formula(element)
    text = element.text or ""
    for child in element:
        inner = _flatten(child)
        # Only a number raised to a number needs a sign: 10^3 is not 103, but p27Kip1 and Ca2+ are names.
        if child.tag == "sup" and text[-1:].isdigit() and _EXPONENT.match(inner):
            text += "^"
        text += inner + (child.tail or "")
    return text


def _formula(element: Element) -> str:
    """MathML on one line. White space between its elements is only layout."""
    name = _math_name(element)
    if not len(element):
        return " " if name == "mspace" else element.text or ""
    operator = _MATH_OPERATORS.get(name)
    terms = [(element.text or "").strip()]
    for child in element:
        if _math_name(child) not in _SECOND_RENDERINGS:
            terms.append(f"({_formula(child)})" if operator and len(child) > 1 else _formula(child))
        terms.append((child.tail or "").strip())
    return (operator or " " * (name in _MATH_GRIDS)).join(filter(None, terms))


def _math_name(element: Element) -> str:
    found = _MATHML.match(str(element.tag))
    return found[1] if found else ""
