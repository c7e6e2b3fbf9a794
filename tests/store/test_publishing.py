"""Publishing and pruning, on tables small enough to need no Spark."""

import errno
import itertools
import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from mwtsyn_spark.config import RetentionConfig
from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.spark.progress import Progress
from mwtsyn_spark.store import publishing, retention
from mwtsyn_spark.store.runs import Run, run_ids
from mwtsyn_spark.store.tables import Store

AT_ONCE = RetentionConfig(runs=1, grace_hours=0)


def begin(output, value, name="latest"):
    store = Store(output, None, Progress())
    store.begin(name)
    tables = {"shared": store.table("shared", 0, lambda _: pa.table({"value": [0]}))}
    for table in "ab":
        tables[table] = store.table(table, value, lambda _: pa.table({"value": [value]}))
    return store, tables


def job(output, value, name="latest", keep=AT_ONCE):
    store, tables = begin(output, value, name)
    run = store.publish(name, tables, {})
    store.close()
    retention.prune(store.root, keep)
    return run


def values(output, name="latest"):
    """As the manifest and as the links give them."""
    run = Run.open(output, name)
    assert run.read("shared")["value"].to_pylist() == [0]
    tables = [*map(run.read, "ab"), *(pq.read_table(output / name / table) for table in "ab")]
    return {value for table in tables for value in table["value"].to_pylist()}


def stored(output):
    return sorted(path.name.partition("-")[0] for path in (output / "tables").iterdir())


def test_an_idle_job_publishes_nothing(tmp_path):
    first, second = job(tmp_path, 1), job(tmp_path, 1)
    assert (first.unchanged, second.unchanged) == (False, True)
    assert run_ids(str(tmp_path)) == [first.id] == [second.id]


@pytest.mark.parametrize(
    "damage", [shutil.rmtree, lambda folder: next(folder.iterdir()).write_bytes(b"")]
)
def test_a_damaged_table_is_built_again(tmp_path, damage):
    damage(tmp_path / job(tmp_path, 1).manifest["tables"]["a"])
    job(tmp_path, 1)
    assert values(tmp_path) == {1}


class Killed(BaseException):
    pass


@pytest.mark.parametrize("fault", [Killed(), OSError(errno.ENOSPC, "No space left on device")])
def test_a_fault_at_any_step_leaves_a_whole_run(tmp_path, monkeypatch, fault):
    """From the chosen step on nothing reaches the disk, not even cleaning up."""

    def failing(function, steps, last):
        def step(*arguments, **options):
            if next(steps) >= last:
                raise fault
            return function(*arguments, **options)

        return step

    for last in itertools.count():
        output, steps = tmp_path / str(last), itertools.count()
        job(output, 1)
        with monkeypatch.context() as patch:
            for name in ("replace", "symlink", "remove", "rmdir", "fsync"):
                patch.setattr(os, name, failing(getattr(os, name), steps, last))
            patch.setattr(pq, "write_table", failing(pq.write_table, steps, last))
            with suppress(Killed, OSError, InputError):
                job(output, 2)
        assert values(output) in ({1}, {2})
        job(output, 2)
        assert values(output) == {2}
        if next(steps) <= last:
            break
    assert last > 30


def test_pruning_spares_a_job_under_way(tmp_path):
    job(tmp_path, 1)
    slow, tables = begin(tmp_path, 1, "grid")
    job(tmp_path, 2)
    slow.publish("grid", tables, {})
    assert values(tmp_path, "grid") == {1}


@pytest.mark.parametrize("newer", [1, 3], ids=["with nothing to do", "with news"])
def test_a_slow_job_does_not_replace_one_that_started_later(tmp_path, newer):
    job(tmp_path, 1)
    slow, tables = begin(tmp_path, 2)
    job(tmp_path, newer)
    assert slow.publish("latest", tables, {}).overtaken
    slow.close()
    assert values(tmp_path) == {newer}
    assert not list(tmp_path.glob("runs/*.claims*"))


def test_nor_if_that_one_publishes_just_as_it_does(tmp_path, monkeypatch):
    slow, tables = begin(tmp_path, 1)
    switch = publishing._switch

    def late(run):
        monkeypatch.undo()
        job(tmp_path, 2, keep=RetentionConfig())
        switch(run)

    monkeypatch.setattr(publishing, "_switch", late)
    assert slow.publish("latest", tables, {}).overtaken
    assert values(tmp_path) == {2}


def test_the_later_job_replaces_the_earlier(tmp_path):
    (first, old), (second, new) = begin(tmp_path, 1), begin(tmp_path, 2)
    first.publish("latest", old, {})
    second.publish("latest", new, {})
    assert values(tmp_path) == {2}


def test_a_lost_latest_comes_back(tmp_path):
    first = job(tmp_path, 1)
    (tmp_path / "latest.json").unlink()
    assert job(tmp_path, 1).id == json.loads((tmp_path / "latest.json").read_text())["run_id"]
    assert Run.open(tmp_path).id == first.id


def test_overlapping_jobs(tmp_path):
    keep = RetentionConfig(runs=2, grace_hours=0.001)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: job(tmp_path, number % 3, keep=keep), range(24)))
    assert len(values(tmp_path)) == 1


def test_retention(tmp_path):
    job(tmp_path, 9, "grid")
    runs = [job(tmp_path, value, keep=RetentionConfig(runs=2)) for value in range(1, 5)]
    assert len(run_ids(str(tmp_path))) == 5
    # The first was replaced long ago. The second is as old, but was replaced just now.
    for run in runs[:2]:
        manifest = tmp_path / "runs" / run.id / "manifest.json"
        manifest.write_text(json.dumps(run.manifest | {"finished": "2020-01-01T00:00:00+00:00"}))
    retention.prune(str(tmp_path), RetentionConfig(runs=2))
    assert run_ids(str(tmp_path))[1:] == [run.id for run in runs[1:]]
    retention.prune(str(tmp_path), AT_ONCE)
    assert stored(tmp_path) == ["a", "a", "b", "b", "shared"]
    assert (values(tmp_path), values(tmp_path, "grid")) == ({4}, {9})


def test_an_unfinished_job_is_kept_for_a_time(tmp_path):
    begin(tmp_path, 9, "grid")
    job(tmp_path, 1)
    assert stored(tmp_path) == ["a", "a", "b", "b", "shared"]
    for claims in tmp_path.glob("runs/*.claims"):
        os.utime(claims, (0, 0))
    job(tmp_path, 1)
    assert stored(tmp_path) == ["a", "b", "shared"]
    assert len(list((tmp_path / "runs").iterdir())) == 1


def test_pruning_leaves_the_files_of_others(tmp_path):
    run = job(tmp_path, 1)
    table = tmp_path / run.manifest["tables"]["a"]
    folders = [tmp_path, tmp_path / "tables", table, table.parent, tmp_path / "runs" / run.id]
    folders += [tmp_path / "tables" / "mine", tmp_path / "runs" / "mine"]
    theirs = [folder / name for folder in folders for name in ("notes.txt", "part-mine.parquet")]
    for file in theirs:
        file.parent.mkdir(exist_ok=True)
        file.write_text("mine")
    job(tmp_path, 2)
    assert all(file.exists() for file in theirs)
    assert not (table / "part-00000.parquet").exists()
