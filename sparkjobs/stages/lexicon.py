"""The compiled lexicon in the store: one file, named by its content, that workers memory-map."""

import hashlib
import os
import tempfile
from functools import lru_cache

import pyarrow as pa

from sparkjobs.store.location import Location
from sparkjobs.store.manifest import Part
from sparkjobs.store.parts import PARTS
from sparkjobs.store.store import Store
from udfs.mentions.lexicon import Lexicon, open_lexicon

LEXICON = "lexicon"
REMOTE_MOUNTS = ("/Volumes/", "/dbfs/")  # object storage behind a file system, too slow to map


def write_lexicon(root: Location, lexicon: Lexicon) -> Part:
    content = lexicon.serialize()
    part = Part(path=f"{PARTS}/{LEXICON}/{content_name(content)}", rows=len(lexicon.concept), size=len(content))
    (root / part.path).write(content)
    return part


def lexicon_location(store: Store) -> Location:
    return store.root / store.state.datasets[LEXICON].parts[0].path


@lru_cache(maxsize=1)
def mapped_lexicon(stored: Location) -> Lexicon:
    """The workers of a machine share one copy on its disk, and so one copy in its memory."""
    if stored.is_local and not stored.path.startswith(REMOTE_MOUNTS):
        return open_lexicon(stored.path)
    copy = Location.of(tempfile.gettempdir()) / f"citemill-{os.getuid()}-{stored.name}"
    if not copy.file() or content_name(copy.read_bytes()) != stored.name:
        copy.write(stored.read_bytes())
    return open_lexicon(copy.path)


def is_intact(stored: Location) -> bool:
    with stored.open() as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest().startswith(stored.name.removesuffix(".arrow"))


def content_name(content: bytes | pa.Buffer) -> str:
    return f"{hashlib.sha256(content).hexdigest()[:32]}.arrow"
