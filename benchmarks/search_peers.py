"""A query as DuckDB and tantivy would be asked it. Each is given the headings already exploded."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import filterfalse, groupby
from pathlib import Path

import duckdb
import pyarrow.parquet as pq
import tantivy
from tantivy import Occur
from tantivy import Query as Tantivy

from udfs.query.authors import Authored
from udfs.query.conditions import Condition, FoundBy, Indexed, Named, Phrase
from udfs.query.dates import Dated
from udfs.query.logic import Combination
from udfs.query.translate import Query

TEXTS = {
    "title": "title",
    "abstract": "abstract",
    "keywords": "array_to_string(keywords, ' | ')",
    "other_abstracts.text": "array_to_string([each.text FOR each IN other_abstracts], ' | ')",
}
VALUES = ("mesh.ui", "publication_types.ui", "publication_types.name", "languages")


class DuckDB:
    def __init__(self, export: Path, ignore_accents: bool = False) -> None:
        """citemill ignores accents, as PubMed does. DuckDB is slower if it must."""
        self._files = list(map(str, _files(export)))
        self._texts = {path: f"strip_accents({text})" for path, text in TEXTS.items()} if ignore_accents else TEXTS
        self._connection = duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False})

    def pmids(self, query: Query) -> Sequence[int]:
        self._lines = {line.number: line.condition for line in query.lines}
        sql = f"SELECT pmid FROM read_parquet({self._files}) WHERE {self._where(query.lines[-1].condition)}"
        return list(self._connection.execute(sql).fetchnumpy()["pmid"])

    def _where(self, condition: Condition) -> str:
        match condition:
            case FoundBy(line):
                return self._where(self._lines[line])
            case Combination(steps):
                return self._combination(steps)
            case Phrase():
                return self._with_any([condition])
            case Indexed(uis, qualifiers, major):
                tests = [f"list_contains({list(uis)}, h.ui)", *["h.major"] * major]
                tests += [f"list_has_any([q.name FOR q IN h.qualifiers], {list(qualifiers)})"] * bool(qualifiers)
                plain = f"list_has_any([h.ui FOR h IN mesh], {list(uis)})"
                return f"len([1 FOR h IN mesh IF {' AND '.join(tests)}]) > 0" if tests[1:] else plain
            case Named([path], keys):
                column, _, field = path.partition(".")
                return f"list_has_any([lower(each{'.' * bool(field)}{field}) FOR each IN {column}], {list(keys)})"
            case Dated(_, first, last):
                return f"year BETWEEN {first // 10_000} AND {last // 10_000}"
            case Authored(name):
                surname, initial = name.split()
                fits = f"lower(a.last_name) = '{surname}' AND a.initials ILIKE '{initial}%'"
                return f"len([1 FOR a IN authors IF {fits}]) > 0"
        raise NotImplementedError(condition)

    def _combination(self, steps: Sequence[tuple[str, Condition]]) -> str:
        """A list of words becomes one regular expression, as anyone who wrote it by hand would have it."""
        if [operator for operator, _ in steps] == ["AND", *["OR"] * (len(steps) - 1)]:
            runs = groupby((inner for _, inner in steps), lambda inner: isinstance(inner, Phrase) and inner.paths)
            tests = [self._with_any(list(run)) if paths else " OR ".join(map(self._where, run)) for paths, run in runs]
            return f"({' OR '.join(tests)})"
        where = "true"
        for operator, inner in steps:
            where = f"({where} {'AND NOT' if operator == 'NOT' else operator} coalesce({self._where(inner)}, false))"
        return where

    def _with_any(self, phrases: Sequence[Phrase]) -> str:
        words = ([spelling.replace("*", r"\w*") for (spelling,) in phrase.words] for phrase in phrases)
        pattern = "|".join(map(r"[^\w|]+".join, words))
        tests = (rf"regexp_matches({self._texts[path]}, '(?i)\b({pattern})\b')" for path in phrases[0].paths)
        return f"({' OR '.join(tests)})"


class TantivyIndex:
    """It holds only the fields that these searches need, and is opened for each, as citemill's index is."""

    def __init__(self, export: Path, folder: Path) -> None:
        builder = tantivy.SchemaBuilder()
        for path in TEXTS:
            builder.add_text_field(_field(path))
        for path in VALUES:
            builder.add_text_field(_field(path), tokenizer_name="raw", index_option="basic")
        builder.add_integer_field("year", indexed=True, fast=True)
        builder.add_unsigned_field("pmid", fast=True)
        self._schema, self._folder = builder.build(), str(folder)
        writer = tantivy.Index(self._schema, self._folder).writer(500_000_000, 1)
        columns = list({"pmid", "year", *(path.partition(".")[0] for path in (*TEXTS, *VALUES))})
        for batch in (
            batch for file in _files(export) for batch in pq.ParquetFile(file).iter_batches(5_000, None, columns)
        ):
            for citation in batch.to_pylist():
                fields = {_field(path): list(map(_without_accents, _items(citation, path))) for path in TEXTS}
                fields |= {_field(path): [item.lower() for item in _items(citation, path)] for path in VALUES}
                numbers = {"pmid": citation["pmid"], "year": citation["year"] or 0}
                writer.add_document(tantivy.Document.from_dict(fields | numbers, self._schema))
        writer.commit()
        writer.wait_merging_threads()

    def pmids(self, query: Query) -> Sequence[int]:
        """Raises NotImplementedError for what it cannot express."""
        self._lines = {line.number: line.condition for line in query.lines}
        searcher, sought = tantivy.Index.open(self._folder).searcher(), self._query(query.lines[-1].condition)
        return [pmid for pmid, _ in searcher.search(sought, searcher.num_docs, order_by_field="pmid").hits]

    def _query(self, condition: Condition) -> Tantivy:
        match condition:
            case FoundBy(line):
                return self._query(self._lines[line])
            case Combination(steps):
                if steps[0][0] == "NOT":  # citemill may put it first, where it is cheaper than what it narrows
                    query = Tantivy.all_query()
                else:
                    query, steps = self._query(steps[0][1]), steps[1:]
                for operator, run in groupby(steps, lambda step: step[0]):
                    occur = {"OR": Occur.Should, "AND": Occur.Must, "NOT": Occur.MustNot}[operator]
                    before = (Occur.Should if operator == "OR" else Occur.Must, query)
                    query = Tantivy.boolean_query([before, *((occur, self._query(inner)) for _, inner in run)])
                return query
            case Phrase(paths, words):
                spellings = [spelling.replace("*", ".*") for (spelling,) in words]
                return Tantivy.boolean_query([(Occur.Should, self._phrase(_field(path), spellings)) for path in paths])
            case Indexed(_, (), False):
                return Tantivy.term_set_query(self._schema, _field("mesh.ui"), condition.keys)
            case Named([path], keys):
                return Tantivy.term_set_query(self._schema, _field(path), keys)
            case Dated(_, first, last):
                years = first // 10_000, last // 10_000
                return Tantivy.range_query(self._schema, "year", tantivy.FieldType.Integer, *years)
        raise NotImplementedError(condition)

    def _phrase(self, field: str, words: list[str]) -> Tantivy:
        has_wildcard = "*" in "".join(words)
        if len(words) == 1:
            return (Tantivy.regex_query if has_wildcard else Tantivy.term_query)(self._schema, field, words[0])
        return (Tantivy.regex_phrase_query if has_wildcard else Tantivy.phrase_query)(self._schema, field, words)


def _files(export: Path) -> list[Path]:
    return sorted(export.glob("*.parquet")) if export.is_dir() else [export]


def _without_accents(text: str) -> str:
    return text if text.isascii() else "".join(filterfalse(unicodedata.combining, unicodedata.normalize("NFD", text)))


def _field(path: str) -> str:
    return path.replace(".", "_")


def _items(citation: dict, path: str) -> Iterator[str]:
    column, _, field = path.partition(".")
    items = citation[column] if isinstance(citation[column], list) else [citation[column]]
    return filter(None, (item[field] if field else item for item in items))
