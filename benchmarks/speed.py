"""How long does it take?"""

import gzip
import json
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import generated
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from baselines import explode, recipe
from harness import ROOT, Bench, Cost, crawls, main, measure, show, watch
from pyspark.sql import DataFrame
from quality import held_out_model
from xopen import xopen

import mwtsyn_spark
from mwtsyn_spark.arrays import Array, sum_by_key, to_key
from mwtsyn_spark.config import load
from mwtsyn_spark.contexts.cooccurrence import count_pairs
from mwtsyn_spark.corpus.vocabulary import END_ID
from mwtsyn_spark.embeddings.word2vec import train
from mwtsyn_spark.paper.composition import compose
from mwtsyn_spark.ranking.distribution import rank
from mwtsyn_spark.ranking.queries import best_multiword
from mwtsyn_spark.spark.session import start
from mwtsyn_spark.stages.corpus_stages import Stages
from mwtsyn_spark.stages.grid_cells import plan
from mwtsyn_spark.stages.jobs import open_stages
from mwtsyn_spark.stages.methods import METHODS
from mwtsyn_spark.store.runs import Run
from mwtsyn_spark.terms.counts import count_terms
from mwtsyn_spark.terms.index import pad
from mwtsyn_spark.text.normaliser import empty_id

Race = tuple[Cost, Cost]  # of one piece of work: to mwtsyn, and to the baseline
BASELINES = ROOT / "benchmarks" / "baselines"


def baselines(bench: Bench, full: bool) -> None:
    """Each piece of work beside its baseline."""

    def median(run: Callable[[Path], Cost]) -> Cost:
        with bench.scratch() as folder:
            return sorted((run(folder / name) for name in "abc"), key=lambda c: c.seconds)[1]

    races, ours = {}, median(partial(bench.job, "run", bench.corpus("en-wind"), "--output"))
    for options in ("stock", "tuned"):
        one_row = partial(measure, sys.executable, BASELINES / "one_row.py", options)
        races[f"`en-wind`, against one row on {options} Spark"] = ours, median(one_row)
    with bench.scratch() as folder:
        if full:
            races |= against_recipe(bench, folder)
        corpus, output = bench.corpus("en-large"), folder / "large"
        with open_stages(corpus, output, "latest", bench.config(), None) as stages:
            stages.vectors_table("sg")
            explode.prepare(stages.corpus(), stages.vocabulary()).write.parquet(f"{folder}/arrays")
            arrays = stages.store.session.spark.read.parquet(f"{folder}/arrays")
            races["Co-occurrence counts"] = cooccurrence(stages, arrays)
            races["Term counts"] = term_counts(stages, arrays)
            races["Full-Comp top 20"] = top_k(stages)
    rows = {}
    for work, (ours, theirs) in races.items():
        ratio = theirs.seconds / ours.seconds
        verdict = f"{ratio:.1f}x as fast" if ratio >= 1 else f"{1 / ratio:.1f}x as long"
        rows[work] = {"mwtsyn": ours, "Baseline": theirs, "Ratio": verdict}
    show("Work", rows)


def against_recipe(bench: Bench, folder: Path) -> dict[str, Race]:
    corpus, listed = bench.corpus("en-large"), bench.synonyms("en-pubmed")
    terms = {line.split("\t")[0] for line in listed.read_text("utf-8").splitlines()}
    (queries := folder / "queries.txt").write_text("\n".join(sorted(terms)), "utf-8")
    job = "run", corpus, "--references", listed, f"--set=ranking.model={held_out_model(bench)}"

    def ours(output: Path, *options: object) -> Cost:
        cost = bench.job(*job, "--output", output, *options)
        return replace(cost, map=Run.open(output).read("metrics")["map"][0].as_py())

    def theirs(budget: int) -> tuple[Cost, Cost]:
        """For the listed terms and for 20,000, from one training."""
        cost = measure(sys.executable, BASELINES / "recipe.py", corpus, listed, budget)
        cost.map, on_others = json.loads(cost.output)
        return replace(cost, seconds=cost.seconds - on_others), cost

    few, many = ours(folder / "few", "--queries", queries), ours(folder / "large")
    (their_few, their_many), (cut, _) = theirs(0), theirs(bench.config().embeddings.token_budget)
    return {
        f"`en-large`, {len(terms)} queries": (few, their_few),
        "`en-large`, 20,000 queries": (many, their_many),
        "`en-large`, against the recipe cut to our training budget": (few, cut),
    }


def written(build: Callable[[], DataFrame], times: int = 2) -> tuple[Cost, pa.Table]:
    """The last time counts, or whichever side ran first would pay for the JVM's compiling."""
    for _ in range(times):
        with tempfile.TemporaryDirectory() as folder:
            with watch() as cost:
                build().write.option("parquet.enable.dictionary", "false").parquet(f"{folder}/rows")
            rows = pq.read_table(f"{folder}/rows")
    return cost, rows


