"""What happens as the corpus grows?"""

import json
import os
import re
import shutil
from pathlib import Path
from unittest.mock import patch

import generated
import numpy as np
import pandas as pd
from harness import Bench, main, show
from quality import held_out_model

import mwtsyn_spark
from mwtsyn_spark.corpus.vocabulary import count_words
from mwtsyn_spark.evaluation.examples import id_pairs
from mwtsyn_spark.evaluation.metrics import References
from mwtsyn_spark.fusion import knowledge, retrieval
from mwtsyn_spark.stages import fusion_stages
from mwtsyn_spark.stages.jobs import open_stages
from mwtsyn_spark.text.lists import read_pairs

BOUNDED = ["vectors_sg", "encoded", "ranking_fusion"]  # by a setting, whatever the corpus's size
_WRITE = re.compile(r"Arguments: \S+/tables/([\w-]+)-\w+/\w+, false, Parquet")


def growth(bench: Bench) -> None:
    """The default job on 200 million generated words, and on a tenth of them."""
    files, rows = generated.write(bench.texts("en-large"), bench.work / "generated", 100), {}
    for name, some in {"tenth": files[:10], "whole": files}.items():
        shutil.rmtree(folder := bench.work / "scale" / name, ignore_errors=True)
        (logs := folder / "events").mkdir(parents=True)
        logging = "enabled=true", f"dir={logs.as_uri()}", "compress=false", "rolling.enabled=false"
        options = " ".join(f"--conf spark.eventLog.{option}" for option in logging)
        with patch.dict(os.environ, PYSPARK_SUBMIT_ARGS=f"{options} pyspark-shell"):
            cost = bench.job("run", *some, "--output", folder / "out")
        print(cost.output)
        show_skew(found := tasks(next(logs.glob("[!.]*"))))
        with open_stages(some, folder / "out", "latest", bench.config(), None) as stages:
            words, distinct = stages.words(), count_words(stages.kept(), "en").count()
        times = np.concatenate([found["start"], found["end"]])
        running = np.cumsum(np.repeat([1, -1], len(found))[np.argsort(times)])
        parallel = np.diff(np.sort(times))[running[:-1] > 1].sum()
        rows[name] = {
            "Words": f"{words:,} ({distinct:,} distinct)",
            "Cost": f"{cost} (the Python driver {cost.driver_gib:.1f})",
            "µs a word": 1e6 * cost.seconds / words,
            "Task µs a word": 1e6 * found["seconds"][~found["table"].isin(BOUNDED)].sum() / words,
            "Serial share": f"{1 - parallel / cost.seconds:.0%}",
        }
    show("Run", rows)


def tasks(log: Path) -> pd.DataFrame:
    """Each with the table that it went to build. The jobs that write none are "other"."""
    written, table_of, rows = {}, {}, []
    for event in map(json.loads, log.read_text("utf-8").splitlines()):
        if found := _WRITE.search(event.get("physicalPlanDescription", "")):
            written[str(event["executionId"])] = found[1]
        elif event["Event"] == "SparkListenerJobStart":
            table = written.get(event["Properties"].get("spark.sql.execution.id"), "other")
            table_of |= dict.fromkeys(event["Stage IDs"], table)
        elif event["Event"] == "SparkListenerTaskEnd":
            stage, info = event["Stage ID"], event["Task Info"]
            read = event["Task Metrics"]["Shuffle Read Metrics"]
            shuffled = read["Local Bytes Read"] + read["Remote Bytes Read"]
            times = info["Launch Time"] / 1000, info["Finish Time"] / 1000
            rows.append((table_of[stage], stage, *times, times[1] - times[0], shuffled))
    return pd.DataFrame(rows, columns=["table", "stage", "start", "end", "seconds", "shuffled"])


def show_skew(found: pd.DataFrame) -> None:
    """Of the stages with over 1% of all task time."""
    rows = {}
    for (stage, table), some in found.groupby(["stage", "table"]):
        if (seconds := some["seconds"].sum()) > 0.01 * found["seconds"].sum():
            skew = some["shuffled"].max() / (some["shuffled"].median() or np.nan)
            rows[f"{stage}, {table}"] = {"Seconds": seconds, "Largest read over the median": skew}
    show("Stage", rows, digits=2)


def shortcuts(bench: Bench) -> None:
    """MAP on en-large under the given settings, and what each narrowing of the search loses."""
    corpus, listed = bench.corpus("en-large"), bench.synonyms("en-pubmed")
    # One query beside the list's: that would empty a default run's thesaurus, so it is kept apart.
    output, methods = bench.work / "shortcuts", "fusion,full-comp-sg"
    settings = {"ranking.model": held_out_model(bench), "ranking.max_queries": 1} | bench.settings
    run = mwtsyn_spark.run(corpus, output, references=listed, methods=methods, settings=settings)
    scored = (row for row in run.read("metrics").to_pylist() if row["protocol"] == "open")
    show("Method", {row["method"]: {"MAP": row["map"]} for row in scored})
    with open_stages(corpus, output, "latest", bench.config(), None) as stages:
        references, terms = References.match(read_pairs(listed), stages.match), stages.terms()
        queries, pairs = references.queries.by_id(), id_pairs(references)
        known = fusion_stages.knowledge(stages, queries)

    def shortlisted() -> list[bool]:
        space = knowledge.Space(terms, known)
        found = retrieval.Retrieval(space)(space.describe_queries(queries))
        offered = set(zip(queries.ids[found.query], space.pool.terms.ids[found.slot], strict=True))
        return [tuple(pair) in offered for pair in pairs]

    with patch.dict(knowledge._AXES, dict.fromkeys(knowledge._AXES, 10_000)):
        on_all_axes = shortlisted()
    kept = {
        f"The corpus's {len(terms):,} terms": np.isin(pairs[:, 1], terms.ids),
        f"The pool of {len(known.pool):,}": np.isin(pairs[:, 1], terms.ids[known.pool]),
        "The shortlist, if searched on all axes": on_all_axes,
        "The shortlist": shortlisted(),
    }
    shares = {name: len(set(pairs[rows, 0])) / len(queries) for name, rows in kept.items()}
    show("Among", {name: {"Terms with a synonym": f"{s:.1%}"} for name, s in shares.items()})


if __name__ == "__main__":
    main([growth, shortcuts], {})
