"""The driver is killed at seeded moments. `make check-kills` runs 20 of them."""

import json
import os
import random
import shutil
import signal
import subprocess
import sys
import time

import pyarrow.parquet as pq
import pytest
import samples
from crawls import rankings

import mwtsyn_spark
from mwtsyn_spark.store.runs import Run

KILLS = int(os.environ.get("KILLS", 2))


@pytest.fixture(scope="module")
def night(spark, english_run, english_corpus, tmp_path_factory):
    """Tonight's inputs, their run from scratch, and the function that makes it."""
    added = samples.write_corpus(tmp_path_factory.mktemp("added"), samples.english(300, seed=1), 1)

    def run(output):
        inputs = [english_corpus, added]
        options = {"methods": "full-comp-sg", "settings": samples.QUICK, "spark": spark}
        return mwtsyn_spark.run(inputs, output, **options)

    return [english_corpus, added], run(tmp_path_factory.mktemp("clean")), run


@pytest.mark.parametrize("seed", range(KILLS))
def test_a_killed_run_leaves_the_last_one_and_resumes(night, english_run, tmp_path, seed):
    inputs, clean, rerun = night
    output = shutil.copytree(english_run.output, tmp_path / "out", symlinks=True)
    # A moment is a stage and a share of its time, so that it means the same on any machine.
    timings = clean.manifest["timings"]
    stages = sorted(timings.keys() - {"total", "decisions"})
    stage = random.Random(0).sample(stages, len(stages))[seed % len(stages)]
    delay = random.Random(seed).uniform(0, 1.2 * timings[stage] + 0.1)
    command = [sys.executable, "-m", "mwtsyn_spark", "run", *inputs, "--output", output]
    command += ["--methods=full-comp-sg", *(f"--set={k}={v}" for k, v in samples.QUICK.items())]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, process_group=0) as job:
        lines = []
        for line in job.stderr:
            lines.append(line)
            if line == f"{stage}: started\n":
                time.sleep(delay)
                os.killpg(job.pid, signal.SIGKILL)
                break
    assert job.returncode == -signal.SIGKILL, "".join(lines)

    survivor = Run.open(output)
    assert rankings(survivor) in (rankings(english_run), rankings(clean))
    for table, path in survivor.manifest["tables"].items():
        written = json.loads((output / path).with_name("done.json").read_text())["facts"]["rows"]
        assert pq.read_table(output / "latest" / table).num_rows == written

    resumed = rerun(output)
    assert rankings(resumed) == rankings(clean)
    finished = {line.partition(":")[0] for line in lines if ": done" in line}
    assert resumed.unchanged or not finished & set(resumed.manifest["timings"])
