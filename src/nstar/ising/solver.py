"""Node-wise l1 fits as the studies need them: thousands of times, warm-started, on few spins.

For node u it minimises mean loss(z) + l1 * sum_j |w_j|, with z = s_u (h + sum_j w_j s_j).
The result has w in row u and the unpenalised field h on the diagonal.
"""

import numpy as np
from numpy.typing import ArrayLike

from nstar.errors import InputError
from nstar.ising.counts import Counts
from nstar.ising.losses import exponentials, mean_loss
from nstar.ising.newton import minimise
from nstar.ising.regressions import Regressions, outcomes, solve_each
from nstar.ising.working_set import merge_rows, select_bits
from nstar.jit import kernel

# Up to this many coordinates fit in two bytes, and a nearly dense fit gains nothing from a working set.
_SMALL = 16
_ROUGH_FROM, _ROUGH_STRIDE = 3000, 7
NO_SAMPLES, ONE_VALUE, SEPARATED = (
    "it has no samples",
    "it takes one value only",
    "other spins predict it perfectly; raise the penalty",
)


class NoOptimum(InputError):
    """The loss of `node` has no finite minimum on these samples."""

    def __init__(self, node: int, cause: str) -> None:
        super().__init__(f"node {node} cannot be fitted: {cause}")
        self.node, self.cause = node, cause


def samples_per_node(data: Counts) -> np.ndarray:
    if data.nodes is None:
        return np.full(data.size, data.total)
    return _totals(data.nodes, data.counts, data.size)


def scaled_penalty(constant: float, size: int, samples: ArrayLike) -> np.ndarray:
    """lambda = c * sqrt(ln(p^2 / 0.05) / m)."""
    return constant * np.sqrt(np.log(size**2 / 0.05) / np.maximum(samples, 1))


def fit_nodes(
    data: Counts, loss: int, l1: np.ndarray, start: np.ndarray | None = None, tolerance: float = 1e-6
) -> np.ndarray:
    """Fit node u with penalty l1[u], until a Newton step moves no coordinate by `tolerance`.

    Convergence is quadratic, so the error that remains is of the order of its square.
    """
    rows = np.zeros((data.size, data.size)) if start is None else np.array(start, dtype=float, order="C")
    if data.size > _SMALL:
        return _fit_large(data, loss, np.asarray(l1, float), rows, tolerance)
    nodes = np.empty(0, np.int32) if data.nodes is None else data.nodes
    node, cause = _fit_nodes(data.states, data.counts, nodes, loss, np.asarray(l1, float), rows, tolerance)
    if node >= 0:
        raise NoOptimum(node, (NO_SAMPLES, ONE_VALUE, SEPARATED)[cause])
    return rows


def _fit_large(data: Counts, loss: int, l1: np.ndarray, start: np.ndarray, tolerance: float) -> np.ndarray:
    for node, (down, up) in enumerate(outcomes(data)):
        if not (down and up):
            raise NoOptimum(node, ONE_VALUE if down or up else NO_SAMPLES)

    def solve(block: Regressions) -> tuple[np.ndarray, np.ndarray]:
        thetas = start[block.nodes]
        return thetas, block.minimise(thetas, loss, block.penalties(l1[block.nodes, None]), tolerance=tolerance)[0]

    rows, settled = solve_each(data, solve, cores=1)
    if not settled.all():
        raise NoOptimum(int(settled.argmin()), SEPARATED)
    return rows


@kernel
def _totals(nodes: np.ndarray, counts: np.ndarray, size: int) -> np.ndarray:
    """Each node's samples, or its rows if `counts` is empty. Runs of one node stay in a register."""
    totals, row = np.zeros(size, np.int64), 0
    while row < len(nodes):
        node, total = nodes[row], 0
        while row < len(nodes) and nodes[row] == node:
            total += counts[row] if len(counts) else 1
            row += 1
        totals[node] += total
    return totals


