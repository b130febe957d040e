"""Times `ingest` beside the C parser, each as a whole command: python -m benchmarks.ingest_command [CITATIONS...].

Both use every core. The demo's real files come first, and then generated files of each size.
"""

import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import corpus
from benchmarks.real_records import FILES
from sparkjobs.spark.threads import usable_cores

REPEATS = 3
PEER = f"""
import sys
from pubmedparser import read_xml
read_xml(sys.argv[2:], {str(Path(__file__).with_name("pubmedparser2.yml"))!r}, sys.argv[1],
         relative_to_default_data=False, n_threads={usable_cores()})
"""
COMMANDS = {"citemill": ["-m", "citemill", "ingest", "--store"], "pubmedparser2": ["-c", PEER]}
"""Each is followed by the folder to write, and the files."""


def seconds(command: list[str], files: list[Path]) -> float:
    with TemporaryDirectory() as scratch:
        began = time.perf_counter()
        subprocess.run([sys.executable, *command, Path(scratch, "out"), *files], capture_output=True, check=True)
        return time.perf_counter() - began


def main(*sizes: str) -> None:
    inputs = {"The demo's": sorted(FILES.glob("*.xml.gz"))}
    inputs |= {f"{int(size):,} generated": corpus.build(corpus.DEMO_DATA / "large", int(size)) for size in sizes}
    print("| Citations | `ingest`, seconds | pubmedparser2 | Ratio |\n|---|--:|--:|--:|")
    for name, files in inputs.items():
        runs = [[seconds(command, files) for command in COMMANDS.values()] for _ in range(REPEATS)]
        ours, theirs = map(statistics.median, zip(*runs, strict=True))
        print(f"| {name} | {ours:.1f} | {theirs:.1f} | {theirs / ours:.2f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
