"""Where concepts occur: the headings of a citation and the mentions of a sentence, in one form."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Ints, group_starts, parent_rows, to_numpy, whole
from udfs.graph.tables import CONCEPT_TALLY
from udfs.medline.mesh_ids import MESH_PREFIX

KINDS = ("mesh", "sentence")

TALLY_SUMS = dict.fromkeys((*KINDS, "citations"), "sum")


class Occurrences(NamedTuple):
    """Occurrence i is of the concept `ids[code[i]]`, in citation `row[i]`. Those of one `unit` occur together."""

    row: Ints
    unit: Ints
    code: Ints
    ids: pa.Array


def heading_occurrences(mesh: pa.ChunkedArray) -> Occurrences:
    headings = whole(mesh).flatten()
    identified = to_numpy(pc.not_equal(headings.field("ui"), "").fill_null(False))
    row, headings = parent_rows(mesh)[identified], headings.filter(identified)
    encoded = pc.dictionary_encode(headings.field("ui"))
    return Occurrences(row, row, to_numpy(encoded.indices), _heading_ids(encoded.dictionary))


def heading_names(mesh: pa.ChunkedArray) -> pa.Table:
    """The rows of CONCEPT_TALLY that have a name."""
    headings = pa.Table.from_struct_array(whole(mesh).flatten()).select(["ui", "name"])
    named = headings.filter((pc.field("ui") != "") & pc.field("name").is_valid())
    uses = named.group_by(["ui", "name"], use_threads=False).aggregate([([], "count_all")])
    none = [np.zeros(len(uses), np.int64)] * len(KINDS)
    return pa.table([_heading_ids(uses["ui"]), uses["name"], *none, uses["count_all"]], schema=CONCEPT_TALLY.schema)


def _heading_ids(uis: pa.Array | pa.ChunkedArray) -> pa.Array:
    return pc.binary_join_element_wise(MESH_PREFIX, whole(uis).cast(pa.string()), "")


def mention_occurrences(mentions: pa.Table) -> Occurrences:
    row = to_numpy(mentions["row"])
    sentence = row.astype(np.int64) << 32 | to_numpy(mentions["sentence_start"])
    unit = np.unique(sentence, return_inverse=True)[1]
    encoded = pc.dictionary_encode(whole(mentions["concept_id"]))
    return Occurrences(row, unit, to_numpy(encoded.indices), encoded.dictionary)


def argument_occurrences(predications: pa.Table) -> Occurrences:
    row = np.tile(to_numpy(predications["row"]), 2)
    encoded = pc.dictionary_encode(pa.concat_arrays([whole(predications[end]) for end in ("subject_id", "object_id")]))
    return Occurrences(row, row, to_numpy(encoded.indices), encoded.dictionary)


def distinct(keys: Ints) -> Ints:
    """Sorted and without repeats: `np.unique`, by a sort that is several times quicker than its hashing."""
    keys = np.sort(keys)
    return keys[group_starts(keys)]


def tally(paired: list[Occurrences], unpaired: Sequence[Occurrences] = ()) -> pa.Table:
    """The nameless rows of CONCEPT_TALLY for one batch, given its occurrences of each of KINDS or of the first alone.

    The `unpaired` occurrences count only towards `citations`.
    """
    kinds = [*paired, *unpaired]
    everything = pc.dictionary_encode(pa.concat_arrays([kind.ids for kind in kinds]))
    ids, size = everything.dictionary, max(len(everything.dictionary), 1)
    codes = np.split(to_numpy(everything.indices), np.cumsum([len(kind.ids) for kind in kinds[:-1]], dtype=int))
    keys = [kind.row.astype(np.int64) * size + code[kind.code] for kind, code in zip(kinds, codes, strict=True)]

    def count(keys: Ints) -> Ints:
        row, concept = np.divmod(distinct(keys), size)
        return np.append(np.bincount(concept, minlength=len(ids)), group_starts(row).sum())

    unused = [keys[0][:0]] * (len(KINDS) - len(paired))
    counts = [count(found) for found in (*keys[: len(paired)], *unused, np.concatenate(keys))]
    names = pa.nulls(len(ids) + 1, pa.string())
    rows = pa.table([pa.concat_arrays([ids, pa.nulls(1, pa.string())]), names, *counts], schema=CONCEPT_TALLY.schema)
    return rows.filter(pc.field("citations") > 0)
