"""The tables that a model keeps for each shard, so that after an update `score` reads no old citation again.

They are stages like the store's own, with their parts in the model's journal. They cover every record, since a
superseded version becomes current again when a later one is deleted.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import pyarrow as pa

from sparkjobs.spark.distributed import distribute, in_waves
from sparkjobs.spark.placement import estimate
from sparkjobs.stages.model_columns import reads_for, side_by_side
from sparkjobs.stages.models import ModelFile, ModelState, StoredModel
from sparkjobs.stages.registry import Stage
from sparkjobs.store.batches import Reads
from sparkjobs.store.blocking import block_filters
from sparkjobs.store.location import Location
from sparkjobs.store.manifest import Manifest, Part, Shard, digest
from sparkjobs.store.parts import read_part, write_part
from sparkjobs.store.scan import Scan, Topic
from sparkjobs.store.store import Store
from sparkjobs.store.workspace import Workspace
from udfs.features.tables import FEATURES
from udfs.medline.exports import EXPORT_COLUMNS
from udfs.medline.tables import CITATIONS
from udfs.mentions.tables import MENTIONS
from udfs.schema import BOOL, INT, Column, Table, list_of
from udfs.triage.evidence import EVIDENCE
from udfs.triage.explanation import REASONS
from udfs.triage.gene_drug import CONCEPT_COLUMNS, MENTION_COLUMNS, genes_and_drugs, has_gene_and_drug
from udfs.triage.tables import SCORES
from udfs.vocabulary.tables import BLOCKED, CONCEPTS

VERSION = 4
STORED_SCORES = Table(
    "scores",
    grain="record of a shard",
    key=("pmid",),
    columns=(
        *SCORES.select(["score", "log_likelihood", "log_likelihood_raw"]).columns,
        Column("on_mesh", BOOL, "`log_likelihood` read MeSH."),
    ),
)
LINKS = Table("links", grain="record of a shard", key=("pmid",), columns=SCORES.select(["gene_drug"]).columns)
SHORTLIST = Table(
    "shortlist",
    grain="record of a shard that is selected, or nearly",
    key=("row",),
    columns=(
        *CITATIONS.select(EXPORT_COLUMNS).columns,
        *SCORES.select(["terms"]).columns,
        Column("reasons", REASONS, "The parts of its score."),
        Column("pairs", list_of(pa.struct(EVIDENCE)), "Its genes and drugs, with their sentences and variants."),
        Column("row", INT, "Where it lies in the shard."),
    ),
)
_SOURCES = {
    STORED_SCORES: (FEATURES.name,),
    LINKS: (MENTIONS.name, BLOCKED.name),
    SHORTLIST: (FEATURES.name, MENTIONS.name, BLOCKED.name),
}


@dataclass(frozen=True, kw_only=True)
class ModelStage(Stage):
    model: StoredModel

    @classmethod
    def of(cls, model: StoredModel, table: Table) -> "ModelStage":
        name = table.name
        return cls(name=name, version=VERSION, command="score", tables=(name,), reads=_SOURCES[table], model=model)

    @property
    def parts(self) -> dict[str, Part]:
        return self.model.state.parts(self.name)

    def recipe(self, state: Manifest) -> str:
        return digest(super().recipe(state), None if self.name == LINKS.name else self.model.state.digest)

    def stale_shards(self, store: Store) -> list[Shard]:
        recipe, shards = self.recipe(store.state), store.state.shards
        return [each for each in shards if each.current and not self.model.is_current(self.parts.get(each.id), recipe)]

    def publish(self, store: Store, new: Mapping[str, Part]) -> None:
        """Commit these parts, by shard, and let go of those whose shards the store no longer has."""
        shards = {shard.id for shard in store.state.shards}

        def change(state: ModelState) -> None:
            kept = {shard: part for shard, part in state.parts(self.name).items() if shard in shards}
            setattr(state, self.name, {**kept, **new})

        if new:
            self.model.commit(change)

    def require_writable(self) -> None:
        name = self.model.name
        self.model.require_writable(f"The scores of {name} are behind. Someone who can should run `citemill score`.")


def scan_scores(workspace: Workspace, model: StoredModel, reads: Reads, topic: Topic | None = None) -> Scan:
    """A light pass over the tables of this module: by default, for every citation, retracted or not."""
    if STORED_SCORES in reads:
        score_new_shards(workspace, model)
    if LINKS in reads:
        _link_new_shards(workspace, model)
    scan = workspace.scan({}, topic or workspace.whole_store(retracted=True), light=True)
    for table, columns in reads.items():
        scan = scan.also(table, columns, model.root, model.state.parts(table.name))
    return scan


def score_new_shards(workspace: Workspace, model: StoredModel) -> int:
    """The number of citations that had no score yet."""
    workspace.refresh(FEATURES)
    stage = ModelStage.of(model, STORED_SCORES)
    stale = stage.stale_shards(workspace.store)
    for wave in in_waves(stale):
        citations = sum(shard.current for shard in wave)
        with workspace.step(f"Scoring {citations:,} citations"):
            score = partial(score_shard, workspace.store.root, model.file)
            _compute(workspace, stage, wave, score, estimate(parsed=citations))
    return sum(shard.current for shard in stale)


def score_shard(store: Location, file: ModelFile, shard: Shard) -> pa.Table:
    model = file.load()
    reads = reads_for(model.columns)
    tables = {table.name: read_part(store, shard.parts[table.name], columns, table) for table, columns in reads.items()}
    return model.score(side_by_side(tables, reads))


def _link_new_shards(workspace: Workspace, model: StoredModel) -> None:
    workspace.refresh(MENTIONS)
    store, stage = workspace.store, ModelStage.of(model, LINKS)
    if not (stale := stage.stale_shards(store)):
        return
    root, concepts = store.root, genes_and_drugs(store.read(CONCEPTS, CONCEPT_COLUMNS))
    block = block_filters(store, [MENTIONS]).get(MENTIONS.name)
    columns = list({"row", *MENTION_COLUMNS, *(block.columns if block else ())})

    def link(shard: Shard) -> pa.Table:
        mentions = read_part(root, shard.parts[MENTIONS.name], columns, MENTIONS)
        mentions = mentions.filter(block.keep(mentions)) if block else mentions
        return LINKS.from_columns(gene_drug=has_gene_and_drug(mentions, concepts, shard.parts[CITATIONS.name].rows))

    with workspace.step("Finding genes and drugs"):
        _compute(workspace, stage, stale, link, estimate(files=len(stale), read=sum(each.current for each in stale)))


def _compute(
    workspace: Workspace, stage: ModelStage, shards: Sequence[Shard], rows: Callable[[Shard], pa.Table], seconds: float
) -> None:
    stage.require_writable()
    root, table, recipe = stage.model.root, stage.name, stage.recipe(workspace.store.state)
    parts = distribute(workspace.session, shards, lambda shard: write_part(root, table, rows(shard), recipe), seconds)
    stage.publish(workspace.store, {shard.id: part for shard, part in zip(shards, parts.gather(), strict=True)})
