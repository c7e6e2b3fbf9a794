"""The grid's time, against that of training the same cells one after another.

    python benchmarks/grid_speed.py DATA/en-wind/lemmatised DATA/en-wind/synonyms.tsv [key=value]...

The grid is the whole `mwtsyn grid` command on an empty folder: Spark's start, the corpus tables,
12 skip-gram cells of conf/paper.toml, scoring and the plot. The loop only trains.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from mwtsyn_spark.config import load
from mwtsyn_spark.embeddings.word2vec import train
from mwtsyn_spark.stages.grid_cells import plan
from mwtsyn_spark.stages.jobs import open_stages
from mwtsyn_spark.store.runs import Run

PAPER = Path(__file__).parents[1] / "conf" / "paper.toml"


def main(corpus: str, references: str, *overrides: str) -> None:
    settings = {"grid.methods": "full-comp-sg,semi-comp-sg", "grid.seeds": "1"}
    settings |= dict(override.split("=", 1) for override in overrides)
    config = load(PAPER, settings)
    with tempfile.TemporaryDirectory() as output:
        command = [sys.executable, "-m", "mwtsyn_spark", "grid", corpus, "--output", output]
        command += ["--references", references, "--config", str(PAPER)]
        command += [f"--set={key}={value}" for key, value in settings.items()]
        started = time.monotonic()
        subprocess.run(command, check=True)
        grid = time.monotonic() - started
        with open_stages(corpus, output, "grid", config, None) as stages:
            text, _ = stages.training_text(False)[1].value
            shared = stages.training_config()
        cells = plan(["sg"], config)
        assert len(cells) == Run.open(output, "grid").manifest["counts"]["cells"]
    started = time.monotonic()
    for cell in cells:
        train(text, cell.model, cell.settings(shared))
    loop = time.monotonic() - started
    print(f"{len(cells)} cells: grid {grid:.0f} s, loop {loop:.0f} s, ratio {grid / loop:.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
