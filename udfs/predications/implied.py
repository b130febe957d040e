"""Finds the subject that a sentence leaves unsaid: "Adverse events included rash" is about the title's drug."""

import numpy as np

from udfs.arrays import NOWHERE, Ints, Mask, index_in, pair_keys, ranges
from udfs.mentions.find import Mentions
from udfs.predications.engine import Engine, Pairs, relate
from udfs.predications.grammar import Rule
from udfs.text.tokens import Tokens


def implied_pairs(rule: Rule, engine: Engine, blamed: Mask, traits: Ints, mentions: Mentions, tokens: Tokens) -> Pairs:
    """What the abstract blames is preferred to whatever else its title names."""
    candidates = np.flatnonzero(traits & rule.subjects != 0)
    subjects = _titled(candidates, mentions, tokens)
    is_blamed = _same_concept(subjects, np.flatnonzero(blamed), mentions, tokens)
    row = tokens.row[mentions.first[subjects]]
    subjects = subjects[is_blamed if rule.implied == "blamed" else is_blamed | ~np.isin(row, row[is_blamed])]
    objects, pattern = engine.objects(rule)
    index, subjects = _with_subjects(objects, subjects, candidates, mentions, tokens)
    kept, relation = relate(rule, traits[subjects], traits[objects[index]])
    index = index[kept]
    return Pairs(subjects[kept], objects[index], relation, pattern[index], negated=np.zeros(len(index), dtype=bool))


def _titled(candidates: Ints, mentions: Mentions, tokens: Tokens) -> Ints:
    """Those of the candidate mentions that are in a title, each concept once."""
    token = mentions.first[candidates]
    in_title = candidates[tokens.sentence[token] == tokens.sentence[tokens.bounds[tokens.row[token]]]]
    return np.sort(in_title[np.unique(in_abstract(in_title, mentions, tokens), return_index=True)[1]])


def in_abstract(some: Ints, mentions: Mentions, tokens: Tokens) -> Ints:
    """A key that the mentions of one concept in one citation share."""
    return pair_keys(tokens.row[mentions.first[some]], mentions.concept[some])


def _same_concept(some: Ints, others: Ints, mentions: Mentions, tokens: Tokens) -> Mask:
    """For each of some mentions: is one of the others of its concept and in its citation?"""
    return index_in(in_abstract(some, mentions, tokens), in_abstract(others, mentions, tokens)) != NOWHERE


def _with_subjects(
    objects: Ints, subjects: Ints, rivals: Ints, mentions: Mentions, tokens: Tokens
) -> tuple[Ints, Ints]:
    """Each object's index with each subject of its citation, unless its sentence names a rival to them."""
    rivals = rivals[~_same_concept(rivals, subjects, mentions, tokens)]
    contested = np.isin(tokens.sentence[mentions.first[objects]], tokens.sentence[mentions.first[rivals]])
    subject_rows, object_rows = (tokens.row[mentions.first[each]] for each in (subjects, objects))
    first = np.searchsorted(subject_rows, object_rows)
    counts = (np.searchsorted(subject_rows, object_rows, side="right") - first) * ~contested
    return np.repeat(np.arange(len(objects)), counts), subjects[ranges(first, counts)]
