"""Runs a job on a store and times it: as a command, with its peak memory, or as a call of the Python API."""

import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

import citemill
from sparkjobs.jobs import job_module

SAMPLE_SECONDS = 0.25
PROCESSES = "driver", "worker", "jvm"


class Timing(NamedTuple):
    seconds: float
    peak_bytes: Counter[str]
    """Of the largest process of each kind."""
    cpu_seconds: float | None = None
    """Of all its processes, as last sampled."""


class CommandLine:
    def __init__(self, log: Path) -> None:
        self.log = log

    def __call__(self, job: str, **settings: Any) -> Timing:
        command = [sys.executable, "-m", "citemill", job]
        positional = job_module(job, "settings").Settings.positional
        command += [str(settings.pop(name)) for name in positional if name in settings]
        command += [word for name, value in settings.items() for word in _option(name, value)]
        peaks: Counter[str] = Counter()
        cpu: dict[int, float] = {}
        began = time.perf_counter()
        with self.log.open("a") as log, subprocess.Popen(command, stdout=log, stderr=log) as process:
            while process.poll() is None:
                with suppress(psutil.Error):
                    driver = psutil.Process(process.pid)
                    children = driver.children(recursive=True)
                    peaks |= _resident(driver, children)
                    cpu |= {each.pid: sum(each.cpu_times()[:2]) for each in (driver, *children)}
                with suppress(subprocess.TimeoutExpired):
                    process.wait(SAMPLE_SECONDS)
        if process.returncode:
            sys.exit(f"{job} failed: see {self.log}")
        return Timing(time.perf_counter() - began, peaks, sum(cpu.values()))


class Api:
    """One session for all jobs, started before the first is timed."""

    def __init__(self) -> None:
        self.spark = citemill.session()
        self.spark.range(2).mapInArrow(lambda batches: batches, "id long").collect()

    def __call__(self, job: str, **settings: Any) -> Timing:
        began = time.perf_counter()
        getattr(citemill, job.replace("-", "_"))(self.spark, **settings)
        return Timing(time.perf_counter() - began, Counter())


def _option(name: str, value: object) -> list[str]:
    flag = name.replace("_", "-")
    if isinstance(value, bool):
        return [f"--{flag}" if value else f"--no-{flag}"]
    return [f"--{flag}", *map(str, value)] if isinstance(value, list) else [f"--{flag}={value}"]


def _resident(driver: psutil.Process, children: list[psutil.Process]) -> Counter[str]:
    sizes = Counter(driver=driver.memory_info().rss)
    for child in children:
        # A process that the JVM has just forked shares its memory, under a thread's name.
        if kind := {"java": "jvm", "pyth": "worker"}.get(child.name()[:4]):
            sizes |= Counter({kind: child.memory_info().rss})
    return sizes
