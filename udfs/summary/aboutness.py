"""How likely each concept is to be a main subject of a citation: by NLM's stars, or else by the text."""

from collections.abc import Iterable, Mapping
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.special import expit

from udfs.arrays import Floats, Ints, index_in, pair_keys, parent_rows, to_numpy, whole
from udfs.graph.vertices import look_up
from udfs.indexing.headings import in_branches
from udfs.summary.hierarchy import ancestors
from udfs.summary.subjects import is_in_title
from udfs.vocabulary.tables import SemanticType
from udfs.wordlists import packaged_word_list

PROMINENCE = pa.schema(
    [("pmid", pa.int64()), ("concept_id", pa.string()), ("in_title", pa.bool_()), ("mentions", pa.int64())]
)
STARRED = pa.schema([("pmid", pa.int64()), ("concept_id", pa.string())])
ABOUTNESS = pa.schema([("pmid", pa.int64()), ("concept_id", pa.string()), ("chance", pa.float64())])
CONCEPT_COLUMNS = ["id", "semantic_type", "broad", "generic", "parents", "tree_numbers", "heading", "merged_ids"]
MESH_CATEGORIES = "ABCDEFGHIJKLMNVZ"
WEIGHTS_FILE = "aboutness.tsv"

UNSTARRED_SHARE = 0.7
"""What is left of the text's estimate for a heading that NLM could have starred and did not."""
CLASS_SHARE = 0.5
"""What is left of a star on a class of substances, when the title names a member."""
SUBSTANCES = [SemanticType.CHEMICAL.value, SemanticType.PROTEIN.value, SemanticType.GENE.value]


def prominence(mentions: pa.Table, pmid: Ints, titles: pa.ChunkedArray) -> pa.Table:
    """Rows of PROMINENCE from one batch's mentions, whose `row` indexes the other two."""
    row, in_title = to_numpy(mentions["row"]), is_in_title(mentions, titles)
    rows = pa.table({"pmid": pmid[row], "concept_id": mentions["concept_id"].cast(pa.string()), "in_title": in_title})
    found = rows.group_by(["pmid", "concept_id"]).aggregate([("in_title", "any"), ("in_title", "count")])
    return found.rename_columns({"in_title_any": "in_title", "in_title_count": "mentions"}).select(PROMINENCE.names)


def aboutness(
    mentioned: pa.Table, starred: pa.Table, concepts: pa.Table, weights: Mapping[str, float] | None = None
) -> pa.Table:
    """Rows of ABOUTNESS, from those of PROMINENCE and of STARRED. `concepts` is the vocabulary."""
    features = text_features(mentioned, concepts)
    weights = weights or _weights()
    own_weight = pa.array(list(weights.values())).take(pc.index_in(mentioned["concept_id"], pa.array(list(weights))))
    chance = expit(sum(weights[name] * values for name, values in features.items()) + to_numpy(own_weight.fill_null(0)))
    has_heading = pc.is_valid(look_up(mentioned["concept_id"], concepts, "heading"))
    was_passed_over = to_numpy(pc.and_(has_heading, pc.is_in(mentioned["pmid"], starred["pmid"].unique())))
    chance = np.where(was_passed_over, UNSTARRED_SHARE * chance, chance)
    member, star = _members_of_starred(mentioned, starred, concepts)
    chance[member], of_star = 1, np.ones(len(starred))
    of_star[star] = CLASS_SHARE
    from_text = pa.table([mentioned["pmid"], mentioned["concept_id"], chance], schema=ABOUTNESS)
    from_stars = pa.table([starred["pmid"], starred["concept_id"], of_star], schema=ABOUTNESS)
    both = pa.concat_tables([from_text, from_stars]).group_by(["pmid", "concept_id"]).aggregate([("chance", "max")])
    return both.rename_columns({"chance_max": "chance"}).select(ABOUTNESS.names)


def _members_of_starred(mentioned: pa.Table, starred: pa.Table, concepts: pa.Table) -> tuple[Ints, Ints]:
    """The rows of substances in titles, and of the stars on their classes in the same citations.

    NLM stars a drug's class along with it, or in its place if the drug has no heading yet.
    """
    place = to_numpy(pc.index_in(mentioned["concept_id"], concepts["id"]))
    is_substance = to_numpy(pc.is_in(concepts["semantic_type"].take(place), pa.array(SUBSTANCES)))
    rows = np.flatnonzero(is_substance & to_numpy(mentioned["in_title"]))
    pmids, members = (mentioned[name].take(rows).to_pylist() for name in ("pmid", "concept_id"))
    classes = ancestors(set(members) if len(starred) else (), concepts)
    stars = {star: at for at, star in enumerate(zip(*starred.to_pydict().values(), strict=True))}
    found = [
        (row, stars[pmid, kind])
        for row, pmid, member in zip(rows, pmids, members, strict=True)
        for kind in classes.get(member, ())
        if (pmid, kind) in stars
    ]
    member_rows, star_rows = np.array(found, dtype=int).reshape(-1, 2).T
    return member_rows, star_rows


def text_features(mentioned: pa.Table, concepts: pa.Table) -> dict[str, Floats]:
    """For each row of PROMINENCE, the values that the weights in aboutness.tsv multiply."""
    citation = np.unique(to_numpy(mentioned["pmid"]), return_inverse=True)[1]
    in_title, mentions = to_numpy(mentioned["in_title"]), to_numpy(mentioned["mentions"])
    place = to_numpy(pc.index_in(mentioned["concept_id"], concepts["id"]))
    described = concepts.select(["semantic_type", "broad", "generic", "parents", "tree_numbers"]).take(place)
    most_mentions = np.zeros(len(citation))
    np.maximum.at(most_mentions, citation, mentions)

    parents = whole(described["parents"])
    parent = to_numpy(pc.index_in(parents.flatten(), concepts["id"]).fill_null(-1))
    parents_of_mentioned = pair_keys(citation[parent_rows(parents)], parent)
    types = described["semantic_type"].fill_null("")
    is_titled_disease = in_title & to_numpy(pc.equal(types, SemanticType.DISEASE.value))
    features = {
        "intercept": np.ones(len(citation)),
        "log_mentions": np.log(mentions),
        "title_has_other_disease": np.bincount(citation, is_titled_disease)[citation] > is_titled_disease,
        "share_of_most_mentions": mentions / most_mentions[citation],
        "log_concepts": np.log(np.bincount(citation)[citation]),
        "log_title_concepts": np.log1p(np.bincount(citation, in_title)[citation]),
        "is_class": to_numpy(described["broad"].fill_null(False)),
        "is_generic": to_numpy(described["generic"].fill_null(False)),
        "member_is_mentioned": index_in(pair_keys(citation, place), parents_of_mentioned) >= 0,
    }
    features |= {f"type_{kind}": to_numpy(pc.equal(types, kind.value)) for kind in SemanticType}
    features |= {f"category_{letter}": in_branches(described, [letter]) for letter in MESH_CATEGORIES}
    features |= {f"{name}_if_in_title": in_title * values for name, values in features.items()}
    return {name: values.astype(float) for name, values in features.items()}


def parse_weights(lines: Iterable[str]) -> dict[str, float]:
    return {name: float(weight) for name, weight, *_ in (line.split("\t") for line in lines)}


@cache
def _weights() -> dict[str, float]:
    return parse_weights(packaged_word_list(__package__, WEIGHTS_FILE))
