"""Kills, full disks and rival writers, with real processes."""

import errno
import json
import os
import resource
import signal
import subprocess
import sys
import weakref
from datetime import timedelta
from itertools import count

import pandas as pd
import pytest

from sparkjobs.store.location import Location
from sparkjobs.store.manifest import Dataset, Part
from sparkjobs.store.store import Store
from tests.processes import citemill
from tests.pubmed import article, deletion, write_pubmed
from udfs.errors import InputError

TITLES = ("citations", "pmid", "title")
OLD, NEW = [(1, "old"), (2, "old")], [(1, "new"), (3, "new")]

# Runs the command line, and does something just before its nth call that changes a file.
INTERRUPTED = """
import os, signal, sys
from sparkjobs.cli.main import main
action, nth, arguments = sys.argv[1], int(sys.argv[2]), sys.argv[3:]
sys.dont_write_bytecode = True
def watch(event, details):
    global nth
    if event in ("os.rename", "os.link", "os.remove") and (nth := nth - 1) == 0:
        exec(action)
sys.addaudithook(watch)
main(arguments)
"""
KILL = "os.kill(os.getpid(), signal.SIGKILL)"
PAUSE = "print('paused', flush=True); input()"


def interrupted(action, nth, *arguments):
    command = [sys.executable, "-c", INTERRUPTED, action, *map(str, (nth, *arguments))]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


@pytest.fixture
def baseline(tmp_path):
    return write_pubmed(tmp_path / "pubmed25n0001.xml", article(1, "old"), article(2, "old"))


@pytest.fixture
def update(tmp_path):
    return write_pubmed(tmp_path / "pubmed25n0002.xml", article(1, "new"), article(3, "new"), deletion(2))


def test_a_kill_at_any_write_leaves_a_whole_state_and_a_rerun_finishes(job, read, tmp_path, baseline, update):
    seen = []
    for nth in count(1):
        store = tmp_path / f"store{nth}"
        job("ingest", paths=baseline, store=store)
        with interrupted(KILL, nth, "ingest", update, "--store", store) as process:
            if process.wait() == 0:
                break
        assert process.returncode == -signal.SIGKILL
        seen.append(read(store, *TITLES))
        job("ingest", paths=update, store=store)
        assert read(store, *TITLES) == NEW
        assert read(store, "changes", "pmid", "change", since=2) == [(1, "revised"), (2, "deleted"), (3, "added")]
    assert len(seen) > 10
    assert seen == [OLD] * (len(seen) - 1) + [NEW]


def test_a_full_disk_is_named_and_harms_nothing(job, read, store, baseline, update):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    job("ingest", paths=baseline, store=store)
    failed = citemill("ingest", update, "--store", store, preexec_fn=limit_file_size)
    assert (failed.returncode, "File too large" in failed.stderr, "Traceback" in failed.stderr) == (1, True, False)
    assert read(store, *TITLES) == OLD
    assert citemill("ingest", update, "--store", store).returncode == 0
    assert read(store, *TITLES) == NEW


@pytest.mark.parametrize("nth", [1, 5, 13], ids=["parsing", "staging", "publishing"])
def test_of_two_writers_one_is_refused_and_readers_go_on(job, read, store, tmp_path, baseline, update, nth):
    job("ingest", paths=baseline, store=store)
    rival = write_pubmed(tmp_path / "mine.xml", article(7, "rival"))
    with interrupted(PAUSE, nth, "ingest", update, "--store", store) as slow:
        assert slow.stdout.readline() == "paused\n"
        assert read(store, *TITLES) == OLD
        assert citemill("ingest", rival, "--store", store).returncode == 0
        _, message = slow.communicate("\n")
    assert (slow.returncode, "Another `ingest` changed the store" in message) == (3, True)
    assert read(store, *TITLES) == [*OLD, (7, "rival")]
    job("ingest", paths=update, store=store)
    assert read(store, *TITLES) == [*NEW, (7, "rival")]


