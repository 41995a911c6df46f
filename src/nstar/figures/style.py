"""One look for every figure."""

import os
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from nstar.files import atomic

# Okabe and Ito's palette for colour-blind readers, without its yellow, then two of Paul Tol's.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#332288", "#882255"]
MARKERS = ["o", "s", "D", "^", "v", "P", "<", ">"]
DIVERGING = "RdBu_r"
# The text width of a two-column paper, in inches.
PAGE_WIDTH = 7.0

_STYLE: Any = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "legend.fontsize": 7.5,
    "legend.frameon": False,
    "legend.columnspacing": 1.2,
    "legend.handletextpad": 0.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.6,
    "axes.prop_cycle": cycler(color=COLOURS),
    "lines.linewidth": 1.1,
    "lines.markersize": 3.4,
    "lines.markeredgewidth": 0.8,
    "savefig.dpi": 200,
    "pdf.fonttype": 42,
    "svg.hashsalt": "nstar",
}
_UNDATED = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}


def styled() -> AbstractContextManager[Any]:
    return matplotlib.style.context(["default", _STYLE])


def panels(count: int, columns: int = 3, height: float = 2.5) -> tuple[Figure, list[Any]]:
    """A figure of page width with `count` axes; a single panel is narrower."""
    columns = min(columns, count)
    rows = -(-count // columns)
    figure = Figure(figsize=(PAGE_WIDTH if columns > 1 else 4.6, height * rows), layout="constrained")
    axes = list(np.ravel(figure.subplots(rows, columns)))
    for spare in axes[count:]:
        spare.remove()
    return figure, axes[:count]


def drop_repeated_labels(axes: list[Any]) -> None:
    """Of `panels`: an axis needs no label that the panel to its left, or the one below it, has too."""
    columns = axes[0].get_gridspec().ncols
    across, up = [axis.get_xlabel() for axis in axes], [axis.get_ylabel() for axis in axes]
    for index, axis in enumerate(axes):
        if index % columns and up[index] == up[index - 1]:
            axis.set_ylabel("")
        if index + columns < len(axes) and across[index] == across[index + columns]:
            axis.set_xlabel("")


def legend_below(figure: Figure, entries: dict[str, Any]) -> None:
    """One legend under all panels, in as many columns as fit; the figure grows to hold it."""
    for columns in range(min(len(entries), 5), 0, -1):
        legend = figure.legend(list(entries.values()), list(entries), loc="outside lower center", ncols=columns)
        extent = legend.get_window_extent()
        # Text measures a little narrower here than at the resolution at which it is saved.
        if extent.width <= 0.96 * figure.bbox.width or columns == 1:
            figure.set_figheight(figure.get_figheight() + extent.height / figure.dpi)
            return
        legend.remove()


def note_above(figure: Figure, text: str) -> None:
    height = figure.get_figheight() + 0.18
    figure.set_figheight(height)
    titles = [each for each in figure.texts if each.get_text() == figure.get_suptitle()]
    if titles:
        # A title stays at the very top whatever the layout's margin, so it makes the room itself.
        titles[0].set_text("\n" + titles[0].get_text())
    else:
        figure.set_layout_engine("constrained", rect=(0, 0, 1, 1 - 0.18 / height))
    figure.text(0.995, 1 - 0.03 / height, text, ha="right", va="top", size="small", style="italic", color="0.35")


def plain(text: Any) -> str:
    """Text from a table or a user's file, safe from being read as mathematics or hidden from a legend."""
    text = f"{text:g}" if isinstance(text, float) else str(text)
    return ("\u200b" if text.startswith("_") else "") + text.replace("$", r"\$")


def save(figure: Figure, path: str | os.PathLike[str]) -> None:
    """Without dates, so that the same table gives the same bytes."""
    with atomic(path) as temporary:
        figure.savefig(temporary, metadata=_UNDATED.get(Path(path).suffix))
    # Laying out costs more than drawing, and one layout serves every format.
    figure.set_layout_engine("none")
