"""A finished grid, laid out as the paper's Tables 2 and 3."""

from collections import Counter
from typing import Any

import pyarrow.compute as pc

from mwtsyn_spark.evaluation.protocols import NAMES
from mwtsyn_spark.io import locations
from mwtsyn_spark.store.runs import Run

Row = dict[str, Any]

_APPROACHES = {
    "dictionary": "Hamon&Nazarenko",
    "phrase": "Mikolov",
    "semi": "Semi-Comp",
    "full": "Full-Comp",
}


def describe(run: Run) -> str:
    if run.overtaken:
        return f"Not published: grid {run.id} started later, and has finished."
    counts, timings = run.manifest["counts"], run.manifest["timings"]
    best = best_windows(run)
    label, line = max(best.items(), key=lambda item: item[1]["open"]["map"])
    top = line["open"]
    floor = run.manifest["settings"]["evaluation"]["paper_frequency"]
    seeds = max(line["open"]["seeds"] for line in best.values())
    trained = 0 if run.unchanged else sum(stage.startswith("cell_") for stage in timings)
    output = run.output
    place = f"{output}/grid" + ("/" if locations.is_local(run.output) else ".json")
    plot = run.manifest.get("plot")
    lines = [
        f"MAP (%) on {top['queries']:,} terms, in a corpus of {counts['words']:,} words",
        "",
        *_table(best, by_length=bool(top["queries_same_length"] and top["queries_other_length"])),
        "",
        f"paper    candidates are the terms seen {floor} times or more, plus the listed synonyms",
        "open     candidates are all the corpus's terms, as in `mwtsyn run`",
        "w        the row's best window, picked on this list",
        f"±        standard deviation over {seeds} seeds" if seeds > 1 else None,
        "",
        f"Pairs    {_fates(run, top)} ({label}, open protocol)",
        *(f"Skipped  {reason}" for reason in run.manifest["skipped"].values()),
        f"Cells    {trained:,} trained, {counts['cells'] - trained:,} reused",
        f"Tables   {place} ({', '.join(run.manifest['tables'])})",
        f"Figure   {output}/{plot}" if plot else None,
        "Nothing has changed since the last grid."
        if run.unchanged
        else f"Done in {timings['total']:.0f} s.",
    ]
    return "\n".join(line for line in lines if line is not None)


def best_windows(run: Run) -> dict[str, dict[str, Row]]:
    """Per row of the paper's tables, in its order, and per protocol: the best row of `means`."""
    best: dict[str, dict[str, Row]] = {}
    for row in sorted(run.read("means").to_pylist(), key=_place):
        best.setdefault(_label(row), {}).setdefault(row["protocol"], row)
    return best


def _place(row: Row) -> tuple[Any, ...]:
    approach = list(_APPROACHES).index(row["method"].partition("-")[0])
    return (
        approach,
        row["model"] is not None,
        [-ord(letter) for letter in row["method"]],  # mi, lo, llr and sg, cbow, as in the paper
        row["dimensions"] or 0,
        -row["map"],
    )


def _label(row: Row) -> str:
    approach, _, variant = row["method"].replace("-comp", "").partition("-")
    variant = f" ({variant.upper()}{row['dimensions'] or ''})" if variant else ""
    return _APPROACHES[approach] + variant


def _table(best: dict[str, dict[str, Row]], by_length: bool) -> list[str]:
    def columns(row: Row) -> str:
        spread = "" if row["map_sd"] is None else f"±{row['map_sd']:.1f}"
        interval = f"{row['map_low']:.1f}-{row['map_high']:.1f}"
        lengths = (
            f"{row['map_same_length']:7.1f}{row['map_other_length']:7.1f}" if by_length else ""
        )
        return f"{row['map']:8.1f} {spread:5}{interval:>12}{row['window'] or '':>3}{lengths}"

    heading = f"{'MAP':>8}{'95% interval':>18}{'w':>3}"
    titles = [f"     {name + ' protocol':24}" for name in NAMES]
    if by_length:
        heading += f"{'same':>7}{'other':>7}"
        titles = [f"{title}{'by length':>14}" for title in titles]
    return [
        f"{'':20}{''.join(titles)}".rstrip(),
        f"{'Method':20}{heading * len(NAMES)}",
        *(
            f"{label:20}{''.join(columns(line[name]) for name in NAMES)}".rstrip()
            for label, line in best.items()
        ),
    ]


def _fates(run: Run, row: Row) -> str:
    """What became of the listed pairs under one method, at its first seed."""
    wanted = pc.scalar(True)
    for name in ("method", "protocol", "dimensions", "window"):
        if row[name] is not None:
            wanted &= pc.field(name) == row[name]
    ranks = run.read("reference_ranks", ["seed", "reason"], wanted).sort_by("seed")
    reasons = Counter(ranks["reason"][: run.manifest["counts"]["pairs"]].to_pylist())
    return ", ".join(f"{reason}: {count:,}" for reason, count in reasons.most_common())
