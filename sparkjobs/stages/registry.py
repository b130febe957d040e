"""Every stage, the tables that it depends on, and when it is stale.

A stage's recipe is a digest of all that shapes its rows. Each part records the recipe that made it, and is stale
when the stage now has another, or when its file is damaged.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from importlib.resources import files
from typing import TYPE_CHECKING, NamedTuple

from sparkjobs.store.manifest import Dataset, Manifest, Member, Piece, Shard, digest
from sparkjobs.store.store import Store

if TYPE_CHECKING:
    from sparkjobs.stages.derivation import Derivation
    from sparkjobs.store.workspace import Workspace


@dataclass(frozen=True, kw_only=True)
class Stage:
    name: str
    version: int
    """Raise it when the code would give other rows from the same input. A test says when."""
    command: str
    """The job that brings it up to date."""
    tables: tuple[str, ...]
    reads: tuple[str, ...] = ()
    """The tables that it rests on, which are brought up to date first."""
    may_read: tuple[str, ...] = ()
    """Those that it rests on only under some settings. They are brought up to date when it reads them."""
    package_data: tuple[str, ...] = ()
    """The subjects in `udfs` whose rules, lists and weights it uses, or single files of theirs."""
    needs_vocabulary: bool = False
    keeps: tuple[str, ...] = ()
    """Datasets that it writes with its tables, and that only stages read."""
    settings: tuple[str, ...] = ()
    """If it shares its command with another stage: those of the command's settings that shape it."""

    def recipe(self, state: Manifest) -> str:
        sources = [identity(table, state) for table in self.reads + self.may_read]
        data = list(map(_checksum_of_data, self.package_data))
        shared = {name: value for name, value in state.settings.get(self.command, {}).items() if name in self.settings}
        return digest(self.name, self.version, data, state.settings.get(self.name, {}) | shared, sources)

    def stale_shards(self, store: Store) -> list[Shard]:
        """The shards that must be read to bring it up to date."""
        raise NotImplementedError

    def is_current(self, store: Store) -> bool:
        return not self.stale_shards(store)


@dataclass(frozen=True, kw_only=True)
class ShardStage(Stage):
    """Its tables have a part for each shard, so an update computes only the new shards."""

    derivation: Callable[[Store], "Derivation"]

    def stale_shards(self, store: Store) -> list[Shard]:
        recipe = self.recipe(store.state)
        return [
            shard
            for shard in store.state.shards
            if shard.current and not all(store.is_current(shard.parts.get(table), recipe) for table in self.tables)
        ]


@dataclass(frozen=True, kw_only=True)
class HeadingIdsStage(ShardStage):
    """It rewrites `citations` itself, and only in the shards that came from MEDLINE text."""

    def stale_shards(self, store: Store) -> list[Shard]:
        recipe = self.recipe(store.state)
        shards = store.state.shards if store.has_vocabulary else []
        return [each for each in shards if each.current and each.from_text and each.parts["citations"].recipe != recipe]


@dataclass(frozen=True, kw_only=True)
class WholeStage(Stage):
    """Its tables are datasets, which are published together."""

    build: Callable[["Workspace"], Mapping[str, Dataset]]
    rests_on_citations: bool = True

    def recipe(self, state: Manifest) -> str:
        return digest(super().recipe(state), state.run if self.rests_on_citations else None)

    def stale_shards(self, store: Store) -> list[Shard]:
        shards = store.state.shards if self.rests_on_citations and not self.is_current(store) else []
        return [shard for shard in shards if shard.current]

    def is_current(self, store: Store) -> bool:
        if not (self.rests_on_citations or store.has_vocabulary):
            return True  # there is nothing to build it from
        return self._are_whole(store, self.recipe(store.state))

    def _are_whole(self, store: Store, recipe: str) -> bool:
        datasets = map(store.state.dataset, self.tables + self.keeps)
        return all(dataset.recipe == recipe and all(map(store.is_whole, dataset.files)) for dataset in datasets)


