"""Two groups' networks, where they differ, and the permutation test of that difference."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from nstar.figures import style
from nstar.figures.network import draw_network, node_label

_MAX_LABELS = 40


def draw_both(names: list[str], compared: np.ndarray, couplings: np.ndarray, labels: list[str]) -> Figure:
    """From couplings[group, u, v], with one layout and one scale."""
    nodes = pd.DataFrame({"node": names, "estimated": np.isin(np.arange(len(names)), compared)})
    group, a, b = np.nonzero(np.triu(couplings))
    edges = pd.DataFrame({"a": nodes.node.array[a], "b": nodes.node.array[b], "J": couplings[group, a, b]})
    return draw_network(nodes, edges.assign(group=group), labels)


def draw_test(
    names: list[str],
    couplings: np.ndarray,
    labels: list[str],
    flagged: np.ndarray,
    permuted: np.ndarray,
    p_value: float,
) -> Figure:
    """`flagged` lists the pairs that differ, and `permuted` the largest difference in each permutation."""
    figure, (heat, histogram) = style.panels(2, height=3.3)
    difference = couplings[0] - couplings[1]
    largest = np.abs(difference).max()
    limits = {"vmin": -(largest or 1), "vmax": largest or 1}
    image = heat.imshow(difference, cmap=style.DIVERGING, interpolation="nearest", **limits)
    figure.colorbar(image, ax=heat, shrink=0.7, label="difference in $J$ of $-1$/$+1$ spins")
    heat.plot(*np.vstack([flagged, flagged[:, ::-1]]).T, "o", color="black", markeredgecolor="white")
    heat.set_title(" $-$ ".join(map(node_label, labels)) + ("\ndots: adjusted $p \\leq 0.05$" if len(flagged) else ""))
    if len(names) <= _MAX_LABELS:
        ticks, size = [node_label(name) for name in names], min(8, 110 / len(names))
        heat.set_xticks(range(len(names)), ticks, rotation=90, size=size)
        heat.set_yticks(range(len(names)), ticks, size=size)
    else:
        heat.set(xlabel="column, from 0", ylabel="column, from 0")

    histogram.hist(permuted[np.isfinite(permuted)], bins=30, color="0.7", label=f"{len(permuted):,} permutations")
    histogram.axvline(largest, color=style.COLOURS[1], label=f"observed, $p$ = {p_value:.3g}")
    histogram.set(xlabel="largest difference in a coupling", ylabel="permutations")
    histogram.legend(loc="lower center", bbox_to_anchor=(0.5, 1))
    return figure
