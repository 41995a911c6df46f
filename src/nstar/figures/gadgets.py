"""The SZK, PSPACE and coNP chains."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from nstar.figures import style
from nstar.figures.layout import select

_DASHED = (0, (4, 1.5))
_LEGEND: dict[str, Any] = {"fontsize": 6.5, "labelspacing": 0.25, "handlelength": 1.8, "borderaxespad": 0.2}
_STARTS = {"no solution": "no solution", "from solution": "from $x^*$", "from antipode": "from its antipode"}


def draw(table: pd.DataFrame) -> Figure:
    figure, (printed, repaired, machine, times, gap, curves) = style.panels(6, height=2.35)
    _resampling(printed, select(table, {"experiment": "hardness-szk"}))
    printed.set(title="(a) SZK, equal shares", yscale="log", ylim=(1e-5, 1.5))
    printed.legend(loc="lower left", **_LEGEND)
    _resampling(repaired, select(table, {"experiment": "hardness-szk-repair"}))
    repaired.set(title="(b) SZK, unequal shares")
    _thirds(repaired)
    repaired.legend(loc="center", **_LEGEND)
    _machine(machine, select(table, {"experiment": "hardness-pspace"}))

    cube = select(table, {"experiment": "hardness-conp"})
    for axis, quantity, x in ((times, "mixing_time", "n"), (gap, "distance_at_2T", "n"), (curves, "distance", "steps")):
        for (method, label), colour, marker in zip(_STARTS.items(), style.COLOURS, style.MARKERS, strict=False):
            rows = select(cube, {"quantity": quantity, "method": method}).sort_values(x)
            # The antipode's curve lies on that of no solution.
            dashes = (0, (2.5, 2.5)) if method == "from antipode" else "-"
            look = {"color": colour, "linestyle": dashes, "marker": marker * (x == "n"), "markersize": 2.5}
            axis.plot(rows[x], rows.value, label=label, **look)
    worst, sizes = select(cube, {"method": "worst start"}), cube.n.drop_duplicates().sort_values()
    times.plot(worst.n, worst.value, "x", color="black", label="worst start")
    times.plot(sizes, sizes**6, color="0.5", linestyle=_DASHED, linewidth=0.8, label="promise, $n^6$")
    times.set(title="(d) coNP: times", xlabel="dimension $n$", ylabel="steps to distance 1/3", yscale="log")
    gap.set(title="(e) coNP: the gap", xlabel="dimension $n$", ylabel="distance at time $2T$")
    title = f"(f) coNP at $n={cube.n[cube.quantity == 'distance'].iloc[0]:g}$"
    curves.set(title=title, xlabel="steps $t$", ylabel="distance to stationarity", xscale="log")
    _thirds(gap)
    _thirds(curves)
    lines, labels = times.get_legend_handles_labels()
    style.legend_below(figure, dict(zip([f"(d-f) {labels[0]}", *labels[1:]], lines, strict=True)))
    return figure


def _resampling(axis: Any, rows: pd.DataFrame) -> None:
    colours = dict(zip(sorted(rows.gap.unique()), style.COLOURS, strict=False)) | {rows.gap.max(): style.COLOURS[2]}
    for gap, curves in rows.groupby("gap"):
        formula, powers = (select(curves, {"method": method}) for method in ("formula", "start from D0"))
        axis.plot(formula.steps, formula.value, color=colours[gap], label=rf"$\Delta={gap / 100:g}$")
        axis.plot(powers.steps, powers.value, "o", color=colours[gap], markevery=10, markersize=2.5)
    fixed = select(rows, {"method": "fixed start"}).drop_duplicates("steps")
    if len(fixed):
        axis.plot(fixed.steps, fixed.value, color="black", linestyle=_DASHED, linewidth=0.8, label="fixed start")
    axis.set(xlabel="steps $t$", ylabel="distance to stationarity")


def _machine(axis: Any, rows: pd.DataFrame) -> None:
    key = {"rejects": Line2D([], [], color="0.3"), "accepts": Line2D([], [], color="0.3", linestyle=_DASHED)}
    for (bits, curves), colour in zip(rows.groupby("bits"), style.COLOURS, strict=False):
        key[f"$s={bits:g}$"] = Line2D([], [], color=colour)
        for method, dashes in (("rejects", "-"), ("accepts", _DASHED)):
            curve = select(curves, {"method": method})
            axis.plot(curve.weight, curve.value, color=colour, linestyle=dashes)
    axis.set(title="(c) PSPACE", xlabel="weight $w$", ylabel=r"$t_\mathrm{mix}(1/4)$", xscale="log", yscale="log")
    axis.legend(key.values(), key, loc="upper left", **_LEGEND)


def _thirds(axis: Any) -> None:
    axis.set_yticks([0, 1 / 3, 2 / 3, 1], ["0", "1/3", "2/3", "1"])
    axis.set_ylim(-0.03, 1.03)
    for level in (1 / 3, 2 / 3):
        axis.axhline(level, color="0.8", linewidth=0.6, zorder=0)
