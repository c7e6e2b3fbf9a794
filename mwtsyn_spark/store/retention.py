"""Removing old runs, and the tables that nothing uses. Only names that we write are deleted."""

import os
import re
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime

from mwtsyn_spark.config import RetentionConfig
from mwtsyn_spark.io import locations
from mwtsyn_spark.store import claims
from mwtsyn_spark.store.manifests import JOBS
from mwtsyn_spark.store.runs import Run, kept_runs, published, read_marker, run_ids

_PART = r"part-\d{5,}(-[0-9a-f-]{36})?[\w.-]*\.parquet"
_KEY = re.compile(r"[\w.-]+-[0-9a-f]{16}")
_ATTEMPT = re.compile(r"[0-9a-f]{12}")
_WRITTEN = re.compile(rf"_temporary|\.?({_PART}|_SUCCESS)(\.crc)?")
_DRAFT = r"(\.[0-9a-f]{32}\.tmp)"
_CLAIMS = re.compile(rf"{claims.FILES}{_DRAFT}?")


def prune(root: str, config: RetentionConfig) -> None:
    """Safe beside a running job, which claims a table before it looks for it.

    A job publishes before it drops its claims, so claims are always read before manifests.
    """
    unfinished = time.time() - config.unfinished_hours * 3600
    claimed = _claims(root, unfinished)
    runs = kept_runs(root)  # refuses a later release's: there is no telling which tables it uses
    for run in _expired(root, runs, config):
        _remove_run(run)
    used = _used(root)
    unused = [path for path in _attempts(root) if path not in used and _key(path) not in claimed]
    for path in unused:
        _unmark(root, path)
    if unused:  # a job that claims one of them from now on will not find it
        claimed, used = _claims(root, unfinished), _used(root)
    for path in unused:
        if path not in used and _key(path) not in claimed:
            remove_attempt(f"{root}/{path}")
            locations.remove_empty(f"{root}/tables/{_key(path)}")
    for run_id in set(run_ids(root)) - {run.folder for run in runs}:  # killed as it published
        if _remove_matching(f"{root}/runs/{run_id}", rf"manifest\.json{_DRAFT}", unfinished):
            locations.remove_empty(f"{root}/runs/{run_id}")
    _remove_matching(root, rf"\.(latest|grid|train)(\.json)?{_DRAFT}", unfinished)


def remove_attempt(folder: str) -> None:
    _remove_matching(folder, _WRITTEN.pattern)
    locations.remove_empty(folder)


def _remove_matching(folder: str, pattern: str, before: float = float("inf")) -> bool:
    old = (entry.name for entry in locations.entries(folder) if entry.modified < before)
    names = [name for name in old if re.fullmatch(pattern, name)]
    for name in names:
        locations.remove(f"{folder}/{name}")
    return bool(names)


def _claims(root: str, since: float) -> set[str]:
    """The tables that jobs under way, or killed not long ago, have built or looked for."""
    claimed: set[str] = set()
    files = [entry for entry in locations.entries(f"{root}/runs") if _CLAIMS.fullmatch(entry.name)]
    expired = tuple(entry.name for entry in files if entry.modified < since)
    for entry in files:
        if entry.name.startswith(expired):  # with any word that was left for that job
            locations.remove(f"{root}/runs/{entry.name}")
        elif entry.name.endswith(".claims"):
            with suppress(FileNotFoundError):
                claimed.update(locations.read(f"{root}/runs/{entry.name}").decode().split())
    return claimed


def _published(root: str) -> list[Run]:
    return [run for job in JOBS if (run := published(root, job))]


def _expired(root: str, runs: list[Run], config: RetentionConfig) -> list[Run]:
    """A reader can open a run until the next one replaces it, so the grace counts from then."""
    current = {run.folder for run in _published(root)}
    due = []
    for job in JOBS:
        ours = [run for run in runs if run.manifest["job"] == job]
        for run, successor in zip(ours[: -config.runs], ours[1:], strict=False):
            replaced = datetime.fromisoformat(successor.publication["finished"]).timestamp()
            if run.folder not in current and time.time() - replaced >= config.grace_hours * 3600:
                due.append(run)
    restored = {run.id for run in runs if run not in due}  # by a rollback that is kept
    return [run for run in due if run.folder not in restored]


def _remove_run(run: Run) -> None:
    folder = f"{run.output}/runs/{run.folder}"
    for name in run.manifest["tables"] if locations.is_local(folder) else []:
        if os.path.islink(f"{folder}/{name}"):
            locations.remove(f"{folder}/{name}")
    for name in [*run.manifest["files"], "manifest.json"]:
        locations.remove(f"{folder}/{name}")
    locations.remove_empty(folder)


def _used(root: str) -> set[str]:
    manifests = [run.manifest for run in (*_published(root), *kept_runs(root))]
    return {path for found in manifests for path in [*found["stages"], *found["tables"].values()]}


def _attempts(root: str) -> Iterator[str]:
    for table in locations.entries(f"{root}/tables"):
        if table.is_folder and _KEY.fullmatch(table.name):
            for attempt in locations.entries(f"{root}/tables/{table.name}"):
                if attempt.is_folder and _ATTEMPT.fullmatch(attempt.name):
                    yield f"tables/{table.name}/{attempt.name}"


def _key(path: str) -> str:
    return path.split("/")[1]


def _unmark(root: str, path: str) -> None:
    folder = f"{root}/tables/{_key(path)}"
    if read_marker(folder).get("path", path) == path:
        _remove_matching(folder, rf"done\.json{_DRAFT}?")
