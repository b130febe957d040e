"""A file or folder, on a disk or in S3. All of citemill's reading and writing goes through here."""

import errno
import hashlib
import os
import uuid
import zlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fnmatch import fnmatchcase
from gzip import BadGzipFile
from io import BufferedReader
from lzma import LZMAError
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType
from typing import IO, Any, NamedTuple, TypeVar

import pyarrow as pa
from isal.igzip_lib import IsalError
from pyarrow import fs
from xopen import xopen

from sparkjobs.store.addresses import S3, canonical
from udfs.errors import InputError

Answer = TypeVar("Answer")

BUFFER_BYTES = 1 << 20
PARALLEL_REQUESTS = 16
DAMAGE: tuple[Any, ...] = (BadGzipFile, IsalError, zlib.error, LZMAError)
NO_HARD_LINKS = (errno.EPERM, errno.ENOTSUP, errno.ENOSYS)
_DISK = fs.LocalFileSystem()


class File(NamedTuple):
    location: "Location"
    size: int
    modified_ns: int

    @property
    def fingerprint(self) -> str:
        return f"{self.location}|{self.size}|{self.modified_ns}"


@dataclass(frozen=True, order=True)
class Location:
    address: str
    """An absolute path, or an `s3://` address."""

    @classmethod
    def of(cls, typed: str | Path) -> "Location":
        return cls(canonical(str(typed)))

    def __str__(self) -> str:
        return self.address

    def __truediv__(self, name: str) -> "Location":
        return Location(f"{self.address.removesuffix('/')}/{name}")

    @property
    def name(self) -> str:
        return self.address.rpartition("/")[2]

    @property
    def parent(self) -> "Location":
        return Location(self.address.rpartition("/")[0] or "/")

    @property
    def is_local(self) -> bool:
        return not self.address.startswith(S3)

    @property
    def path(self) -> str:
        return self.address.removeprefix(S3)

    @property
    def filesystem(self) -> fs.FileSystem:
        return _DISK if self.is_local else _s3().filesystem(self.path)

    def file(self) -> File | None:
        info = self.filesystem.get_file_info(self.path)
        return File(self, info.size, info.mtime_ns) if info.is_file else None

    def is_folder(self) -> bool:
        return bool(self.filesystem.get_file_info(self.path).type == fs.FileType.Directory)

    def files(self, recursive: bool = False) -> list[File]:
        """The files in this folder, sorted; none if it does not exist."""
        return sorted(File(place, info.size, info.mtime_ns) for place, info in self._entries(recursive) if info.is_file)

    def folder_names(self) -> list[str]:
        return sorted(place.name for place, info in self._entries() if info.type == fs.FileType.Directory)

    def _entries(self, recursive: bool = False) -> list[tuple["Location", fs.FileInfo]]:
        found = self.filesystem.get_file_info(fs.FileSelector(self.path, True, recursive))
        try:
            return [(Location(("" if self.is_local else S3) + info.path), info) for info in found]
        except UnicodeDecodeError as error:
            raise InputError(f"The name of {error.object!r} is not UTF-8. Rename it.") from None

    def expand(self) -> list[File]:
        """This file, every file below this folder, or those of whatever matches this pattern. Never none."""
        if found := self.matching_files():
            return found
        raise InputError(f"{self} {'is an empty folder' if self.is_folder() else 'matches no file or folder'}.")

    def matching_files(self) -> list[File]:
        """As `expand`, but it may find none."""
        if file := self.file():
            return [file]
        found: set[File] = set()
        for place in [self] if self.is_folder() else self._matches():
            found.update([file] if (file := place.file()) else place._below())
        return sorted(found)

    def _below(self) -> list[File]:
        # pyarrow leaves a broken link out of its listing, and that file would be missed in silence.
        links = (path for path in Path(self.path).rglob("*") if path.is_symlink()) if self.is_local else ()
        if broken := next((link for link in links if not link.exists()), None):
            raise InputError(f"{broken} is a broken link.")
        return self.files(recursive=True)

    def _matches(self) -> Iterator["Location"]:
        folder = self
        while any(wildcard in folder.address for wildcard in "*?["):
            folder = folder.parent
        if folder == self or not folder.is_folder():
            return
        pattern, any_depth = self.address.replace("**/", "*"), "**" in self.address
        for place, _ in folder._entries(recursive=any_depth or folder != self.parent):
            if fnmatchcase(place.address, pattern) and (any_depth or place.address.count("/") == pattern.count("/")):
                yield place

    def open(self) -> pa.NativeFile:
        try:
            return self.filesystem.open_input_file(self.path)
        except OSError:
            if self.file():
                raise
            raise InputError(f"{self} {'is a folder, not a file' if self.is_folder() else 'does not exist'}.") from None

    def _stream(self) -> BufferedReader:
        return BufferedReader(self.open() if self.is_local else _s3().LongRead(self.path, self.open()), BUFFER_BYTES)

    def read_bytes(self) -> bytes:
        with self.open() as stream:
            return bytes(stream.read())

    def md5(self) -> str:
        with self._stream() as stream:
            return hashlib.file_digest(stream, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()

    @contextmanager
    def unpacked(self) -> Iterator[IO[bytes]]:
        """The content as a buffered stream, decompressed if need be. A fault in it is an InputError."""
        try:
            with self._stream() as packed, xopen(packed, "rb", threads=0) as stream:
                yield stream
        except EOFError:
            raise InputError(f"{self} is cut short: its gzip stream ends early.") from None
        except DAMAGE as error:
            raise InputError(f"{self} is damaged: it cannot be decompressed ({error}).") from None
        except UnicodeDecodeError:
            raise InputError(f'{self} is not UTF-8 text. Save it as UTF-8 ("CSV UTF-8" in a spreadsheet).') from None

    def fault_in(self, error: InputError) -> str:
        """What an error says of this file, without its name: "is cut short"."""
        return str(error).removeprefix(f"{self} ").removesuffix(".")

    def write(self, content: bytes | pa.Buffer | Iterable[bytes]) -> None:
        """Replace the file. A reader sees the old content or the new, never a part."""
        chunks = [content] if isinstance(content, bytes | pa.Buffer) else content
        if self.is_local:
            with self._drafted(chunks) as draft:
                draft.replace(self.path)
        elif isinstance(content, bytes | pa.Buffer):
            with self.filesystem.open_output_stream(self.path, compression=None) as stream:
                stream.write(content)
        else:  # pyarrow cannot abandon an upload, so chunks that may yet fail are gathered first
            with TemporaryDirectory(prefix="citemill-") as folder:
                (spool := Location.of(folder) / "spool").write(chunks)
                spool.copy_to(self)

    def create(self, content: bytes) -> None:
        """Write the file whole, or raise FileExistsError if another writer got there first."""
        if self.is_local:
            with self._drafted([content]) as draft:
                _link_if_absent(draft, Path(self.path))
        else:
            _s3().put_if_absent(self.path, content)

    @contextmanager
    def _drafted(self, chunks: Iterable[bytes]) -> Iterator[Path]:
        draft = Path(self.parent.path, f".{uuid.uuid4().hex}.draft")
        draft.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as stream:
                stream.writelines(chunks)
                stream.flush()
                os.fsync(stream.fileno())
            yield draft
        finally:
            draft.unlink(missing_ok=True)

    def copy_to(self, target: "Location") -> None:
        """The target is written once, from start to end, and appears whole."""
        if self.is_local and not target.is_local:
            _s3().upload(self.path, target.path)
        else:
            with self._stream() as stream:
                target.write(iter(lambda: stream.read(BUFFER_BYTES), b""))

    def move_to(self, target: "Location") -> None:
        if target.is_local:
            Path(target.parent.path).mkdir(parents=True, exist_ok=True)
        if self.is_local == target.is_local:
            self.filesystem.move(self.path, target.path)
        else:
            self.copy_to(target)
            self.delete()

    def delete(self) -> None:
        with suppress(FileNotFoundError):
            self.filesystem.delete_file(self.path)

    def delete_folder(self) -> None:
        with suppress(FileNotFoundError):
            self.filesystem.delete_dir(self.path)


def in_parallel(request: Callable[..., Answer], *arguments: Iterable[Any]) -> list[Answer]:
    """Each request to S3 takes tens of milliseconds, and a store has thousands of files."""
    with ThreadPoolExecutor(PARALLEL_REQUESTS) as pool:
        return list(pool.map(request, *arguments))


def require_shared(written: Iterable[Location]) -> None:
    """On a cluster, a plain path may name a different disk on each machine."""
    if lost := next((place for place in written if place.is_local and not place.file()), None):
        raise InputError(
            f"An executor wrote {lost}, and the driver cannot see it. On a cluster, give an s3:// address or a "
            "folder that every machine mounts."
        )


def _s3() -> ModuleType:
    """boto3 is slow to import, and a store on a disk never needs it."""
    from sparkjobs.store import s3

    return s3


def _link_if_absent(draft: Path, target: Path) -> None:
    try:
        target.hardlink_to(draft)
    except FileExistsError:
        if not target.samefile(draft):  # NFS sends a request again when its reply is lost
            raise
    except OSError as error:
        if error.errno not in NO_HARD_LINKS:
            raise
        # Mounted object storage, such as a Databricks volume, has no links and uploads a file as it is closed.
        with target.open("xb") as stream:
            stream.write(draft.read_bytes())
