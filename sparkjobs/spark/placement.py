"""Decides whether work runs in Spark or in place, on the driver. No other package asks.

Every decision rests on one estimate: the seconds that a core needs. The same number stands for the size of data,
since a second's worth is some tens of megabytes.
"""

from sparkjobs.spark.session import Session
from sparkjobs.spark.threads import WORKERS, usable_cores

SMALL = 8
"""Spark takes about this many seconds to start, and one process can hold this much data."""
THREAD_EFFICIENCY = 0.85  # the parser holds the interpreter for the rest of its time


def estimate(
    *, parsed: float = 0, read: float = 0, rows: float = 0, numbers: float = 0, files: int = 0, size: float = 0
) -> float:
    """The seconds of one core for some work.

    `parsed` counts citations whose text is worked through, and `read` those whose columns are only read or counted.
    `rows` counts rows of other tables, and `numbers` rows of a few numbers alone. `files` counts the files to open,
    and `size` the bytes of input to parse.

    >>> estimate(parsed=30_000, files=32)
    2.5
    """
    return parsed / 15_000 + read / 150_000 + rows / 500_000 + numbers / 2_000_000 + files / 64 + size / (32 << 20)


def opening(session: Session, files: int) -> float:
    """The estimate for files that the driver's threads can read. They are no reason to start Spark on its cores."""
    return estimate(files=files) if session.is_ready else 0


def parsing(session: Session, seconds: float) -> float:
    """The estimate for parsing, which the driver's threads can share. Spark must gain more than its start costs."""
    gain = seconds / (WORKERS * THREAD_EFFICIENCY) - seconds / usable_cores()
    return seconds if session.is_ready or gain > SMALL else 0


def fits_on_driver(session: Session, seconds: float) -> bool:
    return seconds <= SMALL and not session.force_spark


def runs_in_place(session: Session, seconds: float) -> bool:
    """Is one core done sooner than Spark? Once Spark has started, that holds only for a single task."""
    return fits_on_driver(session, seconds) and (round(seconds) <= 1 or not session.is_ready)
