"""A learned network, and the bootstrap intervals of its edges."""

from collections.abc import Sequence
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patheffects import withStroke
from scipy.sparse.csgraph import shortest_path

from nstar.figures import style

_MAX_EDGES, _MAX_LABELS, _MAX_INTERVALS, _STRESS_UP_TO = 3000, 110, 60, 150
_POSITIVE, _NEGATIVE = style.COLOURS[:2]


def draw_network(nodes: pd.DataFrame, edges: pd.DataFrame, groups: Sequence[str] = ()) -> Figure:
    """From `node, estimated` and `a, b, J`: width shows size, and colour and dashes show sign.

    With `groups`, the edges' column `group` numbers their panel. All panels share one layout and one scale.
    """
    shown = _strongest(edges, _MAX_EDGES)[::-1]
    place = pd.Series(range(len(nodes)), nodes.node)
    ends = np.column_stack([place[shown.a], place[shown.b]])
    couplings = shown.J.to_numpy(float)
    largest = np.abs(couplings).max(initial=0.0)
    sizes = np.abs(couplings) / (largest or 1)
    spots, thick = _layout(len(nodes), ends, sizes), min(4.5, 30 / len(nodes) ** 0.6)
    side, panels = float(np.clip(1.4 * len(nodes) ** 0.5, 3.6, style.PAGE_WIDTH)), len(groups) or 1
    figure = Figure(figsize=(side * panels, 0.9 * side), layout="constrained")
    for panel, axis in enumerate(figure.subplots(1, panels, squeeze=False)[0]):
        own = shown.group.to_numpy() == panel if groups else slice(None)
        _draw_graph(axis, nodes, spots, ends[own], couplings[own], 0.25 + thick * sizes[own])
        axis.set_title(node_label(groups[panel]) if groups else "", pad=10)
    entries: dict[str, Any] = {}
    if len(shown):
        entries[f"$J$ = {largest:.2g}"] = Line2D(
            [], [], color=_POSITIVE, lw=0.25 + thick, alpha=0.8, solid_capstyle="butt"
        )
        entries[f"$J$ = $-${largest / 2:.2g}"] = Line2D([], [], color=_NEGATIVE, lw=0.25 + thick / 2, ls=(0, (2.5, 1)))
    if not nodes.estimated.all():
        entries["not estimated"] = Line2D([], [], ls="none", marker="o", markersize=7, mfc="0.7", mec="0.15")
    if entries:
        style.legend_below(figure, entries)
    count = (
        f"{len(edges) or 'No'} edges"
        if len(shown) == len(edges)
        else f"The {len(shown)} strongest of {len(edges)} edges"
    )
    if groups:
        figure.suptitle(f"{count} in all; couplings $J$ of $-1$/$+1$ spins")
    else:
        axis.set_title(f"{count}; couplings $J$ of $-1$/$+1$ spins", pad=10)
    return figure


def _draw_graph(
    axis: Any, nodes: pd.DataFrame, spots: np.ndarray, ends: np.ndarray, couplings: np.ndarray, widths: np.ndarray
) -> None:
    for chosen, colour, dashes in ((couplings > 0, _POSITIVE, "-"), (couplings < 0, _NEGATIVE, (0, (2.5, 1)))):
        axis.add_collection(
            LineCollection(_arcs(spots[ends[chosen]]), colors=colour, linewidths=widths[chosen], ls=dashes, alpha=0.8)
        )
    faces = np.where(nodes.estimated, "white", "0.7")
    axis.scatter(*spots.T, s=min(90, 2500 / len(nodes)), c=faces, edgecolors="0.15", linewidths=0.7, zorder=3)
    if len(nodes) <= _MAX_LABELS:
        look = {
            "ha": "center",
            "size": 8 if len(nodes) <= 30 else 5.5,
            "path_effects": [withStroke(linewidth=2, foreground="w")],
        }
        for name, spot in zip(nodes.node, spots, strict=True):
            lift = (7 if len(nodes) <= 30 else 4) * (1 if spot[1] >= 0 else -1)
            axis.annotate(
                node_label(name),
                spot,
                (0, lift),
                textcoords="offset points",
                va="bottom" if lift > 0 else "top",
                **look,
            )
    axis.margins(0.08)
    axis.set_axis_off()


def draw_intervals(edges: pd.DataFrame) -> Figure:
    """From `a, b, J, J_low, J_high`."""
    shown = _strongest(edges, _MAX_INTERVALS).sort_values("J")
    figure = Figure(figsize=(5.2, 1.0 + 0.14 * len(shown)), layout="constrained")
    axis, rows, colours = figure.subplots(), np.arange(len(shown)), np.where(shown.J > 0, _POSITIVE, _NEGATIVE)
    axis.axvline(0, color="0.7", linewidth=0.6)
    axis.hlines(rows, shown.J_low, shown.J_high, list(colours))
    axis.scatter(shown.J, rows, s=12, c=colours, zorder=3)
    axis.set_yticks(
        rows, [f"{node_label(a)} \N{EN DASH} {node_label(b)}" for a, b in zip(shown.a, shown.b, strict=True)]
    )
    axis.set(xlabel="$J$ of $-1$/$+1$ spins, with 95% bootstrap interval", ylim=(-0.7, len(shown) - 0.3))
    if len(shown) < len(edges):
        axis.set_title(f"The {len(shown)} strongest of {len(edges)} edges")
    return figure


def _strongest(edges: pd.DataFrame, most: int) -> pd.DataFrame:
    return edges.iloc[np.argsort(-edges.J.abs().to_numpy(), kind="stable")[:most]]


def _arcs(lines: np.ndarray) -> list[np.ndarray]:
    """Slightly bent, so that an edge which passes a node cannot be taken to end there."""
    along = np.linspace(0, 1, 13)[:, None]
    starts, spans = lines[:, :1], lines[:, 1:] - lines[:, :1]
    return list(starts + along * spans + 0.2 * along * (1 - along) * spans[..., ::-1] * [-1, 1])


def node_label(name: str) -> str:
    return style.plain(name if len(name) <= 26 else name[:25] + "\N{HORIZONTAL ELLIPSIS}")


def _layout(size: int, ends: np.ndarray, strengths: np.ndarray) -> np.ndarray:
    """Strong edges are short. Separate parts are set a little further apart than the ends of a typical path."""
    graph = nx.empty_graph(size)
    if not len(ends):
        spots = nx.circular_layout(graph)
    elif size > _STRESS_UP_TO:
        graph.add_weighted_edges_from(zip(*ends.T.tolist(), strengths, strict=True))
        spots = nx.spring_layout(graph, seed=0)
    else:
        lengths = np.zeros((size, size))
        lengths[tuple(ends.T)] = 2 - strengths
        apart = shortest_path(lengths, directed=False)
        apart[np.isinf(apart)] = np.median(apart[np.isfinite(apart) & (apart > 0)]) + 1
        spots = nx.kamada_kawai_layout(graph, {u: dict(enumerate(row)) for u, row in enumerate(apart)})
    return np.array([spots[node] for node in range(size)])
