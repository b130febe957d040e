"""MeSH's qualifiers as a query names them, and their families."""

from functools import cache

from udfs.medline.qualifiers import QUALIFIERS
from udfs.query.words import key_of

_NAME_OF_CODE = {qualifier.code: qualifier.name for qualifier in QUALIFIERS}


@cache
def qualifier_names() -> dict[str, str]:
    """By key, with "&" or with "and"."""
    names = _NAME_OF_CODE.values()
    return {key_of(spelling): name for name in names for spelling in (name, name.replace("&", "and"))}


def qualifier_called(key: str) -> str | None:
    return qualifier_names().get(key) or _NAME_OF_CODE.get(key)


def qualifier_family(name: str) -> set[str]:
    """The qualifier, and the narrower ones that its search takes in."""
    return {name, *(qualifier.name for qualifier in QUALIFIERS if name in map(_NAME_OF_CODE.get, qualifier.broader))}
