"""Corrected distances, and neighbour joining (Saitou and Nei, 1987)."""

import math

import numpy as np
from numpy.typing import ArrayLike

from nstar.errors import InputError
from nstar.jit import kernel
from nstar.phylogeny.trees import Tree


def corrected_distances(mismatches: np.ndarray, sites: float = math.inf, gamma: bool = False) -> np.ndarray:
    """-3/4 ln q for one rate, or 3/4 (1/q - 1) for gamma rates of shape 1, where q = 1 - 4p/3.

    q is kept above its own noise, 1 / sqrt(sites).
    """
    kept = np.maximum(1 - 4 / 3 * mismatches, sites**-0.5)
    return 0.75 * (1 / kept - 1) if gamma else -0.75 * np.log(kept)


def saturated_pairs(mismatches: np.ndarray, sites: int) -> int:
    """The pairs whose distance is cut off by that floor."""
    return int(np.triu(1 - 4 / 3 * mismatches < sites**-0.5, 1).sum())


def neighbour_joining(distances: ArrayLike) -> Tree:
    """The tree of a symmetric matrix. Where the matrix fits no tree, some lengths may be negative."""
    matrix = np.array(distances, dtype=float, order="C")
    leaves = len(matrix)
    if leaves < 3 or not (np.isfinite(matrix).all() and np.array_equal(matrix, matrix.T)) or matrix.diagonal().any():
        raise InputError("distances must be a finite symmetric matrix with a zero diagonal, on at least 3 leaves")
    parents, lengths = np.zeros(2 * leaves - 3, dtype=np.int64), np.zeros(2 * leaves - 3)
    sums = matrix.sum(axis=1)
    _join(matrix, sums, sums / (leaves - 2), np.full(leaves, -np.inf), np.arange(leaves), parents, lengths)
    return Tree(parents, lengths)


@kernel
def _closest(matrix: np.ndarray, means: np.ndarray, floors: np.ndarray, size: int) -> tuple[int, int]:
    """The pair i > j with the least D[i, j] - means[i] - means[j].

    floors[i] is a lower bound on D[i, j] - means[j], for every j that is older than row i's last scan.
    The means move little at a join, so most rows need no scan, and the choice is still exact.
    """
    best, first, second = np.inf, 1, 0
    while True:
        row, least = -1, best
        for i in range(size):
            if floors[i] - means[i] < least:
                row, least = i, floors[i] - means[i]
        if row < 0:
            return max(first, second), min(first, second)
        column, floor = 0, np.inf
        for j in range(size):
            if matrix[row, j] - means[j] < floor and j != row:
                column, floor = j, matrix[row, j] - means[j]
        floors[row] = floor
        if floor - means[row] < best:
            best, first, second = floor - means[row], row, column


@kernel
def _join(
    matrix: np.ndarray,
    sums: np.ndarray,
    means: np.ndarray,
    floors: np.ndarray,
    nodes: np.ndarray,
    parents: np.ndarray,
    lengths: np.ndarray,
) -> None:
    leaves = len(matrix)
    for size in range(leaves, 3, -1):
        i, j = _closest(matrix, means, floors, size)
        apart, new, last = matrix[i, j], 2 * leaves - size, size - 1
        parents[nodes[i]] = parents[nodes[j]] = new
        lengths[nodes[i]] = (apart + means[i] - means[j]) / 2
        lengths[nodes[j]] = apart - lengths[nodes[i]]
        # The new node takes row j, and the last row moves into row i.
        total, rise = 0.0, -np.inf
        for x in range(size):
            if x != i and x != j:
                distance = (matrix[i, x] + matrix[j, x] - apart) / 2
                matrix[j, x] = matrix[x, j] = distance
                total += distance
                sums[x] -= distance + apart
                rise = max(rise, sums[x] / (size - 3) - means[x])
        nodes[j], sums[j], floors[j] = new, total, -np.inf
        nodes[i], sums[i], floors[i] = nodes[last], sums[last], floors[last]
        for x in range(last):
            matrix[i, x] = matrix[x, i] = matrix[last, x] if x != i else 0.0
            means[x] = sums[x] / (size - 3)
            floors[x] -= rise
    for i in range(3):
        j, k = (i + 1) % 3, (i + 2) % 3
        parents[nodes[i]], lengths[nodes[i]] = 2 * leaves - 3, (matrix[i, j] + matrix[i, k] - matrix[j, k]) / 2
