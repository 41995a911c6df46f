"""Probabilities of site patterns, by Felsenstein's pruning."""

import numpy as np
from numpy.typing import ArrayLike

from nstar.jit import kernel


def pattern_probabilities(parents: ArrayLike, thetas: ArrayLike, patterns: ArrayLike, states: int = 4) -> np.ndarray:
    """For patterns[pattern, leaf], on the tree with these `Tree.parents` and each edge's chance of copying."""
    partial = workspace(patterns, states)
    prune(np.array(parents, dtype=np.int64), np.array(thetas, dtype=float), partial)
    return partial[-1, 0]


def workspace(patterns: ArrayLike, states: int = 4) -> np.ndarray:
    """partial[node, state, pattern] with the leaves filled in, and one spare node at the end."""
    columns = np.transpose(patterns)
    partial = np.zeros((2 * len(columns) - 1, states, columns.shape[1]))
    partial[: len(columns)] = columns[:, None] == np.arange(states)[:, None]
    return partial


@kernel
def prune(parents: np.ndarray, thetas: np.ndarray, partial: np.ndarray) -> None:
    """Leaves the probabilities in partial[-1, 0]."""
    nodes, states, patterns = partial.shape
    root = nodes - 2
    for node in range((nodes + 1) // 2, root + 1):
        partial[node].fill(1.0)
    mean = partial[nodes - 1, 0]
    for node in range(root + 1):
        mean.fill(0.0)
        for state in range(states):
            for pattern in range(patterns):
                mean[pattern] += partial[node, state, pattern] * (1 / states)
        if node < root:
            parent, kept = parents[node], thetas[node]
            for state in range(states):
                for pattern in range(patterns):
                    partial[parent, state, pattern] *= kept * partial[node, state, pattern] + (1 - kept) * mean[pattern]
