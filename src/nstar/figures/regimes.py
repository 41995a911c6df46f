"""Where each of two lower bounds rules, under an upper bound: one panel for each value of the held parameter."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from nstar.figures import style

SCHEMA = {"properties": {"x": {"enum": ["weight", "degree"]}, "top": {"type": "number", "exclusiveMinimum": 1}}}

_SYMBOLS = {"weight": r"\lambda", "degree": "d"}
_LABELS = {"weight": r"weight $\lambda = \alpha = \beta$", "degree": "degree $d$"}
_BOTTOM = 0.1


def draw(table: pd.DataFrame, x: str, top: float) -> Figure:
    held = "degree" if x == "weight" else "weight"
    figure, axes = style.panels(table[held].nunique(), columns=2, height=2.3)
    blue, red, green = style.COLOURS[:3]
    for axis, (value, rows) in zip(axes, table.groupby(held), strict=True):
        curves = rows[rows.quantity == "n_star"].pivot(index=x, columns="method", values="value")
        # Far past the top of the panel, log axes overflow.
        curves, printed = curves.clip(upper=top**2), ["Theorem 1", "Theorem 2"]
        axis.plot(curves[printed].max(axis=1), color="black", linewidth=1.4, label="the larger of Theorems 1 and 2")
        for theorem in printed:
            axis.plot(curves[theorem], color=red, linestyle=":", zorder=1, label="the other theorem")
        axis.plot(curves["second moment"], color=blue, linewidth=0.9, label="exact second moment (lower bound)")
        axis.plot(curves["structure learning"], color=green, linestyle="-.", label="structure learning (upper bound)")
        turn = rows.value[rows.method == "crossover"].iloc[0]
        if np.isfinite(turn):
            axis.axvline(turn, color="0.5", linestyle="--", linewidth=0.7, label="crossover")
            place = {"xycoords": axis.get_xaxis_transform(), "xytext": (3, 1), "textcoords": "offset points"}
            axis.annotate(f"${_SYMBOLS[x]} = {turn:.3g}$", (turn, 0), va="bottom", size="small", color="0.2", **place)
        axis.axhspan(_BOTTOM, 1, color="0.92", linewidth=0, zorder=0, label="less than one sample")
        axis.set(xlim=curves.index[[0, -1]], ylim=(_BOTTOM, top), xscale="log", yscale="log")
        axis.set(title=f"${_SYMBOLS[held]} = {value:g}$", xlabel=_LABELS[x], ylabel="samples $n$")
    style.drop_repeated_labels(axes)
    handles, labels = axes[0].get_legend_handles_labels()
    style.legend_below(figure, dict(zip(labels, handles, strict=True)))
    return figure
