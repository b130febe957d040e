"""Runs a search in PubMed's syntax on the store."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa

from sparkjobs.runtime.concepts import concept_finder
from sparkjobs.runtime.context import Context
from sparkjobs.runtime.indexes import ask_index, marks_of, with_marks
from sparkjobs.runtime.searches import QueryAccount, SearchLine
from sparkjobs.stages.registry import CITATION_INDEX, Covered
from sparkjobs.store.batches import Batch
from sparkjobs.store.bitmaps import Marks, to_mask
from sparkjobs.store.location import Location
from sparkjobs.store.manifest import Shard
from sparkjobs.store.parts import may_hold, read_part
from sparkjobs.store.pieces import open_postings, read_roster
from sparkjobs.store.scan import Topic
from sparkjobs.store.store import Store
from udfs.arrays import Ints, Mask, to_numpy
from udfs.errors import InputError
from udfs.index.citations import journals_of
from udfs.index.search import PieceSearch, journal_keys, needs_scan
from udfs.medline.tables import CITATIONS
from udfs.query.conditions import Condition
from udfs.query.fields import QueryField
from udfs.query.findings import Finding
from udfs.query.journals import JOURNAL_COLUMNS, journals_like
from udfs.query.logic import among
from udfs.query.thesaurus import RECORD_COLUMNS, Thesaurus
from udfs.query.translate import Query, translate
from udfs.schema import with_columns
from udfs.vocabulary.tables import RECORDS, Source

DESCRIPTION_LENGTH = 500


def compile_query(context: Context, text: str) -> Query:
    """A fault in the query is reported before Spark starts."""
    thesaurus = Thesaurus(partial(_records_of, context.store))
    query = translate(text, thesaurus, partial(_look_up_journals, context), concept_finder(context))
    for notice in query.notices:
        context.notice(notice)
    _tell_of_lacking_columns(context, query)
    return query


def query_topic(context: Context, query: str | Query, retracted: bool = False) -> Topic:
    """The citations that match. How the query was read, and each line's count, are left in `context.search`."""
    compiled = compile_query(context, query) if isinstance(query, str) else query
    search = _Search(context.store.root, compiled, _having(context, compiled.findings), retracted)
    # The query reads its own columns, and so no text of a shard that its dates or headings rule out.
    scan = context.scan({CITATIONS: []}, context.whole_store(retracted), light=True)
    with context.step("Searching the store"):
        indexed, rest = ask_index(context, CITATION_INDEX, scan, search.in_piece, search.files)
        description = textwrap.shorten(compiled.text, DESCRIPTION_LENGTH, placeholder=" ...")
        topic, counts = rest.choose_and_gather(description, search.in_shard)
    topic = with_marks(topic, (marks for marks, _ in indexed))
    counts += [some for _, some in indexed]
    totals = sum(counts, np.zeros(len(compiled.lines), dtype=np.int64)).tolist()
    lines = [SearchLine(line.number, line.reading, total) for line, total in zip(compiled.lines, totals, strict=True)]
    context.search = QueryAccount(lines, compiled.mappings)
    return topic


def _having(context: Context, findings: Sequence[Finding]) -> Mapping[Finding, Marks]:
    if not findings:
        return {}
    from sparkjobs.runtime.findings import find_marks  # a tenth of a second, which most queries are spared

    return find_marks(context, findings)


