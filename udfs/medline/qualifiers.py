"""MeSH's qualifiers, which PubMed calls subheadings."""

from typing import NamedTuple

from udfs.wordlists import packaged_word_list


class Qualifier(NamedTuple):
    ui: str
    name: str
    code: str
    broader: list[str]
    """The codes of those whose search takes this one in."""


def _qualifier(ui: str, name: str, code: str, broader: str = "") -> Qualifier:
    return Qualifier(ui, name, code, broader.split())


QUALIFIERS = [_qualifier(*line.split("\t")) for line in packaged_word_list(__package__, "qualifiers.tsv")]
