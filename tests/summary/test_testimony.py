import pyarrow as pa

from udfs.summary.statements import Statement
from udfs.summary.testimony import PREDICATION_COLUMNS, bears_on, best_witnesses, support_of, triple_keys, witnesses

TREATS, CAUSES = Statement("a", "TREATS", "b"), Statement("a", "CAUSES", "b")
KEYS = triple_keys([TREATS, CAUSES])


def best(*said, quotations):
    rows = [(pmid, "a", predicate, "b", negated, sentence, "A", "B") for pmid, predicate, negated, sentence in said]
    predications = pa.table(list(zip(*rows, strict=True)), names=PREDICATION_COLUMNS)
    return best_witnesses(witnesses(predications.filter(bears_on(predications, KEYS)), KEYS), quotations)


def test_every_citation_is_listed_once_and_short_recent_sentences_are_quoted():
    long = "x" * 1500
    first = best(
        (1, "TREATS", False, "Oldest."),
        (2, "TREATS", False, long),
        (2, "TREATS", False, "Short."),
        (9, "TREATS", False, None),
        (3, "INHIBITS", False, "Another statement."),
        quotations=2,
    )
    second = best(
        (5, "TREATS", False, "Recent."),
        (8, "TREATS", False, long),
        (6, "TREATS", True, long),
        (7, "CAUSES", False, None),
        quotations=2,
    )
    merged = best_witnesses(pa.concat_tables([first, second]), 2)
    assert len(merged["sentence"].drop_null()) == 3
    support = support_of([TREATS, CAUSES], merged, 2)
    found = [(side.pmids.tolist(), [quoted[:2] for quoted in side.quotations]) for s in support.values() for side in s]
    assert found == [
        ([1, 2, 5, 8, 9], [(5, "Recent."), (2, "Short.")]),
        ([6], [(6, "x" * 1000)]),
        ([7], [(7, None)]),
        ([], []),
    ]