def test_a_reader_catching_up_does_not_stop_the_nightly_run(job, read, store, baseline, update):
    job("ingest", paths=baseline, store=store)
    with interrupted(PAUSE, 13, "ingest", update, "--store", store) as nightly:
        assert nightly.stdout.readline() == "paused\n"
        assert read(store, "features", "pmid", "words") == [(1, ["old"]), (2, ["old"])]
        nightly.communicate("\n")
    assert nightly.returncode == 0
    assert read(store, "features", "pmid", "words") == [(1, ["new"]), (3, ["new"])]


def test_a_failed_export_leaves_the_earlier_result_and_other_files(job, store, tmp_path, baseline, update):
    out = tmp_path / "out"
    job("ingest", paths=baseline, store=store)
    job("export", table="citations", store=store, out=out)
    (out / "notes.txt").write_text("mine")
    job("ingest", paths=[update], store=store, new_baseline=True)
    with interrupted(KILL, 1, "export", "citations", "--store", store, "--out", out) as process:
        assert process.wait() == -signal.SIGKILL
    assert list(pd.read_parquet(out / "citations.parquet").title) == ["old", "old"]
    assert json.loads((out / "run.json").read_text())["store"]["run"] == 1

    job("export", table="citations", store=store, out=out)
    assert list(pd.read_parquet(out / "citations.parquet").title) == ["new", "new"]
    assert (out / "notes.txt").read_text() == "mine"


def test_the_sweep_spares_what_a_recent_reader_needs(job, read, store, baseline, update):
    def age(days):
        for file in store.rglob("*.*"):
            os.utime(file, (file.stat().st_mtime - days * 86_400,) * 2)

    job("ingest", paths=baseline, store=store)
    (store / "parts/notes.txt").write_text("not citemill's")
    age(10)
    reader = Store(Location.of(store))
    job("ingest", paths=update, store=store, new_baseline=True)
    assert all((store / path).exists() for path in reader.state.paths())

    age(3)
    latest = Store(Location.of(store))
    latest.sweep(timedelta(days=2))
    left = {str(file.relative_to(store)) for file in store.rglob("*.*")}
    assert left == {*latest.state.paths(), "parts/notes.txt", f"manifests/{latest.state.number:010}.json"}
    assert read(store, *TITLES) == NEW


def test_earlier_states_come_newest_first_and_are_not_held_together(tmp_path):
    journal = Store(Location.of(tmp_path))
    for _ in range(4):
        journal.commit(lambda state: None)
    numbers, states = [], []
    for state in journal.earlier_states():
        assert not any(earlier() for earlier in states)
        numbers.append(state.number)
        states.append(weakref.ref(state))
    assert numbers == [3, 2, 1]


def test_a_newer_format_is_refused_by_name(job, store):
    (store / "manifests").mkdir(parents=True)
    (store / "manifests/0000000001.json").write_text('{"format": 99, "loads": "of another shape"}')
    with pytest.raises(InputError, match="store format 99"):
        job("status", store=store)


def test_a_part_that_only_an_executor_has_is_never_published(store):
    journal = Store(Location.of(store))
    with pytest.raises(InputError, match="folder that every machine mounts"):
        journal.publish({"concepts": Dataset(parts=[Part(path="parts/concepts/elsewhere.parquet", rows=1)])})
    assert not Store(Location.of(store)).exists


def test_creation_is_exclusive_where_there_are_no_hard_links(tmp_path, monkeypatch):
    def unsupported(*_):
        raise OSError(errno.ENOTSUP, "Operation not supported")

    monkeypatch.setattr("pathlib.Path.hardlink_to", unsupported)
    manifest = Location.of(tmp_path / "1.json")
    manifest.create(b"first")
    with pytest.raises(FileExistsError):
        manifest.create(b"second")
    assert [file.location.read_bytes() for file in manifest.parent.files()] == [b"first"]
