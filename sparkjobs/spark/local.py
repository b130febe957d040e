"""A Spark session on this machine: sized to fit it, quiet, and listening on loopback only."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import psutil
import pyspark
from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException, PySparkRuntimeError
from pyspark.sql import SparkSession

from sparkjobs.spark.graphframes import jar_coordinates, jar_settings
from sparkjobs.spark.threads import usable_cores
from udfs.errors import InputError

MIN_JAVA = 17
MEGABYTE, GIGABYTE = 1 << 20, 1 << 30
WORKER_GIGABYTES = 1
MAX_HEAP_GIGABYTES = 31  # past this the JVM doubles the size of its pointers
LIGHT_JVM = "-XX:+UseParallelGC -XX:TieredStopAtLevel=1"
"""Without a large graph the JVM does little but hand out tasks, and its optimising compiler only takes the cores."""
INSTALL_JAVA = (
    "Install it (`sudo apt-get install openjdk-17-jre-headless`, `sudo dnf install java-17-openjdk-headless` "
    "or `brew install --cask temurin@17`), or point JAVA_HOME at one."
)


def new_log_file() -> Path:
    return Path(tempfile.gettempdir(), f"citemill-spark-{os.getpid()}-{os.urandom(4).hex()}.log")


def start_local(settings: Mapping[str, str], graphframes: bool, s3: bool, log_file: Path) -> SparkSession:
    java = find_java()
    os.environ["PYSPARK_PYTHON"] = sys.executable
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    defaults = _defaults(graphframes) | jar_settings(graphframes)
    builder = SparkSession.builder.config(map={**(_with_s3(defaults) if s3 else defaults), **settings})
    try:
        with _output_to(log_file):
            return builder.getOrCreate()
    except PySparkRuntimeError:
        raise InputError(_why_spark_did_not_start(java, log_file)) from None
    except (PySparkException, Py4JJavaError) as error:
        cause = error.java_exception.getMessage() if isinstance(error, Py4JJavaError) else error
        raise InputError(f"Spark refused its settings: {cause}") from None


def find_java() -> str:
    home = os.environ.get("JAVA_HOME")
    if java := shutil.which("java", path=str(Path(home, "bin")) if home else None):
        return java
    where = f"in JAVA_HOME ({home})" if home else "on the PATH"
    raise InputError(f"Spark needs Java {MIN_JAVA} or later, and there is none {where}. {INSTALL_JAVA}")


def _defaults(graphframes: bool) -> dict[str, str]:
    gigabytes = psutil.virtual_memory().total // GIGABYTE
    # Half of the memory is the JVM's at most; the rest is for a Python worker on each core.
    cores = max(1, min(usable_cores(), gigabytes // 2 // WORKER_GIGABYTES))
    return {
        "spark.app.name": "citemill",
        "spark.master": f"local[{cores}]",
        "spark.driver.memory": f"{max(1, min(gigabytes // 3, MAX_HEAP_GIGABYTES))}g",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.defaultJavaOptions": "-XX:+UseParallelGC" if graphframes else LIGHT_JVM,
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.shuffle.partitions": str(cores * 2),
        # Otherwise glibc hands each large array back to the kernel, and the next one is paged in afresh.
        "spark.executorEnv.MALLOC_MMAP_THRESHOLD_": str(32 * MEGABYTE),
        "spark.executorEnv.MALLOC_TRIM_THRESHOLD_": str(256 * MEGABYTE),
    }


def _with_s3(settings: dict[str, str]) -> dict[str, str]:
    """The connector must be of the very version of the Hadoop that Spark has."""
    [client] = Path(pyspark.__file__).parent.glob("jars/hadoop-client-api-*.jar")
    version = client.stem.rpartition("-")[2]
    packages = [*filter(None, [settings.get("spark.jars.packages")]), f"org.apache.hadoop:hadoop-aws:{version}"]
    usual_chain = "software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider"
    if version.startswith("3.3."):
        usual_chain = "com.amazonaws.auth.DefaultAWSCredentialsProviderChain"
    s3a = {"aws.credentials.provider": usual_chain}
    if endpoint := os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL"):
        s3a |= {"endpoint": endpoint, "path.style.access": "true"}
    hadoop = {f"spark.hadoop.fs.s3a.{name}": value for name, value in s3a.items()}
    return settings | hadoop | {"spark.jars.packages": ",".join(packages)}


@contextmanager
def _output_to(log_file: Path) -> Iterator[None]:
    """The JVM keeps the descriptors that it starts with, and hands them on to its Python workers."""
    saved = {descriptor: os.dup(descriptor) for descriptor in (1, 2)}
    with log_file.open("xb") as log:
        for descriptor in saved:
            os.dup2(log.fileno(), descriptor)
    try:
        yield
    finally:
        for descriptor, original in saved.items():
            os.dup2(original, descriptor)
            os.close(original)


def _why_spark_did_not_start(java: str, log_file: Path) -> str:
    banner = subprocess.run([java, "-version"], capture_output=True, text=True, check=False).stderr
    version = re.search(r'version "(?:1\.)?(\d+)', banner)
    if not version or int(version[1]) < MIN_JAVA:
        found = f"is Java {version[1]}" if version else "does not run"
        return f"Spark needs Java {MIN_JAVA} or later, and {java} {found}. {INSTALL_JAVA}"
    if "unresolved dependency" in log_file.read_text(errors="replace").lower():
        return (
            f"The GraphFrames jar {jar_coordinates()} could not be downloaded. Check the network, or name a "
            f"Maven mirror with `--spark spark.jars.repositories=URL`. Spark's log is {log_file}."
        )
    return f"Spark did not start. Check any Spark settings that you gave. Its log is {log_file}."
