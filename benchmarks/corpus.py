"""Builds a large MEDLINE from the demo's real records: python -m benchmarks.corpus FOLDER CITATIONS.

Each copy of a record has a new PMID. Three words of its abstract and two of its headings are replaced by
headings drawn from other records, and one word by a coined one, so that words and edges keep growing.
"""

import re
import sys
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from isal import igzip

DEMO_DATA = Path(__file__).parent.parent / "demo/data"
FILE_RECORDS = 30_000
_RECORD = re.compile(rb"<PubmedArticle>.*?</PubmedArticle>", re.DOTALL)
_PMID = re.compile(rb'<PMID Version="\d+">\d+</PMID>')
_ABSTRACT = re.compile(rb"<Abstract>.*</Abstract>", re.DOTALL)
_WORD = re.compile(rb"(?<= )[a-z]{6,}(?= [a-z])")
_HEADING = re.compile(rb"<DescriptorName [^>]*>([^<]*)</DescriptorName>")
_VERSION_ONE = b'<PMID Version="1">%d</PMID>'


class Template(NamedTuple):
    pieces: list[bytes]
    """What stays the same, around the slots."""
    slots: list[str]


@cache
def templates() -> tuple[list[Template], list[tuple[bytes, bytes]]]:
    """The real records in a fixed shuffle, so that every file has both decades, and all their headings."""
    random, found, headings = Random(0), [], []
    for file in sorted((DEMO_DATA / "medline").glob("*.xml.gz")):
        for record in _RECORD.findall(igzip.decompress(file.read_bytes())):
            own = list(_HEADING.finditer(record))
            headings += [(heading[0], heading[1]) for heading in own]
            abstract = _ABSTRACT.search(record)
            words = list(_WORD.finditer(record, *abstract.span())) if abstract else []
            kinds = ["coined", "name", "name", "name"]
            slots = [
                (next(_PMID.finditer(record)).span(), "pmid"),
                *((word.span(), kinds.pop()) for word in random.sample(words, min(len(kinds), len(words)))),
                *((heading.span(), "heading") for heading in random.sample(own, min(2, len(own)))),
            ]
            slots.sort()
            cuts = [0, *(offset for span, _ in slots for offset in span), len(record)]
            pieces = [record[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True)]
            found.append(Template(pieces, [kind for _, kind in slots]))
    random.shuffle(found)
    return found, headings


def abstract_bytes(pmid: int) -> int:
    records = templates()[0]
    found = _ABSTRACT.search(b"".join(records[pmid % len(records)].pieces))
    return len(found[0]) if found else 0


def write_file(folder: Path, number: int, pmids: Sequence[int]) -> Path:
    """The same number and PMIDs always give the same file."""
    path = folder / f"pubmed26n{number:04}.xml.gz"
    if path.exists():
        return path
    (records, headings), random = templates(), Random(number)
    fill = {
        "coined": lambda _: b"x%x" % int(random.paretovariate(0.1) % 2**32),
        "name": lambda _: random.choice(headings)[1],
        "heading": lambda _: random.choice(headings)[0],
        "pmid": lambda pmid: _VERSION_ONE % pmid,
    }
    content = [b"<PubmedArticleSet>"]
    for pmid in pmids:
        pieces, slots = records[pmid % len(records)]
        for piece, slot in zip(pieces, slots, strict=False):
            content += piece, fill[slot](pmid)
        content += pieces[-1], b"\n"
    folder.mkdir(parents=True, exist_ok=True)
    path.write_bytes(igzip.compress(b"".join([*content, b"</PubmedArticleSet>"]), mtime=0))
    return path


def build(folder: Path, citations: int, file_records: int = FILE_RECORDS) -> list[Path]:
    folder = folder / f"{citations}-by-{file_records}"
    spans = [range(first, min(first + file_records, citations + 1)) for first in range(1, citations + 1, file_records)]
    with ProcessPoolExecutor() as pool:
        return list(pool.map(partial(write_file, folder), range(1, len(spans) + 1), spans))


if __name__ == "__main__":
    print(build(Path(sys.argv[1]), int(sys.argv[2]))[0].parent)
