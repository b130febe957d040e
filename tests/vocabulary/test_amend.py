from functools import cache, partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sparkjobs.stages import vocabulary as stage
from sparkjobs.store.location import Location
from sparkjobs.store.store import Store
from tests.vocabulary.small import read, records, write_files
from udfs.mentions import amend
from udfs.mentions.compile import TermLists, compile_lexicon
from udfs.vocabulary.build import added_rows, build_concepts, with_additions
from udfs.vocabulary.owners import find_owners, find_owners_by_amending

HEADER = "term,id,name,group,generic,action\n"
BRAIN_FOG, APOE = "brain fog,,,symptom,,\n", "NCBIGene:348"
KINASES = "symbol,name,alias_symbol,alias_name,entrez_id\n" + "".join(
    f"ZRB{n},zorbin {n},,{alias},{n}\n"
    for n, alias in enumerate(["big zorb kinase", "zorb kinase 2", "zorb kinase 3", "a zorb kinase", ""], 1)
).replace("big zorb kinase", "big zorb kinase|zorb kinase")


@cache
def public(*files):
    concepts = build_concepts(read(*files) if files else records())
    return concepts, compile_lexicon(concepts)


def amended(rows, *files):
    known, lexicon = public(*files)
    owners_in = partial(find_owners_by_amending, lexicon, known, TermLists())
    concepts = with_additions(known, added_rows(read(HEADER + rows)), owners_in, print)
    return concepts, amend.amend_lexicon(lexicon, known, concepts, TermLists())


@settings(max_examples=12, deadline=None, derandomize=True)
@given(st.data())
def test_an_amended_lexicon_is_that_of_compiling_everything(data):
    known = public()[0]
    terms = ["brain fog", "HER2+ tumour", "lead to", "Fog, Brain", *known["terms"].chunk(0).flatten().to_pylist()]
    row = st.tuples(
        st.sampled_from(terms).map('"{}"'.format),
        st.sampled_from(["", "A:1", "Z:1"]) | st.sampled_from(known["id"].to_pylist()),
        st.sampled_from(["", "", "", "Fog", "Brain"]),
        st.sampled_from(["", "", "", "disorder", "gene"]),
        st.sampled_from(["", "", "yes", "no"]),
    )
    concepts, lexicon = amended("\n".join(map(",".join, data.draw(st.lists(row, min_size=1, max_size=3)))))
    assert lexicon.serialize() == compile_lexicon(concepts).serialize()


@pytest.mark.parametrize(
    "rows", ["", "brain fog,A:1,,symptom", "liver,A:1,,device\nlead to,Z:1,,device", f"epsilon protein,{APOE}"]
)
def test_terms_have_the_owners_that_compiling_everything_gives_them(rows):
    known, lexicon = public()
    concepts, whole = amended(rows)
    terms = ["Brain-Fog", "epsilon proteins", "lead to", "nothing", *known["terms"].chunk(0).flatten().to_pylist()]
    owners = find_owners_by_amending(lexicon, known, TermLists(), terms, concepts)
    assert owners == find_owners(terms, concepts, whole)
    assert owners.get("Brain-Fog") == ("A:1" if "fog" in rows else None)


def test_a_term_that_makes_a_family_of_another_genes_alias_takes_that_away():
    concepts, lexicon = amended("small zorb kinase,NCBIGene:5", KINASES)
    assert (lexicon.concept == 1).sum() == (public(KINASES)[1].concept == 1).sum() - 1
    assert lexicon.serialize() == compile_lexicon(concepts).serialize()


def test_edits_to_a_lexicon_compile_little_and_give_the_tables_of_a_new_store(job, tmp_path, monkeypatch):
    nlm, mine = write_files(tmp_path / "nlm"), tmp_path / "mine.csv"

    def checksums(store, *paths, **options):
        job("vocabulary", paths=paths, store=tmp_path / store, **options)
        state = Store(Location.of(tmp_path / store)).state
        return [state.dataset(name).checksum for name in ("concepts", "lexicon", "blocked_terms")]

    def forbid(module, name):
        patch.setattr(module, name, lambda *_, **__: pytest.fail(f"{name} was called"))

    without_mine = checksums("kept", nlm)
    with monkeypatch.context() as patch:
        forbid(stage, "compile_lexicon")
        forbid(amend, "compile_lexicon")
        mine.write_text(HEADER + "tech neck,,,symptom,,")
        checksums("kept", mine)
        mine.write_text(f"{HEADER}{BRAIN_FOG}epsilon protein,{APOE}\n")
        added = checksums("kept", mine)
        forbid(stage, "with_additions")
        mine.write_text(f"{mine.read_text()}liver,,,,,block")
        blocked = checksums("kept", mine)
    assert added[:2] == blocked[:2] != without_mine[:2]
    assert added != blocked == checksums("new", nlm, mine)
    assert checksums("kept", drop=["mine.csv"]) == without_mine


def test_a_damaged_public_lexicon_is_compiled_again_and_not_amended(job, tmp_path):
    nlm, store = write_files(tmp_path / "nlm"), tmp_path / "store"
    job("vocabulary", paths=[nlm], store=store)
    (stored,) = (store / "parts/lexicon").iterdir()
    stored.write_bytes(stored.read_bytes().replace(b"Liver", b"Lover"))
    (nlm / "mine.csv").write_text(HEADER + BRAIN_FOG)
    job("vocabulary", paths=[nlm], store=store)
    assert [b"Lover" in each.read_bytes() for each in stored.parent.iterdir()] == [False, False]
