"""Reads a file of rules, and compiles its words and patterns for the engine."""

import operator
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from importlib.resources import files
from typing import Any, NamedTuple

from udfs.errors import InputError
from udfs.mentions.lexicon import TRAITS
from udfs.predications.english import English
from udfs.predications.patterns import Argument, Pattern, parse_pattern

SECTIONS = ("words", "carriers", "types", "macros", "constructions", "rules")
RULE_FILES = ("words.toml", "syntax.toml", "rules.toml")
RULE_KEYS = {
    "relations": list,
    "verbs": str,
    "nouns": str,
    "patterns": dict,
    "needs_hierarchy": bool,
    "yields_to": str,
    "implied": str,
    "unless_lessened": bool,
}
IMPLIED_SUBJECTS = ("titled", "blamed")
MAX_MACRO_DEPTH = 8


class Kind(NamedTuple):
    """A test of a concept's traits, written as `drug|therapy+broad-generic`."""

    any_of: int
    all_of: int = 0
    none_of: int = 0


class Relation(NamedTuple):
    subject: Kind
    predicate: str
    object: Kind


@dataclass(frozen=True)
class Rule:
    relations: list[Relation]
    """The first that fits a pair of arguments gives their predicate."""
    patterns: list[Pattern]
    needs_hierarchy: bool
    """The vocabulary must have the subject as a kind of the object."""
    yields_to: list[str]
    """It is silent where the abstract gives the same two concepts one of these predicates."""
    unless_lessened: bool
    """It is silent where a word such as "lower" or "inversely" comes shortly before the object."""
    implied: str | None
    """Where its subject is found, if not in its pattern: one of `IMPLIED_SUBJECTS`."""

    @cached_property
    def subjects(self) -> int:
        return _union(relation.subject.any_of for relation in self.relations)

    @cached_property
    def objects(self) -> int:
        return _union(relation.object.any_of for relation in self.relations)

    def wanted(self, argument: Argument) -> int:
        """The traits of which the argument must have one."""
        return self.subjects if argument.is_subject else self.objects


@dataclass(frozen=True)
class Grammar:
    english: English
    rules: list[Rule]
    """The first that relates two mentions is the only one that does."""

    @cached_property
    def predicates(self) -> list[str]:
        return sorted({relation.predicate for rule in self.rules for relation in rule.relations})

    @cached_property
    def pattern_names(self) -> list[str]:
        return [pattern.name for rule in self.rules for pattern in rule.patterns]


def packaged_rules() -> str:
    return "\n".join(files(__package__).joinpath(name).read_text("utf-8") for name in RULE_FILES)


def compile_grammar(text: str) -> Grammar:
    """A section that the text lacks is taken from the packaged rules."""
    try:
        source = tomllib.loads(packaged_rules()) | tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"The rules are not valid TOML: {error}.") from None
    _check_shape(source)
    types, english, rules = _types(source["types"]), English(source["words"], source["carriers"]), []
    for name, rule in source["rules"].items():
        try:
            rules.append(_rule(name, rule, source, types, english))
        except InputError as error:
            raise InputError(f"The rule `{name}` {error}.") from None
    return Grammar(english, rules)


def _rule(
    name: str, rule: Mapping[str, Any], source: Mapping[str, Any], types: Mapping[str, int], english: English
) -> Rule:
    relations = [_relation(written, types) for written in rule["relations"]]
    if (implied := rule.get("implied")) not in (None, *IMPLIED_SUBJECTS):
        raise InputError(f"has `implied = {implied!r}`. Use {' or '.join(IMPLIED_SUBJECTS)}")
    macros = source["macros"] | {key: "/".join(rule[key].split()) for key in ("verbs", "nouns") if key in rule}
    patterns = [
        parse_pattern(label, _expand(written, macros), english, partial(_traits, types=types), has_subject=not implied)
        for label, written in _patterns(name, rule, source["constructions"])
    ]
    if not patterns:
        raise InputError("has no pattern, as [constructions] has none for its `verbs` or `nouns`")
    return Rule(
        relations,
        patterns,
        needs_hierarchy=rule.get("needs_hierarchy", False),
        yields_to=rule.get("yields_to", "").split(),
        unless_lessened=rule.get("unless_lessened", False),
        implied=implied,
    )


def _types(unions: Mapping[str, str]) -> dict[str, int]:
    types = dict(TRAITS)
    for name, members in unions.items():
        try:
            types[name] = _union(_traits(member, types) for member in members.split())
        except InputError as error:
            raise InputError(f"The type `{name}` of the rules {error}.") from None
    return types


def _check_shape(source: Mapping[str, Any]) -> None:
    if unknown := source.keys() - set(SECTIONS):
        raise InputError(f"The rules have a section `{min(unknown)}`. The sections are: {', '.join(SECTIONS)}.")
    for name in SECTIONS:
        if not (isinstance(source[name], dict) and source[name]):
            raise InputError(f"[{name}] of the rules should be a table, and not an empty one.")
    tables = {name: source[name] for name in ("words", "carriers", "types", "macros")}
    for name, table in (tables | source["constructions"]).items():
        if not _is_table_of_text(table):
            raise InputError(f"Every value in [{name}] of the rules should be a string.")
    for name, rule in source["rules"].items():
        if not _is_rule(rule):
            raise InputError(
                f"The rule `{name}` needs a list `relations`, and a string `verbs` or `nouns` or a table `patterns`. "
                f"Its keys may be: {', '.join(RULE_KEYS)}."
            )


def _is_table_of_text(table: Any) -> bool:
    return isinstance(table, dict) and all(isinstance(value, str) for value in table.values())


def _is_rule(rule: Any) -> bool:
    return (
        isinstance(rule, dict)
        and all(isinstance(value, RULE_KEYS.get(key, ())) for key, value in rule.items())
        and bool(rule.get("relations"))
        and any(rule.get(key) for key in ("verbs", "nouns", "patterns"))
        and _is_table_of_text(rule.get("patterns", {}))
    )


def _patterns(name: str, rule: Mapping[str, Any], constructions: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    shared = [constructions.get(key, {}) for key in ("verbs", "nouns") if key in rule]
    for patterns in [*shared, rule.get("patterns", {})]:
        yield from ((f"{name}.{label}", written) for label, written in patterns.items())


def _expand(pattern: str, macros: Mapping[str, str]) -> str:
    for _ in range(MAX_MACRO_DEPTH):
        pattern = re.sub(r"<(\w+)>", lambda use: macros.get(use[1], use[0]), pattern)
    if left := re.search(r"<\w+>", pattern):
        raise InputError(f"uses {left[0]}, which is no macro or is defined by itself")
    return pattern


def _relation(written: object, types: Mapping[str, int]) -> Relation:
    parts = re.fullmatch(r"(\S+) +([A-Z_]+) +(\S+)", str(written))
    if parts is None:
        raise InputError(f"has the relation {written!r}. Write it as `drug TREATS disease`")
    return Relation(_kind(parts[1], types), parts[2], _kind(parts[3], types))


def _kind(written: str, types: Mapping[str, int]) -> Kind:
    terms = re.findall(r"([|+-]?)([^|+-]+)", written)
    return Kind(*(_union(_traits(name, types) for sign, name in terms if (sign or "|") == of) for of in "|+-"))


def _traits(name: str, types: Mapping[str, int]) -> int:
    if name not in types:
        raise InputError(f"names the type `{name}`, which is not one of: {', '.join(types)}")
    return types[name]


def _union(masks: Iterator[int]) -> int:
    return reduce(operator.or_, masks, 0)
