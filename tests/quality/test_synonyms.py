"""A floor under the synonyms that are mined, on citations that played no part in fitting the weights."""

import csv
import gzip
import re
from itertools import combinations

from tests.quality.corpora import read_citations
from tests.synonyms.corpus import search_of

CURATED = {
    "vocabulary/hgnc_complete_set.txt.gz": ["symbol", "alias_symbol", "prev_symbol"],
    "scoring/uniprot_human.tsv.gz": ["Gene.names"],
}


def curated_pairs(shared_data):
    pairs = set()
    for file, columns in CURATED.items():
        with gzip.open(shared_data / file, "rt", encoding="utf-8") as lines:
            for gene in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
                written = " ".join(gene[column] or "" for column in columns).upper()
                if ";" not in written:  # which parts the genes of one protein
                    pairs.update(combinations(sorted(set(re.findall(r"\w+", re.sub("[-.]", "", written)))), 2))
    return pairs


def test_most_mined_pairs_are_in_a_curated_database(shared_data):
    files = [*shared_data.glob("triage/mutations/*.xml.gz"), *shared_data.glob("annotated/nlm_gene/*.xml.gz")]
    citations = read_citations(*sorted(files)).select(["pmid", "title", "abstract"]).to_pylist()
    held_out = [f"{row['title']} {row['abstract'] or ''}" for row in citations if row["pmid"] % 3 == 0]
    synonymy = search_of(held_out).synonymy
    mined = {(link.a, link.b) for link in synonymy.found + synonymy.inferred}
    verified = mined & curated_pairs(shared_data)
    assert len(verified) >= 85
    assert len(verified) / len(mined) > 0.5
