"""Numbered manifests. A commit creates the next one only if it is absent, so there are no locks."""

import errno
import re
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import chain
from typing import Generic, TypeVar

from pydantic import ValidationError

from sparkjobs.store.damage import find_damaged
from sparkjobs.store.location import File, Location, in_parallel, require_shared
from sparkjobs.store.manifest import FORMAT, Entry, Part
from udfs.errors import InputError

State = TypeVar("State", bound=Entry)

GRACE = timedelta(hours=48)
_MANIFEST_NAME = re.compile(r"\d{10}\.json")
_OWN_NAME = re.compile(r"\.?[0-9a-f]{32}\.\w+")  # a sweep touches nothing that citemill did not name


class StoreBusyError(Exception):
    """Another writer changed what this one's work rests on. Running the command again is safe."""


class Journal(Generic[State]):
    """One published state, pinned when it is opened: others' later commits never show through."""

    def __init__(self, root: Location, kind: type[State]) -> None:
        self.root, self._kind = root, kind
        self.state = self._latest()
        self._damaged: dict[str, set[str]] = {}

    @property
    def exists(self) -> bool:
        return self.state.number > 0

    def is_whole(self, part: Part) -> bool:
        """Is the file of this state's part there, and of the right size? One listing answers for a whole table."""
        if part.folder not in self._damaged:
            neighbours = [other for other in self.state.all_parts() if other.folder == part.folder]
            self._damaged[part.folder] = find_damaged(self.root, neighbours)
        return part.path not in self._damaged[part.folder]

    def is_current(self, part: Part | None, recipe: str) -> bool:
        return part is not None and part.recipe == recipe and self.is_whole(part)

    def earlier_states(self) -> Iterator[State]:
        """Those that have not been swept, newest first. One whose manifest is damaged is left out."""
        return (state for state in self._readable(self._manifests()[::-1]) if state.number < self.state.number)

    def require_writable(self, advice: str) -> None:
        probe = self.root / f"manifests/.{uuid.uuid4().hex}.probe"
        try:
            probe.write(b"")
        except OSError as error:
            if error.errno in (errno.EACCES, errno.EPERM, errno.EROFS) or "ACCESS_DENIED" in str(error):
                raise InputError(f"You cannot write to the store at {self.root}. {advice}") from None
            raise
        with suppress(OSError):  # a role may write and not delete; a sweep removes it then
            probe.delete()

    def commit(self, change: Callable[[State], None]) -> None:
        """Apply `change` to the newest state and publish that. It may raise StoreBusyError to refuse."""
        while True:
            newest = self._latest()
            before = set(newest.paths())
            change(newest)
            require_shared(self.root / path for path in newest.paths() if path not in before)
            newest.format, newest.number = FORMAT, newest.number + 1
            newest.published = datetime.now(UTC)
            try:
                content = newest.model_dump_json(exclude_none=True).encode()
                (self.root / f"manifests/{newest.number:010}.json").create(content)
                break
            except FileExistsError:
                continue
        change(self.state)
        self.state.format, self._damaged = FORMAT, {}
        if newest.number == self.state.number + 1 or not self.exists:  # else it holds others' work, which ours lacks
            self.state.number, self.state.published = newest.number, newest.published

    def sweep(self, grace: timedelta = GRACE) -> None:
        """Delete what no reader or writer that began within `grace` can need."""
        cutoff = time.time_ns() - grace.total_seconds() * 1e9
        manifests = self._manifests()
        # The last manifest from before the cutoff was still the newest at the cutoff.
        expired = [file for file in manifests if file.modified_ns < cutoff][:-1]
        candidates = (self.root / "parts").files(recursive=True) + (self.root / "manifests").files()
        old = [file for file in candidates if file.modified_ns < cutoff and _OWN_NAME.fullmatch(file.location.name)]
        for file in expired:
            file.location.delete()
        if old and manifests:
            states = chain(self._readable(manifests[len(expired) : -1]), [self._read(manifests[-1])])
            needed = {path for state in states for path in state.paths()}
            in_parallel(Location.delete, {file.location for file in old} - {self.root / path for path in needed})

    def _readable(self, manifests: list[File]) -> Iterator[State]:
        """One at a time, since a first build leaves dozens, and each takes tens of MB once parsed."""
        for file in manifests:
            with suppress(InputError):
                yield self._read(file)

    def _manifests(self) -> list[File]:
        return [file for file in (self.root / "manifests").files() if _MANIFEST_NAME.fullmatch(file.location.name)]

    def _latest(self) -> State:
        manifests = self._manifests()
        return self._read(manifests[-1]) if manifests else self._kind()

    def _migrated(self, state: State) -> State:
        """The state in the terms of this format, whichever it was written in."""
        return state

    def _read(self, file: File) -> State:
        content = file.location.read_bytes()
        try:
            if (found := Entry.model_validate_json(content).format) > FORMAT:
                raise InputError(
                    f"{self.root} has store format {found}, and this citemill reads up to format {FORMAT}. "
                    "Upgrade citemill."
                )
            return self._migrated(self._kind.model_validate_json(content))
        except ValidationError as error:
            raise InputError(
                f"{file.location} is damaged: {error.errors()[0]['msg']}. Put back a sound copy, or move it away. "
                "The latest of the manifests that remain is then the current state."
            ) from None
