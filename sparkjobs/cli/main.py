"""The entry point, and the exit statuses that a scheduler can act on."""

import sys
from collections.abc import Sequence
from contextlib import closing
from enum import IntEnum

from sparkjobs.cli.arguments import Command, parse_command
from sparkjobs.cli.process import tune_process
from sparkjobs.cli.terminal import showing_progress
from sparkjobs.spark.session import Session
from udfs.errors import InputError


class Exit(IntEnum):
    FAILED = 1
    BAD_INPUT = 2
    STORE_BUSY = 3
    INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> None:
    """Returns on success, as Databricks needs; otherwise exits with a status."""
    if arguments is None:
        tune_process()
        arguments = sys.argv[1:]
    try:
        _run(parse_command(arguments))
    except InputError as error:
        _stop(Exit.BAD_INPUT, str(error))
    except KeyboardInterrupt:
        _stop(Exit.INTERRUPTED, "Interrupted. The same command carries on from the last commit.")


def _run(command: Command) -> None:
    from sparkjobs.jobs import run_job
    from sparkjobs.runtime.execute import summary_lines
    from sparkjobs.store.journal import StoreBusyError

    session = Session()
    session.configure(command.spark)
    try:
        with closing(session), showing_progress(session):
            finished = run_job(command.job, command.settings, session)
    except StoreBusyError as error:
        _stop(Exit.STORE_BUSY, str(error))
    except Exception as error:
        if not (cause := _system_fault(error)):
            raise
        _stop(
            Exit.FAILED,
            f"{cause}\nNothing that was published is harmed. Put that right and run the command again.",
        )
    print("\n".join(summary_lines(finished)))


def _system_fault(error: Exception) -> str | None:
    """A full disk, a denied permission or an unreachable bucket, on the driver or in a task."""
    if isinstance(error, OSError):
        return str(error)
    signs = ("OSError: ", "PermissionError: ", "java.io.IOException: No space left")
    return next((line.strip() for line in str(error).splitlines() if any(sign in line for sign in signs)), None)


def _stop(status: Exit, message: str) -> None:
    print(f"citemill: {message}", file=sys.stderr)
    sys.exit(status)
