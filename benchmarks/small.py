"""Times whole commands on 54,000 real citations, and the answers that should come at once: python -m benchmarks.small.

The store holds $CITEMILL_DATA's medline and alzheimer sets, and its vocabulary.
"""

import shlex
import statistics
import subprocess
import sys
import time
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import DATA, run_citemill
from benchmarks.related_recall import read_articles

QUESTIONS = (
    "summarize --query 2020:2022[dp]",
    "terms amyloid",
    "synonyms",
    "synonyms --method paper",
    "related --pmids 1.txt",
    "related --pmids 1000.txt",
)
# Each with the exit status that it should give.
AT_ONCE = {
    "--help": 0,
    "summarize --help": 0,
    "status": 0,
    "ingest absent.xml": 2,
    "summarize --pmids absent.txt --out out": 2,
    "select --query '(insulin' --out out": 2,
    "select --query 'insuline[mh]' --out out": 2,
    "score absent --out out": 2,
    "export absent --out out": 2,
}
REPEATS = 5


def seconds_to_answer(command: str, status: int) -> float:
    arguments = [str(Path(sys.executable).with_name("citemill")), *shlex.split(command), "--store", "store"]
    began = time.perf_counter()
    done = subprocess.run(arguments, capture_output=True, text=True, check=False)
    if done.returncode != status:
        sys.exit(f"{command} ended with {done.returncode}: {done.stderr}")
    return time.perf_counter() - began


def main() -> None:
    run_citemill("ingest", DATA / "medline", DATA / "alzheimer", "--store", "store")
    run_citemill("vocabulary", DATA / "vocabulary", "--store", "store")
    for job in "features", "annotate":
        run_citemill(job, "--store", "store")
    pmids = list(read_articles())
    for papers in 1, 1000:
        Path(f"{papers}.txt").write_text("\n".join(map(str, pmids[:papers])))
    print("| Command | Seconds |\n|---|--:|")
    for command in QUESTIONS:
        print(f"| `{command}` | {seconds_to_answer(f'{command} --out out', 0):.1f} |", flush=True)
    for command, status in AT_ONCE.items():
        print(f"| `{command}` | {statistics.median(seconds_to_answer(command, status) for _ in range(REPEATS)):.2f} |")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, chdir(scratch):
        main()
