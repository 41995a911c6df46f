"""Close pairs of leaves: choosing them from distances, and counting them on a known tree (Lemmas 1 and 2)."""

import math

import numpy as np

from nstar.phylogeny.trees import Tree

# Unrelated sequences differ at 3/4 of their sites.
CAP = 0.6


def close_pairs(distances: np.ndarray, cap: float = CAP, sparse: bool = True) -> np.ndarray:
    """Pairs a < b within `cap`, taken in order of (distance, a, b) if closer than either is to any leaf taken.

    If the distances increase with path length, the pairs' paths share no edge, under any law of rates.
    With `sparse` off, the only rule is that no leaf is taken twice.
    """
    first, second = np.nonzero(np.triu(distances <= cap, 1))
    apart, near, taken = distances[first, second], np.full(len(distances), np.inf), []
    while len(apart):
        # The closest few rule out nearly all the rest, which then need no sorting.
        last = min(2 * len(distances), len(apart) - 1)
        edge = np.partition(apart, last)[last]
        band = np.flatnonzero(apart <= edge)
        band = band[np.argsort(apart[band], kind="stable")]
        for a, b, distance in zip(first[band].tolist(), second[band].tolist(), apart[band].tolist(), strict=True):
            if near[a] > distance and near[b] > distance:
                taken.append((a, b))
                if sparse:
                    near = np.fmin(near, np.fmin(distances[a], distances[b]))
                near[a] = near[b] = 0
        left = np.flatnonzero((near[first] > apart) & (near[second] > apart))
        first, second, apart = first[left], second[left], apart[left]
    return np.array(taken, dtype=np.int64).reshape(-1, 2)


def pairs_within(distances: np.ndarray, cap: float) -> int:
    return int(np.triu(distances <= cap, 1).sum())


def most_disjoint_pairs(tree: Tree, cap: float) -> int:
    """The largest number of pairs within `cap` whose paths share no edge.

    Only one path can leave a subtree, so closing a pair as low as possible loses nothing, and otherwise
    the nearest free leaf is the best to pass up.
    """
    free: list[list[float]] = [[0.0] if node < tree.leaves else [] for node in range(len(tree.parents) + 1)]
    count = 0
    for node, depths in enumerate(free):
        nearest, next_nearest, *_ = sorted([*depths, math.inf, math.inf])
        if nearest + next_nearest <= cap:
            count += 1
        elif node < len(tree.parents):
            free[tree.parents[node]].append(nearest + tree.lengths[node])
    return count
