"""The table that joins citations to concepts by their MeSH headings."""

from udfs.medline.tables import PMID
from udfs.schema import BOOL, TEXT, Column, Table, list_of

HEADINGS = Table(
    "headings",
    grain="MeSH heading of a citation",
    key=(),
    columns=(
        PMID,
        Column(
            "concept_id",
            TEXT,
            "Its `id` in `concepts`: `MESH:` and `ui`, or the gene if it is a protein's heading, as for insulin.",
            encoded=True,
        ),
        Column("ui", TEXT, "MeSH's own id, as in `citations.mesh`."),
        Column("name", TEXT, "The heading."),
        Column("major", BOOL, "It, or one of its qualifiers, is starred."),
        Column("qualifiers", list_of(TEXT), "The names of its qualifiers."),
    ),
)
