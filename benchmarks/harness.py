"""What the benchmarks share: their command line, their folders, their tables and their clock."""

import argparse
import gzip
import math
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

import psutil

from mwtsyn_spark.config import Config, load

ROOT = Path(__file__).absolute().parents[1]
MWTSYN = sys.executable, "-m", "mwtsyn_spark"
sys.path.append(str(ROOT / "tests"))
crawls = import_module("crawls")  # the tests' writer of web archives


@dataclass(frozen=True)
class Bench:
    data: Path
    work: Path
    settings: dict[str, str]

    def corpus(self, name: str) -> Path:
        return self.data / name / "corpus"

    def texts(self, name: str) -> list[str]:
        files = sorted(self.corpus(name).glob("*.gz"))
        return [gzip.decompress(file.read_bytes()).decode() for file in files]

    def synonyms(self, name: str) -> Path:
        return self.data / name / "synonyms.tsv"

    def config(self, lang: str = "en") -> Config:
        return load(None, self.settings, {"lang": lang})

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """An empty folder, for what is timed: it must find nothing to reuse."""
        self.work.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.work) as folder:
            yield Path(folder)

    def job(self, *arguments: object, program: Sequence[object] = MWTSYN) -> "Cost":
        """Measures a command that takes the settings, such as `run`."""
        return measure(*program, *arguments, *(f"--set={k}={v}" for k, v in self.settings.items()))


def main(commands: list[Callable[..., None]], arguments: dict[str, dict[str, Any]]) -> None:
    """Each function is a subcommand. It gets a Bench, and those `arguments` that it names."""
    parser = argparse.ArgumentParser(description=sys.modules["__main__"].__doc__)
    parsers = parser.add_subparsers(required=True)
    for command in commands:
        own = parsers.add_parser(command.__name__, help=command.__doc__)
        own.set_defaults(command=command)
        own.add_argument("--data", type=Path, default="data", help="has SET/corpus for each set")
        own.add_argument("--work", type=Path, default="out", help="keeps what can be reused")
        own.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
        for name, keywords in arguments.items():
            if name.lstrip("-") in command.__annotations__:
                own.add_argument(name, **keywords)
    given = vars(parser.parse_args())
    settings = dict(pair.partition("=")[::2] for pair in given.pop("set"))
    bench = Bench(given.pop("data").absolute(), given.pop("work").absolute(), settings)
    os.environ["DATA"] = str(bench.data)  # as training/corpora.toml names it
    given.pop("command")(bench, **given)


def show(corner: str, rows: Mapping[str, Mapping[str, Any]], digits: int = 1) -> None:
    """Prints a Markdown table, from each row's cells by column."""

    def cell(value: Any) -> str:
        if isinstance(value, float):
            return "-" if math.isnan(value) else f"{value:,.{digits}f}"
        return f"{value:,}" if isinstance(value, int) else str(value)

    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    print(f"| {' | '.join([corner, *columns])} |\n|---|{'--:|' * len(columns)}")
    for label, row in rows.items():
        print(f"| {' | '.join([label, *(cell(row.get(column, '-')) for column in columns)])} |")
    print(flush=True)


@dataclass
class Cost:
    seconds: float = 0
    gib: float = 0  # the peak sum over a process and its children, sampled each second
    driver_gib: float = 0
    output: str = ""
    map: float | None = None

    def __str__(self) -> str:
        quality = "" if self.map is None else f", MAP {self.map:.1f}"
        return f"{self.seconds:.1f} s, {self.gib:.1f} GiB{quality}"


@contextmanager
def watch(pid: int | None = None) -> Iterator[Cost]:
    """The cost of the block to a process and its children. By default, to this one."""
    cost, root, done = Cost(), psutil.Process(pid), threading.Event()

    def sample() -> None:
        while not done.is_set():
            with suppress(psutil.Error):
                sizes = list(map(_gib, (root, *root.children(recursive=True))))
                cost.gib = max(cost.gib, sum(sizes))
                cost.driver_gib = max(cost.driver_gib, sizes[0])
            done.wait(1)

    threading.Thread(target=sample, daemon=True).start()
    start = time.monotonic()
    yield cost
    cost.seconds = time.monotonic() - start
    done.set()


def measure(*command: object) -> Cost:
    child = subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True)
    with watch(child.pid) as cost:
        cost.output = child.communicate()[0]
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, child.args)
    return cost


def _gib(process: psutil.Process) -> float:
    with suppress(psutil.Error):  # workers come and go
        memory = process.memory_full_info()
        # Linux's proportional size counts once the pages that forked workers share.
        return getattr(memory, "pss", memory.rss) / 2**30
    return 0
