"""The five-taxon landscape, the time that chains need to cross it, and their traces."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from nstar.figures import style

_ALONG = np.linspace(0, 1, 20)
# Light throughout, for the names written on it.
_LIGHT = LinearSegmentedColormap.from_list("light", [style.COLOURS[5], "0.92", style.COLOURS[4]])


def draw(table: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(style.PAGE_WIDTH, 5.0), layout="constrained")
    grid: Any = figure.add_gridspec(2, height_ratios=[2.3, 1])
    upper = grid[0].subgridspec(2, 2, width_ratios=[1.8, 1])
    rows = dict(list(table.groupby("quantity")))
    _landscape(figure.add_subplot(upper[:, 0]), rows["ell"].set_index("topology"))

    axis = figure.add_subplot(upper[0, 1])
    for (data, curve), colour in zip(rows["relaxation_time"].groupby("method"), ("black", "0.6"), strict=True):
        axis.semilogy(curve.samples, curve.value, ".-", color=colour, label=data)
    title = f"(b) profile chain, barrier {rows['barrier'].value.iloc[0]:.4f}"
    axis.set(title=title, xlabel="sites $k$", ylabel="relaxation time")
    axis.legend()

    axis = figure.add_subplot(upper[1, 1])
    for (origin, curve), marker in zip(rows["switches"].groupby("origin"), style.MARKERS, strict=False):
        axis.plot(curve.samples, curve.value, marker=marker, fillstyle="none", label=f"from $T_{origin[1]}$")
    axis.set_yscale("symlog", linthresh=1)
    axis.set(title="(c) Bayesian chain", xscale="log", xlabel="sites $k$", ylabel="switches")
    axis.legend()

    traces = rows["trace"].groupby("samples")
    for cell, letter, (sites, runs) in zip(grid[1].subgridspec(1, len(traces)), "def", traces, strict=False):
        axis = figure.add_subplot(cell)
        for _, run in runs.groupby("origin"):
            axis.plot(run.step / 1000, run.value, linewidth=0.7)
        axis.set(title=f"({letter}) $k={sites:g}$", xlabel="thousands of steps", ylim=(-0.05, 1.05))
        axis.set_ylabel("share of steps at $T_1$" if letter == "d" else "")
    return figure


def _landscape(axis: Any, nodes: pd.DataFrame) -> None:
    """The three topologies with the peaks' middle leaf stand outside a ring of their twelve neighbours."""
    peaks = nodes.value.nlargest(2).sort_index().index
    hubs = [*peaks, *(name for name in nodes.index.drop(peaks) if name[3] == peaks[0][3])][:3]
    places = {}
    for hub, angle in zip(hubs, np.radians([150, 30, 270]), strict=True):
        places[hub] = 1.85 * np.exp(1j * angle)
        # Those that keep the same cherry of the hub are neighbours too, and stand side by side.
        ring = sorted(nodes.neighbours[hub].split(), key=lambda name: hub[:2] in (name[:2], name[-2:]))
        places |= dict(zip(ring, np.exp(1j * (angle + np.radians([-45, -15, 15, 45]))), strict=True))
    points = np.array([places[name] for name in nodes.index])
    for name, point in zip(nodes.index, points, strict=True):
        for other in (places[other] for other in nodes.neighbours[name].split() if other > name):
            # A chord of the ring bows inwards, so that it passes under no other topology.
            chord = max(abs(point), abs(other)) < 1.01 and abs(point - other) > 0.6
            line = point + _ALONG * (other - point) - chord * 0.6 * _ALONG * (1 - _ALONG) * (point + other)
            axis.plot(line.real, line.imag, color="0.7", linewidth=0.6, zorder=0)
        axis.text(point.real, point.imag, name, ha="center", va="center", size=6)
    discs = axis.scatter(points.real, points.imag, 640, nodes.value, cmap=_LIGHT, linewidths=0)
    for number, peak in enumerate(peaks, 1):
        axis.text(places[peak].real, places[peak].imag + 0.29, f"$T_{number}$", ha="center")
    axis.set(
        title="(a) the 15 topologies and their interchanges", aspect="equal", xlim=(-1.85, 1.85), ylim=(-2.1, 1.35)
    )
    axis.set_axis_off()
    scale = axis.inset_axes((0.68, 0.13, 0.3, 0.03))
    axis.figure.colorbar(discs, scale, orientation="horizontal", label=r"log-likelihood per site, $\ell$")
