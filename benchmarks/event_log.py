"""Skew and serial time, from an uncompressed Spark event log: python benchmarks/event_log.py LOG"""

import json
import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd

_WRITE = re.compile(r"Arguments: \S+/tables/([\w-]+)-\w+/\w+, false, Parquet")
_WORTH_A_LOOK = 0.01
"""A stage's share of all task time."""


def tasks(log: Path) -> pd.DataFrame:
    """Each with the table that it went to build. The jobs that write none are "other"."""
    written, table_of, rows = {}, {}, []
    for event in map(json.loads, log.read_text("utf-8").splitlines()):
        if found := _WRITE.search(event.get("physicalPlanDescription", "")):
            written[str(event["executionId"])] = found[1]
        elif event["Event"] == "SparkListenerJobStart":
            table = written.get(event["Properties"].get("spark.sql.execution.id"), "other")
            table_of |= dict.fromkeys(event["Stage IDs"], table)
        elif event["Event"] == "SparkListenerTaskEnd":
            stage, info = event["Stage ID"], event["Task Info"]
            read = event["Task Metrics"]["Shuffle Read Metrics"]
            shuffled = read["Local Bytes Read"] + read["Remote Bytes Read"]
            times = info["Launch Time"] / 1000, info["Finish Time"] / 1000
            rows.append((table_of[stage], stage, *times, times[1] - times[0], shuffled))
    return pd.DataFrame(rows, columns=["table", "stage", "start", "end", "seconds", "shuffled"])


def describe(log: Path, seconds: float | None = None) -> str:
    """`seconds` is the whole job's. Without it, the job is taken to span its tasks."""
    found = tasks(log)
    stages = found.groupby(["stage", "table"]).agg(
        tasks=("seconds", "size"),
        seconds=("seconds", "sum"),
        shortest=("seconds", "min"),
        longest=("seconds", "max"),
        time_skew=("seconds", lambda some: some.max() / some.median()),
        shuffle_skew=("shuffled", lambda some: some.max() / (some.median() or np.nan)),
    )
    times = np.concatenate([found["start"], found["end"]])
    order = np.argsort(times)
    running = np.cumsum(np.repeat([1, -1], len(found))[order])
    parallel = np.diff(times[order])[running[:-1] > 1].sum()
    heavy = stages[stages["seconds"] > _WORTH_A_LOOK * stages["seconds"].sum()]
    return (
        f"{heavy.round(2).to_string(na_rep='-')}\nA skew is the largest task over the median one.\n"
        f"Under two tasks ran for {1 - parallel / (seconds or np.ptp(times)):.0%} of the time."
    )


if __name__ == "__main__":
    print(describe(Path(sys.argv[1])))
