"""Matches a rule's pattern at every place in a batch at once, working outwards from its anchor."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from udfs.arrays import Ints, Mask, ranges, run_starts
from udfs.predications.clauses import Items
from udfs.predications.english import SENTENCE_END, English
from udfs.predications.grammar import Kind, Rule
from udfs.predications.patterns import AnyOfClass, Argument, Choice, Element, Not, Phrase, Word, opening_codes
from udfs.predications.phrases import Phrases
from udfs.text.words import NOWHERE

LEFT, RIGHT = -1, 1
# A partial match is a row of these columns. AT is the next item to read.
ANCHOR, AT, DENIED, SUBJECT_FIRST, SUBJECT_LAST, OBJECT_FIRST, OBJECT_LAST = range(7)


class Pairs(NamedTuple):
    subject: Ints
    object: Ints
    """Items, or their mentions."""
    relation: Ints
    """An index into the rule's relations."""
    negated: Mask


class Engine:
    def __init__(self, items: Items, phrases: Phrases, english: English) -> None:
        self.items, self.phrases, self.english = items, phrases, english
        self._by_code = np.argsort(items.code, kind="stable").astype(np.int32)
        self._code_bounds = np.append(0, np.cumsum(np.bincount(items.code, minlength=len(english.spellings))))
        self._mentions = np.flatnonzero(phrases.traits)
        self._masks: dict[tuple[int, ...], Mask] = {}

    def apply(self, rule: Rule) -> Pairs:
        return self._pairs(rule, self._match(rule))

    def objects(self, rule: Rule) -> Ints:
        """The items that are objects of a rule with an implied subject, where they are not denied."""
        matches = self._match(rule)
        matches = matches[matches[:, DENIED] == 0]
        return self._arguments(matches[:, OBJECT_FIRST], matches[:, OBJECT_LAST], rule.objects)[1]

    def _match(self, rule: Rule) -> Ints:
        """At each anchor, the match that reaches least far to the right and farthest to the left.

        An object follows its verb closely, while a subject comes before the phrases that modify it.
        """
        wanted = {True: rule.subjects, False: rule.objects}
        anchors = self._anchors(rule.pattern.right[0], wanted)
        matches: Ints = np.zeros((len(anchors), OBJECT_LAST + 1), dtype=np.int32)
        matches[:, ANCHOR] = matches[:, AT] = anchors
        matches = _leftmost(self._walk(rule.pattern.right, matches, RIGHT, wanted))
        matches[:, AT] = matches[:, ANCHOR] - 1
        return _leftmost(self._walk(rule.pattern.left, matches, LEFT, wanted))

    def _anchors(self, anchor: Element, wanted: dict[bool, int]) -> Ints:
        if isinstance(anchor, Argument):
            return self._mentions[self.phrases.traits[self._mentions] & wanted[anchor.is_subject] != 0]
        codes = np.unique(opening_codes(anchor))
        return self._by_code[ranges(self._code_bounds[codes], self._code_bounds[codes + 1] - self._code_bounds[codes])]

    def _walk(self, elements: Sequence[Element], matches: Ints, step: int, wanted: dict[bool, int]) -> Ints:
        for element in elements[::step]:
            if len(matches):
                matches = self._read(element, matches, step, wanted)
        return matches

    def _read(self, element: Element, matches: Ints, step: int, wanted: dict[bool, int]) -> Ints:
        if isinstance(element, Choice):
            return np.concatenate([self._walk(branch, matches, step, wanted) for branch in element.alternatives])
        at = matches[:, AT]
        if isinstance(element, Not):
            probes = matches.copy()
            probes[:, ANCHOR] = np.arange(len(matches))
            return np.delete(matches, self._read(element.element, probes, step, wanted)[:, ANCHOR], axis=0)

        fits = np.flatnonzero(self._fits(element, at, step, wanted))
        matches, at = matches.take(fits, axis=0), at[fits]
        is_phrase = isinstance(element, Phrase) or (isinstance(element, Argument) and element.whole_phrase)
        end = (self.phrases.last if step == RIGHT else self.phrases.first)[at] if is_phrase else at
        matches[:, AT] = end + step * (self.items.code[at] != SENTENCE_END)  # nothing reads past it
        if isinstance(element, Word | Argument):
            matches[:, DENIED] |= self.items.denied[np.minimum(at, end)]
        if isinstance(element, Argument):
            column = SUBJECT_FIRST if element.is_subject else OBJECT_FIRST
            matches[:, column], matches[:, column + 1] = (at, end)[::step]
        return matches

    def _fits(
        self, element: Word | AnyOfClass | Phrase | Argument, at: Ints, step: int, wanted: dict[bool, int]
    ) -> Mask:
        items, phrases = self.items, self.phrases
        head_traits = phrases.traits_after if step == RIGHT else phrases.traits_before
        match element:
            case Word(codes, voices):
                if codes not in self._masks:
                    self._masks[codes] = self.english.mask(codes)
                spelled = self._masks[codes][items.code[at]]
                return spelled & (items.voice[at] & voices != 0) if voices else spelled
            case AnyOfClass(word_class):
                return items.word_class[at] == word_class
            case Phrase(traits):
                return head_traits[at] & traits != 0 if traits else phrases.first[at] != NOWHERE
            case Argument(is_subject, whole_phrase):
                return (head_traits if whole_phrase else phrases.traits)[at] & wanted[is_subject] != 0

    def _pairs(self, rule: Rule, matches: Ints) -> Pairs:
        """Every subject of a match with every object of it."""
        of_subject, subjects = self._arguments(matches[:, SUBJECT_FIRST], matches[:, SUBJECT_LAST], rule.subjects)
        of_object, objects = self._arguments(matches[:, OBJECT_FIRST], matches[:, OBJECT_LAST], rule.objects)
        first = np.searchsorted(of_object, of_subject)
        counts = np.searchsorted(of_object, of_subject, side="right") - first
        subjects, objects = np.repeat(subjects, counts), objects[ranges(first, counts)]
        kept, relation = relate(rule, self.phrases.traits[subjects], self.phrases.traits[objects])
        negated = np.repeat(matches[of_subject, DENIED] != 0, counts) & rule.pattern.deniable
        return Pairs(subjects[kept], objects[kept], relation, negated[kept])

    def _arguments(self, first: Ints, last: Ints, wanted: int) -> tuple[Ints, Ints]:
        """In each range of items, its one mention, or the first fitting head of each noun phrase.

        The first is the more specific: "aspirin therapy" stands for aspirin wherever aspirin would do.
        """
        phrases, single = self.phrases, np.flatnonzero(first == last)
        start = np.searchsorted(phrases.heads, first)
        counts = (np.searchsorted(phrases.heads, last, side="right") - start) * (first != last)
        match, head = np.repeat(np.arange(len(first)), counts), ranges(start, counts)
        fits = phrases.traits[phrases.heads[head]] & wanted != 0
        match, head = match[fits], head[fits]
        leads = run_starts(match, phrases.noun_phrase[head])
        match, item = np.append(match[leads], single), np.append(phrases.heads[head[leads]], first[single])
        order = np.argsort(match, kind="stable")
        return match[order], item[order]


def relate(rule: Rule, subject_traits: Ints, object_traits: Ints) -> tuple[Mask, Ints]:
    """Which pairs fit a relation of the rule, and the first that each of those fits."""
    fitting = [_is(subject_traits, each.subject) & _is(object_traits, each.object) for each in rule.relations]
    kept = np.logical_or.reduce(fitting)
    return kept, np.argmax(fitting, axis=0)[kept]


def _leftmost(matches: Ints) -> Ints:
    """For each anchor, the match whose reading stopped farthest to the left."""
    matches = matches[np.argsort((matches[:, ANCHOR].astype(np.int64) << 32) + matches[:, AT], kind="stable")]
    return matches[run_starts(matches[:, ANCHOR])]


def _is(traits: Ints, kind: Kind) -> Mask:
    return (traits & kind.any_of != 0) & (traits & kind.all_of == kind.all_of) & (traits & kind.none_of == 0)
