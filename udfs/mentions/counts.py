"""How often each term matches each concept, for a curator who is looking for wrong senses."""

import pyarrow as pa
import pyarrow.compute as pc

from udfs.arrays import Ints, matches, to_numpy, whole
from udfs.mentions.tables import MATCHES
from udfs.schema import conform

COUNTS = MATCHES.select(["term", "concept_id", "citations", "mentions", "pmid"])
COUNTS_SUMS = {"citations": "sum", "mentions": "sum", "pmid": "max"}
COMMONEST_FIRST = [("citations", "descending"), ("term", "ascending"), ("concept_id", "ascending")]


def count_matches(mentions: pa.Table, pmids: Ints) -> pa.Table:
    """Words are counted in lower case, and symbols as they are written: "Cat" with "cat", and "CAT" apart."""
    text, concept = (whole(mentions[column]).dictionary_encode() for column in ("text", "concept_id"))
    written = text.dictionary
    terms = pc.if_else(matches(written, r"[^ ]\p{Lu}"), written, pc.utf8_lower(written)).dictionary_encode()
    pmid = pmids[to_numpy(mentions["row"])]
    rows = pa.table({"term": terms.indices.take(text.indices), "concept": concept.indices, "pmid": pmid})
    groups = rows.group_by(["term", "concept"], use_threads=False)
    counts = groups.aggregate([("pmid", "count_distinct"), ("pmid", "count"), ("pmid", "max")])
    return COUNTS.from_columns(
        term=terms.dictionary.take(counts["term"]),
        concept_id=concept.dictionary.take(counts["concept"]),
        citations=counts["pmid_count_distinct"],
        mentions=counts["pmid_count"],
        pmid=counts["pmid_max"],
    )


def rank_matches(counts: pa.Table, concepts: pa.Table, top: int) -> pa.Table:
    """The commonest matches of these concepts."""
    counts = counts.filter(pc.is_in(counts["concept_id"], concepts["id"])).sort_by(COMMONEST_FIRST).slice(0, top)
    described = concepts.take(pc.index_in(counts["concept_id"], concepts["id"]))
    named = counts.append_column("name", described["name"]).append_column("group", described["group"])
    return conform(named, MATCHES.schema)