@dataclass(frozen=True, kw_only=True)
class SumStage(WholeStage):
    """Its tables are sums over the citations. The first dataset that it keeps, its basis, says which they hold."""

    @property
    def basis(self) -> str:
        return self.keeps[0]

    def method(self, state: Manifest) -> str:
        """Its recipe, but for the run."""
        return Stage.recipe(self, state)

    def can_be_updated(self, store: Store) -> bool:
        basis = store.state.dataset(self.basis)
        is_alike = [part.recipe for part in basis.parts] == [self.method(store.state)]
        return is_alike and self._are_whole(store, basis.recipe)


class Covered(NamedTuple):
    piece: Piece
    shards: list[Shard | None]
    """That of each member, or None where the shard has gone or changed."""

    @property
    def standing(self) -> list[Shard]:
        return list(filter(None, self.shards))

    @property
    def unknown_ledgers(self) -> int:
        """How many of its shards' ledgers have changed since the piece recorded which records are current."""
        pairs = zip(self.piece.members, self.shards, strict=True) if self.piece.roster else ()
        return sum(not member.knows_ledger(shard) for member, shard in pairs if shard)


@dataclass(frozen=True, kw_only=True)
class IndexStage(Stage):
    """Its table is in pieces, each for many shards. A question uses those that are sound, and builds none."""

    def source(self, shard: Shard) -> str:
        return digest([shard.parts[table].path for table in self.reads if table in shard.parts])

    def coverage(self, store: Store) -> tuple[list[Covered], list[Shard]]:
        """The pieces that can be trusted, and the shards that they leave out. No shard is in two."""
        recipe, covered = self.recipe(store.state), []
        left = {shard.id: shard for shard in store.state.shards if shard.current}

        def claimed(member: Member) -> Shard | None:
            is_unchanged = member.shard in left and member.source == self.source(left[member.shard])
            return left.pop(member.shard) if is_unchanged else None

        for piece in store.state.indexes.get(self.name, []):
            is_sound = piece.recipe == recipe and all(map(store.is_whole, piece.parts))
            if is_sound and any(shards := list(map(claimed, piece.members))):
                covered.append(Covered(piece, shards))
        return covered, list(left.values())

    def stale_shards(self, store: Store) -> list[Shard]:
        return self.coverage(store)[1]

    def is_current(self, store: Store) -> bool:
        covered, uncovered = self.coverage(store)
        has_useless = len(covered) < len(store.state.indexes.get(self.name, []))
        return not (uncovered or has_useless or any(each.unknown_ledgers for each in covered))


# A stage's code is imported when it runs, so that `status` and a mistyped option answer at once.


def _vocabulary(workspace: "Workspace") -> Mapping[str, Dataset]:
    from sparkjobs.stages import vocabulary

    return vocabulary.build(workspace)


def _heading_ids(store: Store) -> "Derivation":
    from sparkjobs.stages import heading_ids

    return heading_ids.derivation(store)


def _features(store: Store) -> "Derivation":
    from sparkjobs.stages import features

    return features.derivation(store)


def _frequencies(workspace: "Workspace") -> Mapping[str, Dataset]:
    from sparkjobs.stages import frequencies

    return frequencies.build(workspace)


def _annotate(store: Store) -> "Derivation":
    from sparkjobs.stages import annotate

    return annotate.derivation(store)


def _indexing(store: Store) -> "Derivation":
    from sparkjobs.stages import indexing

    return indexing.derivation(store)


def _studies(_: Store) -> "Derivation":
    from sparkjobs.stages import studies

    return studies.derivation()


def _headings(store: Store) -> "Derivation":
    from sparkjobs.stages import headings

    return headings.derivation(store)


def _edges(workspace: "Workspace") -> Mapping[str, Dataset]:
    from sparkjobs.stages.graph import edges

    return edges.build(workspace)


def _vertices(workspace: "Workspace") -> Mapping[str, Dataset]:
    from sparkjobs.stages.graph import vertices

    return vertices.build(workspace)


