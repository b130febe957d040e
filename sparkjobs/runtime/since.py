"""The type of a setting that names a run of `ingest`, or a day."""

import re
from datetime import date
from typing import Annotated

from pydantic import PlainValidator


def _run_or_day(value: object) -> int | date:
    text = str(value).strip()
    try:
        return int(text) if re.fullmatch(r"[1-9]\d{0,5}", text) else date.fromisoformat(text.replace("/", "-"))
    except ValueError:
        raise ValueError("should be the number of a run, from 1, or a day as YYYY-MM-DD") from None


Since = Annotated[int | date, PlainValidator(_run_or_day)]
