"""How jobs on one output know of each other, without a lock.

runs/JOB.claims       the tables of a job that has not published, safe from pruning
runs/JOB.claims.NAME  the run that a job which started later has published as NAME
"""

import re
import threading
import uuid
from contextlib import suppress

from mwtsyn_spark.io import locations
from mwtsyn_spark.store.manifests import JOBS

JOB = re.compile(r"[0-9a-f]{32}\.claims")
FILES = rf"{JOB.pattern}(\.({'|'.join(JOBS)}))?"


class Claims:
    def __init__(self, root: str) -> None:
        self._folder = f"{root}/runs"
        self._file = f"{self._folder}/{uuid.uuid4().hex}.claims"
        self._keys: set[str] = set()
        self._earlier: set[str] = set()
        self._lock = threading.Lock()

    def begin(self) -> None:
        """Before the input is listed. It looks first, so no two jobs each precede the other."""
        self._earlier = self._under_way()
        locations.write(self._file, b"")

    def add(self, key: str) -> None:
        with self._lock:
            if key not in self._keys:
                self._keys.add(key)
                locations.write(self._file, "\n".join(sorted(self._keys)).encode())

    def overtake(self, name: str, run_id: str) -> None:
        """Tell the jobs that started before this one that their input is out of date."""
        for job in self._earlier and self._earlier & self._under_way():
            locations.write(f"{self._folder}/{job}.{name}", run_id.encode())

    def overtaken_by(self, name: str) -> str | None:
        with suppress(FileNotFoundError):
            return locations.read(f"{self._file}.{name}").decode()
        return None

    def release(self) -> None:
        """From here on, only a manifest keeps this job's tables from being pruned."""
        ours = {self._file, *(f"{self._file}.{name}" for name in JOBS)}
        for file in ours & {f"{self._folder}/{e.name}" for e in locations.entries(self._folder)}:
            locations.remove(file)

    def _under_way(self) -> set[str]:
        names = (entry.name for entry in locations.entries(self._folder))
        return set(filter(JOB.fullmatch, names))
