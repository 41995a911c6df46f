"""Cycles that an order must break: those that a relaxed solution violates, and a greedy packing.

before[a, b] in [0, 1] says how far a is before b. A cycle of k arcs is violated if they sum to more than k - 1.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from nstar.jit import kernel

_TOLERANCE = 1e-6
_PER_PAIR = 10
_MAX_TRIANGLES = 200_000
# Added to each arc's length, so that of equally violated cycles the shortest is found.
_HOP = 1e-9
# Shortest paths are run in batches of about this many arc visits.
_BATCH = 2 * 10**7


class Cycles(NamedTuple):
    """The arcs of every cycle in turn, each as a * n + b, and how many each cycle has."""

    arcs: np.ndarray
    lengths: np.ndarray

    def __add__(self, other: "Cycles") -> "Cycles":  # type: ignore[override]
        return Cycles(np.concatenate([self.arcs, other.arcs]), np.concatenate([self.lengths, other.lengths]))

    def shortest(self, count: int) -> "Cycles":
        return self._only(np.lexsort((self._fingerprints(), self.lengths))[:count])

    def distinct(self) -> "Cycles":
        """By fingerprint. A collision only puts a cycle off until a later round."""
        return self._only(np.unique(self._fingerprints(), return_index=True)[1])

    def _fingerprints(self) -> np.ndarray:
        mixed = self.arcs.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
        return np.add.reduceat(mixed * (mixed >> np.uint64(29)), np.cumsum(self.lengths) - self.lengths)

    def _only(self, chosen: np.ndarray) -> "Cycles":
        keep = np.zeros(len(self.lengths), bool)
        keep[chosen] = True
        return Cycles(self.arcs[np.repeat(keep, self.lengths)], self.lengths[keep])


NO_CYCLES = Cycles(np.zeros(0, np.int64), np.zeros(0, np.int64))


def violated_triangles(before: np.ndarray, rng: np.random.Generator) -> Cycles:
    """A few through each arc with a > b; every cycle has such an arc."""
    arcs = _triangles(before, np.ascontiguousarray(before.T), rng.integers(len(before), size=len(before)))
    return Cycles(arcs, np.full(len(arcs) // 3, 3))


def violated_cycles(before: np.ndarray, closing: np.ndarray) -> Cycles:
    """Of any length: each arc in `closing`, with the shortest way back. Empty only if none of them has one."""
    size = len(before)
    tails, heads = np.nonzero(before > _TOLERANCE)
    lengths = np.maximum(1 - before[tails, heads], 0) + _HOP
    _, part = connected_components(_graph(tails, heads, lengths, size), connection="strong")
    inside = part[tails] == part[heads]
    tails, heads, lengths = tails[inside], heads[inside], lengths[inside]
    graph, wanted = _graph(tails, heads, lengths, size), closing[tails, heads]
    sources, batch = np.unique(heads[wanted]), _BATCH // (len(tails) + size) + 1
    for start in range(0, len(sources), batch):
        chosen = sources[start : start + batch]
        distances, previous = dijkstra(graph, indices=chosen, return_predecessors=True, limit=1.0)
        arcs = np.flatnonzero(wanted & (heads >= chosen[0]) & (heads <= chosen[-1]))
        rows = np.searchsorted(chosen, heads[arcs])
        short = distances[rows, tails[arcs]] + lengths[arcs] < 1 - _TOLERANCE
        if short.any():
            return _traced(tails[arcs[short]], heads[arcs[short]], rows[short], previous)
    return NO_CYCLES


def cycle_bound(margins: np.ndarray) -> int:
    """A lower bound on the excess: every order reverses an arc of each 3-cycle, and pays what was packed into it."""
    return int(_pack(margins.copy()))


def _graph(tails: np.ndarray, heads: np.ndarray, lengths: np.ndarray, size: int) -> csr_array:
    starts = np.searchsorted(tails, np.arange(size + 1))
    return csr_array((lengths, heads.astype(np.int32), starts.astype(np.int32)), shape=(size, size))


def _traced(tails: np.ndarray, heads: np.ndarray, rows: np.ndarray, previous: np.ndarray) -> Cycles:
    size, cycles, at = previous.shape[1], np.arange(len(tails)), tails
    owners, arcs = [cycles], [tails * size + heads]
    while len(cycles):
        behind = previous[rows[cycles], at].astype(np.int64)
        owners.append(cycles)
        arcs.append(behind * size + at)
        unfinished = behind != heads[cycles]
        cycles, at = cycles[unfinished], behind[unfinished]
    owner = np.concatenate(owners)
    return Cycles(np.concatenate(arcs)[np.argsort(owner, kind="stable")], np.bincount(owner))


@kernel
def _triangles(before: np.ndarray, behind: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    size, count = len(before), 0
    arcs = np.empty(3 * _MAX_TRIANGLES, np.int64)
    for a in range(size):
        for b in range(a):
            if before[a, b] <= _TOLERANCE:
                continue
            stop, c = min(count + 3 * _PER_PAIR, len(arcs)), (offsets[a] + offsets[b]) % size
            for _ in range(size):
                if count == stop:
                    break
                c = c + 1 if c + 1 < size else 0
                if before[a, b] + before[b, c] + behind[a, c] > 2 + _TOLERANCE:
                    arcs[count], arcs[count + 1], arcs[count + 2] = a * size + b, b * size + c, c * size + a
                    count += 3
    return arcs[:count]


@kernel
def _pack(left: np.ndarray) -> int:
    total = 0
    for a in range(len(left)):
        for b in range(a):
            for c in range(len(left)):
                if left[a, b] <= 0:
                    break
                weight = min(left[a, b], left[b, c], -left[a, c])
                if weight > 0:
                    total += weight
                    for tail, head in ((a, b), (b, c), (c, a)):
                        left[tail, head] -= weight
                        left[head, tail] += weight
    return total
