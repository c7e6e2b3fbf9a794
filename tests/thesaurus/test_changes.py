import pyarrow as pa
import pytest

import mwtsyn_spark
from mwtsyn_spark.cli import main
from mwtsyn_spark.io.errors import InputError
from mwtsyn_spark.spark.progress import Progress
from mwtsyn_spark.store.tables import Store


def publish(output, lists, top=3):
    rows = [
        {"method": "m", "query": query, "query_id": hash(query.lower()), "rank": rank}
        | {"candidate": candidate, "candidate_id": hash(candidate.lower())}
        for query, candidates in lists.items()
        for rank, candidate in enumerate(candidates.split(), 1)
    ]
    store = Store(output, None, Progress())
    table = store.table("candidates", lists, lambda _: pa.Table.from_pylist(rows))
    settings = {"ranking": {"methods": ["m"], "top": top}}
    return store.publish("latest", {"candidates": table}, {"settings": settings}).id


def rows(*arguments, **options):
    found = mwtsyn_spark.diff(*arguments, **options).changes
    columns = ["change", "query", "candidate", "old_rank", "new_rank"]
    return [tuple(row.values()) for row in found.select(columns).to_pylist()]


def test_new_lost_and_moved(tmp_path, capsys):
    first = publish(tmp_path, {"mast": "tower pole post", "hub": "boss"})
    publish(tmp_path, {"mast": "Tower post pylon", "Mast": "Tower post pylon"})
    assert set(rows(tmp_path)) == {
        ("new", "Mast", "pylon", None, 3),
        ("lost", "hub", "boss", 1, None),
        ("lost", "mast", "pole", 2, None),
        ("moved", "Mast", "post", 3, 2),
    }
    assert rows(tmp_path, top=1) == [("lost", "hub", "boss", 1, None)]
    assert rows(tmp_path, "latest", first[:-2], top=1) == [("new", "hub", "boss", None, 1)]
    assert main(["diff", str(tmp_path)]) == 0
    printed = capsys.readouterr().out
    assert "1 new, 2 lost, 1 moved" in printed
    assert "moved  Mast: post (rank 3 -> 2)" in printed


def test_a_shorter_list_loses_nothing(tmp_path):
    publish(tmp_path, {"mast": "tower pole post"})
    publish(tmp_path, {"mast": "tower"}, top=1)
    assert rows(tmp_path) == []


def test_runs_that_are_not_there(tmp_path):
    only = publish(tmp_path, {"mast": "tower"})
    with pytest.raises(InputError, match="keeps no run before"):
        mwtsyn_spark.diff(tmp_path)
    with pytest.raises(InputError, match=f"No kept run is called 1999. The runs are: {only}"):
        mwtsyn_spark.diff(tmp_path, "1999")
