"""Matches that the words around them show to be no mention."""

import numpy as np

from udfs.arrays import NOWHERE, Mask, pair_keys
from udfs.mentions.lexicon import TRAITS, Doubt, Lexicon, traits_of_group
from udfs.mentions.matching import Candidates
from udfs.text.english import WordClass
from udfs.text.stems import STOP_WORDS
from udfs.text.words import Words
from udfs.vocabulary.tables import Group

ADJECTIVE = r"(?i)(?:ic|[^tx]al|[^i]tal|ory|ive|ant)$"  # but not phenobarbital or pyridoxal
DRUG_WORDS = [
    *("agent", "agents", "drug", "drugs", "medication", "medications", "therapy", "therapies", "treatment"),
    *("treatments", "use", "exposure", "dose", "prophylaxis", "prescribing", "resistance", "induced", "that"),
]
FAMILY_WORDS = ["family", "subfamily", "superfamily", "like", "homology", "repeat", "motif", "related"]
OTHER_ORGANISMS = ["yeast", "yeasts", "cerevisiae", "pombe", "drosophila", "elegans", "arabidopsis"]
# A two-hybrid screen in yeast is mostly of a mammal's proteins.
MAMMALS = [
    *("human", "humans", "patient", "patients", "mouse", "mice", "murine", "rat", "rats"),
    *("mammals", "mammalian", "vertebrate", "vertebrates", "hybrid"),
]
SUBSTITUENT = r"^(?:\d\d?|[NOS]|\w+(?:yl|oxy|oro|omo|ino|itro))$"
BAND = r"^\d{0,2}[pq]\d\d$"
NUMBER_LABELS = ["or", "ec"]
BEFORE_A_VERB = ["can", "could", "may", "might", "will", "would", "should", "must", "which", "who", "we", "they", "not"]
AFTER_A_VERB = ["to", "the", "a", "an", "us"]
PARTICIPLES = ["induced", "related", "associated", "mediated", "dependent", "acquired"]


def splits_a_compound(candidates: Candidates, words: Words) -> Mask:
    """Hypotension that is "drug-induced" is not the procedure Induced Hypotension."""
    return words.hyphenated[candidates.first] & words.among(PARTICIPLES)[words.code[candidates.first]]


def ends_in_a_stop_word(candidates: Candidates, words: Words, lexicon: Lexicon) -> Mask:
    """In "BACE1 as a target" there is no gene BACE1-AS."""
    ending = np.flatnonzero((candidates.last > candidates.first) & lexicon.is_a(candidates.concept, TRAITS["gene"]))
    last, mistaken = candidates.last[ending], np.zeros(len(candidates.last), dtype=bool)
    is_stop_word = words.among(list(STOP_WORDS)) & (words.forms.capitals == 0) & (words.forms.length > 1)
    mistaken[ending] = is_stop_word[words.code[last]] & ~words.hyphenated[last]
    return mistaken


def is_adjective(candidates: Candidates, words: Words, lexicon: Lexicon) -> Mask:
    """The name of a class of drugs that only describes something: "an anti-inflammatory effect"."""
    adjectival = words.fit(candidates.last, ADJECTIVE)
    is_drug = lexicon.is_a(candidates.concept, TRAITS["drug"])
    following = words.following[candidates.last]
    names_one = np.roll(is_drug & ~adjectival, -1) & (np.roll(candidates.first, -1) == following)
    of_drugs = words.among(DRUG_WORDS)[words.code[following]] & (following != NOWHERE)
    return adjectival & is_drug & lexicon.is_a(candidates.concept, TRAITS["broad"]) & ~names_one & ~of_drugs


def is_verb(candidates: Candidates, words: Words, lexicon: Lexicon) -> Mask:
    """A word that is mostly a verb, and is one here: "may lead to", "infants aged below 2 years".

    A participle names its concept only as "the aged" does, or before the name of a person, as in "aged patients".
    """
    first = candidates.first
    is_word = (first == candidates.last) & (candidates.sense != NOWHERE) & ~lexicon.is_from_user(candidates.sense)
    is_word &= lexicon.cased_key[candidates.sense] == 0
    word_class = np.where(is_word, lexicon.word_class[candidates.sense], NOWHERE)
    verb, participle = (np.flatnonzero(word_class == each) for each in (WordClass.VERB, WordClass.PARTICIPLE))

    mistaken = np.zeros(len(first), dtype=bool)
    mistaken[verb] = words.beside(first[verb], -1, words.among(BEFORE_A_VERB))
    mistaken[verb] |= words.beside(first[verb], 1, words.among(AFTER_A_VERB))
    is_person = lexicon.is_a(candidates.concept, traits_of_group(Group.PEOPLE))
    participle = participle[is_person[participle]]
    before_person = (np.roll(is_person, -1) & (np.roll(first, -1) == first + 1))[participle]
    as_noun = words.beside(first[participle], -1, words.among(["the"]))
    as_noun &= ~words.beside(first[participle], 1, words.tokens.is_word & ~words.among(list(STOP_WORDS)))
    mistaken[participle] = ~before_person & ~as_noun
    return mistaken


