"""Each piece of work beside its baseline: time, peak memory, and their ratio.

    python benchmarks/speed.py DATA WORK [--full]

--full adds the whole job on en-large, against the paper's recipe.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import stages
from baselines import plain
from held_out import held_out_model
from measure import Cost, measure, mwtsyn

from mwtsyn_spark.config import EmbeddingsConfig, load
from mwtsyn_spark.stages.jobs import open_stages
from mwtsyn_spark.store.runs import Run

LARGE, REFERENCES = "en-large/corpus", "en-pubmed/synonyms.tsv"
BASELINES = Path(__file__).with_name("baselines")


def show(work: str, ours: Cost, baseline: Cost, remark: str = "") -> None:
    ratio = baseline.seconds / ours.seconds
    verdict = f"{ratio:.1f}x as fast" if ratio >= 1 else f"{1 / ratio:.1f}x as long"
    print(f"| {work} | {ours} | {baseline} | {verdict}{remark} |", flush=True)


def small_job(data: Path, scratch: Path) -> None:
    def median(name: str, run: Callable[[Path], Cost]) -> Cost:
        costs = [run(scratch / f"{name}-{number}") for number in range(3)]
        return sorted(costs, key=lambda cost: cost.seconds)[1]

    ours = median("wind", partial(mwtsyn, "run", data / "en-wind" / "corpus", "--output"))
    for options in ("stock", "tuned"):
        one_row = partial(measure, sys.executable, BASELINES / "one_row.py", options)
        show(
            f"en-wind, whole job, against one row on {options} Spark",
            ours,
            median(options, one_row),
        )


def single_stages(corpus: Path, output: Path, scratch: Path) -> None:
    with open_stages(corpus, output, "latest", load(None), None) as built:
        built.vectors_table("sg")
        plain.prepare(built.corpus(), built.vocabulary()).write.parquet(f"{scratch}/arrays")
        arrays = built.store.session.spark.read.parquet(f"{scratch}/arrays")
        show("Co-occurrence counts", *stages.cooccurrence(built, arrays))
        show("Term counts", *stages.term_counts(built, arrays))
        show("Full-Comp top-k, 20,000 queries", *stages.top_k(built))


def large_job(data: Path, model: Path, output: Path, *options: object) -> tuple[Cost, float]:
    """Its cost and MAP."""
    lists = "--references", data / REFERENCES, *options
    cost = mwtsyn("run", data / LARGE, "--output", output, f"--set=ranking.model={model}", *lists)
    print(cost, file=sys.stderr)
    return cost, Run.open(output).read("metrics")["map"][0].as_py()


def recipe(data: Path, budget: int = 0) -> tuple[Cost, Cost, float]:
    """Its cost for the listed terms and for 20,000, from one training, and its MAP."""
    cost = measure(sys.executable, BASELINES / "recipe.py", data / LARGE, data / REFERENCES, budget)
    print(cost.output, file=sys.stderr)
    result = json.loads(cost.output)
    listed = replace(cost, seconds=cost.seconds - result["seconds"].get("rank_others", 0))
    return listed, cost, result["map"]


def full(data: Path, model: Path, scratch: Path) -> None:
    terms = {line.split("\t")[0] for line in (data / REFERENCES).read_text("utf-8").splitlines()}
    (queries := scratch / "queries.txt").write_text("\n".join(sorted(terms)), "utf-8")
    few, few_map = large_job(data, model, scratch / "few", "--queries", queries)
    many, many_map = large_job(data, model, scratch / "large")
    single_stages(data / LARGE, scratch / "large", scratch)
    listed, whole, theirs = recipe(data)
    show(f"en-large, {len(terms)} queries", few, listed, f"; MAP {few_map:.1f} to {theirs:.1f}")
    show("en-large, 20,000 queries", many, whole, f"; MAP {many_map:.1f} to {theirs:.1f}")
    cut, _, theirs = recipe(data, EmbeddingsConfig().token_budget)
    show("en-large, recipe cut to our budget", few, cut, f"; MAP {few_map:.1f} to {theirs:.1f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--full", action="store_true")
    options = parser.parse_args()
    print("| Work | mwtsyn | Baseline | Ratio |\n|---|--:|--:|---|")
    options.work.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=options.work) as folder:
        scratch = Path(folder).absolute()
        small_job(options.data, scratch)
        if options.full:
            full(options.data, held_out_model(options.data, options.work), scratch)
        else:
            single_stages(options.data / LARGE, scratch / "large", scratch)


if __name__ == "__main__":
    main()
