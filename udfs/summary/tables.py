"""The tables that `summarize` makes."""

from udfs.schema import BOOL, FLOAT, INT, LONG, TEXT, Column, Table, list_of, struct

_THEME = Column("theme", INT, "The theme's number, from 1: in the order of a review, or for cliques by citations.")
_LABEL = Column("label", TEXT, "What the theme is about, with its leading concepts. No two are the same.")

SUMMARY = Table(
    "summary",
    grain="theme and triple",
    key=("theme", "subject_id", "predicate", "object_id"),
    columns=(
        _THEME,
        _LABEL,
        Column("rank", INT, "Its place in the theme, from 1."),
        Column("member_of", INT, "The `rank` of the theme's statement about a class, of which this one is a case."),
        Column("subject_id", TEXT, "The subject's concept id."),
        Column("subject_name", TEXT, "Its name; of a gene, its protein's MeSH heading if it has one."),
        Column("predicate", TEXT, "Such as TREATS; or STUDIED_WITH, for two main subjects of the same citations."),
        Column("object_id", TEXT, "The object's concept id."),
        Column("object_name", TEXT, "Its name."),
        Column(
            "narrower_objects", list_of(TEXT), "If its citations are about kinds of the object, the names of those."
        ),
        Column("metapredication", TEXT, "Its section, or the label that it votes for, if any."),
        Column("context", BOOL, "It is STUDIED_WITH: it states no relation, but names what the topic is also about."),
        Column("citations", LONG, "Distinct citations of the topic that assert it."),
        Column("negated_citations", LONG, "Those that deny it."),
        Column("hedged_citations", LONG, "Those that only raise it, as an aim, a question or others' belief."),
        Column("indexed_only_citations", LONG, "Of its `citations`, those that give it only by NLM's headings."),
        Column("studies", list_of(struct(kind=TEXT, citations=LONG)), "Its `citations` by their kind of study."),
        Column("first_year", INT, "Year of the earliest that asserts it."),
        Column("last_year", INT, "Year of the latest."),
        Column("pmids", list_of(LONG), "Every citation that asserts it, in order of PMID."),
        Column("negated_pmids", list_of(LONG), "Every citation that denies it."),
        Column("hedged_pmids", list_of(LONG), "Every citation that only tests it or raises it."),
    ),
)

THEMES = Table(
    "themes",
    grain="theme",
    key=("theme",),
    columns=(
        _THEME,
        _LABEL,
        Column("metapredication", TEXT, "Its section or its commonest label, such as `Drug treatment`."),
        Column("leading_concepts", list_of(TEXT), "Names of the concepts that most set it apart."),
        Column("concept_ids", list_of(TEXT), "All of its concepts."),
        Column("cliques", INT, "The cliques of its cluster. 0 for a section, or a label that leads no cluster."),
        Column("statements", INT, "How many triples it has."),
        Column("left_out", INT, "The candidates for its section that were passed over."),
        Column("citations", LONG, "Distinct citations that assert any of them."),
        Column("cohesion", FLOAT, "The share of its triples that match its metapredication. Null for a section."),
        Column("separation", FLOAT, "The share of all such triples that it holds. Null if it is the only theme."),
        Column("validity", FLOAT, "The harmonic mean of the two."),
        Column("mesh_agreement", FLOAT, "Its concepts' share among as many major headings. Null with `indexing`."),
    ),
)
