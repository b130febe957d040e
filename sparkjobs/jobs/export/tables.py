"""The current rows of one of the store's tables, as they are handed to users."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import pyarrow as pa

from sparkjobs.jobs.export.settings import Settings
from sparkjobs.jobs.export.since import Increment
from sparkjobs.runtime.context import Context
from sparkjobs.spark.distributed import Distributed, chained, in_memory
from sparkjobs.stages.evidence import held_sources, imported_parts, imported_rows, own_rows
from sparkjobs.stages.graph.strength import cooccurrence_edges
from sparkjobs.stages.registry import STAGE_OF, ShardStage
from sparkjobs.store.datasets import rows_of_parts
from sparkjobs.store.manifest import Part
from sparkjobs.store.scan import Topic
from udfs.catalog import declared_tables
from udfs.graph.tables import COOCCURRENCE_EDGES, VERTICES
from udfs.imports.concepts import Aliases, describe, usual_descriptions
from udfs.imports.sources import NATIVE
from udfs.imports.tables import IMPORTED_CONCEPTS, IMPORTED_FILES
from udfs.interchange.names import ENDS, NAMES, add_names, with_names
from udfs.medline.tables import REJECTS
from udfs.predications.tables import PREDICATIONS
from udfs.schema import Table
from udfs.vocabulary.tables import CONCEPTS

if TYPE_CHECKING:
    from pyspark.sql import DataFrame


@dataclass(frozen=True)
class Export:
    context: Context
    table: Table
    """As the store has it."""
    wanted: Table
    """The columns to hand over, which may include the names of concepts."""
    include_retracted: bool

    @classmethod
    def of(cls, context: Context, name: str, settings: Settings) -> "Export":
        """The table is brought up to date at once, since computing it again changes what `since` must hold."""
        store, table = context.store, declared_tables()[name]
        wanted = with_names(table).choose(settings.columns)
        has_imports = IMPORTED_FILES.name in store.state.datasets
        if table == CONCEPTS:
            store.require_vocabulary()
        elif not (has_imports and table in (PREDICATIONS, REJECTS)):
            store.require_citations()
        if not (has_imports and table == PREDICATIONS and NATIVE not in held_sources(store)):
            context.refresh(table)
        # A table with a row for each citation describes them; any other is evidence.
        return cls(context, table, wanted, settings.include_retracted or table.key == ("pmid",))

    @property
    def is_by_citation(self) -> bool:
        return isinstance(STAGE_OF.get(self.table.name), ShardStage)

    @property
    def parts(self) -> list[Part]:
        """Of a table that is not by citation. The rejects of `ingest` are kept with their files."""
        state = self.context.store.state
        with_files = [part for load in state.loads for part in load.rejects] if self.table == REJECTS else []
        return with_files + state.dataset(self.table.name).parts

    def rows(self, increment: Increment | None = None) -> Distributed:
        stored = [name for name in self.wanted.names if name in self.table.names]
        if stored == self.wanted.names:
            return self._stored(stored, increment)
        return self._named(self._stored(list(dict.fromkeys([*stored, *ENDS[self.table.name]])), increment))

    def _stored(self, columns: list[str], increment: Increment | None) -> Distributed:
        context = self.context
        if self.is_by_citation:
            topic = context.whole_store(self.include_retracted)
            return self._by_citation(columns, increment.within(context, topic) if increment else topic)
        if increment:
            return increment.changes(context)
        if self.table == COOCCURRENCE_EDGES:
            return cooccurrence_edges(context, columns)
        return rows_of_parts(context.session, context.store.root, self.parts, self.table.select(columns))

    def _by_citation(self, columns: list[str], topic: Topic) -> Distributed:
        context = self.context
        if self.table != PREDICATIONS or not imported_parts(context.store):
            return context.scan({self.table: columns}, topic).rows(self.table)
        # Those read from text, by citemill or another program, are one table. The indexing's are a table apart.
        sources = held_sources(context.store)
        imported = imported_rows(context, topic, sources, columns, as_imported=True)
        return chained(own_rows(context, topic, [NATIVE], columns), imported) if NATIVE in sources else imported

    def _named(self, rows: Distributed) -> Distributed:
        names, ends, schema = self._names(), ENDS[self.table.name], self.wanted.schema
        held = pa.concat_tables([NAMES.empty_table(), *(some.select(NAMES.names) for some in names.stream())])
        named = rows.map(lambda some: add_names(some, held, ends), schema)
        return replace(named, native=lambda: _join_names(rows.frame(), names.frame(), ends).select(*schema.names))

    def _names(self) -> Distributed:
        context, store = self.context, self.context.store
        if not self.is_by_citation:
            return context.dataset(VERTICES, NAMES.names)
        if self.table != PREDICATIONS or not imported_parts(store):
            return context.dataset(CONCEPTS, NAMES.names)
        no_twins = Aliases(*[pa.array([], pa.string())] * 2)
        described = describe(usual_descriptions(store.read(IMPORTED_CONCEPTS)), store.read(CONCEPTS), no_twins)
        return in_memory(context.session, [described], NAMES)


def _join_names(rows: "DataFrame", names: "DataFrame", ends: dict[str, str]) -> "DataFrame":
    """`add_names` for Spark, which leaves the joins out when a query uses no name."""
    from pyspark.sql import functions as F

    for end, name in ends.items():
        one_each = names.groupBy(F.col("id").alias(end)).agg(
            F.min("name").alias(name), F.max("generic").alias(f"_{end}")
        )
        rows = rows.join(F.broadcast(one_each), end, "left")
    return rows.withColumn("generic", F.greatest(F.lit(False), *(f"_{end}" for end in ends)))
