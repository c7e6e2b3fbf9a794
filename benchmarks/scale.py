"""The default job on 200 million generated words, and on a tenth of them.

python benchmarks/scale.py DATA WORK
"""

import os
import shutil
import sys
from pathlib import Path

import event_log
import generated
import pandas as pd
from measure import mwtsyn

from mwtsyn_spark.store.runs import Run

FILES = 100
_BOUNDED = ["vectors_sg", "encoded", "ranking_fusion"]


def run(files: list[Path], folder: Path) -> pd.Series:
    """Microseconds a word: of each table's tasks, and of the whole job."""
    shutil.rmtree(folder, ignore_errors=True)
    (logs := folder / "events").mkdir(parents=True)
    logging = {
        "enabled": "true",
        "dir": logs.as_uri(),
        "compress": "false",
        "rolling.enabled": "false",
    }
    options = [f"--conf spark.eventLog.{key}={value}" for key, value in logging.items()]
    os.environ["PYSPARK_SUBMIT_ARGS"] = " ".join([*options, "pyspark-shell"])
    cost = mwtsyn("run", *files, "--output", folder / "out")
    words, log = Run.open(folder / "out").manifest["counts"]["words"], next(logs.glob("[!.]*"))
    print(cost.output, event_log.describe(log, cost.seconds), sep="\n")
    print(f"{cost}; the Python driver {cost.root_gib:.1f} GiB\n", flush=True)
    seconds = event_log.tasks(log).groupby("table")["seconds"].sum()
    seconds["tables that follow the corpus"] = seconds.drop(_BOUNDED).sum()
    seconds["whole job, wall time"] = cost.seconds
    return 1e6 * seconds / words


def main(data: Path, work: Path) -> None:
    files = generated.write(data / "en-large" / "corpus", work / "generated", FILES)
    tenth, whole = run(files[: FILES // 10], work / "tenth"), run(files, work / "whole")
    table = pd.DataFrame({"tenth": tenth, "whole": whole, "ratio": whole / tenth})
    print("Microseconds a word", table.round(2).to_string(), sep="\n")


if __name__ == "__main__":
    main(*(Path(argument).absolute() for argument in sys.argv[1:]))
