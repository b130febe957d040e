import json
import os
import pty
import shutil
import subprocess
import sys

import pandas as pd
import pytest

from sparkjobs.cli.arguments import parse_command
from sparkjobs.cli.main import main
from sparkjobs.jobs import JOBS
from sparkjobs.stages import refresh
from tests.processes import CITEMILL, QUICK_JVM, citemill
from tests.pubmed import article, write_pubmed
from udfs.errors import InputError


@pytest.fixture
def store(job, tmp_path):
    job("ingest", paths=write_pubmed(tmp_path / "a.xml", article(1, "Gout"), article(2)), store=tmp_path / "store")
    return tmp_path / "store"


@pytest.fixture
def nine_files(tmp_path):
    return [write_pubmed(tmp_path / f"pubmed2{n}n0001.xml", article(n)) for n in range(1, 10)]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("ingest absent.xml --store {store}", "absent.xml matches no file"),
        ("ingest a.xml", "Give --store, or set CITEMILL_STORE"),
        ("injest a.xml", "invalid choice: 'injest'"),
        ("features --store {store} --stopwords x", "Unrecognized arguments: --stopwords"),
        ("features --store elsewhere", "There is no store at"),
        ("annotate --store {store}", "Run `citemill vocabulary`"),
        ("export citations --store {store}", "out: is needed"),
        ("export citation --store {store} --out o", "should be 'citations'"),
        ("export citations --store {store} --out a.xml", "is a file"),
        ("export citations --store {store} --out o --columns titel", "has no column titel"),
        ("export citations --store {store} --out o --since 01/02/2024", "YYYY-MM-DD"),
        ("export citations --store {store} --out o --since 2026", "has had 1 runs, not 2026"),
        ("select --store {store} --out o --pmids absent.txt", "absent.txt does not exist"),
        ("status --store gs://bucket", "gs:// addresses are not supported"),
    ],
)
def test_a_mistake_gets_one_message_and_status_2(command, message, store, capsys, monkeypatch):
    monkeypatch.chdir(store.parent)
    with pytest.raises(SystemExit) as stopped:
        main(command.format(store=store).split())
    assert stopped.value.code == 2
    assert message in capsys.readouterr().err


@pytest.fixture
def without_java():
    return {name: value for name, value in os.environ.items() if name != "JAVA_HOME"} | {"PATH": ""}


def test_a_small_update_and_its_export_need_no_spark(store, tmp_path, without_java):
    update = write_pubmed(tmp_path / "b.xml", article(2, "Asthma"), article(3))
    for command in ("ingest", update), ("export", "citations", "--since", 2, "--out", tmp_path / "out"):
        assert citemill(*command, "--store", store, env=without_java).returncode == 0
    changes = pd.read_parquet(tmp_path / "out/changes.parquet")
    assert dict(zip(changes.pmid, changes.change, strict=True)) == {2: "revised", 3: "added"}


def test_no_java_is_named_with_the_fix(nine_files, tmp_path, without_java):
    failed = citemill("ingest", *nine_files, "--force-spark", "--store", tmp_path / "store", env=without_java)
    assert (failed.returncode, "Traceback" in failed.stderr) == (2, False)
    assert "Spark needs Java 17" in failed.stderr
    assert "apt-get install" in failed.stderr


def test_off_a_terminal_there_are_plain_lines_and_none_of_sparks(nine_files, tmp_path):
    quick = f"spark.driver.extraJavaOptions={QUICK_JVM}"
    done = citemill("ingest", *nine_files, "--force-spark", "--store", tmp_path / "store", "--spark", quick)
    assert [line.split(maxsplit=1)[1][:22] for line in done.stderr.splitlines()] == [
        "INFO Parsing 9 files",
        "INFO Applying revision",
        "WARNING NLM's files of",
    ]
    assert done.stdout.splitlines()[-1].endswith("9 read = 9 current + 0 superseded + 0 deleted + 0 rejected")


def test_on_a_terminal_there_is_a_bar_and_no_log(nine_files, tmp_path):
    screen, terminal = pty.openpty()
    command = [*CITEMILL, "ingest", nine_files[0], "--store", tmp_path / "store"]
    subprocess.run(command, stdout=terminal, stderr=terminal, check=True, env=os.environ | {"TERM": "xterm"})
    shown = os.read(screen, 1 << 16).decode()
    assert ("━" in shown, "Parsing 1 file" in shown, "INFO" in shown) == (True, True, False)


