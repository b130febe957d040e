import json

import duckdb
import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake

from sparkjobs.store.location import Location
from tests.pubmed import article, deletion, write_pubmed
from udfs.errors import InputError


def replayed(folder, columns):
    """A second reader: the protocol's replay of the log, and DuckDB on the files that it leaves."""
    files = set()
    for commit in sorted(folder.glob("_delta_log/*.json")):
        for action in map(json.loads, commit.read_text().splitlines()):
            files = (files - {action.get("remove", {}).get("path")}) | {action.get("add", {}).get("path")}
    paths = [str(folder / name) for name in files - {None}]
    return duckdb.sql(f"select {columns} from read_parquet({paths}) order by all").fetchall()


@pytest.fixture
def export(job, store, tmp_path):
    def run(*tables, **settings):
        settings = {"out": tmp_path / "out", "force_spark": False} | settings
        return job("export", table=list(tables), format="delta", store=store, **settings).record["counts"]

    return run


def test_an_update_is_one_commit_that_rewrites_only_the_files_it_touches(job, export, store, tmp_path):
    export("citations", "mentions", force_spark=True)  # a file for each shard
    assert export("citations", "mentions") == {"citations": "up to date", "mentions": "up to date"}
    job("ingest", paths=write_pubmed(tmp_path / "c.xml", article(5, "Gout"), deletion(3)), store=store)
    assert export("citations", "mentions")["citations"] == "2 files written, 1 replaced"
    assert replayed(tmp_path / "out/citations.delta", "pmid") == [(1,), (2,), (4,), (5,)]
    assert replayed(tmp_path / "out/mentions.delta", "distinct pmid") == [(1,), (4,), (5,)]
    table = DeltaTable(tmp_path / "out/citations.delta")
    assert (table.version(), sorted(table.to_pyarrow_table()["pmid"].to_pylist())) == (1, [1, 2, 4, 5])


def test_a_block_other_columns_or_another_writer_bring_a_whole_export(job, export, store, tmp_path):
    export("mentions")
    (tmp_path / "block.csv").write_text("term,blocked\ngout,yes\n")
    job("vocabulary", paths=tmp_path / "block.csv", store=store)
    export("mentions")
    assert replayed(tmp_path / "out/mentions.delta", "distinct text") == [("Aspirin",)]
    export("mentions", columns=["pmid"])
    assert DeltaTable(tmp_path / "out/mentions.delta").to_pyarrow_table().column_names == ["pmid"]
    DeltaTable(tmp_path / "out/mentions.delta").delete("pmid = 1")
    export("mentions", columns=["pmid"])
    assert replayed(tmp_path / "out/mentions.delta", "*") == [(1,), (3,), (4,)]


def test_someone_elses_table_is_left_alone(export, tmp_path):
    write_deltalake(tmp_path / "out/citations.delta", pa.table({"mine": [1]}))
    with pytest.raises(InputError, match="citemill did not write"):
        export("citations")


def test_on_s3(job, export, store, bucket, tmp_path):
    export("citations", out=bucket)
    job("ingest", paths=write_pubmed(tmp_path / "c.xml", deletion(3)), store=store)
    assert export("citations", out=bucket)["citations"] == "1 file written, 1 replaced"
    assert len(Location.of(f"{bucket}/citations.delta/_delta_log").files()) == 2
