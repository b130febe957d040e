"""One pass turns citations into counts of pairs in contexts, and of facts. The search reads only these."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Ints, to_numpy
from udfs.schema import LONG, TEXT, conform
from udfs.synonyms.contexts import find_contexts, nearby_pairs, pair_subjects
from udfs.synonyms.facts import Fact, defines_a_gene, find_abbreviations, name_facts
from udfs.synonyms.names import NamedWords, comparable_pairs, read_names
from udfs.synonyms.pair_facts import pair_facts
from udfs.synonyms.parameters import Mining
from udfs.synonyms.rules import Rules
from udfs.text.tokens import tokenize_citations

KEYS = ("subject", "fact", "left", "middle", "right")
"""`subject` is a name, or two with a space between. A row has a `fact` or else a context."""
MEASURES = {"occurrences": "sum", "citations": "sum", "first_pmid": "min", "last_pmid": "max"}
COUNTS = pa.schema([*((key, TEXT) for key in KEYS), *((measure, LONG) for measure in MEASURES)])

SOURCES = pa.schema([("subject", TEXT), ("fact", TEXT), ("middle", TEXT), ("pmid", LONG)])
"""Citations in which something was counted."""
QUOTES = SOURCES.append(pa.field("sentence", TEXT))

RowChoice = Callable[[pa.Table], pa.Table]
Values: TypeAlias = pa.Array | Sequence[str]


class Counts(Protocol):
    """The counts of a corpus, wherever they lie, with one row for each key."""

    def total(self, select: RowChoice, keys: Sequence[str], limit: int | None = None) -> pa.Table:
        """Apply `select` to any share of the rows, and add up what it gives by these keys.

        The answer has the `limit` totals with most occurrences, ties broken by key, and in `rows` how many
        rows went into each.
        """


def commonest_first(totals: pa.Table, keys: Sequence[str]) -> pa.Table:
    return totals.sort_by([("occurrences", "descending"), *((key, "ascending") for key in keys)])


def totals_schema(keys: Sequence[str]) -> pa.Schema:
    return pa.schema([*(COUNTS.field(name) for name in (*keys, *MEASURES)), ("rows", LONG)])


def among(rows: pa.Table, column: str, values: Values) -> pa.Table:
    wanted = values if isinstance(values, pa.Array) else pa.array(values, TEXT)
    return rows.filter(pc.is_in(rows[column], wanted))


def facts_about(
    counts: Counts, subjects: Values, facts: Iterable[Fact], keys: Sequence[str], limit: int | None = None
) -> pa.Table:
    stated = [fact.value for fact in facts]
    return counts.total(lambda rows: among(among(rows, "subject", subjects), "fact", stated), keys, limit)


@dataclass(frozen=True)
class Reader:
    """Reads batches of citations, with their `pmid`, `title` and `abstract`."""

    rules: Rules
    mining: Mining
    gold: pa.Array | None = None
    """Pairs to look for in every sentence, however far apart."""

    def count(self, citations: pa.Table) -> pa.Table:
        words, pmid = self._read(citations)
        return pa.concat_tables(_tally(pmid[at], keys) for at, keys in self._observe(words))

    def quote(self, citations: pa.Table, wanted: pa.Table) -> pa.Table:
        """Add to each of the `SOURCES` the first sentence of its citation that it was counted in."""
        words, pmid = self._read(citations)
        found = []
        for at, keys in self._observe(words):
            rows = keys.append_column("pmid", pa.array(pmid[at])).append_column("at", pa.array(at, LONG))
            found.append(rows.join(wanted, SOURCES.names, join_type="left semi", use_threads=False))
        first = pa.concat_tables(found).group_by(SOURCES.names, use_threads=False).aggregate([("at", "min")])
        sentences = words.tokens.sentence_texts(words.sentence[to_numpy(first["at_min"])])
        return first.select(SOURCES.names).append_column("sentence", sentences)

    def _read(self, citations: pa.Table) -> tuple[NamedWords, Ints]:
        words = read_names(tokenize_citations(citations), self.rules.not_names, strict=self.mining.screened)
        return words, to_numpy(citations["pmid"]).astype(np.int64)[words.row]

    def _observe(self, words: NamedWords) -> Iterator[tuple[Ints, pa.Table]]:
        """Words, and the key that each is an occurrence of."""

        def of_names(at: Ints, fact: Fact, middle: pa.Array | str = "") -> tuple[Ints, pa.Table]:
            return at, _keys(subject=words.names.take(words.name[at]), fact=fact.value, middle=middle)

        names = np.flatnonzero(words.name >= 0)
        pairs, contexts = find_contexts(words, self.rules, self.mining)
        yield pairs.one, _keys(**dict(zip(contexts.column_names, contexts.columns, strict=True)))
        yield pairs.one, _keys(subject=contexts["subject"], fact=Fact.SEEN.value)
        yield of_names(names, Fact.SEEN)
        yield of_names(names, Fact.SPELLING, words.spellings.take(words.spelling[names]))
        if self.gold is not None:
            same_sentence = nearby_pairs(words, np.inf)
            subject = comparable_pairs(pair_subjects(words, same_sentence))
            is_gold = to_numpy(pc.is_in(subject, self.gold))
            yield same_sentence.one[is_gold], _keys(subject=subject.filter(is_gold), fact=Fact.FINDABLE.value)
        if self.mining.screened:
            defined = find_abbreviations(words)
            for fact, holds in pair_facts(words, pairs, contexts["middle"], defined, self.rules):
                yield pairs.one[holds], _keys(subject=contexts["subject"].filter(holds), fact=fact.value)
            for fact, at in name_facts(words, defined, self.rules):
                yield of_names(at, fact)
            of_gene = defines_a_gene(words, defined, self.rules)
            yield of_names(defined.short[of_gene], Fact.LONG_FORM, defined.long_form.filter(of_gene))


def _keys(**given: pa.Array | str) -> pa.Table:
    """A string stands for a column of it. The keys that are not given are empty."""
    columns = dict.fromkeys(KEYS, "") | given
    rows = len(given["subject"])
    return pa.table(
        {key: pa.repeat(value, rows) if isinstance(value, str) else value for key, value in columns.items()}
    )


def _tally(pmid: Ints, keys: pa.Table) -> pa.Table:
    ways = {"occurrences": "count", "citations": "count_distinct", "first_pmid": "min", "last_pmid": "max"}
    grouped = keys.append_column("pmid", pa.array(pmid)).group_by(KEYS, use_threads=False)
    totals = grouped.aggregate([("pmid", way) for way in ways.values()])
    return conform(totals.rename_columns({f"pmid_{way}": measure for measure, way in ways.items()}), COUNTS)
