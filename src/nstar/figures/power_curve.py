"""The success rate of a planned study against its size."""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from nstar.figures import style


def draw_plan(curve: pd.DataFrame, plan: dict[str, Any]) -> Figure:
    """From `n, rate, low, high`, and the record of the plan."""
    figure, (axis,) = style.panels(1, height=2.7)
    ours, chosen = style.COLOURS[:2]
    axis.axhline(plan["probability"], color="0.75", linewidth=0.6, zorder=0)
    axis.vlines(curve.n, curve.low, curve.high, ours, linewidth=0.7)
    entries = {f"{plan['method']}, with 95% interval": axis.plot(curve.n, curve.rate, "o-", color=ours)[0]}
    if plan["n_low"] and plan["n_high"]:
        entries["95% interval of $n^*$"] = axis.axvspan(plan["n_low"], plan["n_high"], color=chosen, alpha=0.15, lw=0)
    if plan["n"]:
        entries[f"planned: {plan['n']:,}"] = axis.axvline(plan["n"], color=chosen, linewidth=0.9)
    if bound := plan["lower_bound"]["n"]:
        entries[f"lower bound: {bound:,}"] = axis.axvline(bound, color="0.2", linewidth=0.9, linestyle="--")
    size = "samples in the first group" if "ratio" in plan else "samples"
    axis.set(xscale="log", ylim=(-0.03, 1.03), xlabel=size, ylabel="probability", title=plan["goal"].capitalize())
    low, high = axis.get_xlim()
    axis.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 300 * low else (1,)))
    axis.xaxis.set_major_formatter(lambda value, _: f"{value:,.0f}")
    axis.xaxis.set_minor_formatter(NullFormatter())
    style.legend_below(figure, entries)
    return figure