def require_equal(ours: pa.Table, keys: Array, counts: Array) -> None:
    found = sum_by_key(*(column.to_numpy() for column in ours.columns))
    np.testing.assert_array_equal(found, sum_by_key(keys, counts))


def cooccurrence(stages: Stages, arrays: DataFrame) -> Race:
    vocabulary, config = stages.vocabulary(), stages.config.contexts
    cost, ours = written(lambda: count_pairs(stages.corpus(), vocabulary, config, stages.buckets))
    baseline, theirs = written(lambda: explode.count_pairs(arrays, config.window))
    low, high, count = (column.to_numpy() for column in theirs.columns)
    require_equal(ours, to_key(low, high), count)
    return cost, baseline


def term_counts(stages: Stages, arrays: DataFrame) -> Race:
    vocabulary, length = stages.vocabulary(), stages.config.terms.max_length
    cost, ours = written(lambda: count_terms(stages.corpus(), vocabulary, length, stages.buckets))
    # Our ids are another hash, so the baseline warms up on a run that shows its words.
    _, theirs = written(lambda: explode.count_terms(arrays, length, hashed=False), times=1)
    baseline, hashed = written(lambda: explode.count_terms(arrays, length), times=1)
    np.testing.assert_array_equal(np.sort(hashed["count"]), np.sort(theirs["count"]))
    ids = np.full(len(theirs), empty_id(vocabulary.lang), np.uint64)
    for word in pad(theirs["words"]).T:
        ids = np.where(word == END_ID, ids, ids * vocabulary.shift[word] + vocabulary.value[word])
    require_equal(ours, ids.view(np.int64), theirs["count"].to_numpy())
    return cost, baseline


def top_k(stages: Stages) -> Race:
    """Ours is the whole Spark stage. The baseline is its loop alone, on a ready matrix."""
    terms, words, config = stages.terms(), stages.vocabulary(), stages.config.ranking
    queries, spark = best_multiword(terms, config.max_queries), stages.store.session.spark
    make, depth = METHODS["full-comp-sg"].maker(stages, queries), np.full(len(queries), config.top)
    cost, ours = written(lambda: rank(spark, "", make, queries, terms, depth, "en", stages.tasks))
    matrix, asked = (compose(t.content(words), stages.vectors("sg")) for t in (terms, queries))
    every = 10  # the loop's time follows the number of queries, so a sample will do
    matrix, sample = matrix[matrix.any(axis=1)], np.flatnonzero(asked.any(axis=1))[::every]
    with watch() as baseline:
        best = [recipe.top(asked[row], matrix, config.top + 1) for row in sample]
    baseline.seconds *= every
    # Terms with the same content words tie, so scores are compared. The first is the query's own.
    theirs = [matrix[rows[1:]] @ asked[row] for row, rows in zip(sample, best, strict=True)]
    scores = ours.to_pandas().pivot(index="query_id", columns="rank", values="score")
    np.testing.assert_allclose(scores.loc[queries.ids[sample]], theirs, atol=1e-5)
    return cost, baseline


def methods(bench: Bench) -> None:
    """Seconds for each method to rank 2,000 queries, once its tables exist."""
    english = generated.write(bench.texts("en-large"), bench.work / "generated", 10)
    rows = {name: {} for name in METHODS}
    options = "--methods", ",".join(METHODS), "--set=ranking.max_queries=2000"
    for lang, inputs in {"fr": [bench.corpus("fr-breast-cancer")], "en": english}.items():
        with bench.scratch() as output:
            bench.job("run", *inputs, "--output", output, "--lang", lang, *options)
            for name, row in rows.items():
                row[lang] = Run.open(output).manifest["timings"][f"ranking_{name}"]
    show("Method", rows)


def formats(bench: Bench) -> None:
    """Listing, reading and analysis of each input format, in a warm session."""
    spark, rows = start(1 << 26), {}
    for name, files in format_cases("".join(bench.texts("en-large"))):
        with bench.scratch() as folder, bench.scratch() as output:
            for file, content in files.items():
                with xopen(folder / file, "wb") as stream:
                    stream.write(content)
            job = open_stages(folder, output, "latest", bench.config(), spark)
            with watch() as cost, job as stages:
                words = sum(outcome.words for outcome in stages.paragraphs().outcomes)
        rows[name] = {"Seconds per million words": 1e6 * cost.seconds / words}
    show("Input", rows)


