from contextlib import nullcontext
from pathlib import Path

import pytest

from sparkjobs.jobs.ingest.baseline import Plan, check_losses
from tests.pubmed import article, deletion, write_pubmed
from udfs.errors import InputError

CASES = Path(__file__).with_name("cases")
TITLES = ("citations", "pmid", "title")


def ingest(job, store, number, *records, **settings):
    file = write_pubmed(store.parent / f"pubmed26n{number:04}.xml", *records)
    return job("ingest", paths=file, store=store, **settings).record


def test_a_run_that_would_remove_much_of_the_store_must_be_confirmed(job, read, store, tmp_path):
    ingest(job, store, 1, *map(article, range(1, 1201)))
    small = write_pubmed(tmp_path / "small.xml", *map(article, range(1, 1001)))
    for paths, lacking in (CASES / "empty.xml", "1,200"), (small, "200"):
        with pytest.raises(InputError, match=f"lack {lacking} of the store's 1,200 citations"):
            job("ingest", paths=paths, store=store, new_baseline=True)
    with pytest.raises(InputError, match="delete 121 of"):
        ingest(job, store, 2, deletion(*range(1, 122)))
    assert ingest(job, store, 2, deletion(*range(1, 121)))["counts"]["deleted"] == 120
    job("ingest", paths=small, store=store, new_baseline=True, allow_mass_deletion=True)
    assert len(read(store, "citations", "pmid")) == 1000


@pytest.mark.parametrize(
    ("held", "deleted", "added", "is_allowed"),
    [
        *[(100, 50, 0, True), (100, 51, 0, False), (100, 100, 30, False), (500, 100, 0, True), (500, 101, 0, False)],
        *[(6, 5, 0, True), (7, 6, 0, False), (3, 3, 0, False), (1, 1, 0, True), (3, 3, 1, True), (0, 0, 0, True)],
    ],
)
def test_what_a_small_store_may_lose(held, deleted, added, is_allowed):
    with nullcontext() if is_allowed else pytest.raises(InputError, match="--allow-mass-deletion"):
        check_losses(Plan([], [], None), held, deleted, added)


def test_deletions_do_not_empty_a_small_store(job, read, store):
    ingest(job, store, 1, article(1), article(2))
    with pytest.raises(InputError, match="delete 2 of the store's 2 citations"):
        ingest(job, store, 2, deletion(1, 2))
    assert len(read(store, "citations", "pmid")) == 2


def test_an_emptied_store_is_restored_from_the_state_that_status_lists(job, read, store):
    ingest(job, store, 1, article(1, "one"), article(2, "two"))
    job("ingest", paths=CASES / "empty.xml", store=store, new_baseline=True, allow_mass_deletion=True)
    [earlier] = job("status", store=store).record["status"]["restorable_states"]
    assert earlier["citations"] == 2
    assert job("restore", state=earlier["state"], store=store).record["counts"]["added"] == 2
    assert read(store, *TITLES) == read(store, *TITLES, since=3) == [(1, "one"), (2, "two")]
    with pytest.raises(InputError, match="no state 99"):
        job("restore", state=99, store=store)


@pytest.mark.usefixtures("_either_way")
def test_a_restore_is_a_run_of_changes_and_can_be_undone(job, read, store):
    first = ingest(job, store, 1, article(1, "old"), article(2), article(4, "same"))["store"]["state"]
    second = ingest(job, store, 2, article(1, "new"), article(3), deletion(2))["store"]["state"]
    for _ in "ab":
        job("restore", state=first, store=store)
        assert read(store, *TITLES, since=3) == [(1, "old"), (2, "A title.")]
    assert read(store, "changes", "pmid", "change", since=3) == [(1, "revised"), (2, "added"), (3, "deleted")]
    assert read(store, "document_frequencies", "term") == [("old",), ("titl",)]
    job("restore", state=second, store=store)
    assert read(store, *TITLES) == [(1, "new"), (3, "A title."), (4, "same")]


def test_a_vocabulary_is_restored_without_a_new_run(job, read, store, tmp_path):
    ingest(job, store, 1, article(1, "gout and pain"))
    states = []
    for term in "gout", "pain":
        (tmp_path / "lexicon.csv").write_text(f"term,id,group\n{term},MINE:{term},disorder\n")
        job("vocabulary", paths=tmp_path / "lexicon.csv", store=store)
        states.append(job("annotate", store=store).record["store"]["state"])
    assert job("restore", state=states[0], store=store).record["store"]["run"] == 1
    assert read(store, "mentions", "text") == [("gout",)]