def is_capitalised_word(candidates: Candidates, words: Words, lexicon: Lexicon) -> Mask:
    """An English word with a capital, before a preposition: "Impact of" is not the mouse gene."""
    mistaken = lexicon.is_a(candidates.concept, TRAITS["gene"]) & (candidates.sense != NOWHERE)
    mistaken &= lexicon.english[candidates.sense] & (lexicon.cased_key[candidates.sense] != 0)
    mistaken &= (candidates.first == candidates.last) & (candidates.doubt != Doubt.CURATED)
    word = candidates.first[mistaken]
    mistaken[mistaken] = words.fit(word, r"^\p{Lu}\p{Ll}+$") & words.beside(word, 1, words.among(["of", "on"]))
    return mistaken


def is_greek_letter(candidates: Candidates, words: Words, lexicon: Lexicon) -> Mask:
    """A variable, as in "AUC0-τ" and "0-tau". Only an abstract that also names the protein means it by τ."""
    first, forms = candidates.first, words.forms
    is_greek = forms.greek[words.code[first]] & (first == candidates.last)
    greek = np.flatnonzero(is_greek & (candidates.sense != NOWHERE) & ~lexicon.is_from_user(candidates.sense))
    ends_a_range = words.hyphenated[first[greek]] & words.fit(first[greek] - 1, "0$")
    variables = greek[ends_a_range | (forms.length[words.code[first[greek]]] == 1)]

    mistaken = np.zeros(len(first), dtype=bool)
    mistaken[variables] = True
    named = pair_keys(words.row[first], candidates.concept)
    named_otherwise = named[~mistaken & np.isin(candidates.concept, candidates.concept[variables])]
    mistaken[variables] = ~np.isin(named[variables], named_otherwise)
    mistaken[greek[ends_a_range]] = True
    return mistaken


def is_fragment(candidates: Candidates, words: Words, lexicon: Lexicon) -> Mask:
    """Part of a longer name that the lexicon lacks: "MCF-7", "Src family", "2-chloro-pyridine"."""
    forms, first, following = words.forms, candidates.first, words.following[candidates.last]
    last_code, next_code = words.code[candidates.last], words.code[following]
    numbered = words.hyphenated[following] & forms.digit_first[next_code] & ~forms.technical[last_code]
    of_a_family = (numbered | words.among(FAMILY_WORDS)[next_code]) & (following != NOWHERE)
    # A gene's name in the plural is its family's, unless MeSH itself has the protein so.
    plural = words.fit(candidates.last, r"(?:protein|kinase|factor|molecule|receptor|ase)s$")
    of_a_family |= plural & ~lexicon.is_a(candidates.concept, TRAITS["headed"])
    of_a_family |= _is_band(candidates, words)
    substituted = words.hyphenated[first]
    substituted[substituted] = words.fit(first[substituted] - 1, SUBSTITUENT)
    is_gene, is_chemical = (lexicon.is_a(candidates.concept, TRAITS[kind]) for kind in ("gene", "chemical"))
    return ((of_a_family & is_gene) | (substituted & is_chemical)) & (candidates.doubt != Doubt.CURATED)


def _is_band(candidates: Candidates, words: Words) -> Mask:
    """Of a chromosome, as "p16" is in "2p15-p16" and "(p16.2;q23)"."""
    is_band = words.fit(candidates.first, BAND)
    first = candidates.first[is_band]
    ends_a_range = words.hyphenated[first] & words.fit(first - 1, BAND) & words.forms.digit_first[words.code[first - 1]]
    token = words.token[first]
    rearranged = (
        words.beside(first, -1, words.among(["(", ";"])) & words.tokens.glued[token - 1] & words.tokens.glued[token]
    )
    is_band[is_band] = ends_a_range | rearranged
    return is_band


def is_number(candidates: Candidates, words: Words, lexicon: Lexicon) -> Mask:
    """An odds ratio or an enzyme's number: "OR 1.25" and "EC 2.7.1.1" are not the genes called OR1-25 and EC2."""
    first, number = candidates.first, words.forms.digit_first
    labelled = words.among(NUMBER_LABELS)[words.code[first]] & (candidates.last - first <= 2)
    dotted = (
        words.beside(first, 1, number) & words.beside(first, 2, words.among(["."])) & words.beside(first, 3, number)
    )
    return labelled & dotted & lexicon.is_a(candidates.concept, TRAITS["gene"])


def is_namesake(candidates: Candidates, words: Words, lexicon: Lexicon) -> Mask:
    """A human gene in an abstract that is only about yeast, flies, worms or plants.

    One with a MeSH descriptor stays, since a descriptor holds for every species.
    """
    foreign = np.zeros(len(words.tokens.texts), dtype=bool)
    foreign[words.row.compress(words.among(OTHER_ORGANISMS)[words.code])] = True
    foreign[words.row.compress(words.among(MAMMALS)[words.code])] = False
    human = lexicon.is_a(candidates.concept, TRAITS["gene"]) & ~lexicon.is_a(candidates.concept, TRAITS["headed"])
    return human & foreign[words.row[candidates.first]]
