"""A variant is no concept of the vocabulary. What is known of it is its rows of `variant_drug`, as predications."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.store.batches import Batch
from sparkjobs.store.scan import Topic
from sparkjobs.store.workspace import Workspace
from udfs.arrays import Mask, to_numpy
from udfs.errors import InputError
from udfs.medline.tables import CITATIONS
from udfs.query.concepts import ConceptFinder
from udfs.query.findings import Finding, parts_of
from udfs.schema import TEXT, conform, with_columns
from udfs.variants.tables import VARIANT_DRUG

ADDED_COLUMNS = ("subject_id", "subject_text", "predicate", "object_id", "object_text", "source")
EFFECTS = pa.schema([*VARIANT_DRUG.schema, CITATIONS.schema.field("year"), *((name, TEXT) for name in ADDED_COLUMNS)])


class AskedVariant(NamedTuple):
    finding: Finding
    name: str


def as_variant(typed: str, finder: ConceptFinder) -> AskedVariant | None:
    from udfs.query.variants import read_variant  # its patterns are slow to load

    with suppress(InputError):
        finding, _ = read_variant(typed, finder)
        return AskedVariant(finding, " ".join(typed.split()))
    return None


def has_variant(variants: Sequence[AskedVariant], rows: pa.Table) -> Mask:
    """Of rows with a `variant` and a `gene_id`. One that was asked for without a gene may be any gene's."""
    asked = [parts_of(spelt) for variant in variants for spelt in variant.finding.spellings]
    of_any_gene = pa.array([name for name, gene in asked if not gene], TEXT)
    of_one_gene = pa.array([f"{gene} {name}" for name, gene in asked if gene], TEXT)
    with_gene = pc.binary_join_element_wise(rows["gene_id"].cast(TEXT), rows["variant"].cast(TEXT), " ")
    return to_numpy(pc.or_(pc.is_in(rows["variant"].cast(TEXT), of_any_gene), pc.is_in(with_gene, of_one_gene)))


def variant_effects(workspace: Workspace, topic: Topic, keep: Callable[[pa.Table], Mask]) -> pa.Table:
    """The topic's rows of EFFECTS that `keep` chooses. Each says that a variant AFFECTS a drug."""

    def read(batch: Batch) -> pa.Table:
        rows = batch[VARIANT_DRUG]
        rows = _as_predications(with_columns(rows, year=batch[CITATIONS]["year"].take(rows["row"])))
        return rows.filter(keep(rows))

    scan = workspace.scan({VARIANT_DRUG: VARIANT_DRUG.names, CITATIONS: ["year"]}, topic, light=True)
    return scan.map(read, EFFECTS).collect()


def _as_predications(rows: pa.Table) -> pa.Table:
    # A star allele's spelling holds its gene, and an rs number needs none. "c.3435C>T" is one of many genes'.
    needs_gene = pc.match_substring_regex(rows["variant"], r"^[a-z]\.")
    name = pc.if_else(needs_gene, pc.binary_join_element_wise(rows["gene_name"], rows["variant"], ":"), rows["variant"])
    predications = with_columns(
        rows,
        subject_id=pc.replace_substring(pc.coalesce(name, rows["variant"]), " ", "_"),
        subject_text=rows["variant_text"],
        predicate=pa.array(["AFFECTS"] * len(rows), TEXT),
        object_id=rows["drug_id"],
        object_text=rows["drug_text"],
        source=pa.nulls(len(rows), TEXT),
    )
    return conform(predications, EFFECTS)
