import csv
import json
import re
from importlib.metadata import distribution
from pathlib import Path

import duckdb
import pandas as pd
import pytest
import yaml

import citemill
from udfs.errors import InputError
from udfs.interchange.kgx import BIOLINK, EDGE_COLUMNS, NODE_COLUMNS
from udfs.vocabulary.tables import SemanticType

RECIPES = re.findall(r"```sql\n(.*?)```", (Path(__file__).parents[2] / "docs/sql.md").read_text(), re.DOTALL)
ANSWERS = [
    [(2, "=1+1")],
    [("NCBIGene:3630", "INS")],
    [("Aspirin", 2, 1)],
    [(1, "Aspirin treats gout."), (3, "Aspirin treats gout.")],
    [(2020, 1), (2021, 2)],
    [("Aspirin", "TREATS", "Gout")],
]


def tab_separated(file):
    return list(csv.DictReader(file.read_text().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE))


def test_the_recipes_give_the_same_answers_in_duckdb_and_spark(job, spark, store, tmp_path):
    tables = ["citations", "headings", "concepts", "mentions", "predications", "predication_edges"]
    job("export", table=tables, store=store, out=tmp_path / "out")
    duck = duckdb.connect()
    for table in tables:
        duck.sql(f"create view {table} as from '{tmp_path}/out/{table}.parquet/*.parquet'")
    citemill.views(spark, store=store)
    assert [duck.sql(recipe).fetchall() for recipe in RECIPES] == ANSWERS
    assert [list(map(tuple, spark.sql(recipe).collect())) for recipe in RECIPES] == ANSWERS


def test_csv_has_lists_as_json_and_no_formula(job, store, tmp_path):
    job("export", table=["citations", "concepts"], format="csv", store=store, out=tmp_path)
    citations = pd.read_csv(tmp_path / "citations.csv").set_index("pmid")
    assert (citations.title[2], json.loads(citations.mesh[2])[0]["name"]) == ("'=1+1", "Insulin")
    xrefs = pd.read_csv(tmp_path / "concepts.csv").set_index("name").xrefs.map(json.loads)
    assert xrefs["INS"] == ["HGNC:6081", "UniProtKB:P01308", "MESH:D007328"]
    assert xrefs["Aspirin"] == ["DRUGBANK:DB00945", "CAS:50-78-2"]


def test_kgx_has_an_edge_for_each_source_with_its_publications(job, store, tmp_path):
    job("export", table="graph", format="kgx", store=store, out=tmp_path)
    [edge] = [row for row in tab_separated(tmp_path / "edges.tsv") if row["agent_type"] == "text_mining_agent"]
    assert (edge["subject"], edge["object"], edge["publications"]) == ("MESH:D001241", "MESH:D006073", "PMID:3|PMID:1")
    assert edge["predicate"] == "biolink:treats_or_applied_or_studied_to_treat"
    nodes = {row["name"]: row["category"] for row in tab_separated(tmp_path / "nodes.tsv")}
    assert nodes == {"Aspirin": "biolink:Drug", "Gout": "biolink:Disease"}


def test_every_term_of_kgx_is_in_the_biolink_model():
    schema = distribution("biolink-model").locate_file("biolink_model/schema/biolink_model.yaml")
    model = yaml.load(schema.read_text(encoding="utf-8"), yaml.CSafeLoader)

    def below(definitions, root):
        def descends(name):
            return name == root or (name in definitions and descends(definitions[name].get("is_a")))

        return [name for name, each in definitions.items() if descends(name) and not each.get("deprecated")]

    classes = {"".join(map(str.capitalize, name.split())) for name in below(model["classes"], "named thing")}
    assert {*BIOLINK["categories"].values(), "Drug"} <= classes
    assert BIOLINK["categories"].keys() == set(SemanticType)
    assert {*BIOLINK["predicates"].values()} <= {name.replace(" ", "_") for name in below(model["slots"], "related to")}
    assert {*NODE_COLUMNS, *EDGE_COLUMNS} <= {name.replace(" ", "_") for name in model["slots"]}
    for enum, values in {
        "DirectionQualifierEnum": BIOLINK["directions"].values(),
        "GeneOrGeneProductOrChemicalEntityAspectEnum": ["activity_or_abundance"],
        "AgentTypeEnum": ["text_mining_agent", "data_analysis_pipeline"],
    }.items():
        assert set(values) <= set(model["enums"][enum]["permissible_values"])


def test_a_topics_network_for_vosviewer(job, store, tmp_path):
    job("export", table="graph", format="vosviewer", pmids=[1, 2, 3], store=store, out=tmp_path)
    assert (
        tmp_path / "map.txt"
    ).read_text() == "id\tlabel\tweight<Occurrences>\n1\tGout\t3\n2\tAspirin\t2\n3\tINS\t1\n"
    assert (tmp_path / "network.txt").read_text() == "1\t2\t2\n1\t3\t1\n"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"table": "graph"}, "needs the format kgx or vosviewer"),
        ({"table": "citations", "format": "delta", "since": 2}, "`since` is for parquet and csv"),
        ({"table": "citations", "query": "gout"}, "use `citemill select`"),
        ({"table": ["citations", "concepts"], "columns": ["pmid"]}, "concepts has no column pmid"),
    ],
)
def test_settings_that_do_not_go_together(job, exported_store, tmp_path, settings, cause):
    with pytest.raises(InputError, match=cause):
        job("export", store=exported_store, out=tmp_path, **settings)
