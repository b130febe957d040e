"""The stage that keeps the edges and the count of each concept: from what changed if it can, and else anew."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from sparkjobs.stages import evidence
from sparkjobs.stages.basis import Basis, Difference
from sparkjobs.stages.graph.cooccurrence import Corpus, occurrence_reads
from sparkjobs.stages.graph.predications import summed_triples
from sparkjobs.stages.graph.settings import stored_parameters
from sparkjobs.stages.registry import EDGES
from sparkjobs.stages.sums import apply_change
from sparkjobs.store.held import hold
from sparkjobs.store.manifest import Dataset, digest
from sparkjobs.store.parts import write_dataset
from sparkjobs.store.workspace import Workspace
from udfs.graph.cooccurrence import PAIR_SUMS, Margins, pair_change
from udfs.graph.occurrences import TALLY_SUMS
from udfs.graph.tables import CONCEPT_TALLY, COOCCURRENCE_EDGES, PREDICATION_EDGES
from udfs.graph.triples import PREDICATION_COLUMNS, STORED_PREDICATION_EDGES, TRIPLE_SUMS
from udfs.imports.sources import Source
from udfs.sums import aggregated, negated


def build(workspace: Workspace) -> dict[str, Dataset]:
    store, parameters = workspace.store, stored_parameters(workspace.store)
    workspace.session.graphframes = True  # for the vertices, which follow in the same session
    sources = evidence.chosen_sources(store, parameters.sources)
    reads = occurrence_reads(sources), evidence.own_reads(sources, PREDICATION_COLUMNS)
    basis = Basis.of(workspace, EDGES, list({**reads[0], **reads[1]}))
    # Pairs below the threshold are not stored, and imported rows need not have a record: neither can be added to.
    can_add = parameters.min_citations == 1 and not evidence.has_imported(sources)
    if can_add and (difference := basis.difference()):
        held = Difference(*(hold(workspace, topic, *reads) for topic in difference))
        tally, cooccurrences, predications = _update(workspace, sources, held)
        lineage = store.state.dataset(CONCEPT_TALLY.name).checksum
    else:
        tally, cooccurrences, predications = _rebuild(workspace, sources, parameters.min_citations)
        lineage = digest(EDGES.recipe(store.state))
    return {
        CONCEPT_TALLY.name: write_dataset(store.root, CONCEPT_TALLY, tally.filter(pc.field("citations") > 0), lineage),
        COOCCURRENCE_EDGES.name: cooccurrences,
        PREDICATION_EDGES.name: predications,
        **basis.write(),
    }


def _rebuild(workspace: Workspace, sources: Sequence[Source], min_citations: int) -> tuple[pa.Table, Dataset, Dataset]:
    corpus = Corpus.of(workspace, sources)
    tally = corpus.count_concepts()
    cooccurrences = corpus.write_edges(Margins.of(tally), min_citations)
    triples = summed_triples(workspace, workspace.whole_store(), sources)
    described = triples.map(TRIPLE_SUMS.describe, STORED_PREDICATION_EDGES.schema)
    return tally, cooccurrences, write_dataset(workspace.store.root, STORED_PREDICATION_EDGES, described)


def _update(
    workspace: Workspace, sources: Sequence[Source], difference: Difference
) -> tuple[pa.Table, Dataset, Dataset]:
    added, removed = (Corpus.of(workspace, sources, topic) for topic in difference)
    counts = [
        workspace.store.read(CONCEPT_TALLY),
        added.count_concepts(),
        negated(removed.count_concepts(), TALLY_SUMS),
    ]
    tally = aggregated(pa.concat_tables(counts), TALLY_SUMS)
    margins = Margins.of(tally)
    pairs = pair_change(added.count_pairs(margins), removed.count_pairs(margins), margins)
    triples = pa.concat_tables(summed_triples(workspace, topic, sources).collect() for topic in difference)
    cooccurrences = apply_change(workspace, PAIR_SUMS, pairs)
    return tally, cooccurrences, apply_change(workspace, TRIPLE_SUMS, TRIPLE_SUMS.add(triples))
