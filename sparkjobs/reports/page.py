"""Renders a report: one HTML file that needs no server and loads nothing."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import pyarrow as pa
from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from sparkjobs import __version__
from sparkjobs.reports.records import packed_records
from sparkjobs.runtime.context import Context
from sparkjobs.runtime.files_beside import FILES_SLOT

MAX_REPORT_BYTES = 15_000_000
MAX_RECORD_BYTES = 6_000_000
SPARE_BYTES = 10_000  # for the names of the files beside the page
RECORDS_SLOT = "<!--records-->"


def render_report(
    context: Context,
    package: str,
    title: str,
    data: Mapping[str, Any],
    *,
    pmids: Iterable[int] = (),
    citations: pa.Table | None = None,
    glossary: Mapping[str, str] | None = None,
    **values: Any,
) -> str:
    """Fill `report.html` of a job's package, which extends `base.html`.

    `data` reaches the page's script as `DATA`, and the template as `data`. The job keeps it small enough,
    and says on the page what it left out. `pmids` are the citations that a reader may save, the likeliest first;
    their records get the room that is left. A job that has already read some of their columns gives those as
    `citations`. `glossary` has the meaning of each word that the page explains.
    """
    page = (
        _environment(package, glossary or {})
        .get_template("report.html")
        .render(title=title, data=data, store=context.store.state, notices=context.notices, **values)
    )
    room = MAX_REPORT_BYTES - SPARE_BYTES - len(page.encode())
    if room < 0:
        raise RuntimeError(f"The report of {package} is larger than {MAX_REPORT_BYTES:,} bytes.")
    return page.replace(RECORDS_SLOT, packed_records(context, pmids, min(room, MAX_RECORD_BYTES), citations), 1)


def _environment(package: str, glossary: Mapping[str, str]) -> Environment:
    loader = ChoiceLoader([PackageLoader(package, ""), PackageLoader(__package__, "")])
    environment = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False, "allow_nan": False}
    environment.filters["count"] = "{:,}".format
    environment.globals.update(
        version=__version__,
        glossary=glossary,
        explained=partial(_explained, glossary),
        files_slot=Markup(FILES_SLOT),
        records_slot=Markup(RECORDS_SLOT),
    )
    return environment


def _explained(glossary: Mapping[str, str], word: str, text: str = "") -> Markup:
    """For templates, what `explained` in base.js is for scripts."""
    button = Markup('<button class="explained" popovertarget="meaning-{}" title="{}">{}</button>')
    return button.format(word.replace(" ", "-"), glossary[word], text or word)
