"""A new yearly baseline replaces the old one, and is never merged with it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from pydantic import ValidationError

from sparkjobs.jobs.ingest.sources import seen_as, sequence_of
from sparkjobs.store.location import File
from sparkjobs.store.manifest import Load, Manifest
from udfs.errors import InputError, some_of
from udfs.medline.ledger import FILES_A_YEAR, nlm_sequence, year_of
from udfs.medline.listing import LISTING_NAME, Listing

MOST_THAT_VANISH = 100_000  # a few files' worth; far more than NLM drops between years
FEW_DELETIONS, A_HANDFUL = 100, 5
FETCH_AGAIN = "The store is unchanged. Run `citemill fetch medline` again."


class Plan(NamedTuple):
    sources: list[File]
    withdrawn: list[Load]
    """What leaves the store once every source has been read."""
    baseline_year: int | None


def plan_run(state: Manifest, sources: list[File], new_baseline: bool, notice: Callable[[str], None]) -> Plan:
    listing = _newest_listing(sources)
    if new_baseline:
        return _replace_all(state, sources, listing)
    years = set(map(_year, sources)) - {0}
    year, withdrawn = state.baseline_year, []
    if listing and listing.year > (year or 0):
        older = [load for load in state.loads if 0 < year_of(load.inputs[0].sequence) < listing.year]
        from_one = any(source.sequence % FILES_A_YEAR == 1 for load in older for source in load.inputs)
        present = set(map(sequence_of, sources)) | {source.sequence for source in state.inputs}
        if not (lack := _lack(listing, present, from_one)):
            year, withdrawn = listing.year, older
        elif older or min(years) < listing.year:
            raise InputError(f"{lack}, so it cannot replace the earlier year's. {FETCH_AGAIN}")
        else:
            notice(f"{lack}.")
    if year and max(years, default=0) > year:
        raise InputError(
            f"The store holds the {year} baseline, and files of {max(years)} cannot be merged with it. Fetch that "
            "year's whole baseline with `citemill fetch medline`, or pass all of it with --new-baseline."
        )
    outdated = {file for file in sources if 0 < _year(file) < (year or 0)}
    if outdated:
        notice(f"Passed over {len(outdated):,} of NLM's files from before the {year} baseline, which replaces them.")
    return Plan([file for file in sources if file not in outdated], withdrawn, year)


def check_losses(plan: Plan, held: int, deleted: int, added: int) -> None:
    """Refuse to remove much of the store. The wrong file does that, and so does a listing made in mid-upload.

    A tenth is much. A small store may lose up to half, and a tiny one a handful, so that daily updates need no flag.
    """
    limit = min(MOST_THAT_VANISH, max(held // 10, FEW_DELETIONS), held // 2)
    is_a_handful = not plan.withdrawn and (deleted == 1 or deleted <= min(A_HANDFUL, held + added - 1))
    if deleted > limit and not is_a_handful:
        cause = "These files may not be a whole baseline: they lack" if plan.withdrawn else "These files delete"
        raise InputError(
            f"{cause} {deleted:,} of the store's {held:,} citations. The store is unchanged. "
            "If you do mean to remove those, run the same command with --allow-mass-deletion."
        )


def _replace_all(state: Manifest, sources: list[File], listing: Listing | None) -> Plan:
    years = set(map(_year, sources)) - {0}
    if len(years) > 1:
        raise InputError(f"A baseline is of one year, and these files are of {_and(years)}. Pass one year's.")
    if listing and (lack := _lack(listing, set(map(sequence_of, sources)), from_one=False)):
        raise InputError(f"{lack}, by the {LISTING_NAME} beside them. {FETCH_AGAIN} Or remove the listing.")
    given = set(map(seen_as, sources))
    withdrawn = [load for load in state.loads if any(given.isdisjoint(source.fingerprints) for source in load.inputs)]
    return Plan(sources, withdrawn, max(years, default=None))


def _lack(listing: Listing, present: set[int], from_one: bool) -> str:
    """What is missing of a baseline, whose numbers have no gap even if its listing has."""
    numbers = [nlm_sequence(name) % FILES_A_YEAR for name in listing.files] or [1]
    whole = range(1 if from_one else min(numbers), max(numbers) + 1)
    missing = [str(number) for number in whole if listing.year * FILES_A_YEAR + number not in present]
    lack = f"{len(missing):,} of the {len(whole):,} files of the {listing.year} baseline are missing"
    return f"{lack} (numbers {some_of(missing)})" if missing else ""


def describe_gaps(state: Manifest) -> list[str]:
    """Signs that the store's NLM files are not one unbroken series."""
    numbers: dict[int, set[int]] = {}
    for source in state.inputs:
        if source.sequence:
            numbers.setdefault(year_of(source.sequence), set()).add(source.sequence % FILES_A_YEAR)
    notices = []
    if len(numbers) > 1:
        notices.append(f"NLM's files of {_and(set(numbers))} are mixed. They apply by year and then by number.")
    for year, held in sorted(numbers.items()):
        if gaps := sorted(set(range(min(held), max(held))) - held):
            notices.append(f"NLM's files of {year} have a gap. Numbers missing: {some_of(gaps)}")
    return notices


def _year(file: File) -> int:
    return year_of(sequence_of(file))


def _and(years: set[int]) -> str:
    *earlier, last = map(str, sorted(years))
    return f"{', '.join(earlier)} and {last}"


def _newest_listing(sources: Sequence[File]) -> Listing | None:
    """Of the listings beside the sources, the latest that any of them belongs to."""
    folders = {file.location.parent for file in sources if sequence_of(file)}
    years = set(map(_year, sources))
    listings = []
    for place in {folder / LISTING_NAME for folder in folders}:
        try:
            listings += [Listing.model_validate_json(place.read_bytes())] if place.file() else []
        except ValidationError:
            raise InputError(
                f"{place} is not a listing saved by `citemill fetch`. Fetch again, or remove it."
            ) from None
    return max((listing for listing in listings if listing.year in years), key=lambda found: found.year, default=None)
