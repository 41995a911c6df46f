"""Fields and posteriors as images, with paths drawn over them."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from nstar.figures import style

# Light enough for a path to stand out.
_PALE = LinearSegmentedColormap.from_list("pale", ["white", "0.4"])
_PATHS: dict[str, dict[str, Any]] = {
    "planted": {"color": style.COLOURS[1], "linewidth": 2.2},
    "best": {"color": style.COLOURS[6], "linewidth": 0.8},
}


def draw(table: pd.DataFrame) -> Figure:
    """The lattices of a table with one row per node (i, j); i runs to the right, as in the talk."""
    lattices = list(table.groupby(["a", "n", "mu"], sort=False))
    figure, axes = style.panels(2 * len(lattices), columns=2, height=2.6)
    for row, ((a, n, mu), nodes) in enumerate(lattices):
        reach, start = nodes.j.max(), "Unknown" if a else "Known"
        titles = f"{start} start ($a={a:g}$, $n={n:g}$, $\\mu={mu:g}$)", "Posterior under the uniform prior"
        for axis, column, title in zip(axes[2 * row :], ("value", "posterior"), titles, strict=False):
            # Only every other j is a node, so each is drawn two cells high.
            image = np.full((2 * reach + 2, int(n)), np.nan)
            image[nodes.j + reach, nodes.i] = image[nodes.j + reach + 1, nodes.i] = nodes[column]
            extent = (-0.5, n - 0.5, -reach - 1, reach + 1)
            _show(figure, axis, image, column == "posterior", "$X$", origin="lower", extent=extent)
            axis.set(title=title, xlabel="$i$", ylabel="$j$")
        for name, look in _PATHS.items():
            axes[2 * row].plot(nodes.i[nodes[name]], nodes.j[nodes[name]], **look)
    labels = {"planted": "planted path", "best": "best path (GLRT)"}
    style.legend_below(figure, {labels[name]: Line2D([], [], **look) for name, look in _PATHS.items()})
    return figure


def draw_detection(
    values: np.ndarray,
    path: np.ndarray,
    resampled: np.ndarray,
    statistic: float,
    title: str,
    posterior: np.ndarray | None,
    across: str,
) -> Figure:
    """A user's array with its best path, and the statistic among its resamples. `across` names its second axis."""
    figure, axes = style.panels(2 if posterior is None else 3, height=3.0)
    _show(figure, axes[0], values, False, "value as tested")
    axes[0].plot(path, np.arange(len(path)), color=style.COLOURS[1], linewidth=0.9)
    axes[0].set(title="Best path")
    if posterior is not None:
        _show(figure, axes[1], posterior, True)
        axes[1].set(title="Posterior, if there is a path")
    for axis in axes[:-1]:
        axis.set(xlabel=across, ylabel="row" if across == "column" else "column")
        axis.xaxis.set_major_locator(MaxNLocator("auto", integer=True))
        axis.yaxis.set_major_locator(MaxNLocator("auto", integer=True))
    axes[-1].hist(resampled, bins=30, color="0.7", label="resamples")
    axes[-1].axvline(statistic, color=style.COLOURS[1], label="observed")
    axes[-1].set(title=style.plain(title), xlabel="statistic", ylabel="resamples")
    axes[-1].legend(loc="upper center", bbox_to_anchor=(0.5, -0.18), ncols=2)
    return figure


def _show(figure: Figure, axis: Any, image: np.ndarray, chances: bool, label: str = "", **options: Any) -> None:
    low, high = (0, 1) if chances else np.nanpercentile(image, [0.2, 99.8])
    colours = "Blues" if chances else _PALE
    shown = axis.imshow(image, cmap=colours, vmin=low, vmax=high, aspect="auto", **options)
    figure.colorbar(shown, ax=axis, label="chance of a visit" if chances else label, aspect=30)
