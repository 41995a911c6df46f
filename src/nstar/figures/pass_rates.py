"""How often runs pass each convergence diagnostic, beside their exact distance to stationarity."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from nstar.figures import style
from nstar.figures.layout import select

_STARTS = {"aligned": "${+}{+}{+}{+}$", "opposed": "${+}{+}{-}{-}$", "uniform": "uniform"}
_RHAT_LIMIT = 1.01


def draw(table: pd.DataFrame) -> Figure:
    table = table.assign(case=[_case(row) for row in table.itertuples()])
    figure = Figure(figsize=(style.PAGE_WIDTH, 4.3), layout="constrained")
    above, below = figure.subfigures(2, 1, squeeze=False, height_ratios=[4, 5]).flat
    _rates(above, select(table, {"experiment": "hardness-passes"}))
    distance, rhat = below.subplots(1, 2)
    entries = {}
    running = select(table, {"experiment": "hardness-running"}).groupby("case", sort=False)
    for index, ((case, rows), colour, marker) in enumerate(zip(running, style.COLOURS, style.MARKERS, strict=False)):
        exact, medians = select(rows, {"quantity": "distance"}), select(rows, {"quantity": "median"})
        # Two cases may share one curve.
        look = {"color": colour, "linestyle": (0, (3, 3)) if index % 2 else "-"}
        distance.plot(exact.steps, exact.value, **look)
        distance.plot(
            medians.steps.max(), exact.value[exact.steps == medians.steps.max()].iloc[0], marker, color=colour
        )
        rhat.vlines(medians.steps, medians.low - 1, medians.high - 1, colour, linewidth=0.7)
        (entries[case],) = rhat.plot(medians.steps, medians.value - 1, marker=marker, **look)
    distance.set(title="(b) exact distance; marks show where the runs end", xscale="log", ylim=(-0.03, 1.03))
    distance.set(xlabel="steps of each chain", ylabel="distance to stationarity")
    rhat.axhline(_RHAT_LIMIT - 1, color="0.6", linewidth=0.6, zorder=0)
    rhat.text(
        1,
        _RHAT_LIMIT - 1,
        "passes below this line",
        transform=rhat.get_yaxis_transform(),
        ha="right",
        va="bottom",
        c="0.4",
    )
    rhat.set(title=r"(c) what rank $\hat R$ sees", xscale="log", yscale="log")
    rhat.set(xlabel="steps of each chain", ylabel=r"median of $\hat R - 1$")
    style.legend_below(figure, entries)
    return figure


def _case(row: Any) -> str:
    model = "needle" if row.chain == "needle" else rf"$\beta={row.beta:g}$"
    return f"{model}, starts {_STARTS[row.starts]}" + (", energy" if row.observable == "energy" else "")


def _rates(figure: Any, rows: pd.DataFrame) -> None:
    rates = select(rows, {"quantity": "pass_rate"})
    rates = rates.pivot_table(index="case", columns="diagnostic", values="value", sort=False)
    distances = select(rows, {"quantity": "distance"}).set_index("case").value[rates.index].to_frame("exact distance")
    left, right = figure.subplots(1, 2, sharey=True, width_ratios=[1, len(rates.columns)])
    for axis, values, colours, digits in ((left, distances, "Oranges", 3), (right, rates, "Blues", 2)):
        axis.pcolormesh(values, cmap=colours, vmin=-0.1, vmax=1.3, edgecolors="white", linewidth=1.5)
        for row, cells in enumerate(values.to_numpy()):
            for column, value in enumerate(cells):
                ink = "white" if value > 0.7 else "black"
                axis.text(column + 0.5, row + 0.5, f"{value:.{digits}f}", ha="center", va="center", color=ink)
        axis.set_xticks([column + 0.5 for column in range(len(values.columns))], values.columns)
        axis.tick_params(length=0)
        axis.spines[:].set_visible(False)
    left.set_yticks([row + 0.5 for row in range(len(rates))], rates.index)
    left.invert_yaxis()
    right.set_title(f"(a) share of {rows.trials.max():g} replicates that pass")
