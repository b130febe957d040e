"""Finds the papers' rough terms in every citation: in the index where it covers a shard, and else in the shard."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from sparkjobs.runtime.context import Context
from sparkjobs.spark.distributed import Distributed, distribute
from sparkjobs.spark.placement import estimate
from sparkjobs.spark.threads import READERS
from sparkjobs.stages.registry import CITATION_INDEX, CONCEPT_INDEX, Covered
from sparkjobs.store.batches import Batch, BatchReader, Reads
from sparkjobs.store.manifest import Shard
from sparkjobs.store.pieces import open_postings, read_roster
from udfs.arrays import NOWHERE, Ints, Mask, to_numpy
from udfs.errors import InputError
from udfs.index.words import overlong_rows
from udfs.medline.tables import CITATIONS
from udfs.mentions.tables import MENTIONS
from udfs.related.hits import Searched
from udfs.related.rough import CITATION_COLUMNS, Found, RoughTerms, counted
from udfs.variants.tables import VARIANTS

CONCEPT_READS: Reads = {MENTIONS: ["concept_id"], VARIANTS: ["variant", "kind"]}
MOST_PHRASES = 2_000
"""To look up more takes as long as to read the text, and more memory."""
LOOKUPS_PER_ROW = 800
"""Looking for a phrase in this many records costs as much as a row does in `estimate`."""


class Share(NamedTuple):
    """The work of one task."""

    shards: list[Shard]
    piece: Covered | None = None
    """The piece of the index that covers them."""
    concept_pieces: Sequence[Covered] = ()
    """Those of the concept index that cover any of them."""


def match_store(context: Context, terms: RoughTerms, include_retracted: bool) -> Distributed[Searched]:
    """A chunk for each piece of the index, and one for each shard that is read."""
    reads = {CITATIONS: CITATION_COLUMNS, **(CONCEPT_READS if len(terms.concepts) else {})}
    scan = context.scan(reads, context.whole_store(retracted=True))
    covered, scanned = CITATION_INDEX.coverage(context.store)
    if len(terms.keys) > MOST_PHRASES:
        covered, scanned = [], [shard for shard, _ in scan.tasks]
    concept_pieces = CONCEPT_INDEX.coverage(context.store)[0] if covered and len(terms.concepts) else []
    shares = [Share(each.standing, each, _overlapping(concept_pieces, each)) for each in covered]
    shares += [Share([shard]) for shard in scanned]

    lookups = sum(each.piece.records for each in covered) * len(terms.keys)
    seconds = estimate(rows=lookups / LOOKUPS_PER_ROW, parsed=sum(shard.current for shard in scanned))
    matcher = Matcher(terms, scan.reader, include_retracted)
    indexed = distribute(context.session, shares, matcher.in_index, seconds, threads=READERS)
    return indexed.map_partitions(matcher.completed)


def _overlapping(pieces: Sequence[Covered], other: Covered) -> list[Covered]:
    shards = {shard.id for shard in other.standing}
    return [each for each in pieces if any(shard.id in shards for shard in each.standing)]


@dataclass(frozen=True)
class Matcher:
    terms: RoughTerms
    read: BatchReader
    include_retracted: bool

    def in_index(self, share: Share) -> Searched | list[Shard]:
        """Or the shards to read instead, if their piece is absent or damaged or lacks a text."""
        if share.piece is None:
            return share.shards
        piece = share.piece.piece
        with suppress(InputError, OSError), open_postings(self.read.root, piece) as lookup:
            if not len(overlong_rows(lookup)):
                found = self.terms.in_index(lookup, piece.records)
                roster = map(to_numpy, read_roster(self.read.root, *share.piece).columns)
                return self._searched(found, self._concepts(share.piece, share.concept_pieces), *roster)
        return share.shards

    def completed(self, answers: Iterable[Searched | list[Shard]]) -> Iterator[Searched]:
        for answer in answers:
            if isinstance(answer, Searched):
                yield answer
            else:
                yield from (self._in_batch(self.read((shard, None))) for shard in answer)

    def _in_batch(self, batch: Batch) -> Searched:
        found, current = self.terms.in_citations(batch[CITATIONS]), np.ones(len(batch), bool)
        return self._searched(found, self._concepts_in(batch), batch.pmid, current, batch.retracted)

    def _searched(self, found: Found, concepts: csr_array, pmid: Ints, current: Mask, retracted: Mask) -> Searched:
        listed = current & (self.include_retracted | ~retracted)
        return Searched(pmid, *found.years, current, listed, self.terms.citation_weights(found, concepts))

    def _concepts(self, covered: Covered, concept_pieces: Sequence[Covered]) -> csr_array:
        """With a column for each row of `covered`. The two indexes may group the shards in different ways."""
        shape = len(self.terms.concepts), covered.piece.records
        if not len(self.terms.concepts):
            return csr_array(shape, dtype=np.float32)
        spans = zip(covered.shards, covered.piece.spans, strict=True)
        first_row = {shard.id: span.start for shard, span in spans if shard}
        parts = []
        for other in concept_pieces:
            with open_postings(self.read.root, other.piece) as lookup:
                counts = self.terms.concepts_in_index(lookup, other.piece.records)
            our_row = np.full(other.piece.records, NOWHERE)
            for shard, span in zip(other.shards, other.piece.spans, strict=True):
                if shard and shard.id in first_row:
                    our_row[span] = first_row.pop(shard.id) + np.arange(shard.records)
            parts.append((counts.tocoo(), our_row))
        read = replace(self.read, reads=CONCEPT_READS)
        for batch in (read((shard, None)) for shard in covered.standing if shard.id in first_row):
            parts.append((self._concepts_in(batch).tocoo(), first_row[batch.shard.id] + batch.shard_rows))
        concept = np.concatenate([counts.row for counts, _ in parts])
        row = np.concatenate([our_row[counts.col] for counts, our_row in parts])
        return counted(concept, row, *shape)

    def _concepts_in(self, batch: Batch) -> csr_array:
        if not len(self.terms.concepts):
            return csr_array((0, len(batch)), dtype=np.float32)
        return self.terms.concepts_in_tables(batch[MENTIONS], batch[VARIANTS], len(batch))
