"""What people use today for each stage, set up as well as we know how. Each reads files and writes Parquet."""

import gc
import time
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.ml import Pipeline, PipelineModel
from pyspark.ml.classification import LogisticRegression
from pyspark.ml.feature import IDF, CountVectorizer, RegexTokenizer, StopWordsRemover
from pyspark.ml.functions import vector_to_array
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from udfs.text.stems import STOP_WORDS

BATCH_RECORDS = 1000
CACHED_WORDS = 10_000_000
DATE = "struct<Year string, Month string, Day string>"
TERM = "struct<_VALUE string, _UI string, _MajorTopicYN string>"
IDS = "struct<ArticleId array<struct<_VALUE string, _IdType string>>>"
XML_SCHEMA = f"""
    MedlineCitation struct<
        PMID struct<_VALUE long, _Version int>, DateRevised {DATE},
        Article struct<
            Journal struct<Title string, JournalIssue struct<Volume string, Issue string, PubDate {DATE}>>,
            ArticleTitle string, Abstract struct<AbstractText array<string>>, Language array<string>,
            AuthorList struct<Author array<struct<
                LastName string, ForeName string, Initials string, AffiliationInfo array<struct<Affiliation string>>>>>,
            PublicationTypeList struct<PublicationType array<{TERM}>>>,
        ChemicalList struct<Chemical array<struct<NameOfSubstance {TERM}>>>,
        MeshHeadingList struct<MeshHeading array<struct<DescriptorName {TERM}, QualifierName array<{TERM}>>>>,
        KeywordList array<struct<Keyword array<string>>>>,
    PubmedData struct<ArticleIdList {IDS}, ReferenceList array<struct<Reference array<struct<ArticleIdList {IDS}>>>>>
"""
PARSED_FIELDS = (
    *("pmid", "title", "abstract", "journal", "pubdate", "authors", "affiliations", "mesh_terms"),
    *("publication_types", "chemical_list", "keywords", "doi", "references", "languages"),
)


