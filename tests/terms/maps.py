"""Grows a tree from a few sentences, with no store and no Spark."""

from collections import Counter

import pyarrow as pa

from udfs.features.extract import extract_features
from udfs.medline.tables import CITATIONS
from udfs.terms.background import Background, log_lifts
from udfs.terms.candidates import WordLists
from udfs.terms.names import read_domain
from udfs.terms.neighbourhood import read_neighbourhood
from udfs.terms.parameters import TreeParameters
from udfs.terms.ranking import Ranking
from udfs.terms.tree import grow_tree

LISTS = WordLists()

# Apoptosis is in 1 to 6, with Bax in 1 to 3 and DNA damage in 3 to 5. MDM2 is in 7 to 9. 10 lacks p53.
P53 = [
    "The study showed that p53 and apoptosis increased. Apoptosis depends on Bax.",
    "Results on p53 in apoptosis were increased. In this study, apoptosis requires Bax.",
    "We found that p53 induces apoptosis. After DNA damage, apoptosis depends on Bax.",
    "Here p53 induces apoptosis in the study. Apoptosis after DNA damage was increased.",
    "A role for p53 in apoptosis. The results link apoptosis to DNA damage.",
    "The study of p53 and apoptosis. Results increased.",
    "The results show that p53 is bound by MDM2. The study ended.",
    "In this study p53 is bound by MDM2. Results increased.",
    "Increased p53, without MDM2, in the results of the study.",
    "Apoptosis depends on Bax, and on MDM2.",
]


def citations_of(abstracts, titles=None):
    rows = range(len(abstracts))
    return pa.table(
        {
            "pmid": [row + 1 for row in rows],
            "year": [2020 for _ in rows],
            "title": titles or ["" for _ in rows],
            "abstract": pa.array(abstracts, pa.string()),
        }
    )


def document_frequencies(abstracts):
    no_mesh = pa.array([[]] * len(abstracts), CITATIONS.schema.field("mesh").type)
    words = extract_features(citations_of(abstracts).append_column("mesh", no_mesh))["words"]
    return Counter(word for stems in words.to_pylist() for word in stems)


class Map:
    def __init__(self, term, abstracts, *, rest=(), synonyms=(), vocabulary=None, lists=LISTS, **values):
        parameters, domain = TreeParameters(**values), read_domain(term, synonyms, lists.stop)
        citations = citations_of(abstracts)
        self.holders = citations.filter(domain.is_in(citations))
        self.near = read_neighbourhood(self.holders, domain, lists, vocabulary, parameters.method == "paper")
        frequencies = document_frequencies([*abstracts, *rest])
        background = Background(len(abstracts) + len(rest), len(self.holders), lambda _: frequencies)
        self.tree = grow_tree(Ranking(self.near, log_lifts(self.near, background), parameters), domain)
        sizes, self.covered = self.tree.count(self.holders)
        self.nodes = {tuple(row["path"][1:]): row for row in self.tree.rows(sizes).to_pylist()}

    def under(self, *path):
        """The children, best first, with their citations."""
        return {own[-1]: row["citations"] for own, row in self.nodes.items() if own[:-1] == path}

    def members(self, *path):
        rows = self.tree.membership(self.holders).to_pylist()
        return [row["pmid"] for row in rows if row["node"] == self.nodes[path]["node"]]
