import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.jobs.about.report import SHOWN_COMPANIONS, SHOWN_STATEMENTS, Known, report
from sparkjobs.jobs.about.settings import Settings
from sparkjobs.jobs.about.variants import of_variant
from sparkjobs.runtime.companions import count_companions
from sparkjobs.runtime.concepts import read_concepts
from sparkjobs.runtime.context import Context
from sparkjobs.runtime.findings import find_predications, topic_of_concepts
from sparkjobs.runtime.quoting import QUOTED, quote_concepts, quote_triples
from sparkjobs.runtime.result import Result
from sparkjobs.runtime.topics import resolve_topic
from sparkjobs.runtime.variants import as_variant
from sparkjobs.stages import evidence
from udfs.graph.tables import VERTICES
from udfs.index.arguments import WithArgument, keys_of
from udfs.interchange.flat import flat_csv
from udfs.knowledge.companions import strongest
from udfs.knowledge.hierarchy import Hierarchy
from udfs.knowledge.quotations import latest
from udfs.knowledge.stances import Stances
from udfs.knowledge.statements import as_statements
from udfs.knowledge.tables import COMPANIONS, STATEMENTS
from udfs.query.concepts import ConceptFinder, FoundConcept
from udfs.schema import TEXT, with_columns
from udfs.vocabulary.tables import CONCEPTS


def run(context: Context, settings: Settings) -> Result:
    concepts = read_concepts(context, "generic")
    finder = ConceptFinder(lambda: concepts)
    choices = finder.choices(settings.concept)
    if not choices and (variant := as_variant(settings.concept, finder)):
        known = of_variant(context, variant, resolve_topic(context, settings), concepts)
    else:
        concept = choices[0] if len(choices) == 1 else finder.find(settings.concept)
        known = _of_concept(context, settings, concept, concepts)
    if not len(known.statements):
        context.notice(f"citemill found no statement about {known.name} in these citations.")
    tables = {STATEMENTS: known.statements, COMPANIONS: known.companions}
    return Result(
        tables=tables,
        counts={"about": known.name, "citations": known.citations, "statements": len(known.statements)},
        details={"names": known.terms, "concepts": sorted(known.ids)},
        files={f"{table.name}.csv": flat_csv([rows], table) for table, rows in tables.items()},
        report=report(context, known, settings, concepts),
    )


def _of_concept(context: Context, settings: Settings, concept: FoundConcept, concepts: pa.Table) -> Known:
    sources, ids = evidence.chosen_sources(context.store, settings.sources), {concept.id}
    if settings.narrower:
        hierarchy = Hierarchy.of(context.store.read(CONCEPTS, ["id", "parents"]), pa.array([concept.id]))
        ids = set(hierarchy.ids.filter(hierarchy.with_narrower([0])).to_pylist())
    topic = resolve_topic(context, settings)
    with context.step(f"Gathering the statements about {concept.name}"):
        found = Stances.of(find_predications(context, topic, sources, WithArgument(ids)))
        described = evidence.describe_concepts(context, sources) if evidence.has_imported(sources) else concepts
        is_generic = pc.and_not(described["generic"], pc.is_in(described["id"], pa.array(ids)))
        statements = as_statements(found, with_columns(described.select(["id", "name"]), generic=is_generic))
    with context.step("Finding the concepts that share its sentences"):
        mentioning = topic_of_concepts(context, ids, topic)
        share = mentioning.citations / max(context.whole_store().citations, 1)
        context.refresh(VERTICES)
        vertices = context.store.read(VERTICES, ["id", "name", "group", "generic", "citations"])
        together = count_companions(context, topic, mentioning, ids)
        companions = strongest(together, vertices, share, SHOWN_COMPANIONS)
    with context.step("Reading the sentences"):
        shown, records = statements.filter(~pc.field("generic"))[:SHOWN_STATEMENTS], settings.quoted_records
        of_statements = quote_triples(context, topic, sources, keys_of(shown).to_pylist(), records, found)
        of_companions = quote_concepts(context, mentioning, companions["id"].to_pylist(), records, near=ids)
        of_itself = with_columns(of_companions, one=of_companions["other"])
        of_itself = of_itself if len(of_itself) else quote_concepts(context, mentioning, ids, records)
        of_itself = with_columns(of_itself, key=pa.array([concept.name] * len(of_itself), TEXT))
    [terms] = concepts.select(["id", "terms"]).filter(pc.field("id") == concept.id)["terms"].to_pylist()
    quotations = pa.concat_tables([of_statements, of_companions, latest(of_itself, QUOTED)])
    return Known(concept.name, terms, ids, mentioning.citations, statements, shown, companions, quotations, {})
