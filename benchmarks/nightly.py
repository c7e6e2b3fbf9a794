"""The figures of docs/operations.md.

    python benchmarks/nightly.py idle DATA/en-wind/corpus [key=value]...
    python benchmarks/nightly.py added DATA/en-large/corpus

idle:  the whole command on an empty folder, then again, beside the time to start and stop Spark.
added: the text is dealt into 42 files. Reading and analysis of 40 of them, then of the other 2,
       each in a new process, without Spark's start.
"""

import gzip
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from xopen import xopen

from mwtsyn_spark.config import load
from mwtsyn_spark.stages.jobs import open_stages

START = "from mwtsyn_spark.spark.session import start; s = start(); s.range(1).count(); s.stop()"


def timed(*arguments: str) -> float:
    started = time.monotonic()
    subprocess.run([sys.executable, *arguments], check=True, stdout=sys.stderr)
    return time.monotonic() - started


def idle(corpus: str, *settings: str) -> None:
    with tempfile.TemporaryDirectory() as output:
        command = ["-m", "mwtsyn_spark", "run", corpus, "--output", output]
        command += [f"--set={setting}" for setting in settings]
        spark, full, again = timed("-c", START), timed(*command), timed(*command)
    print(f"Spark, started for one empty job, {spark:.1f} s")
    print(f"full run {full:.1f} s: {full / spark:.1f} start-ups")
    print(f"idle run {again:.1f} s: {again / full:.2f} of a full run")


def added(corpus: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        parts = [Path(folder, f"{number:02}.txt.gz") for number in range(42)]
        with ExitStack() as stack:
            files = [stack.enter_context(gzip.open(part, "wb", 1)) for part in parts]
            for file in sorted(Path(corpus).iterdir()):
                for number, line in enumerate(stack.enter_context(xopen(file, "rb"))):
                    files[number % len(files)].write(line)
        command = [sys.executable, __file__, "read", f"{folder}/out"]
        first, second = (
            float(subprocess.check_output([*command, *map(str, parts[:count])]))
            for count in (40, 42)
        )
    print(f"40 files {first:.1f} s, 2 more {second:.1f} s: {second / first:.2f} of the first time")


def read(output: str, *files: str) -> None:
    with open_stages(files, output, "latest", load(None), None) as stages:
        stages.paragraphs()
        stages.store.publish("latest", {}, {})
        print(stages.store.progress.seconds["paragraphs"])


if __name__ == "__main__":
    {"idle": idle, "added": added, "read": read}[sys.argv[1]](*sys.argv[2:])
