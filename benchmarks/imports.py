"""Times the import of a made-up SemMedDB: python -m benchmarks.imports [PREDICATIONS].

Its rows are those of $CITEMILL_DATA's sample with new ids and 100,000 concepts, in MySQL's layout, and each table
is one gzipped file. There are two sentences to a predication, as in SemMedDB. The peer is Spark's CSV reader, which
joins and writes the same files and checks nothing. Both run in one warm session.
"""

import csv
import sys
import time
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from isal import igzip
from pyspark.sql import SparkSession

import citemill
from benchmarks.common import DATA

PREDICATIONS = 2_000_000
WARM_UP = 200_000  # fewer would be imported without Spark
CONCEPTS = 100_000


def write_tables(folder: Path, count: int) -> list[Path]:
    random = Random(0)
    rows = list(csv.reader((DATA / "predications/sample_semmed.csv").read_text().splitlines()))[1:]
    lines = igzip.decompress((DATA / "predications/semrep_400.out.gz").read_bytes()).decode().splitlines()
    texts = [line.split("|")[8].replace("\\", "").replace('"', '\\"') for line in lines if "|text|" in line]
    concepts = [(f"C{n:07}", *rows[n % len(rows)][5:8]) for n in range(CONCEPTS)]
    files = [folder / "PREDICATION.csv.gz", folder / "SENTENCE.csv.gz"]
    with igzip.open(files[0], "wt", encoding="latin-1") as predications:
        for n in range(count):
            subject, target = (concepts[int(CONCEPTS ** random.random()) - 1] for _ in range(2))
            cells = (n, 2 * n, n // 4 + 1, random.choice(rows)[3], *subject, *target)
            predications.write(",".join(f'"{cell}"' for cell in cells) + ",\\N,\\N,\\N\n")
    with igzip.open(files[1], "wt", encoding="latin-1") as sentences:
        for n in range(2 * count):
            sentences.write(f'"{n}","{n // 8 + 1}","ab","1","0","{random.choice(texts)}","99",\\N,\\N\n')
    return files


def race(spark: SparkSession, count: int) -> dict[str, float]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        files, began = write_tables(folder, count), time.perf_counter()
        citemill.import_predications(spark, paths=[*files], store=folder / "store")
        between = time.perf_counter()
        rows, sentences = (spark.read.csv(str(file), encoding="ISO-8859-1", nullValue="\\N") for file in files)
        texts = sentences.selectExpr("_c0 AS _c1", "_c5 AS sentence")
        rows.join(texts, "_c1", "left").write.parquet(str(folder / "peer"), compression="zstd")
        seconds = {"citemill": between - began, "Spark's CSV reader": time.perf_counter() - between}
        ours = citemill.export(spark, table="predications", store=folder / "store")["predications"]
        for joined in ours, spark.read.parquet(str(folder / "peer")):
            assert joined.where("sentence IS NOT NULL").count() == count
        return seconds


if __name__ == "__main__":
    session, size = citemill.session(), int(sys.argv[1]) if sys.argv[1:] else PREDICATIONS
    race(session, WARM_UP)
    for who, took in race(session, size).items():
        print(f"{who:20}{took:7.1f} s {size / took:10,.0f} predications/s")
