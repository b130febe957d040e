"""A variant is no concept of the vocabulary. What is known of it is its rows of `variant_drug`, as predications."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.runtime.context import Context
from sparkjobs.runtime.findings import find_marks
from sparkjobs.store.batches import Batch
from sparkjobs.store.scan import Topic
from udfs.errors import InputError
from udfs.medline.tables import CITATIONS
from udfs.query.concepts import ConceptFinder
from udfs.query.findings import Finding, parts_of
from udfs.schema import TEXT, with_columns
from udfs.variants.tables import VARIANT_DRUG


class AskedVariant(NamedTuple):
    finding: Finding
    name: str


def as_variant(typed: str, finder: ConceptFinder) -> AskedVariant | None:
    from udfs.query.variants import read_variant  # its patterns are slow to load

    with suppress(InputError):
        finding, _ = read_variant(typed, finder)
        return AskedVariant(finding, " ".join(typed.split()))
    return None


def variant_predications(context: Context, variant: AskedVariant, topic: Topic) -> tuple[Topic, pa.Table]:
    """The topic's citations that mention it, and its effects on drugs as rows of predications."""
    marks = find_marks(context, [variant.finding])[variant.finding]
    everywhere = context.scan({}, topic)
    mentioning = replace(everywhere, tasks=[task for task in everywhere.tasks if task[0].id in marks]).choose(
        topic.description, lambda batch: batch.is_marked(marks)
    )
    wanted = pc.scalar(False)
    for name, gene in map(parts_of, variant.finding.spellings):
        wanted |= (pc.field("variant") == name) & (pc.field("gene_id") == gene if gene else pc.scalar(True))

    def read(batch: Batch) -> pa.Table:
        rows = batch[VARIANT_DRUG].filter(wanted)
        return with_columns(rows, year=batch[CITATIONS]["year"].take(rows["row"]))

    schema = VARIANT_DRUG.schema.append(CITATIONS.schema.field("year"))
    rows = (
        context.scan({VARIANT_DRUG: VARIANT_DRUG.names, CITATIONS: ["year"]}, mentioning, light=True)
        .map(read, schema)
        .collect()
    )
    # A star allele's spelling holds its gene, and an rs number needs none. "c.3435C>T" is one of many genes'.
    needs_gene = pc.match_substring_regex(rows["variant"], r"^[a-z]\.")
    name = pc.if_else(needs_gene, pc.binary_join_element_wise(rows["gene_name"], rows["variant"], ":"), rows["variant"])
    name = pc.coalesce(name, rows["variant"])
    return mentioning, with_columns(
        rows,
        subject_id=pc.replace_substring(name, " ", "_"),
        subject_text=rows["variant_text"],
        predicate=pa.repeat("AFFECTS", len(rows)),
        object_id=rows["drug_id"],
        object_text=rows["drug_text"],
        source=pa.nulls(len(rows), TEXT),
    )
