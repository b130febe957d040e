"""Applies the rules to a batch's mentions, and settles which of them has the last word on each pair."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Ints, Mask, concatenate, pair_keys, run_starts, take, to_numpy
from udfs.mentions.find import Mentions
from udfs.mentions.lexicon import TRAITS, Lexicon
from udfs.predications.clauses import read_clauses
from udfs.predications.engine import Engine
from udfs.predications.grammar import Grammar
from udfs.predications.implied import implied_pairs, in_abstract
from udfs.predications.phrases import find_phrases
from udfs.text.tokens import Tokens

LESSENING_REACH = 6  # tokens, as in "inversely associated with the severity of atrophy"


class Predications(NamedTuple):
    """Indices: of mentions, and of the grammar's `predicates` and `pattern_names`."""

    subject: Ints
    predicate: Ints
    object: Ints
    negated: Mask
    pattern: Ints


def find_predications(mentions: Mentions, tokens: Tokens, lexicon: Lexicon, grammar: Grammar) -> Predications:
    # Abstract notions are never arguments, and their words ("risk factor") may be a pattern's.
    concrete = np.flatnonzero(~lexicon.is_a(mentions.concept, TRAITS["concept"]))
    found = _first_for_each_pair(_apply_rules(take(mentions, concrete), tokens, lexicon, grammar))
    found = found._replace(subject=concrete[found.subject], object=concrete[found.object])
    found = take(found, mentions.concept[found.subject] != mentions.concept[found.object])
    return take(found, ~_overruled(found, mentions, tokens, grammar))


def asserts_a_cause(found: Predications, grammar: Grammar) -> Mask:
    return (np.array(grammar.predicates) == "CAUSES")[found.predicate] & ~found.negated


def _apply_rules(mentions: Mentions, tokens: Tokens, lexicon: Lexicon, grammar: Grammar) -> Predications:
    items = read_clauses(tokens, mentions, grammar.english)
    traits = lexicon.traits[mentions.concept]
    phrases = find_phrases(items, np.append(traits, np.int32(0)).take(items.mention), grammar.english)
    engine = Engine(items, phrases, grammar.english)
    found, blamed, earlier_patterns = [], np.zeros(len(traits), dtype=bool), 0
    for rule in grammar.rules:
        pairs = implied_pairs(rule, engine, blamed, traits, mentions, tokens) if rule.implied else engine.apply(rule)
        if rule.needs_hierarchy:
            pairs = take(pairs, lexicon.descends(mentions.concept[pairs.subject], mentions.concept[pairs.object]))
        if rule.unless_lessened:
            pairs = take(pairs, ~_is_lessened(mentions.first[pairs.object], tokens, grammar))
        predicate = np.array([grammar.predicates.index(each.predicate) for each in rule.relations])[pairs.relation]
        made = Predications(pairs.subject, predicate, pairs.object, pairs.negated, earlier_patterns + pairs.pattern)
        if not rule.implied:
            blamed[made.subject[asserts_a_cause(made, grammar)]] = True
        found.append(made)
        earlier_patterns += len(rule.patterns)
    return concatenate(found)


def _is_lessened(token: Ints, tokens: Tokens, grammar: Grammar) -> Mask:
    earlier = np.maximum(token[:, None] - np.arange(1, LESSENING_REACH + 1), 0)
    words = pc.utf8_lower(tokens.words.take(tokens.word[earlier.ravel()]))
    lessens = to_numpy(pc.is_in(words, pa.array(grammar.english.lessening, pa.string()))).reshape(earlier.shape)
    return (lessens & (earlier < token[:, None]) & (tokens.sentence[earlier] == tokens.sentence[token, None])).any(
        axis=1
    )


def _first_for_each_pair(found: Predications) -> Predications:
    earlier, later = np.minimum(found.subject, found.object), np.maximum(found.subject, found.object)
    order = np.lexsort((later, earlier))
    return take(found, order[run_starts(earlier[order], later[order])])


def _overruled(found: Predications, mentions: Mentions, tokens: Tokens, grammar: Grammar) -> Mask:
    """Does the abstract give the same two concepts a predicate that the rule yields to?"""
    yields = np.array([[each in rule.yields_to for each in grammar.predicates] for rule in grammar.rules])
    yields = np.repeat(yields, [len(rule.patterns) for rule in grammar.rules], axis=0)
    _, subject = np.unique(in_abstract(found.subject, mentions, tokens), return_inverse=True)
    _, pair = np.unique(pair_keys(subject, mentions.concept[found.object]), return_inverse=True)
    asserted = np.zeros((len(pair), len(grammar.predicates)), dtype=bool)
    asserted[pair[~found.negated], found.predicate[~found.negated]] = True
    return (asserted[pair] & yields[found.pattern]).any(axis=1)
