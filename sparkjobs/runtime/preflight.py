"""Finds the usual mistakes in a question before its job's libraries are imported, which can take a second."""

from sparkjobs.runtime.context import Context
from sparkjobs.runtime.settings import PmidFile, TypedAddress
from sparkjobs.runtime.topics import read_pmids
from sparkjobs.store.location import Location
from udfs.query.syntax import parse

QUICK_LIST_BYTES = 1 << 20


def check_inputs(context: Context) -> None:
    context.store.require_citations()
    if model := context.settings.needed_model():
        context.store.require_model(model)
    for name, value in context.settings:
        if name == "query" and value is not None:
            parse(value)
        elif name not in ("store", "out") and context.settings.needs_its_files():
            _check_files(value)


def _check_files(value: object) -> None:
    if isinstance(value, list):
        for pattern in filter(lambda item: isinstance(item, TypedAddress), value):
            Location.of(pattern).expand()
    elif isinstance(value, TypedAddress) and not (location := Location.of(value)).is_folder():
        with location.open() as stream:
            if isinstance(value, PmidFile) and stream.size() <= QUICK_LIST_BYTES:
                read_pmids(value)