def test_help_and_status_load_nothing_heavy(store):
    script = f"""
import contextlib, sys
from sparkjobs.cli.main import main
for job in {JOBS!r}:
    with contextlib.suppress(SystemExit):
        main([job, "--help"])
main(["status", "--store", {str(store)!r}])
sys.exit(" ".join({{"pyspark", "pandas", "sklearn", "scipy", "networkx"}} & set(sys.modules)) or 0)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert (done.stderr, done.stdout.count("usage: citemill")) == ("", len(JOBS))


def test_status_as_json(store, capsys):
    main(["--store", str(store), "status", "--json"])
    status = json.loads(capsys.readouterr().out)
    assert status["citations"] == 2
    assert status["tables"]["features"] == {"up_to_date": False, "citations_behind": 2, "command": "features"}


def test_the_command_line_overrides_the_environment(monkeypatch):
    monkeypatch.setenv("CITEMILL_STORE", "from-environment")
    monkeypatch.setenv("CITEMILL_EXPORT_COLUMNS", "pmid,title")
    monkeypatch.setenv("CITEMILL_EXPORT_SINCE", "3")
    settings = parse_command(["export", "citations", "--out", "o", "--since", "4"]).settings
    assert (settings.store, settings.columns, settings.since) == ("from-environment", ["pmid", "title"], 4)


def test_a_question_does_not_catch_up_from_far_behind(job, store, monkeypatch):
    monkeypatch.setattr(refresh, "QUESTION_LIMIT", 1)
    with pytest.raises(InputError, match=r"behind by 2 citations.*`citemill features`"):
        job("related", pmids=[1], store=store)


PIPELINE = """
store = "store"

[[step]]
job = "ingest"
paths = "*.xml"

[[step]]
job = "export"
table = "features"
out = "out"
"""


def test_a_pipeline_runs_and_then_has_nothing_to_do(spark, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pipeline.toml").write_text(PIPELINE)
    for pmid, up_to_date in (1, False), (1, True), (2, False):
        if not up_to_date:
            write_pubmed(tmp_path / f"{pmid}.xml", article(pmid))
        main(["run", "pipeline.toml"])
        assert ("out is up to date" in capsys.readouterr().out) == up_to_date
    assert sorted(pd.read_parquet("out/features.parquet").pmid) == [1, 2]


def test_all_faults_of_a_pipeline_are_reported_before_any_step_runs(job, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_pubmed(tmp_path / "a.xml", article(1))
    (tmp_path / "pipeline.toml").write_text(
        "stor = 1" + PIPELINE.replace("table =", "tabel =") + '[[step]]\njob = "grph"'
    )
    with pytest.raises(InputError) as refusal:
        job("run", config="pipeline.toml")
    faults = [line.strip().partition(":")[0] for line in str(refusal.value).splitlines()[1:]]
    assert faults == ["stor", "step 2 (export), table", "step 2 (export), tabel", "step 3 (grph), job"]
    assert "Did you mean `table`?" in str(refusal.value)
    assert not (tmp_path / "store").exists()


def test_a_step_keeps_its_own_store_and_a_rebuilt_store_is_exported_again(job, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pipeline.toml").write_text(PIPELINE.replace("job =", 'store = "own"\njob ='))
    for pmid in 1, 2:
        shutil.rmtree("own", ignore_errors=True)
        write_pubmed(tmp_path / "a.xml", article(pmid))
        job("run", config="pipeline.toml")
        assert list(pd.read_parquet("out/features.parquet").pmid) == [pmid]
    assert not (tmp_path / "store").exists()
    with pytest.raises(InputError, match="step's own"):
        job("run", config="pipeline.toml", store="other")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["summarize", "--query", "gout AND ("], "A term is missing"),
        (["terms", "gout", "--pmids", "absent.txt"], "absent.txt does not exist"),
        (["related", "--paper", "absent*.txt"], "matches no file"),
    ],
)
def test_a_mistake_in_a_question_is_found_before_its_libraries_are_loaded(job, tmp_path, arguments, cause):
    job("ingest", paths=write_pubmed(tmp_path / "a.xml", article(1)), store=tmp_path / "store")
    command = [sys.executable, "-X", "importtime", "-m", "citemill", *arguments, "--store", "store", "--out", "out"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert (done.returncode, cause in done.stderr, "scipy" in done.stderr) == (2, True, False)
