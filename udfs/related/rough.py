"""The rough similarity, which the index can give for every citation of the store. It chooses what is scored in full.

It has the paper's phrases as the full similarity has them. Of its stems it has only the most telling, in a few
spellings. It has no qualifiers, counts a concept once, and estimates a citation's length from its number of words.
Its terms are found in the index or in the citations themselves, with the same result.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array, vstack

from udfs.arrays import NOWHERE, Ints, places_among, to_numpy
from udfs.index.citations import key
from udfs.index.counts import TextWords, abstract_words, count_rows, dates_of, rows_having
from udfs.index.lookup import Lookup, Wanted
from udfs.query.citations import Citations
from udfs.query.concordance import Sought
from udfs.query.dates import DATES, ISSUE_COLUMNS, ONLINE_FIRST
from udfs.query.fields import QueryField
from udfs.query.findings import BETWEEN_PARTS, STAR
from udfs.query.words import WILDCARD
from udfs.related.terms import PHRASE_COLUMNS, Kinds, brevity, damped, searched_texts
from udfs.text.phrases import FoldedWords, PhraseFinder

CITATION_COLUMNS = (*PHRASE_COLUMNS, *ISSUE_COLUMNS, "date_electronic", "mesh")
TITLE_WORDS = 10
SQUARE_PER_WORD = 0.85
"""What a word of the text adds, on average, to the squared length of a citation's vector of stems."""
HEADINGS_LENGTH, CONCEPTS_SHARE = 4, 0.35
"""The usual length of a vector of headings; and that of one of concepts, as a share of that of the stems."""

_ISSUED = QueryField.ISSUED.name


class Found(NamedTuple):
    """What some citations have of the terms, apart from the concepts. The matrices have a column for each citation."""

    texts: csr_array
    """How often it has each of `RoughTerms.keys`."""
    headings: csr_array
    abstract_words: Ints
    issued: Ints
    online_first: Ints
    """Both are dates, as `DATES` gives them."""

    @property
    def years(self) -> tuple[Ints, Ints]:
        """That of the issue, and the earlier one under which `[dp]` finds a citation that came out online first."""
        first = np.where(self.online_first > 0, self.online_first, self.issued)
        return (self.issued // 10_000).astype(np.int16), (first // 10_000).astype(np.int16)


@dataclass(frozen=True)
class RoughTerms:
    """Each kind is sorted, so that a paper's sums are taken in one order whichever papers come with it."""

    phrases: pa.Array
    spellings: pa.Array
    """Of the telling stems, folded."""
    headings: pa.Array
    """Their ids, folded."""
    concepts: pa.Array

    @cached_property
    def kinds(self) -> Kinds:
        return Kinds.of(self.phrases, self.spellings, self.headings, self.concepts)

    @cached_property
    def keys(self) -> pa.Array:
        """The phrases, and then the spellings that are not among them."""
        return pc.unique(pa.concat_arrays([self.phrases, self.spellings]))

    @cached_property
    def _finder(self) -> PhraseFinder:
        return PhraseFinder.of(self.keys)

    def in_index(self, lookup: Lookup, records: int) -> Found:
        phrases = [each.split(" ") for each in self.keys.to_pylist()]
        placed = {word for phrase in phrases if len(phrase) > 1 for word in phrase}
        words = TextWords(lookup, placed, [phrase[0] for phrase in phrases])
        headings = [Wanted.exactly(key("mesh.ui", ui)) for ui in self.headings.to_pylist()]
        return Found(
            count_rows(list(map(words.rows, phrases)), records),
            count_rows(rows_having(lookup, headings), records),
            abstract_words(lookup, records),
            *(dates_of(lookup, name, records) for name in (_ISSUED, ONLINE_FIRST)),
        )

    def in_citations(self, rows: pa.Table) -> Found:
        """From their `CITATION_COLUMNS`."""
        count = len(rows)
        citations = Citations(rows.select, count, Sought.of([]))
        row, texts = searched_texts(rows)
        words = FoldedWords.of(texts)
        phrase, text = self._finder.find_in(words)
        uis = citations.strings("mesh.ui")
        return Found(
            counted(phrase, row[text], len(self.keys), count),
            counted(places_among(uis.keys, self.headings)[uis.code], uis.row, len(self.headings), count),
            np.diff(words.bounds)[count : 2 * count],  # the abstracts follow the titles
            *(DATES[name].numbers(citations) for name in (_ISSUED, ONLINE_FIRST)),
        )

    def concepts_in_index(self, lookup: Lookup, records: int) -> csr_array:
        """From a piece of the concept index. An id may be that of a concept or of a variant of any gene."""
        ids = [each.replace(WILDCARD, STAR) for each in self.concepts.to_pylist()]
        named = [Wanted.exactly(key(QueryField.CONCEPT.name, each)) for each in ids]
        variants = [Wanted.beginning(key(QueryField.VARIANT.name, each + BETWEEN_PARTS)) for each in ids]
        rows = rows_having(lookup, named + variants)
        return count_rows(rows[: len(ids)], records) + count_rows(rows[len(ids) :], records)

    def concepts_in_tables(self, mentions: pa.Table, variants: pa.Table, records: int) -> csr_array:
        named, placed = (
            counted(places_among(rows[column], self.concepts), to_numpy(rows["row"]), len(self.concepts), records)
            for rows, column in ((mentions, "concept_id"), (variants, "variant"))
        )
        return named + placed

    def citation_weights(self, found: Found, concepts: csr_array) -> csr_array:
        """A row for each term and a column for each citation: its damped count, over the citation's length."""
        spellings = found.texts[places_among(self.spellings, self.keys)]
        blocks = [_first_rows(found.texts, len(self.phrases)), spellings, found.headings, concepts]
        weights = vstack(blocks, format="csr", dtype=np.float32)
        length = np.sqrt(SQUARE_PER_WORD * (TITLE_WORDS + found.abstract_words))
        of_text, of_headings, of_concepts = (
            slice(weights.indptr[terms.start], weights.indptr[terms.stop])
            for terms in (slice(0, self.kinds.words.stop), self.kinds.headings, self.kinds.concepts)
        )
        for span, own_length in (
            (of_text, length),
            (of_headings, HEADINGS_LENGTH),
            (of_concepts, CONCEPTS_SHARE * length),
        ):
            scale = (brevity(length) / own_length).astype(np.float32).take(weights.indices[span])
            weights.data[span] = scale * damped(weights.data[span]) if span is of_text else scale
        return weights


def counted(term: Ints, row: Ints, terms: int, records: int) -> csr_array:
    """How often each pair of a term and a row occurs. One that is `NOWHERE` in either is left out."""
    known = (term != NOWHERE) & (row != NOWHERE)
    return csr_array((np.ones(known.sum(), np.float32), (term[known], row[known])), shape=(terms, records))


def _first_rows(matrix: csr_array, rows: int) -> csr_array:
    """`matrix[:rows]`, without a copy."""
    end = matrix.indptr[rows]
    return csr_array((matrix.data[:end], matrix.indices[:end], matrix.indptr[: rows + 1]), (rows, matrix.shape[1]))
