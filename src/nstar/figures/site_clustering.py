"""The clustering statistic's two humps, and the error of sorting sites by it."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from nstar.figures import style

_METHODS = {
    "clustering": "sparse pairs",
    "Bayes": "their Bayes error",
    "matching": "pairs with distinct leaves",
    "all pairs": "all pairs, best threshold",
}
_MIN_SHOWN = 1e-6


def draw(table: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(style.PAGE_WIDTH, 4.4), layout="constrained")
    grid: Any = figure.add_gridspec(2, height_ratios=[4, 5])
    humps = table[table.quantity == "share_of_sites"].groupby("leaves")
    for cell, (leaves, rows) in zip(grid[0].subgridspec(1, len(humps)), humps, strict=True):
        axis, pairs = figure.add_subplot(cell), rows.pairs.iloc[0]
        for (method, side), law in rows.groupby(["method", "side"], sort=False):
            colour, share = style.COLOURS[5 if method == "slow sites" else 4], law.agreeing / pairs
            if side == "measured":
                axis.bar(share, law.value, 1 / pairs, color=colour, alpha=0.7, label=method)
            else:
                label = "exact law" if method == "fast sites" else None
                axis.plot(share, law.value, ".-", color="black", linewidth=0.5, markersize=2, label=label)
        axis.set(title=f"{leaves} leaves, {pairs:g} pairs", xlabel="share of pairs that agree, $C/m$")
    figure.axes[0].set_ylabel("share of the class")
    figure.axes[0].legend(loc="upper left")

    errors = table[table.quantity == "error"].groupby(["slow_rate", "fast_rate"])
    for cell, ((slow, fast), rows) in zip(grid[1].subgridspec(1, len(errors)), errors, strict=True):
        axis = figure.add_subplot(cell)
        for (method, label), colour, marker in zip(_METHODS.items(), style.COLOURS, style.MARKERS, strict=False):
            curve = rows[(rows.method == method) & (rows.value > 0)]
            look: dict[str, Any] = {"color": "black", "linestyle": "--", "linewidth": 0.8, "zorder": 3}
            if method != "Bayes":
                look = {"color": colour, "marker": marker}
                axis.vlines(curve.leaves, curve.low.clip(lower=_MIN_SHOWN), curve.high, colour, linewidth=0.7)
            axis.plot(curve.leaves, curve.value, label=label, **look)
        axis.set(title=f"rates {slow:g} and {fast:g}", xlabel="leaves $n$", ylabel="sites in the wrong class")
        axis.set(yscale="log", xlim=(0, 1.03 * rows.leaves.max()))
        axis.set_ylim(max(axis.get_ylim()[0], _MIN_SHOWN), 1)
    handles, labels = axis.get_legend_handles_labels()
    style.legend_below(figure, dict(zip(labels, handles, strict=True)))
    return figure
