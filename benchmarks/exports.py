"""Do a finished run's exports load, and how soon do the commands that read it answer?"""

import sys
import time
from importlib import import_module
from itertools import permutations
from statistics import median

import pyarrow.compute as pc
from harness import MWTSYN, Bench, main, measure, show

import mwtsyn_spark
from mwtsyn_spark.exports.formats import FORMATS
from mwtsyn_spark.store.runs import Run

# It prints when the session is up, counted from its argument, so that stopping it is left out.
SPARK = """import sys, time; from mwtsyn_spark.spark.session import start
spark = start(); print(time.time() - float(sys.argv[1])); spark.stop()"""


def check(bench: Bench, output: str) -> None:
    """The exports through Lucene, the TBX schemas and SKOS's label constraints."""
    validators = import_module("validators")  # the tests' own: each raises on an invalid file
    with bench.scratch() as folder:
        files = {name: folder / f"export.{name}" for name in ("solr", "tbx", "skos")}
        for name, file in files.items():
            mwtsyn_spark.export(output, name, file)
        validators.validate_tbx(files["tbx"])
        groups = {name: validators.groups(file) for name, file in files.items()}
        found = validators.lucene_search(files["solr"], sorted(set().union(*groups["solr"])))
    searches = {two for rule in groups["solr"] for two in permutations(rule, 2)}
    missed = sorted(f"{a} does not find {b}" for a, b in searches if b not in found[a])
    rows = {name: {"Valid entries": len(some)} for name, some in groups.items()}
    rows["solr"]["Searches that miss"] = f"{len(missed):,} of {len(searches):,}"
    show("Format", rows)
    if missed:
        sys.exit("\n".join(missed[:20]))


def times(bench: Bench, output: str) -> None:
    """Seconds for each command that needs no Spark. `diff` is timed if there are two runs."""
    run = Run.open(output)
    query = run.read("queries", ["query"], pc.field("status") == "answered")["query"][0].as_py()

    def timed(command: str, *arguments: object) -> float:
        return measure(*MWTSYN, command, output, *arguments).seconds

    starts = [float(measure(sys.executable, "-c", SPARK, time.time()).output) for _ in range(3)]
    seconds = {"Spark's start": median(starts)}
    for name, term in {"`lookup`": query, "`lookup` of a misspelling": f"{query}zx"}.items():
        seconds[name] = median(timed("lookup", term) for _ in range(3))
    if run.previous():
        seconds["`diff`"] = timed("diff")
    with bench.scratch() as folder:
        for name in FORMATS:
            seconds[name] = timed("export", "--format", name, "--to", folder / f"export.{name}")
        seconds["`report`"] = timed("report", "--to", folder / "report.html")
    show("Command", {name: {"Seconds": taken} for name, taken in seconds.items()})


if __name__ == "__main__":
    main([check, times], {"output": {"metavar": "OUT", "help": "a finished run"}})