@kernel
def _fit_nodes(
    states: np.ndarray,
    counts: np.ndarray,
    nodes: np.ndarray,
    loss: int,
    l1: np.ndarray,
    rows: np.ndarray,
    tolerance: float,
) -> tuple[int, int]:
    order, starts, stops = group_by_node(nodes, len(counts), len(rows))
    for node in range(len(rows)):
        columns, weights, up, down = signed_columns(states, counts, order[starts[node] : stops[node]], node)
        if up == 0 or down == 0:
            return node, int(up + down > 0)
        penalties = np.full(len(rows), l1[node])
        penalties[node] = 0.0
        if len(weights) > _ROUGH_FROM and not rows[node].any():
            _start_roughly(columns, weights, loss, penalties, rows[node])
        if not minimise(columns, weights, loss, penalties, rows[node], tolerance, 0.0):
            return node, 2
    return -1, 0


@kernel
def _start_roughly(columns: np.ndarray, weights: np.ndarray, loss: int, l1: np.ndarray, theta: np.ndarray) -> None:
    """Take the many first steps from zero on a part of the rows, and keep the result if it helps on all."""
    few_columns, few_weights = (
        np.ascontiguousarray(columns[:, ::_ROUGH_STRIDE]),
        weights[::_ROUGH_STRIDE].copy(),
    )
    at_zero = mean_loss(np.ones(1), np.ones(1), loss)
    settled = minimise(few_columns, few_weights / few_weights.sum(), loss, 2.0 * l1, theta, 0.1, 0.0)
    if not (settled and mean_loss(exponentials(columns, theta, loss), weights, loss) < at_zero):
        theta[:] = 0.0


@kernel
def group_by_node(nodes: np.ndarray, rows: int, size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """order[starts[u]:stops[u]] are the rows that serve node u: all of them if `nodes` is empty."""
    order, starts, stops = (
        np.arange(rows, dtype=np.uint32),
        np.zeros(size, np.int64),
        np.zeros(size, np.int64),
    )
    if not len(nodes):
        stops[:] = rows
        return order, starts, stops
    stops += _totals(nodes, np.empty(0, np.int64), size)
    for node in range(1, size):
        starts[node] = starts[node - 1] + stops[node - 1]
    for node in range(size):
        stops[node] = starts[node]
    row = 0
    while row < rows:
        node, place = nodes[row], stops[nodes[row]]
        while row < rows and nodes[row] == node:
            order[np.uint64(place)] = row
            row, place = row + 1, place + 1
        stops[node] = place
    return order, starts, stops


@kernel
def signed_columns(
    states: np.ndarray, counts: np.ndarray, rows: np.ndarray, node: int
) -> tuple[np.ndarray, np.ndarray, int, int]:
    """The node's rows as the losses take them, their weights, and how often it was +1 and -1."""
    columns, weights = np.empty((states.shape[1], len(rows)), np.uint8), np.empty(len(rows))
    masks, own, bit, up, total = np.empty(len(rows), np.uint8), np.uint64(node >> 3), node & 7, 0, 0
    for i in range(len(rows)):
        is_up = states[rows[i], own] >> bit & 1
        masks[i], weights[i] = is_up - 1, counts[rows[i]]
        up += is_up * counts[rows[i]]
        total += counts[rows[i]]
    for byte in range(len(columns)):
        others = 255 ^ (1 << bit) if byte == node >> 3 else 255
        for i in range(len(rows)):
            columns[byte, i] = states[rows[i], byte] ^ (masks[i] & others)
    for i in range(len(rows)):
        weights[i] *= 1.0 / total
    return columns, weights, up, total - up


@kernel
def restrict(columns: np.ndarray, weights: np.ndarray, kept: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The same rows on the coordinates `kept` alone; merged, where that leaves few distinct ones."""
    return merge_rows(select_bits(columns, kept), weights, len(kept))