def format_cases(text: str) -> Iterator[tuple[str, dict[str, bytes]]]:
    """Formats get a tenth of the text, in two files or a file a page. Hard shapes get it all."""
    lines = [line for line in text.splitlines() if line]
    documents = list(enumerate(lines[at : at + 10] for at in range(0, len(lines), 100)))

    def halves(suffix: str, encode: Callable[[int, list[str]], bytes]) -> dict[str, bytes]:
        return {f"{h}.{suffix}": b"".join(encode(*d) for d in documents[h::2]) for h in (0, 1)}

    def conllu(_: int, some: list[str]) -> bytes:
        row = "{0}\t{1}\t{1}\tNOUN\t_\t_\t_\t_\t_\t_\n".format
        sentences = ("".join(row(*word) for word in enumerate(line.split(), 1)) for line in some)
        return "\n".join(["# newdoc", *sentences, ""]).encode()

    plain = ("warm-up.txt", "txt", "txt.gz", "txt.bz2", "txt.xz", "txt.zst")
    for suffix, encode in {
        **dict.fromkeys(plain, lambda _, some: "\n".join([*some, ""]).encode()),
        "jsonl": lambda _, some: json.dumps({"text": "\n".join(some)}).encode() + b"\n",
        "warc": lambda n, some: crawls.response(f"https://example.org/{n}", crawls.page(some, n)),
        "wet": lambda n, some: crawls.conversion(f"https://example.org/{n}", "\n".join(some)),
        "conllu": conllu,
    }.items():
        yield suffix, halves(suffix, encode)
    texts = pd.DataFrame({"text": ["\n".join(some) for _, some in documents]})
    yield "parquet", {f"{h}.parquet": texts[h::2].to_parquet(index=False) for h in (0, 1)}
    yield "html", {f"{n}.html": crawls.page(some, n).encode() for n, some in documents}
    yield "One gzip file", {"all.gz": text.encode()}
    yield "One line", {"all.txt": " ".join(lines).encode()}
    tiny = lines[:: len(lines) // 50_000 or 1][:50_000]
    yield f"{len(tiny):,} files", {f"{n}.txt": line.encode() for n, line in enumerate(tiny)}


def interfaces(bench: Bench) -> None:
    """One job as a command, through spark-submit and from Python."""
    corpus, script = bench.corpus("fr-breast-cancer"), ("spark-submit", ROOT / "jobs" / "run.py")
    with bench.scratch() as folder:
        command = bench.job("run", corpus, "--lang=fr", "--output", folder / "command")
        submit = bench.job(corpus, "--lang=fr", "--output", folder / "submit", program=script)
        with watch() as python:
            mwtsyn_spark.run(corpus, folder / "python", lang="fr", settings=bench.settings)
    show("Job", {"fr-breast-cancer": {"Command": command, "Python": python, "Submitted": submit}})


def nightly(bench: Bench) -> None:
    """An idle rerun, and the reading of 2 files that are added to 40."""
    with bench.scratch() as folder:
        job = "run", bench.corpus("en-wind"), "--output", folder / "wind"
        _, idle = bench.job(*job), bench.job(*job)
        lines = "".join(bench.texts("en-large")).encode().splitlines(keepends=True)
        files = [folder / f"{number:02}.txt.gz" for number in range(42)]
        for number, file in enumerate(files):
            file.write_bytes(gzip.compress(b"".join(lines[number :: len(files)]), 1))
        # A process for each night, so that the second finds no warm JVM.
        with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
            _, added = pool.map(partial(read, bench, folder / "large"), [files[:40], files])
    show("Night", {"Idle": {"Seconds": idle.seconds}, "5% more files": {"Seconds": added}})


def read(bench: Bench, output: Path, files: list[Path]) -> float:
    with open_stages(files, output, "latest", bench.config(), None) as stages:
        stages.paragraphs()
        stages.store.publish("latest", {}, {})
        return stages.store.progress.seconds["paragraphs"]


def grid(bench: Bench) -> None:
    """The whole of `mwtsyn grid`, against a loop that only trains the same cells."""
    corpus, file = bench.data / "en-wind" / "lemmatised", ROOT / "conf" / "paper.toml"
    cut = {"grid.methods": "full-comp-sg,semi-comp-sg", "grid.dimensions": "50,100,200"}
    bench = replace(bench, settings=cut | {"grid.seeds": "1"} | bench.settings)
    config, listed = load(file, bench.settings), bench.synonyms("en-wind")
    with bench.scratch() as to:
        whole = bench.job("grid", corpus, "--output", to, "--references", listed, "--config", file)
        with open_stages(corpus, to, "grid", config, None) as stages:
            (text, _), shared = stages.training_text(False)[1].value, stages.training_config()
    with watch() as loop:
        for cell in (cells := plan(["sg"], config)):
            train(text, cell.model, cell.settings(shared))
    seconds = {"Grid": whole.seconds, "Loop": loop.seconds, "Ratio": whole.seconds / loop.seconds}
    show("Seconds", {f"{len(cells)} cells": seconds}, digits=2)


if __name__ == "__main__":
    recipe_too = {"action": "store_true", "help": "add en-large, against the paper's recipe"}
    main([baselines, methods, formats, interfaces, nightly, grid], {"--full": recipe_too})
