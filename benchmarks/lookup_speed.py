"""`mwtsyn lookup` against the start of a Spark session, each from a new process.

python benchmarks/lookup_speed.py OUT
"""

import statistics
import subprocess
import sys
import time

import pyarrow.compute as pc

from mwtsyn_spark.store.runs import Run

REPEATS = 3
# It prints when the session is up, so that stopping it is not counted.
SPARK = "from mwtsyn_spark.spark.session import start; s = start(); print(flush=True); s.stop()"


def seconds(*arguments: str, until_exit: bool = True) -> float:
    times = []
    for _ in range(REPEATS):
        start = time.monotonic()
        with subprocess.Popen([sys.executable, *arguments], stdout=subprocess.PIPE) as process:
            process.stdout.readline()
            first_line = time.monotonic()
            process.stdout.read()
        times.append((time.monotonic() if until_exit else first_line) - start)
        if process.returncode:
            sys.exit(process.returncode)
    return statistics.median(times)


def main(output: str) -> None:
    run = Run.open(output)
    query = run.read("queries", ["query"], pc.field("status") == "answered")["query"][0].as_py()
    terms = {
        "a query": query,
        "a candidate": run.read("terms", ["term"], pc.field("length") == 1)["term"][0].as_py(),
        "a misspelling": f"{query}zx",
    }
    spark = seconds("-c", SPARK, until_exit=False)
    print(f"{run.manifest['counts']['terms']:,} terms. Spark starts in {spark:.2f} s.")
    for kind, term in terms.items():
        taken = seconds("-m", "mwtsyn_spark", "lookup", output, term)
        print(f"{kind:<14} {taken:.2f} s, {taken / spark:.2f} of that")


if __name__ == "__main__":
    main(*sys.argv[1:])
