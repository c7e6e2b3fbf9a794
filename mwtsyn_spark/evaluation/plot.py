"""The paper's Figure 1: MAP against the window and against the dimensions."""

import io

import pandas as pd
import pyarrow as pa
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from mwtsyn_spark.evaluation.protocols import NAMES

# Colour tells the approach and the line the model, so that grey prints stay readable.
_APPROACHES = {
    "full-comp": ("#0072B2", "o"),
    "semi-comp": ("#D55E00", "s"),
    "phrase": ("#009E73", "^"),
}
_AXES = {
    "window": "Window, in words each side (at the best dimensions)",
    "dimensions": "Dimensions (at the best window)",
}


def draw(means: pa.Table) -> Figure:
    """`means` has a row per method, protocol, dimensions and window."""
    cells = means.to_pandas().dropna(subset="model")
    figure = Figure((10, 7.5), layout="constrained")
    panels = figure.subplots(len(NAMES), len(_AXES), sharey="row")
    for protocol, row in zip(NAMES, panels, strict=True):
        row[0].set_ylabel(f"MAP (%), {protocol} protocol")
        for axis, panel in zip(_AXES, row, strict=True):
            _draw_panel(panel, cells[cells["protocol"] == protocol], axis)
        row[0].set_ylim(bottom=0)
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    seeds = cells["seeds"].max()
    spread = f"mean of {seeds} seeds, ± one standard deviation" if seeds > 1 else "one seed"
    figure.suptitle(f"MAP on {cells['queries'].max():,} terms: {spread}")
    return figure


def svg(figure: Figure) -> bytes:
    data = io.BytesIO()
    with rc_context({"svg.hashsalt": "mwtsyn"}):  # the same figures give the same file
        figure.savefig(data, format="svg", metadata={"Date": None})
    return data.getvalue()


def _draw_panel(panel: Axes, cells: pd.DataFrame, axis: str) -> None:
    for method, rows in cells.groupby("method"):
        best = rows.loc[rows.groupby(axis)["map"].idxmax()]
        approach, _, model = str(method).rpartition("-")
        colour, marker = _APPROACHES[approach]
        panel.errorbar(
            best[axis],
            best["map"],
            best["map_sd"].fillna(0),
            label=method,
            color=colour,
            marker=marker,
            linestyle="-" if model == "sg" else "--",
            markerfacecolor=colour if model == "sg" else "white",
            elinewidth=0.8,
        )
    if axis == "dimensions":
        panel.set_xscale("log")
        panel.xaxis.set_minor_locator(NullLocator())
    ticks = sorted(set(cells[axis].astype(int)))
    panel.set_xticks(ticks, map(str, ticks))
    panel.set_xlabel(_AXES[axis])
    panel.grid(alpha=0.25)
