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
from mwtsyn_spark.outputs import Run
from mwtsyn_spark.pipeline.run import open_stages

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


def large_jobs(data: Path, model: Path, scratch: Path) -> None:
    corpus, references = data / "en-large" / "corpus", data / "en-pubmed" / "synonyms.tsv"
    terms = {line.split("\t")[0] for line in references.read_text("utf-8").splitlines()}
    (queries := scratch / "queries.txt").write_text("\n".join(sorted(terms)), "utf-8")

    def ours(name: str, *extra: object) -> tuple[Cost, float]:
        options = "--references", references, f"--set=ranking.model={model}", *extra
        cost = mwtsyn("run", corpus, "--output", scratch / name, *options)
        return cost, Run.open(scratch / name).read("metrics")["map"][0].as_py()

    def recipe(*budget: int) -> tuple[Cost, float, float]:
        cost = measure(sys.executable, BASELINES / "recipe.py", corpus, references, *budget)
        print(cost.output, file=sys.stderr)
        result = json.loads(cost.output)
        listed_only = replace(cost, seconds=cost.seconds - result["seconds"].get("rank_others", 0))
        return listed_only, cost.seconds, result["map"]

    (few, few_map), (many, many_map) = ours("few", "--queries", queries), ours("large")
    cut, _, cut_map = recipe(EmbeddingsConfig().token_budget)
    show("en-large, recipe cut to our budget", few, cut, f"; MAP {few_map:.1f}, {cut_map:.1f}")
    whole, seconds, theirs = recipe()
    show(f"en-large, {len(terms)} queries", few, whole, f"; MAP {few_map:.1f}, {theirs:.1f}")
    whole = replace(whole, seconds=seconds)
    show("en-large, 20,000 queries", many, whole, f"; MAP {many_map:.1f}, {theirs:.1f}")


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
            large_jobs(options.data, held_out_model(options.data, options.work), scratch)
        single_stages(options.data / "en-large" / "corpus", scratch / "large", scratch)


if __name__ == "__main__":
    main()
