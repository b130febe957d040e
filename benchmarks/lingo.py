"""Runs Carrot2's Lingo (Osiński and Weiss 2005) on some citations. It needs a JDK and Maven, which fetches Carrot2."""

import os
import subprocess
from pathlib import Path
from typing import NamedTuple

import pandas as pd

ARTIFACTS = ("org.carrot2:carrot2-core:4.5.1", "com.carrotsearch:hppc:0.9.1")
MOST_CLUSTERS = 100  # that Lingo can be asked for; with merged clusters' labels, it then gives about 200
DEFAULT_MATRIX_CELLS = 37_500


class Clustered(NamedTuple):
    labels: list[str]
    """Best first."""
    cpu_seconds: float


class Lingo:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        for artifact in ARTIFACTS:
            copy = ["mvn", "--quiet", "--batch-mode", "dependency:copy", f"-Dartifact={artifact}"]
            subprocess.run([*copy, f"-DoutputDirectory={folder}"], check=True, stdout=subprocess.DEVNULL)

    def cluster(self, citations: pd.DataFrame, query: str, matrix_cells: int) -> Clustered:
        """Lingo keeps as many stems as fit a matrix of stems by citations with this many cells."""
        texts = citations[["title", "abstract"]].replace(r"\s+", " ", regex=True)
        (file := self.folder / "citations.tsv").write_text("\n".join(texts.title + "\t" + texts.abstract), "utf-8")
        java = ["java", "-Dfile.encoding=UTF-8", "-cp", self.folder / "*", Path(__file__).with_name("Lingo.java")]
        unhindered = {name: value for name, value in os.environ.items() if name != "JAVA_TOOL_OPTIONS"}
        arguments = [file, query, str(MOST_CLUSTERS), str(matrix_cells)]
        seconds, *labels = subprocess.check_output([*java, *arguments], env=unhindered, encoding="utf-8").splitlines()
        return Clustered(labels, float(seconds))
