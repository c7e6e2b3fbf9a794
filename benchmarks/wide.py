"""The time of every method, input format and interface.

python benchmarks/wide.py jobs DATA/fr-breast-cancer/corpus fr   # the command, spark-submit, Python
python benchmarks/wide.py methods CORPUS OUT LANG QUERIES        # OUT may hold the corpus's tables
python benchmarks/wide.py formats DATA/en-large/corpus
python benchmarks/wide.py readers OUT                            # OUT must hold two runs
"""

import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import formats
from measure import measure, mwtsyn, watch

import mwtsyn_spark
from mwtsyn_spark.config import load
from mwtsyn_spark.spark.session import start
from mwtsyn_spark.stages.jobs import open_stages
from mwtsyn_spark.stages.methods import METHODS
from mwtsyn_spark.store.runs import Run

JOB = Path(__file__).parents[1] / "jobs" / "run.py"
EXPORTS = ("solr", "elasticsearch", "skos", "tbx", "csv", "xlsx")


def jobs(scratch: Path, corpus: str, lang: str) -> None:
    arguments = corpus, "--lang", lang, "--output"
    print("command", mwtsyn("run", *arguments, scratch / "command"))
    print("spark-submit", measure("spark-submit", JOB, *arguments, scratch / "submit"))
    with watch() as cost:
        mwtsyn_spark.run(corpus, scratch / "python", lang=lang)
    print("Python", cost)


def methods(_: Path, corpus: str, output: str, lang: str, queries: str) -> None:
    with watch() as cost:
        settings = {"ranking.max_queries": queries}
        run = mwtsyn_spark.run(corpus, output, lang=lang, methods=list(METHODS), settings=settings)
    print(*(f"{name} {s} s" for name, s in run.manifest["timings"].items()), cost, sep="\n")


def reading(scratch: Path, corpus: str) -> None:
    """Listing, reading and analysis, in a warm session. The later stages see no format."""
    spark = start(1 << 26)
    for name, write in formats.cases(Path(corpus)).items():
        (folder := scratch / name / "in").mkdir(parents=True)
        write(folder)
        with watch() as cost, open_stages(folder, folder.parent, "latest", load(None), spark) as s:
            words = sum(report.words for report in s.paragraphs().reports) / 1e6
        print(f"{name}: {words:.1f}M words, {cost}, {cost.seconds / words:.1f} s/M", flush=True)


def readers(scratch: Path, output: str) -> None:
    term, to = Run.open(output).read("queries")["query"][0].as_py(), scratch / "report.html"
    cases: dict[str, tuple[list[object], Callable[[], object]]] = {
        "lookup": ([term], partial(mwtsyn_spark.lookup, output, term)),
        "diff": ([], partial(mwtsyn_spark.diff, output)),
        "report": (["--to", to], partial(mwtsyn_spark.report, output, to)),
    }
    for name in EXPORTS:
        to = scratch / f"export.{name}"
        call = partial(mwtsyn_spark.export, output, name, to)
        cases[f"export {name}"] = ["--format", name, "--to", to], call
    for name, (arguments, call) in cases.items():
        command = mwtsyn(name.split()[0], output, *arguments)
        with watch() as python:
            call()
        print(f"{name}: command {command}; Python {python.seconds:.1f} s", flush=True)


if __name__ == "__main__":
    parts = {"jobs": jobs, "methods": methods, "formats": reading, "readers": readers}
    with tempfile.TemporaryDirectory() as folder:
        parts[sys.argv[1]](Path(folder), *sys.argv[2:])
