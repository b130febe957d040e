import io
import zipfile

import pytest

from tests.vocabulary.small import descriptor_xml, hgnc_table, mesh_id, read, supplement_xml
from udfs.errors import InputError
from udfs.vocabulary.files import read_vocabulary

LEXICON = "term,id,name,group\nlong COVID,X:1,Post-COVID syndrome,disorder\n"
DRUGBANK = 'DrugBank ID,Accession Numbers,Common name,Synonyms\nDB00945,,Aspirin,"Acetylsalicylic acid | ASA"\n'


def by_name(text):
    return {row["name"]: row for row in read(text).to_pylist()}


def test_descriptors_keep_terms_trees_and_actions():
    levodopa, seizures = (by_name(descriptor_xml())[name] for name in ("Levodopa", "Seizures"))
    assert (levodopa["id"], levodopa["terms"]) == (mesh_id("Levodopa"), ["Levodopa", "L-Dopa"])
    assert levodopa["actions"] == [mesh_id("Analgesics")]
    assert seizures["tree_numbers"] == ["C10.597", "C23.888.592"]


def test_mesh_is_read_whole_across_batches(monkeypatch):
    monkeypatch.setattr("udfs.xml.pieces.PIECE_BYTES", 4096)
    record = "<DescriptorRecord><DescriptorUI>D{0}</DescriptorUI><DescriptorName><String>A &amp; {0}</String>"
    records = "".join(record.format(n) + "</DescriptorName></DescriptorRecord>" for n in range(1000))
    rows = read(f"<DescriptorRecordSet>{records}</DescriptorRecordSet>").to_pylist()
    assert [(row["id"], row["name"]) for row in rows] == [(f"MESH:D{n}", f"A & {n}") for n in range(1000)]


def test_a_mapped_heading_loses_its_star():
    assert by_name(supplement_xml())["lumacaftor"]["headings"] == [mesh_id("Pyridines")]


def test_genes_take_ncbi_ids_and_withdrawn_ones_are_left_out():
    genes = by_name(hgnc_table())
    assert (genes["IL6"]["id"], genes["IL6"]["terms"]) == ("NCBIGene:3569", ["interleukin 6", "IL-6", "BSF2"])
    assert "GONE" not in genes


def test_drugbank_is_read_from_the_zip_in_which_it_is_downloaded():
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packing:
        packing.writestr("drugbank vocabulary.csv", DRUGBANK)
    archive.seek(0)
    (aspirin,) = read_vocabulary(archive).to_pylist()
    assert (aspirin["id"], aspirin["terms"]) == ("DRUGBANK:DB00945", ["Acetylsalicylic acid", "ASA"])


@pytest.mark.parametrize(
    "text",
    [
        LEXICON.replace(",", "\t"),
        LEXICON.replace(",", ";").replace("\n", "\r\n"),
        LEXICON.replace(",", ", "),
        "\ufeffMy terms,,,\n\n" + LEXICON + ",,,\n",
        "Group,Name,Concept ID,TERM,note\nDisorder,Post-COVID syndrome,X:1,long COVID,mine",
    ],
)
def test_a_lexicon_reads_alike_however_it_was_saved(text):
    assert read(text).equals(read(LEXICON))


def test_ids_are_completed():
    rows = read("term,id\na,d000544\nb,ncbigene:348\nBrain fog,").to_pylist()
    assert [row["id"] for row in rows] == ["MESH:D000544", "NCBIGene:348", "LEXICON:brain_fog"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("word,code\na,b", "whose header has `term`"),
        ("", "whose header has `term`"),
        ("term,group\n\nfog,illness", "line 3 has the group 'illness'"),
        ("term,action\nfog,remove", "Use one of: add, block"),
        ("term,id\nfog, brain,X:1", "more cells on line 2"),
        ("term,group\n,disorder", "neither a term nor an id"),
        ("term,id\n" + "very " * 15 + ",X:1", "more than 14 words"),
        ("<html><body>Not found", "an HTML page"),
        ("<PubmedArticleSet></PubmedArticleSet>", "not MeSH XML"),
        (descriptor_xml()[:900], "cut short"),
        (descriptor_xml().replace("D000002", " "), "without an id: 'Liver'"),
        (descriptor_xml().replace("<String>Liver</String>", "", 1), "without a name: 'D000002'"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_nlms_own_files(shared_data):
    with (shared_data / "vocabulary/mesh_xml_excerpts/mesh_supp_sample.xml").open("rb") as stream:
        (rice,) = read_vocabulary(stream).to_pylist()
    assert (rice["id"], rice["name"]) == ("MESH:C117343", "red yeast rice")
    assert (rice["headings"], rice["actions"]) == (["MESH:D001688"], ["MESH:D019161"])
