import uuid
from collections import Counter
from contextlib import ExitStack
from functools import partial
from itertools import chain
from typing import NamedTuple

import pyarrow.compute as pc

from sparkjobs.jobs.import_predications.merging import merge
from sparkjobs.jobs.import_predications.reading import FilePiece, ImportFile, cut_file, find_inputs, parse_piece
from sparkjobs.jobs.import_predications.settings import Settings
from sparkjobs.runtime.context import Context
from sparkjobs.runtime.result import Result
from sparkjobs.spark.distributed import distribute
from sparkjobs.spark.placement import estimate
from sparkjobs.stages.evidence import imported_parts
from sparkjobs.store.datasets import over_parts
from sparkjobs.store.journal import StoreBusyError
from sparkjobs.store.location import Location, in_parallel
from sparkjobs.store.manifest import Dataset, Manifest, Part, digest
from sparkjobs.store.parts import PARTS, read_part, write_dataset
from sparkjobs.store.store import Store
from udfs.errors import InputError, some_of
from udfs.imports.concepts import tally
from udfs.imports.formats import SOURCE_OF, FileKind
from udfs.imports.history import History, Reading
from udfs.imports.tables import IMPORTED_CONCEPTS, IMPORTED_FILES, IMPORTED_PREDICATIONS, IMPORTED_SENTENCES
from udfs.medline.tables import REJECTS
from udfs.schema import Table

PIECE_BYTES = 32 << 20
UNKNOWN = ""


class Parsed(NamedTuple):
    """The part of one table that one piece of a file gave."""

    reading: Reading
    table: str
    part: Part


def run(context: Context, settings: Settings) -> Result:
    store = context.store
    inputs = find_inputs(context, settings.paths)
    _forget_if_damaged(context, inputs)
    history = History(store.read(IMPORTED_FILES))
    _refuse_lone_sentences(inputs, history)
    rows_before = sum(part.rows for part in imported_parts(store))
    with ExitStack() as clean_up:
        pieces = _cut(context, inputs, history, clean_up)
        parsed = _parse(context, pieces)
        clean_up.callback(_delete_interim_parts, store, parsed)
        _note_rejects(context, parsed)
        if history.added:
            _publish(context, history, parsed)
    store.sweep()

    by_source: Counter[str] = Counter()
    for part in imported_parts(store):
        by_source[str(part.source)] += part.rows
    read, added = _rows(parsed, IMPORTED_PREDICATIONS), by_source.total() - rows_before
    return Result(
        counts={
            "files_read": len(history.added),
            "files_imported_before": len(inputs) - len(history.added),
            "predications_added": added,
            "repeats_of_other_files": read - added,
            "sentences": _rows(parsed, IMPORTED_SENTENCES),
            "rejected": _rows(parsed, REJECTS),
            **{f"in_the_store_from_{source}": rows for source, rows in sorted(by_source.items())},
        },
    )


def _forget_if_damaged(context: Context, inputs: list[ImportFile]) -> None:
    """Files are merged as they are imported, so a damaged part can be rebuilt only from all of them."""
    store, tables = context.store, (IMPORTED_FILES, IMPORTED_PREDICATIONS, IMPORTED_CONCEPTS, REJECTS)
    whole = [all(map(store.is_whole, store.state.dataset(table.name).parts)) for table in tables]
    if all(whole):
        return
    if all(whole[1:]):
        _restart_history(context)
        return
    imported = {reading.name for reading in History(store.read(IMPORTED_FILES)).readings} if whole[0] else set()
    if lacking := sorted(imported - {UNKNOWN, *(source.file.location.name for source in inputs)}):
        raise InputError(f"The store's imported predications are damaged. Give these files too: {some_of(lacking)}")
    context.notice("The store's imported predications were damaged, so they are replaced by those of these files.")
    store.publish({table.name: Dataset() for table in tables})


def _restart_history(context: Context) -> None:
    """The rows stay. They name their files by number, so those numbers remain taken."""
    root = context.store.root
    last_files = over_parts(
        context.session,
        imported_parts(context.store),
        lambda part: pc.max(read_part(root, part, ["file"])["file"]).as_py() or 0,
    )
    last = max(last_files.gather(), default=0)
    unknown = IMPORTED_FILES.from_rows(Reading(number, *[UNKNOWN] * 4)._asdict() for number in range(1, last + 1))
    context.store.publish({IMPORTED_FILES.name: write_dataset(root, IMPORTED_FILES, unknown)})
    context.notice("The store's list of imported files was damaged, so it starts again. Their rows stay.")


def _refuse_lone_sentences(inputs: list[ImportFile], history: History) -> None:
    first_of_kind = {source.format.kind: source.file.location for source in reversed(inputs)}
    if FileKind.SENTENCE in first_of_kind and not (
        FileKind.PREDICATION in first_of_kind or history.has(FileKind.PREDICATION)
    ):
        raise InputError(
            f"{first_of_kind[FileKind.SENTENCE]} holds sentences, which are kept only for predications. "
            "Give SemMedDB's PREDICATION file with it."
        )


