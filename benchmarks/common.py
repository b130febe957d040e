"""What the benchmarks on labelled data share. CITEMILL_DATA names that data, with its score.py one folder up."""

import os
import subprocess
import sys
import time
from pathlib import Path

from sparkjobs.jobs import job_module, run_job
from sparkjobs.spark.session import Session

DATA = Path(os.environ["CITEMILL_DATA"])


def run_citemill(*arguments: object) -> float:
    """Run the command, and return its seconds."""
    began = time.perf_counter()
    _python("-m", "citemill", *arguments)
    return time.perf_counter() - began


def run_in_place(job: str, **settings: object) -> None:
    """Run the job in this process. Spark starts only if the work is large."""
    run_job(job, job_module(job, "settings").Settings(**settings), Session())


def run_scorer(*arguments: object) -> str:
    return _python(DATA.parent / "score.py", *arguments).strip()


def _python(*arguments: object) -> str:
    done = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stderr)
    return done.stdout
