"""Matches that the words around them show to be no mention."""

import numpy as np

from udfs.arrays import NOWHERE, Mask, matches
from udfs.mentions.lexicon import TRAITS, Evidence, Lexicon
from udfs.mentions.matching import Candidates
from udfs.text.words import Words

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
NUMBER_LABELS = ["or", "ec"]
PARTICIPLES = ["induced", "related", "associated", "mediated", "dependent", "acquired"]


def splits_a_compound(candidates: Candidates, words: Words) -> Mask:
    """Hypotension that is "drug-induced" is not the procedure Induced Hypotension."""
    return words.hyphenated[candidates.first] & words.among(PARTICIPLES)[words.code[candidates.first]]


def is_adjective(candidates: Candidates, words: Words, lexicon: Lexicon) -> Mask:
    """The name of a class of drugs that only describes something: "an anti-inflammatory effect"."""
    adjectival = words.fit(candidates.last, ADJECTIVE)
    is_drug = lexicon.is_a(candidates.concept, TRAITS["drug"])
    following = words.following[candidates.last]
    names_one = np.roll(is_drug & ~adjectival, -1) & (np.roll(candidates.first, -1) == following)
    of_drugs = words.among(DRUG_WORDS)[words.code[following]] & (following != NOWHERE)
    return adjectival & is_drug & lexicon.is_a(candidates.concept, TRAITS["broad"]) & ~names_one & ~of_drugs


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
    return ((of_a_family & is_gene) | (substituted & is_chemical)) & (candidates.doubt != Evidence.DECREE)


def _is_band(candidates: Candidates, words: Words) -> Mask:
    """Of a chromosome, as "p16" is in "2p15-p16" and "(p16.2;q23)"."""
    band = matches(words.tokens.words, r"^\d{0,2}[pq]\d\d(?:\.\d+)?$")
    first = candidates.first
    ends_a_range = words.hyphenated[first] & words.beside(first, -2, band & words.forms.digit_first)
    rearranged = (
        words.beside(first, -1, words.among(["(", ";"]))
        & words.tokens.glued[words.token[first] - 1]
        & words.tokens.glued[words.token[first]]
    )
    return band[words.code[first]] & (ends_a_range | rearranged)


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