@dataclass(frozen=True)
class _Search:
    """Gives the citations that match the last line, and the number that match each."""

    root: Location
    query: Query
    having: Mapping[Finding, Marks]
    retracted: bool

    def in_shard(self, batch: Batch) -> tuple[Mask, Ints]:
        shard = batch.shard
        flagged = np.zeros(shard.records, dtype=bool)  # a notice may have come since the part was written
        flagged[batch.shard_rows] = batch.retracted

        def read(names: list[str]) -> pa.Table:
            return with_columns(self._read(shard, names), retracted=flagged)

        having = {finding: to_mask(marks.get(shard.id), shard.records) for finding, marks in self.having.items()}
        by_line = np.array(self.query.matches(read, shard.records, having))[:, batch.shard_rows]
        return by_line[-1], by_line.sum(axis=1)

    def in_piece(self, covered: Covered) -> tuple[Marks, Ints]:
        columns = ["current", "retracted", *{"pmid"}.intersection(self.query.columns)]  # PMIDs are slow to read
        piece, roster = covered.piece, read_roster(self.root, covered.piece, covered.shards, columns)
        eligible = to_numpy(roster["current"]) & (self.retracted | ~to_numpy(roster["retracted"]))
        having = {
            finding: np.concatenate([to_mask(marks.get(member.shard), member.records) for member in piece.members])
            for finding, marks in self.having.items()
        }
        records = self.query.citations(roster.select, len(roster), having)
        with open_postings(self.root, piece) as lookup:
            by_line = PieceSearch(self.query, lookup, records, partial(self._scan, covered)).matches(eligible)
        return marks_of(covered, by_line[-1]), np.array(list(map(np.count_nonzero, by_line)))

    def files(self, covered: Covered) -> int:
        """The cost, as files to open. Looking up one term takes about a tenth as long as opening a file."""
        scanned = len(covered.standing) if any(map(needs_scan, self.query.terms)) else 0
        return 2 + len(self.query.terms) // 10 + covered.unknown_ledgers + scanned

    def _scan(self, covered: Covered, condition: Condition, in_doubt: Mask) -> Mask:
        found = np.zeros(len(in_doubt), bool)
        for shard, rows in zip(covered.shards, covered.piece.spans, strict=True):
            if shard and in_doubt[rows].any():
                citations = self.query.citations(partial(self._read, shard), shard.records, {})
                found[rows] = among(condition, citations, in_doubt[rows])
        return found

    def _read(self, shard: Shard, names: list[str]) -> pa.Table:
        return read_part(self.root, shard.parts[CITATIONS.name], names, CITATIONS)


def _records_of(store: Store, source: Source) -> pa.Table:
    parts = [part for part in store.state.dataset(RECORDS.name).parts if may_hold(store.root, part, "source", source)]
    nothing = RECORDS.select(RECORD_COLUMNS).schema.empty_table()
    return pa.concat_tables([read_part(store.root, part, RECORD_COLUMNS) for part in parts] or [nothing])


def _tell_of_lacking_columns(context: Context, query: Query) -> None:
    """Citations that an earlier parser read have nulls in the columns that it did not know."""
    if not (outdated := context.store.state.outdated_citations):
        return
    cause = f"{outdated:,} citations were ingested by an earlier version of citemill"
    remedy = "`citemill status` names the files to ingest again."
    if QueryField.INDEXED in query.fields:
        raise InputError(f"[mhda] cannot be searched: {cause}, which kept no MeSH Date. {remedy}")
    if QueryField.ENTERED in query.fields:
        context.notice(f"{cause}, which kept no Entry Date. For them [edat] searched the Create Date. {remedy}")
    if query.fields & {QueryField.PAGE, QueryField.ARTICLE_ID}:
        context.notice(f"{cause}, and cannot be found by an article number. {remedy}")


def _look_up_journals(context: Context, keys: Sequence[str]) -> pa.Table:
    root = context.store.root

    def from_index(covered: Covered) -> pa.Array:
        with open_postings(root, covered.piece) as lookup:
            return journal_keys(
                lookup, to_numpy(read_roster(root, covered.piece, covered.shards, ["current"])["current"])
            )

    scan = context.scan({CITATIONS: JOURNAL_COLUMNS}, context.whole_store(retracted=True), light=True)
    with context.step("Looking up journals"):
        indexed, rest = ask_index(context, CITATION_INDEX, scan, from_index)
        found = rest.gather(lambda batch: journals_like(batch[CITATIONS], keys))
    found.append(journals_of(pa.chunked_array(indexed, pa.string()).unique()))
    return journals_like(pa.concat_tables(found), keys)
