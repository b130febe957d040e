"""Looks up the MeSH ids that MEDLINE text leaves out."""

from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import parent_rows, whole
from udfs.medline.qualifiers import QUALIFIERS

MESH_PREFIX = "MESH:"
QUALIFIER_IDS = {qualifier.name: qualifier.ui for qualifier in QUALIFIERS}


class _Index(NamedTuple):
    names: pa.Array
    ids: pa.Array


def add_mesh_ids(citations: pa.Table, mesh_records: pa.Table) -> pa.Table:
    """Fill each missing `ui` by name. A heading that MeSH has since renamed is found by its entry terms."""
    mesh = mesh_records.sort_by([("id", "descending")])
    ids = pc.utf8_slice_codeunits(whole(mesh["id"]), len(MESH_PREFIX))
    # The first match wins: preferred names before entry terms, descriptors (D) before supplements (C).
    names = pc.utf8_lower(pa.concat_arrays([whole(mesh["name"]), whole(mesh["terms"]).flatten()]))
    index = _Index(names, pa.concat_arrays([ids, ids.take(parent_rows(mesh["terms"]))]))
    for column in "mesh", "publication_types", "substances", "supplementary_concepts":
        position = citations.schema.get_field_index(column)
        citations = citations.set_column(position, column, _identified(whole(citations[column]), index))
    return citations


def _identified(lists: pa.Array, index: _Index) -> pa.Array:
    items = lists.values
    fields = {field.name: items.field(field.name) for field in items.type}
    found = index.ids.take(pc.index_in(pc.utf8_lower(fields["name"]), index.names))
    fields["ui"] = pc.coalesce(fields["ui"], found)
    if "qualifiers" in fields:
        qualifiers = _Index(pa.array(QUALIFIER_IDS), pa.array(QUALIFIER_IDS.values()))
        fields["qualifiers"] = _identified(fields["qualifiers"], qualifiers)
    return pa.ListArray.from_arrays(lists.offsets, pa.StructArray.from_arrays(fields.values(), fields))
