"""How much commoner each term's words are beside the domain term than in the rest of the store."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from udfs.arrays import Floats, to_numpy
from udfs.terms.candidates import count_rows
from udfs.terms.neighbourhood import DOMAIN, Neighbourhood

PRIOR_CITATIONS = 20  # the rest of the store is taken to have this many more, just like the neighbourhood


class Background(NamedTuple):
    citations: int
    """In the whole store."""
    holders: int
    """The topic's citations that hold the domain term, of which the neighbourhood may be a sample."""
    frequencies: Callable[[pa.Array], Mapping[str, int]]
    """For those of some stems that the store has, its citations with each."""


def log_lifts(near: Neighbourhood, background: Background) -> Floats:
    """The store counts words and not terms, so a term's lift is the product of those of its words.

    The neighbourhood is taken out of the background, which it may be much of. When it is all, every lift is 1.
    """
    words = near.text.words
    stems = near.text.stem.dictionary_encode()
    stem = to_numpy(stems.indices)
    held = count_rows(stem[words.code], words.row, len(stems.dictionary))

    # A word's key may stand for several stems, as for tumor and tumour. The commonest speaks for it.
    order = np.argsort(held[stem], kind="stable")
    stem_of = dict(zip(words.forms.folded.value[order].tolist(), stem[order].tolist(), strict=True))
    used = sorted({word for term in near.terms for word in term.words} - near.terms[DOMAIN].words)
    codes = [stem_of[word] for word in used]
    names = stems.dictionary.take(pa.array(codes, pa.int64()))
    frequencies = background.frequencies(names)
    in_store = np.array([frequencies.get(name, 0) for name in names.to_pylist()])

    share = held[codes] / len(near)
    elsewhere = np.maximum(in_store - share * background.holders, 0) + PRIOR_CITATIONS * share
    share_elsewhere = elsewhere / (max(background.citations - background.holders, 0) + PRIOR_CITATIONS)
    # A stop word in capitals, such as NO, is not counted by the store.
    lift = dict(zip(used, np.where(in_store > 0, np.log(share / share_elsewhere), 0).tolist(), strict=True))
    return np.array([sum(lift.get(word, 0) for word in sorted(term.words)) for term in near.terms])
