"""What citations are about, from their text alone: what the title names and the abstract repeats."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from udfs.arrays import Floats, Ints, to_numpy
from udfs.schema import with_columns
from udfs.summary.statements import Statement, concepts_of
from udfs.vocabulary.tables import SemanticType

ABOUTNESS = pa.schema([("pmid", pa.int64()), ("concept_id", pa.string()), ("weight", pa.float64())])

# Roughly the chance that a concept is a main subject of a citation.
IN_TITLE = 0.4
WHEN_REPEATED = 0.3
HALF_REPEATED = 4
AS_ARGUMENT = 0.35  # all that is known of a citation that was not annotated
BACKDROP = 0.25  # the share of that for a specimen, a method or an instrument
BACKDROP_TYPES = (SemanticType.FLUID, SemanticType.TECHNIQUE, SemanticType.PHENOMENON, SemanticType.DEVICE)

DECIMALS = 9


def aboutness(mentions: pa.Table, pmid: Ints, title_length: Ints) -> pa.Table:
    """Rows of ABOUTNESS from one batch's mentions, whose `row` indexes the other two."""
    row = to_numpy(mentions["row"])
    titled = to_numpy(mentions["start"]) < title_length[row]
    rows = pa.table({"pmid": pmid[row], "concept_id": mentions["concept_id"].cast(pa.string()), "titled": titled})
    found = rows.group_by(["pmid", "concept_id"]).aggregate([("titled", "any"), ("titled", "count")])
    times = to_numpy(found["titled_count"])
    weight = IN_TITLE * to_numpy(found["titled_any"]) + WHEN_REPEATED * times / (times + HALF_REPEATED)
    return pa.table([found["pmid"], found["concept_id"], weight], schema=ABOUTNESS)


def discount(about: pa.Table, concepts: pa.Table, uninformative_ids: pa.Array) -> pa.Table:
    about = about.filter(~pc.field("concept_id").isin(uninformative_ids))
    backdrop = concepts.filter(pc.field("semantic_type").isin([kind.value for kind in BACKDROP_TYPES]))["id"]
    factor = pc.if_else(pc.is_in(about["concept_id"], backdrop), BACKDROP, 1.0)
    return with_columns(about, weight=pc.multiply(about["weight"], factor))


class Attention:
    """How much the citations behind some statements are about each concept. Both go by their number."""

    def __init__(self, statements: Sequence[Statement], about: pa.Table) -> None:
        self.statements = statements
        pmids = np.unique(np.concatenate([statement.sample_pmids for statement in statements]))
        about = about.filter(np.isin(to_numpy(about["pmid"]), pmids))
        annotated = set(about["pmid"].unique().to_pylist())
        argued = {(pmid, end) for s in statements for pmid in s.sample_pmids if pmid not in annotated for end in s.ends}
        guessed = [{"pmid": pmid, "concept_id": end, "weight": AS_ARGUMENT} for pmid, end in argued]
        about = pa.concat_tables([about, pa.Table.from_pylist(guessed, ABOUTNESS)])
        ids = pa.array(sorted(concepts_of(statements).union(about["concept_id"].unique().to_pylist())))
        places = to_numpy(pc.index_in(about["concept_id"], ids)), np.searchsorted(pmids, to_numpy(about["pmid"]))
        self._about = sparse.csc_array((to_numpy(about["weight"]), places), shape=(len(ids), len(pmids)))
        ends = pa.array([end for statement in statements for end in (statement.subject, statement.object)])
        self.ends = to_numpy(pc.index_in(ends, ids)).reshape(-1, 2)
        self._samples = [np.searchsorted(pmids, statement.sample_pmids) for statement in statements]
        # A sampled citation stands for those of its statement that are not in the sample.
        self._scale = np.array([statement.citations / len(statement.sample_pmids) for statement in statements])

    def ranking(self) -> Ints:
        """First the statements with the most citations that are about both of their concepts."""
        owner, citation = self._citations(np.arange(len(self.statements)))
        both = self._about[self.ends[owner, 0], citation] * self._about[self.ends[owner, 1], citation]
        return np.argsort(-(np.bincount(owner, both) * self._scale).round(DECIMALS), kind="stable")

    def of(self, group: Ints) -> Floats:
        """For each concept, how many of the group's citations are expected to be about it."""
        owner, citation = self._citations(group)
        weights = np.zeros(self._about.shape[1])
        np.maximum.at(weights, citation, self._scale[owner])
        used = np.flatnonzero(weights)
        return (self._about[:, used] @ weights[used]).round(DECIMALS)

    def concepts(self, group: Ints) -> Ints:
        return np.unique(self.ends[group])

    def _citations(self, group: Ints) -> tuple[Ints, Ints]:
        samples = [self._samples[number] for number in group]
        return np.repeat(group, [len(sample) for sample in samples]), np.concatenate(samples)
