"""Decides which citations a model is trained on, and brings them to the driver."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from sparkjobs.jobs.train.settings import Settings
from sparkjobs.runtime.context import Context
from sparkjobs.runtime.lists import read_pmids
from sparkjobs.runtime.queries import compile_query, query_topic
from sparkjobs.runtime.topics import listed_topic, topic_of
from sparkjobs.stages.model_columns import decoded, reads_for, side_by_side
from sparkjobs.store.batches import Batch
from sparkjobs.store.scan import Topic
from udfs.arrays import Ints
from udfs.errors import InputError, some_of
from udfs.features.tables import FEATURES
from udfs.mentions.tables import MENTIONS
from udfs.triage.examples import Withheld
from udfs.triage.fields import is_indexed
from udfs.triage.gene_drug import CONCEPT_COLUMNS, MENTION_COLUMNS, genes_and_drugs, has_gene_and_drug
from udfs.triage.sampling import lots, shuffled
from udfs.triage.tables import Role
from udfs.triage.training import TRAINING_COLUMNS, require_examples
from udfs.vocabulary.tables import CONCEPTS

SPARE_FACTOR, SPARE_CITATIONS = 1.2, 100
"""Executors send a few more than a sample needs, since none of them knows what the others have."""


class TrainingSet(NamedTuple):
    citations: pa.Table
    withheld: Withheld


def gather_training_set(context: Context, settings: Settings, verdicts: Mapping[int, bool]) -> TrainingSet:
    query = None if settings.query is None else compile_query(context, settings.query)
    positives, negatives = (
        np.array([] if listed is None else read_pmids(context, listed), dtype=np.int64)
        for listed in (settings.positives, settings.negatives)
    )
    _refuse_overlap(np.intersect1d(positives, negatives))
    approved, rejected = (
        np.array([pmid for pmid, verdict in verdicts.items() if verdict == wanted], dtype=np.int64)
        for wanted in (True, False)
    )
    retracted = settings.include_retracted
    if query is None:
        require_examples(len(positives) + len(approved))
        matched = listed_topic(context, settings.positives or [], retracted, "the positives")
    else:
        matched = query_topic(context, query, retracted)

    def sample(topic: Topic, size: int, *excluded: Ints) -> Ints:
        return _sample(context, topic, size, settings.seed, np.concatenate(excluded))

    # A curator's word overrules a query, and a verdict overrules a list.
    roles = {Role.POSITIVE: np.union1d(sample(matched, settings.max_examples, negatives, rejected), approved)}
    roles[Role.NEGATIVE] = rejected
    if settings.negatives is not None:
        listed = listed_topic(context, settings.negatives, retracted, "the negatives")
        roles[Role.NEGATIVE] = np.union1d(sample(listed, settings.max_examples, approved), rejected)
    require_examples(len(roles[Role.POSITIVE]))
    by_indexing = query is not None and bool(query.headings)
    pool = _background_pool(context, matched, by_indexing)
    roles[Role.BACKGROUND] = sample(pool, settings.background, negatives, approved, rejected)
    withheld = Withheld()
    if query:
        withheld = Withheld.of_query(() if settings.keep_query_words else query.words, query.headings, query.columns)
    return TrainingSet(_read(context, roles, np.union1d(approved, rejected), retracted), withheld)


def _refuse_overlap(both: Ints) -> None:
    if len(both):
        shown = some_of(both.tolist())
        are = "PMID is" if len(both) == 1 else "PMIDs are"
        raise InputError(
            f"{len(both):,} {are} in both the positives and the negatives: {shown}. Keep each in one list."
        )


def _background_pool(context: Context, matched: Topic, by_indexing: bool) -> Topic:
    """The rest of the store. If the query matched only through MeSH, citations not yet indexed are left out."""
    reads = {FEATURES: ["mesh_terms"]}
    only_indexed = by_indexing and all(
        context.scan(reads, matched, light=True).gather(lambda batch: is_indexed(batch[FEATURES]).all())
    )
    bitmaps = matched.chosen or {}

    def is_eligible(batch: Batch) -> np.ndarray:
        eligible = is_indexed(batch[FEATURES]) if only_indexed else np.ones(len(batch), dtype=bool)
        return eligible & ~batch.is_marked(bitmaps)

    return context.scan(reads if only_indexed else {}, light=True).choose("the background", is_eligible)


def _sample(context: Context, topic: Topic, size: int, seed: int, excluded: Ints) -> Ints:
    rate = (SPARE_FACTOR * size + SPARE_CITATIONS) / max(topic.citations - len(excluded), 1)
    drawn = context.scan({}, topic).gather(lambda batch: batch.pmid[lots(batch.pmid, seed) <= rate])
    pmids = np.setdiff1d(np.concatenate([excluded[:0], *drawn]), excluded)
    return pmids[shuffled(pmids, seed)[:size]]


def _read(context: Context, roles: Mapping[Role, Ints], judged: Ints, retracted: bool) -> pa.Table:
    reads = reads_for(TRAINING_COLUMNS)
    concepts = genes_and_drugs(context.store.read(CONCEPTS, CONCEPT_COLUMNS)) if context.store.has_vocabulary else None

    def examples(batch: Batch) -> pa.Table:
        role = np.select([np.isin(batch.pmid, pmids) for pmids in roles.values()], [role.value for role in roles], "")
        rows = side_by_side(batch.tables, reads, pmid=batch.pmid, role=role, judged=batch.is_among(judged))
        if concepts is not None:
            rows = rows.append_column("gene_drug", [has_gene_and_drug(batch[MENTIONS], concepts, len(batch))])
        return decoded(rows)

    topic = topic_of(context, np.concatenate(list(roles.values())), retracted=retracted)
    require_examples(topic.citations)
    scan = context.scan({**reads, **({} if concepts is None else {MENTIONS: MENTION_COLUMNS})}, topic)
    with context.step(f"Reading {topic.citations:,} citations"):
        return pa.concat_tables(scan.gather(examples))
