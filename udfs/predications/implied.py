"""Finds the subject that a sentence leaves unsaid: "Adverse events included rash" is about the title's drug."""

import numpy as np

from udfs.arrays import NOWHERE, Ints, Mask, index_in, pair_keys, ranges
from udfs.mentions.find import Mentions
from udfs.text.tokens import Tokens


def titled(candidates: Ints, mentions: Mentions, tokens: Tokens) -> Ints:
    """Those of the candidate mentions that are in a title, each concept once."""
    token = mentions.first[candidates]
    in_title = candidates[tokens.sentence[token] == tokens.sentence[tokens.bounds[tokens.row[token]]]]
    return np.sort(in_title[np.unique(in_abstract(in_title, mentions, tokens), return_index=True)[1]])


def in_abstract(some: Ints, mentions: Mentions, tokens: Tokens) -> Ints:
    """A key that the mentions of one concept in one citation share."""
    return pair_keys(tokens.row[mentions.first[some]], mentions.concept[some])


def same_concept(some: Ints, others: Ints, mentions: Mentions, tokens: Tokens) -> Mask:
    """For each of some mentions: is one of the others of its concept and in its citation?"""
    return index_in(in_abstract(some, mentions, tokens), in_abstract(others, mentions, tokens)) != NOWHERE


def with_subjects(objects: Ints, subjects: Ints, rivals: Ints, mentions: Mentions, tokens: Tokens) -> tuple[Ints, Ints]:
    """Each object's index with each subject of its citation, unless its sentence names a rival to them."""
    rivals = rivals[~same_concept(rivals, subjects, mentions, tokens)]
    contested = np.isin(tokens.sentence[mentions.first[objects]], tokens.sentence[mentions.first[rivals]])
    subject_rows, object_rows = (tokens.row[mentions.first[each]] for each in (subjects, objects))
    first = np.searchsorted(subject_rows, object_rows)
    counts = (np.searchsorted(subject_rows, object_rows, side="right") - first) * ~contested
    return np.repeat(np.arange(len(objects)), counts), subjects[ranges(first, counts)]
