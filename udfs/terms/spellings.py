"""Gathers the candidates that are one term: in another word order, or abbreviated."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import networkx as nx
import numpy as np
import pyarrow as pa

from udfs.arrays import Ints, Mask, ranges, take, to_numpy
from udfs.mentions.lexicon import NO_CONCEPT
from udfs.terms.abbreviations import DefinedText, Meanings
from udfs.terms.candidates import TermCandidates, sum_within
from udfs.terms.names import Domain
from udfs.terms.stemmed import Ngrams
from udfs.text.definitions import Definitions
from udfs.text.words import Words

MIN_AGREEMENT = 0.4  # the share of a short form's definitions that must give one long form
MIN_DEFINED = 0.15  # and the share of its citations that must define it so

WordKeys = dict[int, bool]
"""The key of each word, and whether the word is specific, not general."""


@dataclass(frozen=True)
class ListedTerm:
    label: str
    spellings: tuple[str, ...]
    keys: tuple[int, ...]
    """The text holds the term where an n-gram has one of them."""
    words: frozenset[int]
    """The keys of its words, with abbreviations written out."""
    specific: frozenset[int]
    """Those of `words` that are not general."""
    concept: int = NO_CONCEPT


def gather_terms(
    candidates: TermCandidates, kept: Mask, domain: Domain, long_form: dict[int, int], stems_only: bool
) -> tuple[list[ListedTerm], list[list[int]]]:
    """The terms, with the domain term first, and the candidates of each."""
    named = np.isin(candidates.example.key, domain.keys)
    words = _word_keys(candidates, np.flatnonzero(kept).tolist(), long_form)

    same = nx.utils.UnionFind(words)
    same.union(domain.term, *np.flatnonzero(named).tolist())
    for short, long in long_form.items():
        same.union(short, long)
    for candidate, keys in words.items():
        if len(keys) > 1 and not stems_only:
            same.union(candidate, frozenset(keys))
    groups: dict[object, list[int]] = defaultdict(list, {same[domain.term]: []})
    for candidate in sorted(words, key=lambda candidate: (candidate in long_form, -candidates.citations[candidate])):
        groups[same[candidate]].append(candidate)

    # Counted where no longer term goes on, or the "diabetic" of "diabetic rats" would stand for diabetes.
    chosen = kept[candidates.of_ngram]
    ngrams, counted = take(candidates.ngrams, chosen), candidates.ends_phrase[chosen]
    spellings = count_spellings(candidates.text.words, ngrams, candidates.of_ngram[chosen], counted)

    def term(group: list[int]) -> ListedTerm:
        in_full: Counter[str] = Counter()
        abbreviated: Counter[str] = Counter()
        for candidate in group:
            (abbreviated if candidate in long_form else in_full).update(spellings[candidate])
        label, *others = commonest_first(in_full) + commonest_first(abbreviated)
        own, keys = words[group[0]], candidates.example.key[group].tolist()
        return ListedTerm(label, tuple(others), tuple(keys), frozenset(own), frozenset(filter(own.get, own)))

    of_domain, *others = groups.values()
    keys_of_domain = np.union1d(domain.keys, candidates.example.key[of_domain]).tolist()
    words_of_domain = domain.words.union(*(words[candidate] for candidate in of_domain[:1]))
    root = ListedTerm(domain.term, (), tuple(keys_of_domain), words_of_domain, words_of_domain)
    return [root, *map(term, others)], [of_domain, *others]


def long_forms(candidates: TermCandidates, kept: Mask, defined: Definitions) -> dict[int, int]:
    """For each kept candidate that these citations use as an abbreviation of one other, that other."""
    short = candidates.at(defined.short_first, defined.short_last).tolist()
    long = candidates.at(defined.long_first, defined.long_last).tolist()
    known, definitions = np.append(kept, False), Counter(short)
    return {
        short_form: long_form
        for (short_form, long_form), times in Counter(zip(short, long, strict=True)).most_common()[::-1]
        if known[short_form]
        and known[long_form]
        and short_form != long_form
        and times >= max(MIN_AGREEMENT * definitions[short_form], MIN_DEFINED * candidates.citations[short_form])
    }


def learn_meanings(candidates: TermCandidates, kept: Mask, long_form: dict[int, int], text: DefinedText) -> Meanings:
    """What each abbreviation among the kept candidates means in this topic."""
    first, last, key = candidates.example
    merged = {int(key[short]): text.wording(first[long], last[long]) for short, long in long_form.items()}
    is_acronym = sum_within(~candidates.text.acronym[candidates.text.words.code], candidates.example) == 0
    return text.learn(merged, key[kept & is_acronym])


def count_spellings(words: Words, ngrams: Ngrams, owner: Ints, counted: Mask) -> dict[int, Counter[str]]:
    """For each owner, every way in which its n-grams are written, and how many of the counted ones are so."""
    # N-grams with the same key and the same tokens are spelled alike, so only one of them need be read.
    noise = np.random.default_rng(0).integers(1 << 63, size=len(words.tokens.words), dtype=np.uint64)
    sums = np.append(np.uint64(0), np.cumsum(noise[words.tokens.word]))
    tokens = sums[words.token[ngrams.last] + 1] - sums[words.token[ngrams.first]]
    spelling = to_numpy(pa.array(tokens + ngrams.key).dictionary_encode().indices)
    counts = np.bincount(spelling, counted).astype(np.int64)
    one = np.zeros(len(counts), dtype=np.int64)
    np.maximum.at(one, spelling, np.arange(len(spelling)))
    spellings: dict[int, Counter[str]] = defaultdict(Counter)
    texts = words.texts(ngrams.first[one], ngrams.last[one]).to_pylist()
    for whose, text, count in zip(owner[one].tolist(), texts, counts.tolist(), strict=True):
        spellings[whose][text] += count
    return spellings


def commonest_first(spellings: Counter[str]) -> list[str]:
    """The spellings that differ in more than letter case, each in its commonest case."""
    totals: Counter[str] = Counter()
    usual: dict[str, str] = {}
    for text in sorted(spellings, key=lambda text: (-spellings[text], text.swapcase())):
        totals[text.lower()] += spellings[text]
        usual.setdefault(text.lower(), text)
    return [usual[lower] for lower in sorted(totals, key=lambda lower: (-totals[lower], lower))]


def _word_keys(candidates: TermCandidates, kept: list[int], long_form: dict[int, int]) -> dict[int, WordKeys]:
    """The words of each candidate but "of" and "and", with its abbreviations written out."""
    words, roles, (first, last, _) = candidates.text.words, candidates.roles, candidates.example
    alone = np.unique(ranges(first[kept], last[kept] - first[kept] + 1))
    candidate_at = dict(zip(alone.tolist(), candidates.at(alone, alone).tolist(), strict=True))

    def places(candidate: int) -> list[int]:
        return [word for word in range(first[candidate], last[candidate] + 1) if not roles.link[word]]

    def written_out(word: int) -> list[int]:
        return places(long_form[candidate_at[word]]) if candidate_at[word] in long_form else [word]

    return {
        candidate: {
            int(words.forms.folded.value[words.code[word]]): not roles.general[word]
            for place in places(candidate)
            for word in written_out(place)
        }
        for candidate in kept
    }
