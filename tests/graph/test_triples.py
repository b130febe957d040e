import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from udfs.graph.triples import add_triples, as_edges, cited_triples

SAMPLES = 2
SCHEMA = pa.schema(
    [("pmid", pa.int64()), ("year", pa.int32()), ("negated", pa.bool_()), ("hedged", pa.bool_())]
    + [(name, pa.string()) for name in ("subject_id", "predicate", "object_id")]
)
triples = st.tuples(st.sampled_from("ab"), st.sampled_from(["TREATS", "CAUSES"]), st.just("b"))
citations = st.tuples(
    st.none() | st.integers(1900, 2030), st.lists(st.tuples(st.booleans(), st.booleans(), triples), max_size=5)
)


def brute_force(rows):
    for triple in sorted({row[4:] for row in rows}):
        asserting, denying = (
            {row[:2] for row in rows if row[2:] == (negated, False, *triple)} for negated in (False, True)
        )
        hedging = {row[:2] for row in rows if row[4:] == triple} - asserting - denying
        years = [year for _, year in asserting if year]
        highest = sorted((pmid for pmid, _ in asserting), reverse=True)[:SAMPLES]
        span = min(years, default=None), max(years, default=None)
        cited_in = sorted({year for _, year in asserting | denying | hedging if year})
        yearly = ([sum(year == one for _, year in some) for one in cited_in] for some in (asserting, denying, hedging))
        yield *triple, len(asserting), len(denying), *span, highest, len(hedging), cited_in, *yearly


@given(st.lists(citations, max_size=8), st.integers(1, 3))
def test_edges_equal_a_brute_force_count_however_the_citations_are_batched(corpus, batches):
    rows = [(pmid, year, *stance, *triple) for pmid, (year, said) in enumerate(corpus) for *stance, triple in said]
    sums = []
    for number in range(batches):
        batch = [dict(zip(SCHEMA.names, row, strict=True)) for row in rows if row[0] % batches == number]
        sums.append(add_triples(cited_triples(pa.Table.from_pylist(batch, SCHEMA))))
    edges = as_edges(add_triples(pa.concat_tables(sums)), SAMPLES)
    assert [tuple(edge.values()) for edge in edges.to_pylist()] == list(brute_force(rows))
