"""One task of `ingest`, run on an executor: streams its files into shards, and returns a receipt."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sparkjobs.jobs.ingest.shards import ShardWriter, Unparsed
from sparkjobs.jobs.ingest.sources import HEAD_BYTES, seen_as
from sparkjobs.store.location import File, Location
from sparkjobs.store.manifest import Load
from udfs.errors import InputError
from udfs.files.text import decode
from udfs.medline.listing import stated_md5
from udfs.medline.medline_text import looks_like_medline_text, split_medline_text
from udfs.medline.pubmed_xml import split_pubmed_xml


class Receipt(NamedTuple):
    load: Load
    """The good files. Parts that a bad one left behind are named nowhere, and are swept up later."""
    faults: dict[str, str]
    """What is wrong with each bad file, by its address."""
    copies: dict[tuple[str, str], str]
    """Where files that the store already has were seen this time, by name and md5."""


def parse_files(root: Location, known: frozenset[tuple[str, str]], files: Sequence[File]) -> Receipt:
    writer, faults, copies = ShardWriter(root), {}, {}
    for file in files:
        before = writer.copy()
        try:
            identity = file.location.name, _verified_md5(file.location)
            if identity in known:
                copies[identity] = seen_as(file)
            else:
                writer.add(file, identity[1], _pieces(file.location))
        except InputError as error:
            faults[str(file.location)], writer = file.location.fault_in(error), before
    return Receipt(writer.finish(), faults, copies)


def _verified_md5(location: Location) -> str:
    md5, checksum_file = location.md5(), Location(f"{location}.md5")
    if checksum_file.file():
        stated = stated_md5(checksum_file.read_bytes().decode(errors="replace"))
        if stated != md5:
            raise InputError(f"has md5 {md5}, but {checksum_file.name} says {stated or 'no md5'}")
    return md5


def _pieces(location: Location) -> Iterator[Unparsed]:
    with location.unpacked() as stream:
        split = split_pubmed_xml if _is_xml(stream.read(HEAD_BYTES)) else split_medline_text
    with location.unpacked() as stream:
        yield from split(stream)


def _is_xml(head: bytes) -> bool:
    opening = decode(head).lstrip()
    if opening.startswith("<"):
        return True
    if looks_like_medline_text(head):
        return False
    if not opening:
        raise InputError("is empty")
    hint = ". PubMed's CSV has no abstracts: save as PubMed format, or use it with --pmids" if "PMID" in opening else ""
    raise InputError(f"is neither PubMed XML nor MEDLINE text{hint}")