def _cut(
    context: Context, inputs: list[ImportFile], history: History, clean_up: ExitStack
) -> list[tuple[ImportFile, Reading, FilePiece]]:
    """The pieces of the files that would add something, each of which is entered in the history."""
    unread = [source for source in inputs if history.may_add(source.format.kind, source.file.fingerprint)]
    if any(source.format.kind == FileKind.PREDICATION for source in unread):
        unread += [source for source in inputs if source.format.kind == FileKind.SENTENCE and source not in unread]
    unread.sort(key=lambda source: source.format.kind == FileKind.SENTENCE)
    if not unread:
        return []
    scratch = context.store.root / PARTS / f"import-{uuid.uuid4().hex}"
    clean_up.callback(scratch.delete_folder)
    with context.step(f"Unpacking {len(unread):,} file{'s' * (len(unread) > 1)}"):
        seconds = estimate(size=sum(source.file.size for source in unread))
        cuts = distribute(context.session, unread, partial(cut_file, scratch, PIECE_BYTES), seconds).gather()
    pieces = []
    for source, cut in zip(unread, cuts, strict=True):
        if history.may_add(source.format.kind, cut.digest):
            reading = history.add(source.file.location.name, source.format.kind, source.file.fingerprint, cut.digest)
            pieces += [(source, reading, piece) for piece in cut.pieces]
    return pieces


def _parse(context: Context, pieces: list[tuple[ImportFile, Reading, FilePiece]]) -> list[Parsed]:
    if not pieces:
        return []
    size = sum(piece.size for _, _, piece in pieces)
    with context.step(f"Parsing {size / 1e6:,.1f} MB"):
        parse = partial(parse_piece, context.store.root)
        receipts = distribute(context.session, pieces, parse, estimate(size=size)).gather()
    return [
        Parsed(reading, table, part)
        for (_, reading, _), parts in zip(pieces, receipts, strict=True)
        for table, part in parts.items()
    ]


def _publish(context: Context, history: History, parsed: list[Parsed]) -> None:
    store = context.store
    began_with = store.state.datasets.get(IMPORTED_FILES.name)
    held = store.state.dataset(IMPORTED_PREDICATIONS.name)
    checksum = digest(held.checksum, [reading.digest for reading in history.added])
    descriptions = (read_part(store.root, part) for part in _parts(parsed, IMPORTED_CONCEPTS))
    concepts = tally(chain([store.read(IMPORTED_CONCEPTS)], descriptions))
    rejects = store.state.datasets.get(REJECTS.name, Dataset()).parts
    rejects = rejects + _parts([item for item in parsed if not history.is_repeat(item.reading)], REJECTS)
    datasets = {
        IMPORTED_PREDICATIONS.name: Dataset(checksum=checksum, parts=_merged(context, parsed)),
        IMPORTED_CONCEPTS.name: write_dataset(store.root, IMPORTED_CONCEPTS, concepts, checksum),
        IMPORTED_FILES.name: write_dataset(store.root, IMPORTED_FILES, history.table(), checksum),
        REJECTS.name: Dataset(checksum=checksum, parts=rejects),
    }

    def publish(state: Manifest) -> None:
        if state.datasets.get(IMPORTED_FILES.name) != began_with:
            raise StoreBusyError("Another import changed the store while this one ran. Run this one again.")
        state.datasets.update(datasets)

    store.commit(publish)


def _merged(context: Context, parsed: list[Parsed]) -> list[Part]:
    merged = []
    for kind, source in SOURCE_OF.items():
        held = [part for part in imported_parts(context.store) if part.source == source]
        new = [item for item in parsed if item.reading.kind == kind and item.table == IMPORTED_PREDICATIONS.name]
        sentences = _parts(parsed, IMPORTED_SENTENCES) if kind == FileKind.PREDICATION else []
        files = len({item.reading for item in new})
        merged += merge(context, source, held, [item.part for item in new], files, sentences)
    return merged


def _delete_interim_parts(store: Store, parsed: list[Parsed]) -> None:
    """Sentences alone are tens of gigabytes, too much to leave until a sweep."""
    published = {*store.state.paths(), *Store(store.root).state.paths()}
    in_parallel(Location.delete, (store.root / path for path in {item.part.path for item in parsed} - published))


def _note_rejects(context: Context, parsed: list[Parsed]) -> None:
    if rejects := _parts(parsed, REJECTS):
        [first] = read_part(context.store.root, rejects[0]).slice(0, 1).to_pylist()
        context.notice(
            f"{_rows(parsed, REJECTS):,} lines were rejected, and `citemill export rejects` lists them. The first is "
            f"line {first['position']:,} of {first['file']}: {first['reason']}"
        )


def _parts(parsed: list[Parsed], table: Table) -> list[Part]:
    return [item.part for item in parsed if item.table == table.name]


def _rows(parsed: list[Parsed], table: Table) -> int:
    return sum(part.rows for part in _parts(parsed, table))
