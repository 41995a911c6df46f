"""A consensus order, beside the places that the voters gave to each item."""

import pandas as pd
from matplotlib.figure import Figure

from nstar.figures import style

_MAX_ITEMS, _LONGEST_NAME = 50, 40


def draw(table: pd.DataFrame, certified: bool) -> Figure:
    """`table` has a row for each item, in consensus order."""
    shown = table.head(_MAX_ITEMS)
    figure, (axis,) = style.panels(1, height=1.3 + 0.14 * len(shown))
    axis.hlines(shown.place, shown.best_place, shown.worst_place, "0.7", linewidth=1, label="voters' range")
    axis.plot(shown.mean_place, shown.place, "o", label="voters' mean")
    axis.plot(shown.place, shown.place, "|", color=style.COLOURS[1], markersize=7, label="consensus")
    axis.set_yticks(shown.place, [style.plain(name[:_LONGEST_NAME]) for name in shown["item"]], size="small")
    axis.xaxis.get_major_locator().set_params(integer=True)
    title = "Kemeny order" if certified else "Best order found (not certified)"
    part = f": first {len(shown)} of {len(table)} items" if len(shown) < len(table) else ""
    axis.set(xlabel="place", ylim=(len(shown) + 0.7, 0.3), title=title + part)
    handles, labels = axis.get_legend_handles_labels()
    style.legend_below(figure, dict(zip(labels, handles, strict=True)))
    return figure
