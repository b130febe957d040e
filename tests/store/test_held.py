import shutil

import pytest

from sparkjobs.runtime.context import Context
from sparkjobs.runtime.settings import StoreSettings
from sparkjobs.runtime.topics import topic_of
from sparkjobs.spark.session import Session
from sparkjobs.store import held
from tests.graph.corpus import ASPIRIN, GOUT, IBUPROFEN, build_store
from udfs.features.tables import FEATURES
from udfs.medline.tables import CITATIONS
from udfs.mentions.tables import MENTIONS

READS = {CITATIONS: ["year", "mesh.list.element.ui"], MENTIONS: ["concept_id"], FEATURES: ["words"]}


@pytest.fixture(scope="module")
def built(job, tmp_path_factory):
    return build_store(job, tmp_path_factory.mktemp("held"))


@pytest.fixture
def context(built, tmp_path):
    return Context(Session(), StoreSettings(store=shutil.copytree(built, tmp_path / "store")))


def concepts_by_pmid(batch):
    return [(batch.pmid[row["row"]], row["concept_id"]) for row in batch[MENTIONS].to_pylist()]


def test_a_held_topic_is_one_batch_and_needs_no_file(context, tmp_path):
    topic = held.hold(context, topic_of(context, [2, 3, 6]), READS, {CITATIONS: ["title"]})
    shutil.rmtree(tmp_path / "store/parts/ledger")
    [batch] = context.scan({CITATIONS: ["title", "year"], **{t: READS[t] for t in (MENTIONS, FEATURES)}}, topic).gather(
        lambda batch: batch
    )
    assert batch[CITATIONS].column_names == ["title", "year"]
    assert (batch.pmid.tolist(), batch[CITATIONS]["year"].to_pylist()) == ([2, 3, 6], [1995, 1980, 2011])
    assert {(2, IBUPROFEN), (3, ASPIRIN), (6, GOUT)} <= set(concepts_by_pmid(batch))
    assert batch[FEATURES]["words"][2].as_py() == ["colchicin", "gout", "treat"]


def test_other_columns_and_narrower_topics_come_from_the_store(context):
    topic = held.hold(context, topic_of(context, [2, 6]), READS)
    assert context.scan({CITATIONS: ["abstract"]}, topic).gather(len) == [1, 1]
    later = context.scan(READS, topic).choose("", lambda batch: batch[CITATIONS]["year"].to_numpy() > 2000)
    assert context.scan({}, later).gather(lambda batch: batch.pmid.tolist()) == [[6]]


def test_a_topic_is_held_in_batches_of_a_shards_size(context, monkeypatch):
    monkeypatch.setattr(held, "SHARD_RECORDS", 2)
    topic = held.hold(context, topic_of(context, [2, 3, 6]), READS)
    assert context.scan(READS, topic).gather(lambda batch: batch.pmid.tolist()) == [[2, 3], [6]]
