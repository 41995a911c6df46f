"""The paths that are planted in the lattice: named ones, and draws from priors."""

import math

import numpy as np

from nstar.errors import InputError
from nstar.paths.layout import Layout

NAMED = ("edge", "diagonal", "zigzag", "bend", "saw")
PRIORS = ("uniform", "hm", "polya")
UNDIRECTED = "undirected"
# A growing walk traps itself after some 70 steps, and must then start again.
MAX_UNDIRECTED = 256


def named_path(name: str, lattice: Layout) -> np.ndarray:
    n, rows = lattice.rows, np.arange(lattice.rows)
    if name == "edge":
        return np.zeros(n, np.int64)
    ups = {
        "diagonal": rows,
        "zigzag": rows // 2,
        "bend": np.minimum(rows, n // 2),
        "saw": np.concatenate([[0], np.cumsum(rows[:-1] // round(math.sqrt(n)) % 2 == 0)]),
    }
    return lattice.first // 2 + ups[name]


def draw_paths(prior: str, lattice: Layout, count: int, rng: np.random.Generator) -> np.ndarray:
    """Columns as [path, row]. Every prior starts uniformly on row 0 and has independent steps given their chances."""
    n = lattice.rows
    if prior == "polya":
        require_known_start(lattice)
        # By de Finetti, Polya's urn is a coin with a uniform bias.
        chances = rng.random((count, 1))
    else:
        chances = hm_chances(n, count, rng) if prior == "hm" else np.array(0.5)
    starts = rng.integers(lattice.first, size=(count, 1))
    return np.cumsum(np.hstack([starts, rng.random((count, n - 1)) < chances]), axis=1)


def hm_levels(n: int) -> int:
    return max(1, (n - 1).bit_length())


def hm_chances(n: int, count: int, rng: np.random.Generator) -> np.ndarray:
    """Environments of the low-predictability walk, as the chance that each of its n - 1 steps goes up.

    Each of the J = ceil(log2 n) levels l adds a drift, uniform within 1 / (2 J), that is redrawn every 2^l steps.
    """
    levels = hm_levels(n)
    drift = np.zeros((count, 1))
    for _ in range(levels):
        drift = np.repeat(drift + (rng.random(drift.shape) - 0.5) / levels, 2, axis=1)
    return 0.5 + drift[:, : n - 1]


def undirected_nodes(lattice: Layout, rng: np.random.Generator) -> np.ndarray:
    """A self-avoiding path of n nodes from row 0, grown by uniform steps to free neighbours."""
    n, first = lattice.rows, lattice.first
    if n > MAX_UNDIRECTED:
        raise InputError(f"undirected paths are drawn up to n = {MAX_UNDIRECTED}, not {n}")
    while True:
        i, k = 0, int(rng.integers(first))
        visited = {(i, k): None}
        for uniform in rng.random(n - 1).tolist():
            near = ((i + 1, k), (i + 1, k + 1), (i - 1, k), (i - 1, k - 1))
            free = [node for node in near if node[0] >= 0 and 0 <= node[1] < first + node[0] and node not in visited]
            if not free:
                break
            i, k = free[int(uniform * len(free))]
            visited[i, k] = None
        else:
            rows, columns = np.transpose(list(visited))
            return lattice.offsets[rows] + columns


def planted_nodes(kind: str, lattice: Layout, count: int, rng: np.random.Generator) -> np.ndarray:
    """The nodes of one path of this kind for each of `count` trials."""
    if kind in NAMED:
        return np.broadcast_to(lattice.nodes(named_path(kind, lattice)), (count, lattice.rows))
    if kind in PRIORS:
        return lattice.nodes(draw_paths(kind, lattice, count, rng))
    if kind == UNDIRECTED:
        return np.array([undirected_nodes(lattice, rng) for _ in range(count)])
    raise InputError(f"there is no path {kind!r}: choose from {', '.join([*NAMED, *PRIORS, UNDIRECTED])}")


def require_known_start(lattice: Layout) -> None:
    if lattice.first > 1:
        raise InputError("the polya prior needs a known start, a = 0")
