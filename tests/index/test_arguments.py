import pyarrow as pa
import pytest

from udfs.index.arguments import Packed, WithArgument, WithTriple
from udfs.index.lookup import Lookup
from udfs.index.postings import blocks


def predications(*rows):
    return pa.table(list(zip(*rows, strict=True)), ["row", "subject_id", "predicate", "object_id", "negated", "hedged"])


@pytest.fixture
def lookup():
    from_text = predications(
        (0, "a b", "TREATS", "c", True, False),
        (0, "a b", "TREATS", "c", True, False),
        (1, "a", "INHIBITS", "a", False, True),
    )
    indexed = predications((0, "a b", "PREVENTS", "c", False, False), (1, "c", "CAUSES", "a", False, False))
    packed = Packed.of(from_text, indexed, pa.array([1999, None]), pa.array(["trial", "animal"]))
    written = list(blocks([(10, postings) for postings in packed.postings()], size=3))
    first_keys = [block["key"][0].as_py() for block in written]
    return Lookup(first_keys, lambda numbers, _: pa.concat_tables(written[number] for number in numbers))


def found(lookup, wanted, *sources):
    return [tuple(row.values()) for some in wanted.look_up(lookup) for row in some.unpacked(sources).to_pylist()]


def test_a_concept_is_found_once_in_either_role(lookup):
    assert found(lookup, WithArgument(["a"]), "citemill", "indexing") == [
        (11, "a", "INHIBITS", "a", False, True, None, "animal"),
        (11, "c", "CAUSES", "a", False, False, None, "animal"),
    ]


def test_the_text_has_the_last_word_only_where_it_is_a_source(lookup):
    wanted = WithTriple(["a b\tTREATS\tc", "a b\tPREVENTS\tc"])
    assert found(lookup, wanted, "citemill", "indexing") == [(10, "a b", "TREATS", "c", True, False, 1999, "trial")]
    assert found(lookup, wanted, "indexing") == [(10, "a b", "PREVENTS", "c", False, False, 1999, "trial")]
    assert found(lookup, WithTriple([]), "citemill") == []