VOCABULARY = WholeStage(
    name="vocabulary",
    version=9,
    command="vocabulary",
    tables=("concepts", "lexicon", "blocked_terms", "public_vocabulary"),
    reads=("vocabulary_records",),
    package_data=("text", "vocabulary", "mentions", "mentions/usage"),
    build=_vocabulary,
    rests_on_citations=False,
)
CITATION_INDEX = IndexStage(name="index", version=2, command="index", tables=("index",), reads=("citations",))
CONCEPT_INDEX = IndexStage(
    name="concept_index",
    version=2,
    command="annotate",
    tables=("concept_index",),
    reads=("mentions", "predications", "indexing_predications", "variants", "studies", "blocked_terms"),
    needs_vocabulary=True,
)
FREQUENCIES = SumStage(
    name="frequencies",
    version=1,
    command="features",
    tables=("document_frequencies",),
    keeps=("frequencies_basis",),
    reads=("features",),
    build=_frequencies,
)
EDGES = SumStage(
    name="edges",
    version=2,
    command="graph",
    tables=("cooccurrence_edges", "predication_edges"),
    keeps=("edges_basis", "concept_tally"),
    reads=("citations", "concepts"),
    may_read=("mentions", "predications", "indexing_predications", "imported_predications", "blocked_terms"),
    settings=("sources", "min_citations"),
    build=_edges,
)
STAGES: tuple[Stage, ...] = (
    VOCABULARY,
    HeadingIdsStage(
        name="heading_ids",
        version=1,
        command="vocabulary",
        tables=("citations",),
        reads=("vocabulary_records",),
        package_data=("medline",),
        derivation=_heading_ids,
    ),
    CITATION_INDEX,
    ShardStage(
        name="features",
        version=1,
        command="features",
        tables=("features",),
        package_data=("text/stop_words.txt",),
        derivation=_features,
    ),
    FREQUENCIES,
    ShardStage(
        name="annotate",
        version=10,
        command="annotate",
        tables=("mentions", "predications", "variants", "variant_drug"),
        reads=("citations", "concepts"),
        package_data=("text", "mentions", "mentions/usage", "predications", "variants"),
        needs_vocabulary=True,
        derivation=_annotate,
    ),
    ShardStage(
        name="indexing",
        version=2,
        command="annotate",
        tables=("indexing_predications",),
        reads=("citations", "concepts"),
        package_data=("indexing",),
        needs_vocabulary=True,
        derivation=_indexing,
    ),
    ShardStage(
        name="headings",
        version=1,
        command="annotate",
        tables=("headings",),
        reads=("citations", "concepts"),
        needs_vocabulary=True,
        derivation=_headings,
    ),
    ShardStage(
        name="studies",
        version=1,
        command="annotate",
        tables=("studies",),
        package_data=("studies",),
        derivation=_studies,
    ),
    CONCEPT_INDEX,
    EDGES,
    WholeStage(
        name="vertices",
        version=1,
        command="graph",
        tables=("vertices",),
        reads=("cooccurrence_edges", "predication_edges"),
        settings=("centrality", "centrality_days", "centrality_edges", "pagerank_iterations"),
        build=_vertices,
    ),
)
"""Each comes after those that it reads."""
STAGE_OF = {table: stage for stage in STAGES for table in stage.tables + stage.keeps}


def identity(table: str, state: Manifest) -> str:
    """A digest that changes whenever the table's rows would, except through `ingest`."""
    if table == "citations":
        return ""  # a shard's records never change, and the ids of its headings follow from `concepts`
    stage = STAGE_OF.get(table)
    # The vocabulary's tables go by their content, so a change to the block list alone leaves the mentions current.
    return stage.recipe(state) if stage and stage is not VOCABULARY else state.dataset(table).checksum


def stages_under(tables: Iterable[str]) -> list[Stage]:
    """The stages that make these tables and those that they depend on, in the order to run them."""
    needed = set(tables)
    for stage in reversed(STAGES):
        if needed.intersection(stage.tables):
            needed.update(stage.reads)
    return [stage for stage in STAGES if needed.intersection(stage.tables)]


def content_digest(state: Manifest) -> str:
    """A digest of all that could change a result. Bringing a stale table up to date does not change it."""
    sources = {name: dataset.checksum for name, dataset in state.datasets.items() if name not in STAGE_OF}
    return digest(state.run, [shard.id for shard in state.shards], sources, [stage.recipe(state) for stage in STAGES])


@cache
def _checksum_of_data(name: str) -> str:
    place = files("udfs").joinpath(name)
    found = sorted(place.iterdir(), key=lambda file: file.name) if place.is_dir() else [place]
    data = (file for file in found if file.is_file() and not file.name.endswith(".py") and file.name[0] != ".")
    return sha256(b"\0".join(file.read_bytes() for file in data)).hexdigest()
