"""Builds rows of predications and of concepts from the cells of any format."""

from functools import cache
from typing import Any, NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Mask, matches
from udfs.imports.concepts import UMLS_PREFIX, Aliases, tally
from udfs.imports.lines import PMID, Cell, Lines, numbers
from udfs.imports.tables import IMPORTED_CONCEPTS, IMPORTED_PREDICATIONS
from udfs.schema import Table
from udfs.wordlists import packaged_word_list

ROLES = ("subject", "object")
GENE_PREFIX = "NCBIGene:"
PREDICATE = Cell(r"^[A-Za-z][A-Za-z_]+(\((SPEC|INFER)\))*$", "a predicate")
CONCEPT_ID = Cell(r"^C\d{7}($|\|)|^\|?\d+([|,]\d+)*$", "a UMLS or gene id")
INDICATOR_TYPES = r"^(PREP|VERB|NOM|ADJ|AUX|PART|SPEC|INFER)$"

Parsed = dict[Table, pa.Table]


class Arguments(NamedTuple):
    """The subjects, or the objects."""

    id: pa.Array
    text: pa.Array
    name: pa.Array
    group: pa.Array
    generic: pa.Array


@cache
def _group_of_type() -> Aliases:
    lines = map(str.split, packaged_word_list(__package__, "semantic_groups.txt"))
    groups = {kind: group for group, *kinds in lines for kind in kinds}
    return Aliases(pa.array(list(groups)), pa.array(list(groups.values())))


def umls_arguments(lines: Lines, prefix: str) -> Arguments:
    """`C1414968|2597` is the UMLS concept: the genes that SemRep puts beside one are often wrong (ATPase, DNAH8).

    Of gene ids alone, the first counts. It reads the cells `cui`, `name`, `semtype`, `text` and `novelty` that have
    this prefix, and does without the last three.
    """
    blank = pa.repeat("", len(lines))
    ids, names = lines[f"{prefix}cui"], lines[f"{prefix}name"]
    types, novelty = (lines.cells.get(prefix + cell, blank) for cell in ("semtype", "novelty"))
    is_gene = ~matches(ids, "^C")
    first_id, name = (_first_item(items) for items in (ids, names))
    first_id, name = (pc.if_else(is_gene, _first_item(items, ","), items) for items in (first_id, name))
    groups = _group_of_type()
    return Arguments(
        id=pc.binary_join_element_wise(pc.if_else(is_gene, GENE_PREFIX, UMLS_PREFIX), first_id, ""),
        text=lines.cells.get(f"{prefix}text", name),
        name=pc.if_else(pc.equal(name, ""), None, name),
        group=pc.if_else(is_gene, "gene", groups.new.take(pc.index_in(pc.ascii_lower(types), groups.old))),
        generic=pc.starts_with(novelty, "0"),
    )


def _first_item(items: pa.Array, separator: str = "|") -> pa.Array:
    return pc.list_element(pc.split_pattern(pc.ascii_ltrim(items, separator), separator, max_splits=1), 0)


def require_umls_triples(lines: Lines) -> None:
    """Reject the lines that `umls_assertions` could not read."""
    ids = {f"{role}_cui": CONCEPT_ID for role in ROLES}
    lines.require_cells({"pmid": PMID, "predicate": PREDICATE, **ids})
    # In SemMedDB's shifted rows, the kind of indicator stands where the predicate should.
    lines.require(~matches(lines["predicate"], INDICATOR_TYPES), f"Its predicate is not {PREDICATE.meaning}.")


def umls_assertions(source: str, lines: Lines, negated: Mask | bool = False, **columns: Any) -> Parsed:
    """From the cells that SemRep and SemMedDB share. A predicate loses (SPEC) and (INFER), and NEG_ negates it."""
    written = pc.ascii_upper(lines["predicate"]).dictionary_encode()
    return assertions(
        source,
        *(umls_arguments(lines, f"{role}_") for role in ROLES),
        pmid=numbers(lines["pmid"]),
        predicate=pc.replace_substring_regex(written.dictionary, r"^NEG_|\(.*", "").take(written.indices),
        negated=matches(written.dictionary, "^NEG_").take(written.indices) | negated,
        **columns,
    )


def assertions(source: str, subjects: Arguments, objects: Arguments, **columns: Any) -> Parsed:
    """Columns of `imported_predications` that are not given are null."""
    count = len(subjects.id)
    rows = {field.name: pa.nulls(count, field.type) for field in IMPORTED_PREDICATIONS.schema} | columns
    rows |= {
        "subject_id": subjects.id,
        "subject_text": subjects.text,
        "object_id": objects.id,
        "object_text": objects.text,
    }
    return {
        IMPORTED_PREDICATIONS: IMPORTED_PREDICATIONS.from_columns(**rows | {"source": pa.repeat(source, count)}),
        IMPORTED_CONCEPTS: tally(descriptions(source, arguments, uses=1) for arguments in (subjects, objects)),
    }


def descriptions(source: str, arguments: Arguments, uses: int) -> pa.Table:
    count = len(arguments.id)
    return IMPORTED_CONCEPTS.from_columns(
        **arguments._asdict(), source=pa.repeat(source, count), uses=pa.repeat(uses, count)
    )
