"""Run a command, then report its wall time and the peak memory of its whole process tree.

    python benchmarks/measure.py mwtsyn run CORPUS --output OUT

Memory is the largest sum over the driver, the JVM and the Python workers, sampled each second.
On Linux it is proportional set size, so pages that forked workers share are counted once.
"""

import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil

_INTERVAL = 1


@dataclass
class Cost:
    seconds: float = 0
    gib: float = 0
    root_gib: float = 0
    """Of the first process alone: for `mwtsyn run`, the Python driver."""
    output: str = ""

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.gib:.1f} GiB"


@contextmanager
def watch(pid: int | None = None) -> Iterator[Cost]:
    """The cost of the block to a process and its children. By default, to this one."""
    cost, root, done = Cost(), psutil.Process(pid), threading.Event()

    def sample() -> None:
        with suppress(psutil.Error):
            while True:
                sizes = list(map(_gib, (root, *root.children(recursive=True))))
                cost.gib, cost.root_gib = max(cost.gib, sum(sizes)), max(cost.root_gib, sizes[0])
                if done.wait(_INTERVAL):
                    return

    threading.Thread(target=sample, daemon=True).start()
    start = time.monotonic()
    try:
        yield cost
    finally:
        cost.seconds = time.monotonic() - start
        done.set()


def measure(*command: object) -> Cost:
    arguments = list(map(str, command))
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as child:
        with watch(child.pid) as cost:
            cost.output = child.communicate()[0]
        if child.returncode:
            raise subprocess.CalledProcessError(child.returncode, arguments)
    return cost


def mwtsyn(*arguments: object) -> Cost:
    return measure(sys.executable, "-m", "mwtsyn_spark", *arguments)


def _gib(process: psutil.Process) -> float:
    try:
        memory = process.memory_full_info()
    except psutil.Error:  # workers come and go
        return 0
    return getattr(memory, "pss", memory.rss) / 2**30


if __name__ == "__main__":
    measured = measure(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
    print(measured.output, measured, sep="")
