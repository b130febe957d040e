"""The generator of large corpora, on copies of one small record."""

import gzip
import re

import numpy as np
import pyarrow as pa
import pytest

from benchmarks import corpus
from benchmarks.corpus_templates import Mention, Slot, Templates, cut_records
from benchmarks.growth import fit_law
from udfs.medline.pubmed_xml import read_pubmed_xml, split_pubmed_xml

RECORD = b"""<PubmedArticle><MedlineCitation><PMID Version="2">77</PMID><Article>
<Journal><JournalIssue><PubDate><Year>1980</Year></PubDate></JournalIssue></Journal>
<ArticleTitle>Aspirin for <i>gout</i></ArticleTitle>
<Abstract><AbstractText Label="aspirin">So aspirin eased gout.</AbstractText></Abstract>
<AuthorList><Author><LastName>Ito</LastName></Author><Author><LastName>Lee</LastName></Author></AuthorList></Article>
<MeshHeadingList><MeshHeading><DescriptorName UI="D1" MajorTopicYN="Y">Name 1</DescriptorName></MeshHeading>
</MeshHeadingList></MedlineCitation><PubmedData><ArticleIdList><ArticleId IdType="doi">10.1000/a</ArticleId>
</ArticleIdList><ReferenceList><Reference><ArticleIdList><ArticleId IdType="pubmed">99999999</ArticleId>
</ArticleIdList></Reference></ReferenceList></PubmedData></PubmedArticle>"""
PMIDS = range(2, 502)


@pytest.fixture
def generate(tmp_path, monkeypatch):
    named = [(b"Aspirin", 0), (b"gout", 2), (b"aspirin", 0), (b"gout", 2)]
    mentions = {77: [Mention(text, concept, Slot.ARGUMENT) for text, concept in named]}
    headings = pa.table({"ui": ["D1", "D2"], "name": ["Name 1", "Name 2"], "records": [1, 1]})
    concepts = pa.table({"name": ["aspirin", "heparin", "gout", "asthma"], "kind": [0, 0, 1, 1], "records": [1] * 4})
    templates = Templates(*cut_records(RECORD, mentions), headings, concepts)
    monkeypatch.setattr(corpus, "templates", lambda: templates)
    monkeypatch.setattr(corpus, "urns", corpus.urns.__wrapped__)

    def citations(number, pmids, folder="files"):
        with gzip.open(corpus.write_file(tmp_path / folder, number, pmids, citations=PMIDS[-1])) as file:
            return read_pubmed_xml(list(split_pubmed_xml(file))).drop_columns("piece").to_pylist()

    return citations


def test_each_copy_is_a_citation_of_its_own(generate):
    copies = generate(1, PMIDS)
    assert [(copy["pmid"], copy["doi"]) for copy in copies] == [(pmid, f"10.1000/a-{pmid}") for pmid in PMIDS]
    assert all(0 < copy["references"][0] < copy["pmid"] for copy in copies)
    years = [copy["year"] for copy in copies]
    assert (years[0], years[-1], years) == (1975, 2025, sorted(years))
    endings = [{author["last_name"][3:] for author in copy["authors"]} for copy in copies]
    assert {len(each) for each in endings} == {1}
    assert len(set.union(*endings)) > 20


def test_a_concept_is_swapped_in_all_its_mentions_for_one_of_its_kind(generate):
    copies, pairs = generate(1, PMIDS), set()
    for copy in copies:
        drug, disease = re.fullmatch(r"(\w+) for (\w+)", copy["title"].lower()).groups()
        assert re.fullmatch(rf"So {drug} \w+ {disease}\.", copy["abstract"])
        pairs.add((drug, disease))
    assert pairs == {(drug, disease) for drug in ("aspirin", "heparin") for disease in ("gout", "asthma")}
    assert {(copy["mesh"][0]["ui"], copy["mesh"][0]["name"]) for copy in copies} == {("D1", "Name 1"), ("D2", "Name 2")}


def test_another_file_revises_a_little_and_the_same_file_nothing(generate):
    first, revised = generate(1, PMIDS), generate(2, PMIDS)
    assert generate(1, PMIDS[100:], "again") == first[100:]
    changes = [{name for name in old if old[name] != new[name]} for old, new in zip(first, revised, strict=True)]
    assert set.union(*changes) == {"mesh", "title", "abstract", "abstract_sections"}
    assert sum(map(bool, changes)) < len(PMIDS) / 4


def test_coined_words_grow_by_the_law_that_they_are_given():
    drawn = corpus.ranks(corpus.chance(corpus.Choice.WORD, np.arange(400_000)), growth=0.6, common=1)
    first_seen = np.unique(drawn, return_index=True)[1]
    assert fit_law(first_seen, len(drawn)).exponent == pytest.approx(0.6, abs=0.03)
