"""The node-wise regressions of a data set, in blocks that share their rows."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from nstar.ising.counts import Counts
from nstar.ising.dense import minimise_densely
from nstar.ising.losses import LANES, LOGISTIC, gradient
from nstar.ising.working_set import minimise_nodes
from nstar.parallel import spread

# Below this many cells of data per node, starting threads costs more than it saves.
_PARALLEL_FROM = 10**5
# From about this many coordinates in each lane, steps without a Hessian are the faster.
_DENSE_FROM = 80


class Rows:
    """States as `columns[byte, row]`, with weights that sum to 1."""

    def __init__(self, states: np.ndarray, counts: np.ndarray, size: int) -> None:
        self.size, self.samples = size, int(counts.sum())
        self.columns, self.weights = np.ascontiguousarray(states.T), counts / max(self.samples, 1)

    @cached_property
    def means(self) -> np.ndarray:
        return -gradient(self.columns, self.weights, self.size)

    @cached_property
    def fingerprints(self) -> np.ndarray:
        """Equal for equal columns, opposite for opposite ones, and zero for constant ones."""
        marks = _random_marks(len(self.weights).bit_length())[: len(self.weights)]
        sums = gradient(self.columns, marks, self.size)
        return np.where(np.abs(sums) == marks.sum(), 0.0, sums)

    @cached_property
    def twins(self) -> list[np.ndarray]:
        """The sets of columns that are equal or opposite in every row."""
        sizes = np.abs(self.fingerprints)
        ordered = np.sort(sizes[sizes > 0])
        return [np.flatnonzero(sizes == size) for size in set(ordered[1:][ordered[1:] == ordered[:-1]])]


@dataclass(frozen=True)
class Regressions:
    """Of up to eight `nodes` on all other spins. Arrays have a row for each, with its field in its own place."""

    rows: Rows
    nodes: np.ndarray

    def penalties(self, l1: np.ndarray | float) -> np.ndarray:
        """`l1` for every coupling, and none for the fields."""
        out = np.full((len(self.nodes), self.rows.size), l1, float)
        out[np.arange(len(out)), self.nodes] = 0.0
        return out

    def distinct(self, l1: np.ndarray | float) -> np.ndarray:
        """`penalties` that shut out constant columns, and all but one of each set of twins.

        Any split of a weight between twins fits alike, so a solver would favour the first. See `share`.
        """
        out = self.penalties(np.where(self.rows.fingerprints == 0, np.inf, l1))
        for lane, twins in self._twins(out):
            out[lane, twins[1:]] = np.inf
        return out

    def share(self, thetas: np.ndarray, l1: np.ndarray | float = 0.0) -> np.ndarray:
        """Split equally between twins the weight that a fit with `distinct(l1)` gave to the first."""
        for lane, twins in self._twins(self.penalties(l1)):
            signs = np.sign(self.rows.fingerprints[twins])
            thetas[lane, twins] = thetas[lane, twins[0]] * signs[0] * signs / len(twins) + 0.0
        return thetas

    def minimise(
        self, thetas: np.ndarray, loss: int, l1: np.ndarray, l2: float = 0.0, tolerance: float = 1e-6
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Improve `thetas` in place. Returns which settled, their mean losses, and the gradients at their zeros."""
        wanted, losses, gradients = np.ones(len(thetas), bool), np.empty(len(thetas)), np.zeros(thetas.shape)
        problem = self.rows.columns, self.rows.weights, self.nodes, loss, l1, float(l2), tolerance
        return minimise_nodes(*problem, wanted, thetas, gradients, losses), losses, gradients

    def ridge(self, thetas: np.ndarray, l1: np.ndarray, l2: float, tolerance: float) -> np.ndarray:
        """`minimise` for the logistic loss, where `l1` only shuts coordinates out. Returns which settled."""
        done, free = np.zeros(len(thetas), bool), l1 == 0
        if free.sum() > LANES * _DENSE_FROM:
            done = minimise_densely(self.rows.columns, self.rows.weights, self.nodes, free, l2, tolerance, thetas)
        if not done.all():
            rest = thetas[~done]
            settled = Regressions(self.rows, self.nodes[~done]).minimise(rest, LOGISTIC, l1[~done], l2, tolerance)[0]
            thetas[~done], done[~done] = rest, settled
        return done

    def _twins(self, l1: np.ndarray) -> list[tuple[int, np.ndarray]]:
        return [
            (lane, others)
            for twins in self.rows.twins
            for lane, node in enumerate(self.nodes)
            if len(others := twins[(twins != node) & np.isfinite(l1[lane, twins])]) > 1
        ]


def solve_each(
    data: Counts, solve: Callable[[Regressions], tuple[np.ndarray, ...]], cores: int | None = None
) -> tuple[np.ndarray, ...]:
    """The arrays that `solve` returns, joined so that each has a row for every node."""
    nodes = np.arange(data.size)
    if data.nodes is None:
        rows = Rows(data.states, data.counts, data.size)
        blocks = [Regressions(rows, nodes[first : first + LANES]) for first in range(0, data.size, LANES)]
    else:
        order = np.argsort(data.nodes, kind="stable")
        own_rows = np.split(order, np.searchsorted(data.nodes[order], nodes[1:]))
        blocks = [
            Regressions(Rows(data.states[own], data.counts[own], data.size), nodes[node : node + 1])
            for node, own in enumerate(own_rows)
        ]
    large = len(blocks[0].rows.weights) * data.size > _PARALLEL_FROM or data.size > 8 * LANES
    parts = spread(solve, blocks, "fitting", cores) if large else map(solve, blocks)
    return tuple(np.concatenate(arrays) for arrays in zip(*parts, strict=True))


def outcomes(data: Counts) -> np.ndarray:
    """[node, 0 or 1]: in how many of its samples the node is -1, and +1."""
    if data.nodes is None:
        surplus = -gradient(np.ascontiguousarray(data.states.T), data.counts.astype(float), data.size)
        return np.rint((data.total + surplus[:, None] * [-1, 1]) / 2).astype(np.int64)
    is_up = data.states[np.arange(len(data.nodes)), data.nodes >> 3] >> (data.nodes & 7) & 1
    return np.bincount(2 * data.nodes + is_up, data.counts, 2 * data.size).astype(np.int64).reshape(-1, 2)


@lru_cache(maxsize=4)
def _random_marks(bits: int) -> np.ndarray:
    """Whole numbers so small that their sums are exact, in whatever order they are added."""
    return np.random.default_rng(0).integers(1, 2 ** (52 - bits), 2**bits).astype(float)
