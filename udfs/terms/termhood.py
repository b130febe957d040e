"""How much a candidate reads as the entry of an index, judged from how the citations use it.

It needs no background, so it works in a store that holds nothing but the topic. The weights began as those of a
logistic regression on seven topics, and were adjusted by reading their trees.
"""

import numpy as np

from udfs.arrays import NOWHERE, Floats, Ints, Mask, matches
from udfs.terms.candidates import TermCandidates, sum_within

CUE_WEIGHTS = {
    "repeated": 0.8,
    "in_title": 0.35,
    "alone": 0.2,
    "after_preposition": 0.25,
    "in_a_list": 1.0,
    "abbreviated": 0.7,
    "after_a": -1.2,
    "like_a_verb": -1.5,
    "like_an_adjective": -1.7,
    "before_of": -2.1,
    "abstract": -0.5,
    "general": -2.2,
    "acronym": -0.7,
    "with_digit": -0.8,
    "loose_of": -2.5,
    "with_hyphen": -0.4,
    "general_end": -0.5,
    "opens_with_a_verb": -0.5,
    "words_past_two": -0.3,
}
"""A candidate's termhood is the sum of these weights, each times its cue, and then `_as_a_compound`."""
COMPOUND = 0.7
COHESION = 0.2
BUILT_ON_A_TERM = {"beginning": -0.6, "end": -1.1}
PRIOR_SHARE, PRIOR_OCCURRENCES = 0.15, 2  # a share of few occurrences is drawn towards the usual one
LEAST_SHARE = 0.02
MOST_REPEATS = 3  # or the subject of a few papers, named in each sentence, would lead
PREPOSITIONS = ["of", "in", "with", "for", "by", "on", "from", "between"]
BEFORE_VERBS = ["to", "was", "were", "is", "are", "be", "been", "we", "not", "may", "can", "has", "have"]
PARTICIPLE = r"...(ed|ing)$"
ABSTRACT_NOUN = r"(ion|ity|ment|nce|ing)s?$"
AFTER_VERBS = ["the", "a", "an", "that", "their", "its"]


def termhood(candidates: TermCandidates, is_term: Mask, abbreviated: Ints) -> Floats:
    """How much each is used as the name of a subject, in log odds. It needs no other citations."""
    cues = _cues(candidates) | {"abbreviated": np.minimum(abbreviated / candidates.citations, 1)}
    own = np.sum([CUE_WEIGHTS[name] * cue for name, cue in cues.items()], axis=0)
    return own + _as_a_compound(candidates, np.maximum(own, 0) * is_term)


def _as_a_compound(candidates: TermCandidates, strength: Floats) -> Floats:
    """Words that seldom part make a term, as in "heart failure". A good term and one more word is a remark
    on that term, as in "plasma insulin".
    """
    first, last, _ = candidates.example
    compound, occurrences = np.flatnonzero(last > first), candidates.occurrences
    first, last = first[compound], last[compound]
    gain = np.zeros(len(candidates))
    gain[compound] = COMPOUND
    for side, part in ("beginning", candidates.at(first, last - 1)), ("end", candidates.at(first + 1, last)):
        cohesion = np.log(occurrences[compound] / occurrences[part])
        gain[compound] += (part != NOWHERE) * (COHESION * cohesion + BUILT_ON_A_TERM[side] * strength[part])
    return gain


def _cues(candidates: TermCandidates) -> dict[str, Floats | Mask]:
    words, roles, example = candidates.text.words, candidates.roles, candidates.example
    (first, last, _), share, closes = candidates.ngrams, candidates.share, candidates.ends_phrase
    goes_on = words.following != NOWHERE

    def follows(marks: Mask) -> Mask:
        return np.roll(marks & goes_on, 1)[first]

    def precedes(marks: Mask) -> Mask:
        return (marks[words.following] & goes_on)[last]

    def spelled(spellings: list[str]) -> Mask:
        return words.among(spellings)[words.code]

    def log_share(marks: Mask) -> Floats:
        seen = share(marks) * candidates.occurrences + PRIOR_SHARE * PRIOR_OCCURRENCES
        return np.log(np.maximum(seen / (candidates.occurrences + PRIOR_OCCURRENCES), LEAST_SHARE) / PRIOR_SHARE)

    opens = ~follows(~roles.stop & ~roles.outside) & ~words.hyphenated[first]
    length = example.last - example.first + 1
    return {
        "repeated": np.log(np.minimum(candidates.occurrences / candidates.citations, MOST_REPEATS)),
        "in_title": log_share((words.token < words.tokens.abstract_start[words.row])[first]),
        "alone": log_share(opens & closes),
        "after_preposition": log_share(follows(spelled(PREPOSITIONS)) & closes),
        "in_a_list": share(follows(spelled(["and", "or", "as"])) & closes),
        "after_a": share(follows(spelled(["a", "an"]))),
        "like_a_verb": share(follows(spelled(BEFORE_VERBS)) | precedes(spelled(AFTER_VERBS))),
        "like_an_adjective": share(roles.modifier[last]),
        "before_of": share(precedes(roles.of)),
        "general": sum_within(~roles.general, example) == 0,
        "acronym": sum_within(candidates.text.acronym[words.code], example) > 0,
        "abstract": share(matches(words.lower, ABSTRACT_NOUN)[words.code[last]]),
        "opens_with_a_verb": matches(words.lower, PARTICIPLE)[words.code[example.first]] & (length > 1),
        "with_hyphen": share(sum_within(words.hyphenated, candidates.ngrams) > 0),
        "general_end": (roles.general[example.first] | roles.general[example.last]) & (length > 1),
        "words_past_two": np.maximum(length - 2, 0),
        "with_digit": sum_within(matches(words.lower, r"\d")[words.code], example) > 0,
        "loose_of": (sum_within(roles.of, example) > 0) * (1 - candidates.fixity),
    }
