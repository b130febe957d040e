"""The tables that `graph` makes."""

from udfs.schema import BOOL, FLOAT, INT, LONG, TEXT, Column, Table, list_of

SAMPLE_PMIDS = 10

_YEARS = (
    Column("first_year", INT, "Year of the earliest of its `citations`."),
    Column("last_year", INT, "Year of the latest."),
)
_BY_YEAR = (
    Column("years", list_of(INT), "The years in which it has any citation, rising. One of no known year is in none."),
    Column("citations_by_year", list_of(INT), "How many of its `citations` are of each of `years`."),
)

VERTICES = Table(
    "vertices",
    grain="concept that occurs in the store",
    key=("id",),
    columns=(
        Column("id", TEXT, "The concept's id."),
        Column("name", TEXT, "Its preferred name."),
        Column("group", TEXT, "Its semantic group."),
        Column("drug", BOOL, "It is a drug or a class of drugs."),
        Column("generic", BOOL, "It is too general to inform."),
        Column("merged_into", TEXT, "Of a protein's MeSH heading, the gene that stands for it in text."),
        Column("citations", LONG, "Citations that have it as a heading, a mention or an argument."),
        Column("degree", LONG, "Its neighbours by the kinds of edge in `centrality_edges`, in either direction."),
        Column("mesh_degree", LONG, "The headings that it shares a citation with."),
        Column("sentence_degree", LONG, "The concepts that it shares a sentence with."),
        Column("pagerank", FLOAT, "On the undirected graph of `degree`; they sum to 1. Null until computed."),
        Column("component", LONG, "Its connected component there; 1 is the largest. Null until computed."),
    ),
)

CONCEPT_TALLY = Table(
    "concept_tally",
    grain="concept that occurs, and name that the citations give a heading",
    key=("id", "name"),
    internal=True,
    columns=(
        Column("id", TEXT, "Null in the row that counts the citations with any concept."),
        Column("name", TEXT, "Null, except in a row whose `citations` counts how often a heading was called so."),
        Column("mesh", LONG, "Citations that have it as a heading."),
        Column("sentence", LONG, "Those that mention it."),
        Column("citations", LONG, "Those that have it in any way."),
    ),
)

COOCCURRENCE_EDGES = Table(
    "cooccurrence_edges",
    grain="kind and pair of concepts that occur together",
    key=("kind", "src", "dst"),
    columns=(
        Column(
            "kind", TEXT, "`mesh` for headings of one citation, `sentence` for mentions in one sentence.", encoded=True
        ),
        Column("src", TEXT, "The lesser of the two ids.", encoded=True),
        Column("dst", TEXT, "The greater.", encoded=True),
        Column("citations", LONG, "Distinct citations in which they occur together."),
        *_YEARS,
        Column("strength", FLOAT, "Normalised pointwise mutual information: 0 by chance, 1 if never apart."),
        *_BY_YEAR,
    ),
)

PREDICATION_EDGES = Table(
    "predication_edges",
    grain="triple",
    key=("src", "predicate", "dst"),
    columns=(
        Column("src", TEXT, "The subject's id.", encoded=True),
        Column("predicate", TEXT, "Such as TREATS.", encoded=True),
        Column("dst", TEXT, "The object's id.", encoded=True),
        Column("citations", LONG, "Distinct citations that assert it. 0 if it is only ever denied or hedged."),
        Column("negated_citations", LONG, "Distinct citations that deny it."),
        *_YEARS,
        Column("sample_pmids", list_of(LONG), "The ten highest PMIDs among its `citations`."),
        Column("hedged_citations", LONG, "Those that only raise it, as an aim, a question or others' belief."),
        *_BY_YEAR,
        Column("negated_by_year", list_of(INT), "The same of its `negated_citations`."),
        Column("hedged_by_year", list_of(INT), "The same of its `hedged_citations`."),
    ),
)
