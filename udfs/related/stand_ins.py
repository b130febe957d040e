"""Chooses the rough terms that stand for the papers' stems and headings, which the index does not hold as such."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array, hstack

from udfs.arrays import NOWHERE, Floats, Ints, group_starts, places_among, to_numpy
from udfs.related.hits import places
from udfs.related.papers import Paper
from udfs.related.profiles import Profiles
from udfs.related.rough import RoughTerms
from udfs.related.terms import Kinds, emphasis
from udfs.text.phrases import phrase_keys
from udfs.text.stems import NO_STEM, stem_words
from udfs.text.tokens import tokenize

TELLING_STEMS = 24
_STAND_INS = pa.schema([("paper", pa.int64()), ("term", pa.int64()), ("key", pa.string())])


class StandIns(NamedTuple):
    """The rough terms that stand for each paper's stems and headings: an item for each paper and rough term."""

    terms: RoughTerms
    paper: Ints
    rough_term: Ints
    """Counted from the first spelling."""
    full_term: Ints

    @classmethod
    def of(cls, papers: Sequence[Paper], profiles: Profiles, idf: Floats) -> Self:
        """Of `idf`, only that of the stems is needed."""
        full = profiles.terms
        spelled = _telling_spellings(papers, profiles, idf)
        headed = _heading_ids(papers, full.headings, full.kinds.headings.start)
        spellings, headings = (pc.unique(rows["key"]).sort() for rows in (spelled, headed))
        rough_term = places_among(spelled["key"], spellings), len(spellings) + places_among(headed["key"], headings)
        both = pa.concat_tables([spelled, headed])
        terms = RoughTerms(full.phrases, spellings, headings, full.concepts)
        return cls(terms, to_numpy(both["paper"]), np.concatenate(rough_term), to_numpy(both["term"]))

    def paper_weights(self, weights: csr_array, kinds: Kinds) -> csr_array:
        """The papers' weights of the full terms, moved to the rough ones."""
        shape = weights.shape[0], len(self.terms.spellings) + len(self.terms.headings)
        moved = weights[self.paper, self.full_term] if len(self.paper) else np.zeros(0)
        blocks = [csr_array((moved, (self.paper, self.rough_term)), shape=shape), weights[:, kinds.concepts]]
        return hstack([weights[:, kinds.phrases], *blocks], format="csr", dtype=np.float32).sorted_indices()


def _telling_spellings(papers: Sequence[Paper], profiles: Profiles, idf: Floats) -> pa.Table:
    """For the stems that weigh most in each paper: its own words, and their singulars and plurals."""
    stems, first_stem = profiles.terms.words, profiles.terms.kinds.words.start
    counts = profiles.counts[:, profiles.terms.kinds.words].tocoo()
    order = np.lexsort((counts.col, -emphasis(counts.data, idf[first_stem + counts.col]), counts.row))
    best = order[places(group_starts(counts.row[order])) < TELLING_STEMS]
    telling = pa.table({"paper": counts.row[best].astype(np.int64), "term": counts.col[best].astype(np.int64)})

    tokens = tokenize([f"{paper.title} {paper.text}" for paper in papers])
    used = (
        pa.table({"paper": tokens.row.astype(np.int64), "word": tokens.word}).group_by(["paper", "word"]).aggregate([])
    )
    forms = [(word, form) for word, text in enumerate(tokens.words.to_pylist()) for form in _numbers(text.lower())]
    word, text = np.array([word for word, _ in forms], tokens.word.dtype), pa.array([f for _, f in forms], pa.string())
    stem_of_word, stem_of_form = _stems_among(tokens.words, stems), _stems_among(text, stems)
    spelled = pa.table({"word": word, "term": stem_of_form, "key": phrase_keys(text)})
    spelled = spelled.filter(stem_of_form == stem_of_word[word]).join(used, "word", join_type="inner")
    spelled = spelled.join(telling, ["paper", "term"], join_type="inner").filter(pc.field("key") != "")
    distinct = spelled.group_by(["paper", "key"]).aggregate([("term", "min")])
    return pa.table([distinct["paper"], pc.add(distinct["term_min"], first_stem), distinct["key"]], schema=_STAND_INS)


def _numbers(word: str) -> Iterator[str]:
    """The word, and what may be its singular or plural. The stemmer then says which are.

    >>> list(_numbers("biopsy")), list(_numbers("biopsies"))
    (['biopsy', 'biopsies'], ['biopsies', 'biopsy'])
    """
    yield word
    if word.endswith("s"):
        yield f"{word[:-3]}y" if word.endswith("ies") else word[:-1]
    elif word.isalpha():
        yield f"{word[:-1]}ies" if word.endswith("y") else f"{word}s"


def _stems_among(words: pa.Array, stems: pa.Array) -> Ints:
    """Where each word's stem is among these, or `NOWHERE`."""
    tokens = tokenize(words)
    own = stem_words(tokens, stop_words=())
    stem = np.full(len(words), NO_STEM, np.int64)
    stem[tokens.row] = own.of_word[tokens.word]
    return np.append(places_among(own.values, stems), NOWHERE)[stem].astype(np.int64)


def _heading_ids(papers: Sequence[Paper], names: pa.Array, first_term: int) -> pa.Table:
    term_of = {name: term for term, name in enumerate(names.to_pylist(), first_term)}
    found = {
        (place, heading["ui"]): term_of[heading["name"]]
        for place, paper in enumerate(papers)
        for heading in paper.mesh
        if heading["ui"] and heading["name"]
    }
    columns = [place for place, _ in found], list(found.values()), phrase_keys([ui for _, ui in found])
    return pa.table(list(columns), schema=_STAND_INS)
