"""Bounds on one sample size, side by side."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from nstar.figures import style


def draw_bounds(table: pd.DataFrame) -> Figure:
    """From the columns `bound`, `side` and `log10_samples`; the sizes themselves may overflow."""
    rows = table.dropna(subset="log10_samples").sort_values("log10_samples", ignore_index=True)
    figure, (axis,) = style.panels(1, height=1.0 + 0.25 * len(rows))
    for side, marker in (("lower", ">"), ("upper", "<")):
        part = rows[rows.side == side]
        axis.plot(part.log10_samples, part.index, marker, markersize=5, label=f"{side} bound")
    axis.set_yticks(rows.index, rows.bound)
    axis.set(xlabel="samples in each data set", ylim=(-0.5, len(rows) - 0.5))
    axis.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    axis.xaxis.set_major_formatter("$10^{{{x:g}}}$")
    axis.grid(axis="y", color="0.9", linewidth=0.5)
    figure.legend(loc="outside lower right", ncols=2)
    return figure
