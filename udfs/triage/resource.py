"""What a curator is handed of the selected citations: the table `gene_drug`, and the rows of pairs.csv."""

from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import group_starts, to_numpy, whole
from udfs.schema import BOOL, TEXT, with_columns
from udfs.triage.known_pairs import KnownPairs
from udfs.triage.tables import GENE_DRUG

PAIR_COLUMNS = (
    *("rank", "pmid", "gene", "variant", "drug", "claim", "effect", "new_pair", "new_variant", "sentence"),
    *("variant_text", "confidence", "score", "first_selected", "year", "title", "gene_id", "drug_id"),
)
_OF_CITATION = ("rank", "score", "first_selected", "year", "title")
_BY_PAIR = [("gene_id", "ascending"), ("drug_id", "ascending")]
_BEST_CITATION_FIRST = [("score", "descending"), ("pmid", "ascending")]
# Of two sentences with the same weight, the later is nearer to the conclusion.
_FINDING_FIRST = [("weight", "descending"), ("sentence_start", "descending"), ("variant", "ascending")]

Row = dict[str, Any]


@dataclass(frozen=True)
class Resource:
    pairs: str = "about"
    """The column of the evidence that marks the rows to keep."""
    not_variants: frozenset[str] = frozenset()
    known: KnownPairs | None = None

    def rows_of(self, citations: pa.Table) -> pa.Table:
        """The evidence in the column `pairs`: the best citation first, and for each of its pairs the finding."""
        rows = pa.Table.from_struct_array(whole(citations["pairs"]).flatten())
        rows = self._without_false_variants(rows.filter(rows[self.pairs]))
        return rows.sort_by([*_BEST_CITATION_FIRST, *_BY_PAIR, *_FINDING_FIRST])

    def _without_false_variants(self, rows: pa.Table) -> pa.Table:
        """A sentence that is left with no variant keeps one row."""
        if not self.not_variants:
            return rows
        is_false = pc.is_in(rows["variant_text"], pa.array(self.not_variants, TEXT))
        blanked = {name: pc.if_else(is_false, None, rows[name]) for name in ("variant", "variant_text", "confidence")}
        key = ("pmid", "sentence_start", "gene_id", "drug_id")
        rows = with_columns(rows, **blanked).sort_by([(name, "ascending") for name in (*key, "variant")])  # nulls last
        return rows.filter(to_numpy(rows["variant"].is_valid()) | group_starts(*(to_numpy(rows[name]) for name in key)))

    def by_pair(self, rows: pa.Table) -> pa.Table:
        """A row of `gene_drug` for each pair, from all of that pair's evidence."""
        ranked = rows.sort_by([*_BY_PAIR, *_BEST_CITATION_FIRST, *_FINDING_FIRST]).to_pylist()
        pairs = (self._summary(list(group)) for _, group in groupby(ranked, itemgetter("gene_id", "drug_id")))
        return GENE_DRUG.from_rows(pairs).sort_by([("citations", "descending"), *_BY_PAIR])

    def _summary(self, rows: list[Row]) -> Row:
        sentences = {(row["pmid"], row["sentence_start"]): row["sentence"] for row in rows}
        scores = {row["pmid"]: row["score"] for row in rows}
        variants = {row["variant"] for row in rows} - {None}
        rs_numbers = {variant for variant in variants if variant.startswith("rs")}
        return rows[0] | {
            "citations": len(scores),
            "pmids": list(scores),
            "scores": list(scores.values()),
            "sentences": [{"pmid": pmid, "text": text} for (pmid, _), text in sentences.items()],
            "alleles": sorted(variants - rs_numbers),
            "rs_numbers": sorted(rs_numbers),
            "new": self.is_new_pair(rows[0]),
        }

    def for_curators(self, citations: pa.Table) -> pa.Table:
        """The rows of pairs.csv for these ranked citations."""
        rows = self.rows_of(citations)
        of_citation = citations.select(_OF_CITATION).take(pc.index_in(rows["pmid"], whole(citations["pmid"])))
        named = rows.select(["gene_id", "gene_name", "variant", "drug_id", "drug_name"]).to_pylist()
        return with_columns(
            rows,
            **{name: of_citation[name] for name in _OF_CITATION},
            gene=rows["gene_name"],
            drug=rows["drug_name"],
            claim=pc.if_else(rows["hedged"], "aim", pc.if_else(rows["negated"], "null result", "finding")),
            new_pair=pa.array(map(self.is_new_pair, named), BOOL),
            new_variant=pa.array(map(self.is_new_variant, named), BOOL),
        )

    def is_new_pair(self, row: Row) -> bool | None:
        """None if the curator gave no known pairs."""
        return not self.known.has_pair(_id_and_name(row, "gene"), _id_and_name(row, "drug")) if self.known else None

    def is_new_variant(self, row: Row) -> bool | None:
        if not (self.known and row["variant"]):
            return None
        return not self.known.has_variant(_id_and_name(row, "gene"), row["variant"], _id_and_name(row, "drug"))


def _id_and_name(row: Row, role: str) -> tuple[str, str]:
    return row[f"{role}_id"], row[f"{role}_name"]
