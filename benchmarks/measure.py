"""Run a command, then report its wall time and the peak memory of its whole process tree.

    python benchmarks/measure.py mwtsyn run CORPUS --output OUT

Memory is the largest sum over the driver, the JVM and the Python workers, sampled twice a second.
On Linux it is proportional set size, so pages that forked workers share are counted once.
"""

import subprocess
import sys
import time
from contextlib import suppress

import psutil

_INTERVAL = 0.5


def tree_memory(root: psutil.Process) -> int:
    total = 0
    with suppress(psutil.Error):
        for process in (root, *root.children(recursive=True)):
            with suppress(psutil.Error):  # workers come and go
                memory = process.memory_full_info()
                total += getattr(memory, "pss", memory.rss)
    return total


def main(command: list[str]) -> int:
    start, peak = time.monotonic(), 0
    with subprocess.Popen(command) as child:
        root = psutil.Process(child.pid)
        while child.returncode is None:
            peak = max(peak, tree_memory(root))
            with suppress(subprocess.TimeoutExpired):
                child.wait(_INTERVAL)
    seconds = time.monotonic() - start
    print(f"wall {seconds:.1f} s, peak memory {peak / 2**30:.2f} GiB, exit {child.returncode}")
    return child.returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if sys.argv[1:] else __doc__)
