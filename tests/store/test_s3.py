import json

import pandas as pd
import pyarrow.parquet as pq
import pytest

from sparkjobs.store.location import Location
from tests.pubmed import article, deletion, document
from udfs.errors import InputError


def test_inputs_store_and_results_on_s3(job, bucket):
    root = Location.of(bucket)
    (root / "in/pubmed25n0001.xml").write(document(article(1, "gout"), article(2)))
    (root / "in/pubmed26n0001.xml").write(document(article(3, "asthma"), deletion(2)))
    (root / "out/notes.txt").write(b"mine")
    job("ingest", paths=f"{bucket}/in/*.xml", store=f"{bucket}/store")
    for _ in range(2):
        job("export", table="features", store=f"{bucket}/store", out=f"{bucket}/out")

    features = pq.read_table((root / "out/features.parquet").path, filesystem=root.filesystem).to_pandas()
    pd.testing.assert_series_equal(features.words.str[0], pd.Series(["gout", "asthma"], name="words"))
    names = [file.location.name for file in (root / "out").files(recursive=True)]
    assert names == ["part-00000.parquet", "notes.txt", "run.json"]  # two small shards make one file
    assert json.loads((root / "out/run.json").read_bytes())["rows"] == {"features": 2}
    assert not any(b"dummy-" in file.location.read_bytes() for file in root.files(recursive=True))


def test_only_one_writer_can_create_a_manifest(bucket):
    manifest = Location.of(f"{bucket}/manifests/1.json")
    manifest.create(b"first")
    with pytest.raises(FileExistsError):
        manifest.create(b"second")
    assert manifest.read_bytes() == b"first"


def test_a_stream_that_fails_leaves_no_object(bucket):
    def chunks():
        yield b"half"
        raise OSError("the source broke")

    with pytest.raises(OSError, match="source broke"):
        Location.of(f"{bucket}/file").write(chunks())
    assert Location.of(f"{bucket}/file").file() is None


def test_credentials_in_an_address_are_refused_without_being_repeated():
    with pytest.raises(InputError, match="must not hold credentials") as refusal:
        Location.of("s3://key:hunter2@bucket/store")
    assert "hunter2" not in str(refusal.value)
