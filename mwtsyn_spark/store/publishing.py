"""The one step that makes a run the latest.

runs/RUN/manifest.json  with a link to each of its tables beside it, on a disk
latest.json, latest/    the last finished run
"""

import json
import os
import uuid
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from mwtsyn_spark.io import locations
from mwtsyn_spark.store.claims import Claims
from mwtsyn_spark.store.runs import Run, kept_run


def stamp() -> dict[str, str]:
    """A new `run_id`, and when it `finished`."""
    now = datetime.now(UTC)
    return {
        "run_id": f"{now:%Y%m%dT%H%M%S}.{now.microsecond // 1000:03}Z-{uuid.uuid4().hex[:6]}",
        "finished": now.isoformat(timespec="seconds"),
    }


def publish(
    root: str, manifest: dict[str, Any], claims: Claims, files: Mapping[str, bytes] | None = None
) -> Run:
    """Write a new run, unless a job that started later has published: then that run is given."""
    data = json.dumps(manifest, indent=2).encode()
    run = Run(root, json.loads(data))
    if newer := _overtaker(run, claims):
        return newer
    for file, content in {"manifest.json": data, **(files or {})}.items():
        locations.write(f"{root}/runs/{run.folder}/{file}", content)
    return make_current(run, claims)


def make_current(run: Run, claims: Claims) -> Run:
    if newer := _overtaker(run, claims):
        return newer
    claims.overtake(run.manifest["job"], run.folder)
    _switch(run)
    # A later job leaves its word before it switches. If ours came after that, this undoes it.
    if newer := _overtaker(run, claims):
        claims.overtake(run.manifest["job"], newer.folder)
        _switch(newer)
    return newer or run


def _overtaker(run: Run, claims: Claims) -> Run | None:
    run_id = claims.overtaken_by(run.manifest["job"])
    newer = kept_run(run.output, run_id) if run_id else None
    return newer and replace(newer, overtaken=True)


def _switch(run: Run) -> None:
    root, name, folder = run.output, run.manifest["job"], f"runs/{run.folder}"
    if not locations.is_local(root):
        locations.write(f"{root}/{name}.json", json.dumps(run.manifest, indent=2).encode())
        return
    for table, path in run.manifest["tables"].items():
        with suppress(FileExistsError):
            os.symlink(f"../../{path}", f"{root}/{folder}/{table}")
    # The manifest is reached through the link too, so the last rename switches both.
    _link(root, f"{name}.json", f"{name}/manifest.json")
    _link(root, name, folder)


def _link(root: str, name: str, target: str) -> None:
    draft = f"{root}/.{name}.{uuid.uuid4().hex}.tmp"
    os.symlink(target, draft)
    os.replace(draft, f"{root}/{name}")
