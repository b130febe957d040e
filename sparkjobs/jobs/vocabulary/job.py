import pyarrow.compute as pc

from sparkjobs.jobs.vocabulary.settings import Settings
from sparkjobs.jobs.vocabulary.sources import find_files, read_files
from sparkjobs.jobs.vocabulary.succession import check_fresh_start, is_gone, with_files, without
from sparkjobs.runtime.context import Context
from sparkjobs.runtime.result import Result
from sparkjobs.runtime.user_files import parse_file
from sparkjobs.stages.lexicon import LEXICON
from sparkjobs.stages.registry import VOCABULARY
from sparkjobs.stages.vocabulary import LIST_NAMES, Inputs, build_from
from sparkjobs.store.journal import StoreBusyError
from sparkjobs.store.location import File
from sparkjobs.store.manifest import Dataset, Manifest, Part, digest
from sparkjobs.store.store import Store
from sparkjobs.store.vocabulary_files import VocabularyFile, held_files
from udfs.errors import InputError
from udfs.medline.tables import CITATIONS
from udfs.vocabulary.tables import BLOCKED, CONCEPTS, RECORDS
from udfs.wordlists import parse_entries


def run(context: Context, settings: Settings) -> Result:
    store = context.store
    files, own_lists = _files(context, settings), _own_lists(store, settings)
    held = store.state.dataset(RECORDS.name)
    records = Dataset(checksum=digest([file.checksum for file in files]), parts=[file.stored() for file in files])
    changed = (records.checksum, own_lists) != (held.checksum, store.state.settings.get("vocabulary", {}))
    # Built before anything is published, so that files which make no vocabulary never reach the store.
    built = build_from(context, Inputs.of(files, own_lists)) if changed or not VOCABULARY.is_current(store) else {}

    def publish(state: Manifest) -> None:
        if state.dataset(RECORDS.name).checksum not in (held.checksum, records.checksum):
            raise StoreBusyError("Another run changed the store's vocabulary meanwhile. Run this one again.")
        state.datasets[RECORDS.name], state.settings["vocabulary"] = records, own_lists
        recipe = VOCABULARY.recipe(state)
        state.datasets |= {name: dataset.model_copy(update={"recipe": recipe}) for name, dataset in built.items()}

    if built or records != held:
        store.commit(publish)
    if store.state.loads:
        context.refresh(CITATIONS)  # those from MEDLINE text take their headings' ids from the vocabulary
    return Result(
        tables={CONCEPTS: context.dataset(CONCEPTS)},
        counts=_counts(store),
        text="\n".join([*map(_described, files), *(f"{name}  (a list of your own)" for name in own_lists)]),
    )


def _files(context: Context, settings: Settings) -> list[VocabularyFile]:
    """Those that the store is to hold after this run."""
    found, held = find_files(settings.paths), held_files(context.store)
    held = _mended(context, held, found, settings)
    kept = [] if settings.replace else without(held, [name for name in settings.drop if name not in LIST_NAMES])
    dropped = set() if settings.replace else {file.origin for file in held if file not in kept}
    if both := dropped.intersection(file.location for file in found):
        raise InputError(f"drop: {min(both)} is also among the files to read. Leave it out of those.")
    given = read_files(context, found, held, settings.allow_downgrade)
    if not given and not kept:
        raise InputError("Give the vocabulary's files. `citemill fetch vocabulary DIR` downloads MeSH and HGNC.")
    if settings.replace and not settings.allow_downgrade:
        check_fresh_start(given, held)
    return with_files(kept, given, settings.allow_downgrade, context.notice)


def _mended(
    context: Context, held: list[VocabularyFile], found: list[File], settings: Settings
) -> list[VocabularyFile]:
    """A file whose records are damaged in the store is read again: from those given, or else from where it was."""
    damaged = [file for file in held if isinstance(file.content, Part) and not context.store.is_whole(file.content)]
    mended = []
    for file in held:
        if file not in damaged:
            mended.append(file)
        elif not (settings.replace or {file.origin.name, str(file.origin)} & set(settings.drop)):
            namesakes = [given for given in found if given.location.name == file.origin.name]
            if not (again := namesakes[:1] or list(filter(None, [file.origin.file()]))):
                raise InputError(
                    f"The store's copy of {file.origin} is damaged, and that file is gone. Give it again, or forget "
                    f"it with --drop {file.origin.name}."
                )
            mended += read_files(context, again, [], allow_downgrade=True)
        elif not settings.replace:
            mended.append(file)  # for `drop` to find
    return mended


def _own_lists(store: Store, settings: Settings) -> dict[str, list[str]]:
    held = {} if settings.replace else store.state.settings.get("vocabulary", {})
    return {name: entries for name, entries in held.items() if name not in settings.drop} | {
        name: parse_file(path, parse_entries) for name in LIST_NAMES if (path := getattr(settings, name))
    }


def _described(file: VocabularyFile) -> str:
    kind = f"{file.rows:,} {file.kind} records" if file.rows else "no records"
    return f"{file.origin}  ({kind}{'; the file is gone, and its records stay' * is_gone(file)})"


def _counts(store: Store) -> dict[str, int]:
    concepts, datasets = store.read(CONCEPTS, ["source", "drug"]), store.state.datasets
    by_source = pc.value_counts(concepts["source"]).to_pylist()
    return {
        "files": len(datasets[RECORDS.name].parts),
        "concepts": len(concepts),
        **{f"from_{entry['values']}": entry["counts"] for entry in by_source},
        "drugs": pc.sum(concepts["drug"]).as_py(),
        "terms": datasets[LEXICON].rows,
        "blocked": datasets[BLOCKED.name].rows,
    }
