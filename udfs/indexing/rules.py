"""The rules of rules.toml."""

import tomllib
from functools import cache
from importlib.resources import files

from pydantic import BaseModel, ConfigDict, Field

from udfs.vocabulary.tables import SemanticType


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class ConceptClass(_Section):
    types: tuple[SemanticType, ...] = ()
    branches: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    not_only_in: tuple[str, ...] = ()


class IndexingRole(_Section):
    of: str
    qualifiers: tuple[str, ...] = Field((), alias="with")
    unless: tuple[str, ...] = ()
    starred: bool = False


class IndexingRule(_Section):
    subject: IndexingRole
    predicate: str
    object: IndexingRole
    confidence: float


class IndexingRules(_Section):
    classes: dict[str, ConceptClass]
    rules: dict[str, IndexingRule]


@cache
def packaged_rules() -> IndexingRules:
    return IndexingRules(**tomllib.loads(files(__package__).joinpath("rules.toml").read_text(encoding="utf-8")))
