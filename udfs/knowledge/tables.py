"""The tables that `about`, `links`, `trends` and `watch` give."""

from enum import StrEnum

from udfs.medline.tables import PMID
from udfs.schema import BOOL, FLOAT, INT, LONG, TEXT, Column, Table, list_of, struct
from udfs.vocabulary.tables import Group

DRUG = "drug"
GroupOrDrug = StrEnum("GroupOrDrug", sorted([*map(str, Group), DRUG]))  # type: ignore[misc]

_TRIPLE = (
    Column("subject_id", TEXT, "The subject's id."),
    Column("subject_name", TEXT, "Its name."),
    Column("predicate", TEXT, "Such as TREATS."),
    Column("object_id", TEXT, "The object's id."),
    Column("object_name", TEXT, "Its name."),
)

STATEMENTS = Table(
    "statements",
    grain="triple with the concept",
    key=("subject_id", "predicate", "object_id"),
    columns=(
        *_TRIPLE,
        Column("citations", LONG, "Distinct citations that assert it."),
        Column("negated_citations", LONG, "Those that deny it."),
        Column("hedged_citations", LONG, "Those that only test it or raise it."),
        Column("first_year", INT, "Year of the earliest that asserts it."),
        Column("last_year", INT, "Year of the latest."),
        Column("pmids", list_of(LONG), "Those that assert it, highest first: 10,000 at most."),
        Column("negated_pmids", list_of(LONG), "Likewise, those that deny it."),
        Column("hedged_pmids", list_of(LONG), "Those that only test it."),
        Column("studies", list_of(struct(kind=TEXT, citations=LONG)), "The kinds of study among those that assert it."),
        Column("generic", BOOL, "The other concept is too general to inform. These rows come last."),
    ),
)

COMPANIONS = Table(
    "companions",
    grain="concept that shares sentences with the concept",
    key=("id",),
    columns=(
        Column("id", TEXT, "Its id."),
        Column("name", TEXT, "Its name."),
        Column("group", TEXT, "Its semantic group."),
        Column("citations", LONG, "Citations in which the two share a sentence."),
        Column("lift", FLOAT, "Its share of the concept's citations, over its share of the store's."),
        Column("rank", INT, "From 1, by `citations` times the logarithm of `lift`."),
    ),
)

LINKS = Table(
    "links",
    grain="path of two steps",
    key=("start_id", "first_step", "via_id", "second_step", "end_id"),
    columns=(
        Column("rank", INT, "Of the end, from 1."),
        Column("start_id", TEXT, "The concept that was asked about."),
        Column("start_name", TEXT, "Its name."),
        Column("first_step", TEXT, "The predicate, with an arrow from its subject: `TREATS>` or `<CAUSES`."),
        Column("via_id", TEXT, "The concept between."),
        Column("via_name", TEXT, "Its name."),
        Column("second_step", TEXT, "Likewise, between that and the end."),
        Column("end_id", TEXT, "The concept that is reached."),
        Column("end_name", TEXT, "Its name."),
        Column(
            "direction",
            TEXT,
            "`forward` from the start to the end, `backward`, `either`, or `none` if the steps oppose.",
        ),
        Column("effect", TEXT, "`raises` or `lowers`, if both steps have a sign and run the same way."),
        Column("first_citations", LONG, "Citations that assert the first step."),
        Column("second_citations", LONG, "Those that assert the second."),
        Column("score", FLOAT, "Of a lead: its modelled chance of being joined to the start, over that of the first."),
        Column("direct_citations", LONG, "Citations that relate the start and the end, or have both in one sentence."),
    ),
)

TRENDS = Table(
    "trends",
    grain="concept or triple that is rising, new or newly disputed",
    key=("id",),
    columns=(
        Column("rank", INT, "From 1, the least likely to be chance first."),
        Column("id", TEXT, "A concept's id, or the subject's, the predicate and the object's, with spaces between."),
        Column("name", TEXT, "Its name."),
        Column("kind", TEXT, "`concept` or `statement`."),
        Column("trend", TEXT, "`rising`, `new` or `disputed`."),
        Column("before", LONG, "Citations that mention or assert it, from before the year."),
        Column("after", LONG, "Those from that year on."),
        Column("denied_after", LONG, "Those from that year on that deny it."),
        Column("growth", FLOAT, "`after` over what the topic's own growth would give. Null if it is new."),
        Column("denied_before", LONG, "Those from before the year that deny it."),
        Column("p_value", FLOAT, "Of the G test, with no correction for the thousands of tests."),
    ),
)

NEWS = Table(
    "news",
    grain="watched triple that a changed citation has gained or lost",
    key=("pmid", "subject_id", "predicate", "object_id", "stance"),
    columns=(
        Column("news", TEXT, "`added`, `denied`, `tested`, `retracted` or `withdrawn`."),
        PMID,
        *_TRIPLE,
        Column("stance", TEXT, "Whether the citation is, or was, `for` the triple, `against` it or only `testing` it."),
        Column("change", TEXT, "What happened to the citation: `added`, `revised`, `retracted` or `deleted`."),
        Column("first", BOOL, "It is `added`, and no earlier citation asserts it. Null for a variant's effect."),
        Column("sentence", TEXT, "The sentence that says so."),
        Column(
            "source", TEXT, "`citemill` for the text, or `indexing` for NLM's headings. Null for a variant's effect."
        ),
        Column("generic", BOOL, "One of the two concepts is too general to inform. These rows come last."),
    ),
)
