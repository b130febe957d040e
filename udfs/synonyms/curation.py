"""Proposes the surest of the new names as a lexicon, each with a sentence to check it by."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pyarrow as pa

from udfs.arrays import matches
from udfs.medline.exports import csv_lines
from udfs.schema import TEXT
from udfs.synonyms.facts import SPELLING_FACTS, Fact
from udfs.synonyms.genes import Genes
from udfs.vocabulary.lexicons import Record, written_row
from udfs.vocabulary.tables import Group

LEXICON_HEADER = ("term", "id", "name", "group", "confidence", "pmid", "sentence", "note")
LEAST_CITATIONS = 2  # of a pair that no sentence plainly states

Pair = Mapping[str, Any]
"""A row of `synonyms`."""


def lexicon_file(synonyms: pa.Table, genes: Genes, least_confidence: float, accepted: Sequence[Record] = ()) -> bytes:
    """The sure names that the vocabulary lacks: as terms of their gene, or as a new concept if no name is known.

    The `accepted` records are repeated below them.
    """
    pairs = synonyms.to_pylist()
    sure = [pair for pair in pairs if pair["confidence"] >= least_confidence and _is_safe(pair)]
    proposed: dict[str, dict[str, str]] = {}
    for row in _proposals(sure, _genes_of_groups(pairs, genes), genes):
        proposed.setdefault(row["term"], row)
    rows = [*proposed.values(), *map(written_row, accepted)]
    header = list(dict.fromkeys([*LEXICON_HEADER, *(column for row in rows for column in row)]))
    table = pa.Table.from_pylist(rows, pa.schema([(column, TEXT) for column in header]))
    return b"".join(csv_lines([table], header))


def _is_safe(pair: Pair) -> bool:
    """A wrong term mislabels every later citation, so a pair needs more than confidence to become one.

    A sentence must state it plainly, or several citations must write it. None may treat the two as two genes, or
    as those of two species. A name such as mSin3a is a known gene's in disguise, and would make a second concept of it.
    """
    if matches(pa.array([pair["name"], pair["synonym"]]), SPELLING_FACTS[Fact.SPECIES_PREFIX]).any():
        return False
    facts = {each["fact"] for each in pair["facts"]}
    is_attested = Fact.STATED in facts or len(pair["examples"]) >= LEAST_CITATIONS
    is_doubted = pair["objections"] or pair["inferred"] or pair["group"] is None or Fact.ORTHOLOGUES in facts
    return is_attested and not is_doubted


def _genes_of_groups(pairs: Sequence[Pair], genes: Genes) -> dict[int, str | None]:
    """For each group with a known name, the gene whose approved symbol is among its names, or else None.

    An alias does not settle the gene: the SCF of a paper on plants is not the human KITLG.
    """
    gene_of: dict[int, str | None] = {}
    for pair in pairs:
        for name in pair["name"], pair["synonym"]:
            if genes.concepts_of[name]:
                gene_of[pair["group"]] = gene_of.get(pair["group"]) or genes.with_symbol(name)
    return gene_of


def _proposals(pairs: Sequence[Pair], gene_of: Mapping[int, str | None], genes: Genes) -> Iterator[dict[str, str]]:
    """A row for each unknown name of each pair. A name that any concept has, gene or not, is left alone."""
    concept_name: dict[int, str] = {}
    for pair in pairs:
        names = pair["name"], pair["synonym"]
        known = [name for name in names if genes.concepts_of[name]]
        if pair["group"] not in gene_of:
            concept = {"name": concept_name.setdefault(pair["group"], pair["name"])}
            note = f"No source has {names[0]} or {names[1]}"
        elif len(known) == 1 and (gene := gene_of[pair["group"]]) and gene in pair["gene_ids"]:
            concept = {"id": gene, "name": genes.symbols[gene]}
            note = f"No source has this term; {genes.source_with(*known)} has {known[0]}"
        else:
            continue
        evidence = {"confidence": f"{pair['confidence']:.2f}", "pmid": str(pair["pmid"]), "sentence": pair["sentence"]}
        for name in names:
            if name not in known and name[0].isalpha():  # a spreadsheet would read a leading sign as a formula
                yield {"term": name, **concept, "group": Group.GENE.value, **evidence, "note": note}
