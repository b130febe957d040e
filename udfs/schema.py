"""A table is declared once; its Arrow schema, Spark schema and data dictionary come from that."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pyarrow as pa

from udfs.errors import InputError

INT, LONG, FLOAT, TEXT, BOOL, DATE = (
    pa.int32(),
    pa.int64(),
    pa.float64(),
    pa.string(),
    pa.bool_(),
    pa.date32(),
)


def struct(**fields: pa.DataType) -> pa.DataType:
    return pa.struct(list(fields.items()))


def list_of(item: pa.DataType) -> pa.DataType:
    return pa.list_(item)


@dataclass(frozen=True)
class Column:
    name: str
    type: pa.DataType
    description: str
    encoded: bool = False
    """Strings that repeat: the store hands them to algorithms dictionary-encoded."""


@dataclass(frozen=True)
class Table:
    name: str
    grain: str
    """What one row stands for, to follow "One row per"."""
    key: tuple[str, ...]
    columns: tuple[Column, ...]
    internal: bool = False
    """Only citemill reads it, so the data dictionary leaves it out."""

    @cached_property
    def schema(self) -> pa.Schema:
        return pa.schema([(column.name, column.type) for column in self.columns])

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def select(self, names: Iterable[str]) -> "Table":
        by_name = {column.name: column for column in self.columns}
        return replace(self, columns=tuple(by_name[name] for name in names))

    def choose(self, names: Sequence[str] | None) -> "Table":
        """The columns that a user named, or else all."""
        if unknown := sorted(set(names or ()) - set(self.names)):
            raise InputError(f"{self.name} has no column {', '.join(unknown)}. It has: {', '.join(self.names)}.")
        return self.select(dict.fromkeys(names or self.names))

    def from_rows(self, rows: Iterable[Mapping[str, Any]]) -> pa.Table:
        return pa.Table.from_pylist(list(rows), schema=self.schema)

    def from_columns(self, **columns: Any) -> pa.Table:
        return conform(pa.table(columns), self.schema)


def conform(rows: pa.Table, schema: pa.Schema) -> pa.Table:
    """Order and type columns by name. Spark binds them by position, and would swap them in silence."""
    return rows.select(schema.names).cast(schema)


def with_columns(rows: pa.Table, /, **columns: Any) -> pa.Table:
    """These columns added, or put in place of those of the same name."""
    return pa.table(dict(zip(rows.column_names, rows.columns, strict=True)) | columns)


def padded(rows: pa.Table, schema: pa.Schema) -> pa.Table:
    """`conform`, with nulls for the columns that the rows lack."""
    lacking = {field.name: pa.nulls(len(rows), field.type) for field in schema if field.name not in rows.column_names}
    return conform(with_columns(rows, **lacking), schema)