def parse_with_pubmed_parser(spark: SparkSession, files: list[Path], out: Path) -> None:
    """A file to a task and Arrow batches out, which is quicker than its own example with RDDs."""
    schema = pa.schema(dict.fromkeys(PARSED_FIELDS, pa.string()))

    def parse(numbers: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        from itertools import islice

        from pubmed_parser import parse_medline_xml

        for number in (number for batch in numbers for number in batch["id"].to_pylist()):
            records = parse_medline_xml(str(files[number]), parse_downto_mesh_subterms=True)
            while rows := list(islice(records, BATCH_RECORDS)):
                yield pa.RecordBatch.from_pylist(rows, schema)

    columns = ", ".join(f"`{name}` string" for name in PARSED_FIELDS)
    spark.range(0, len(files), 1, len(files)).mapInArrow(parse, columns).write.parquet(str(out))


def parse_with_spark_xml(spark: SparkSession, files: list[Path], out: Path) -> None:
    """With a schema, so that it makes no pass to infer one. It leaves markup in the text."""
    reader = spark.read.format("xml").option("rowTag", "PubmedArticle").schema(XML_SCHEMA)
    reader.load(list(map(str, files))).select(
        F.col("MedlineCitation.PMID._VALUE").alias("pmid"),
        F.col("MedlineCitation.Article.ArticleTitle").alias("title"),
        F.concat_ws(" ", "MedlineCitation.Article.Abstract.AbstractText").alias("abstract"),
        F.col("MedlineCitation.Article.Journal.JournalIssue.PubDate.Year").try_cast("int").alias("year"),
        F.col("MedlineCitation.MeshHeadingList.MeshHeading.DescriptorName._UI").alias("headings"),
        *(f"MedlineCitation.Article.{name}" for name in ("Journal", "AuthorList", "Language", "PublicationTypeList")),
        *(f"MedlineCitation.{name}" for name in ("DateRevised", "ChemicalList", "MeshHeadingList", "KeywordList")),
        "PubmedData",
    ).write.parquet(str(out))


def parse_with_pubmedparser2(files: list[Path], out: Path, threads: int) -> None:
    """In C, to TSV. It leaves markup in the text."""
    from pubmedparser import read_xml

    paths = str(Path(__file__).with_name("pubmedparser2.yml"))
    read_xml(list(map(str, files)), paths, str(out), relative_to_default_data=False, n_threads=threads)


def with_text(citations: DataFrame) -> DataFrame:
    return citations.select("pmid", F.concat_ws(" ", "title", "abstract").alias("text"))


def word_stages() -> list[Any]:
    return [
        RegexTokenizer(inputCol="text", outputCol="tokens", pattern=r"[^\p{L}\p{N}\p{M}]+"),
        StopWordsRemover(inputCol="tokens", outputCol="words", stopWords=list(STOP_WORDS)),
        CountVectorizer(inputCol="words", outputCol="counts"),
    ]


def features_with_spark_ml(citations: DataFrame, out: Path) -> PipelineModel:
    """It does not stem, and has no MeSH terms."""
    model = Pipeline(stages=word_stages()).fit(with_text(citations))
    model.transform(with_text(citations)).select("pmid", "counts").write.parquet(str(out))
    return model


def train_with_spark_ml(labelled: DataFrame) -> PipelineModel:
    stages = [
        *word_stages(),
        IDF(inputCol="counts", outputCol="features"),
        LogisticRegression(regParam=0.1, maxIter=20),
    ]
    return Pipeline(stages=stages).fit(labelled)


def score_with_spark_ml(model: PipelineModel, citations: DataFrame, out: Path) -> None:
    scored = model.transform(with_text(citations))
    scored.select("pmid", vector_to_array("probability")[1].alias("score")).write.parquet(str(out))


@cache
def phrase_matcher(concepts: Path) -> tuple[Any, Any]:
    """Built once in each worker: the tokenizer alone, and every term in lower case."""
    import spacy
    from spacy.matcher import PhraseMatcher

    tokenizer = spacy.blank("en").tokenizer
    matcher = PhraseMatcher(tokenizer.vocab, attr="LOWER")
    for concept in pq.read_table(concepts, columns=["id", "terms"]).to_pylist():
        matcher.add(concept["id"], list(tokenizer.pipe(concept["terms"])))
    # The terms have filled that tokenizer's cache. One that can remember every word of the text is four times as quick.
    tokenizer = spacy.blank("en", vocab=tokenizer.vocab).tokenizer
    tokenizer.max_cache_size = CACHED_WORDS
    gc.freeze()  # or each collection walks through the terms
    return tokenizer, matcher


def mentions_with_spacy(citations: DataFrame, concepts: Path, out: Path) -> float:
    """Bare matches, with no overlaps resolved. Returns the seconds that each core spent building the matcher."""
    spark = citations.sparkSession.sparkContext
    building = spark.accumulator(0.0)

    def match(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        began = time.perf_counter()
        tokenizer, matcher = phrase_matcher(concepts)
        building.add(time.perf_counter() - began)
        names = tokenizer.vocab.strings
        for batch in batches:
            documents = zip(batch["pmid"].to_pylist(), tokenizer.pipe(batch["text"].to_pylist()), strict=True)
            found = [(pmid, names[key], first, last) for pmid, text in documents for key, first, last in matcher(text)]
            kind = pa.struct({"pmid": pa.int64(), "concept_id": pa.string(), "first": pa.int32(), "last": pa.int32()})
            yield pa.RecordBatch.from_struct_array(pa.array(found, kind))

    with_text(citations).mapInArrow(match, "pmid long, concept_id string, first int, last int").write.parquet(str(out))
    return building.value / spark.defaultParallelism


def pairs_with_self_join(citations: DataFrame, out: Path) -> None:
    """From `pmid`, `year` and `headings`. It gives counts and years, and no strength."""
    terms = citations.select("pmid", "year", F.explode(F.array_distinct("headings")).alias("src"))
    others = terms.select("pmid", F.col("src").alias("dst"))
    pairs = terms.join(others, "pmid", "inner").where(F.col("src") < F.col("dst"))
    years = F.min("year").alias("first_year"), F.max("year").alias("last_year")
    pairs.groupBy("src", "dst").agg(F.count("*").alias("citations"), *years).write.parquet(str(out))
