"""One solver for every node-wise estimator: proximal Newton on a working set of neighbours.

For node u it minimises mean loss(z) + l1 * sum_j |w_j|, with z = s_u (h + sum_j w_j s_j).
The result has w in row u and the unpenalised field h on the diagonal.
"""

import numpy as np

from nstar.errors import InputError
from nstar.ising.counts import Counts
from nstar.ising.losses import (
    LOG_SCREENING,
    exponentials,
    gradient,
    mean_loss,
    row_derivatives,
    second_moments,
)
from nstar.ising.quadratic import penalised_minimum
from nstar.jit import kernel

_MAX_STEPS = 100
# Up to this many coordinates fit in two bytes, and a working set would save nothing.
_SMALL = 16
# Where a step changes no margin by more than this, the quadratic model is good enough to descend.
_SAFE_CHANGE = 0.7
_MAX_CHANGE = 12.0
_ROUGH_FROM, _ROUGH_STRIDE = 3000, 7


class NoOptimum(InputError):
    """The loss of `node` has no finite minimum on these samples."""

    def __init__(self, node: int, cause: str) -> None:
        super().__init__(f"node {node} cannot be fitted: {cause}")
        self.node, self.cause = node, cause


def samples_per_node(data: Counts) -> np.ndarray:
    if data.nodes is None:
        return np.full(data.size, data.total)
    return _totals(data.nodes, data.counts, data.size)


def fit_nodes(
    data: Counts, loss: int, l1: np.ndarray, start: np.ndarray | None = None, tolerance: float = 1e-6
) -> np.ndarray:
    """Fit node u with penalty l1[u], until a Newton step moves no coordinate by `tolerance`.

    Convergence is quadratic, so the error that remains is of the order of its square.
    """
    rows = np.zeros((data.size, data.size)) if start is None else np.array(start, dtype=float, order="C")
    nodes = np.empty(0, np.int32) if data.nodes is None else data.nodes
    node, cause = _fit_nodes(data.states, data.counts, nodes, loss, np.asarray(l1, float), rows, tolerance)
    if node >= 0:
        causes = (
            "it has no samples",
            "it takes one value only",
            "other spins predict it perfectly; raise the penalty",
        )
        raise NoOptimum(node, causes[cause])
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
        if not minimise(columns, weights, loss, penalties, rows[node], tolerance):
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
    settled = minimise(few_columns, few_weights / few_weights.sum(), loss, 2.0 * l1, theta, 0.1)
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
def minimise(
    columns: np.ndarray, weights: np.ndarray, loss: int, l1: np.ndarray, theta: np.ndarray, tolerance: float
) -> bool:
    """Improve `theta` in place; False if it does not settle."""
    size = len(theta)
    if size <= _SMALL:
        return _newton(columns, weights, loss, l1, theta, tolerance)
    chosen = (theta != 0) | (l1 == 0)
    for attempt in range(size + 1):
        slopes, _ = row_derivatives(exponentials(columns, theta, loss), weights, loss)
        excess = np.abs(gradient(columns, slopes, size)) - l1
        room = max(_SMALL // 2, chosen.sum())
        for added in range(room):
            worst = -1
            for i in range(size):
                if not chosen[i] and excess[i] > 0 and (worst < 0 or excess[i] > excess[worst]):
                    worst = i
            if worst < 0:
                if attempt and not added:
                    return True
                break
            chosen[worst] = True
        working = np.flatnonzero(chosen)
        part, part_l1 = np.empty(len(working)), np.empty(len(working))
        for k in range(len(working)):
            part[k], part_l1[k] = theta[working[k]], l1[working[k]]
        few_columns, merged_weights = restrict(columns, weights, working)
        if not _newton(few_columns, merged_weights, loss, part_l1, part, tolerance):
            return False
        for k in range(len(working)):
            theta[working[k]] = part[k]
    return True


@kernel
def restrict(columns: np.ndarray, weights: np.ndarray, kept: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The same rows on the coordinates `kept` alone; merged, where that leaves few distinct ones."""
    out = np.zeros(((len(kept) + 7) // 8, len(weights)), np.uint8)
    for k, i in enumerate(kept):
        source, target, from_bit, to_bit = columns[i >> 3], out[k >> 3], i & 7, k & 7
        for row in range(len(weights)):
            target[row] |= (source[row] >> from_bit & 1) << to_bit
    if len(kept) > _SMALL or 1 << len(kept) > 8 * len(weights):
        return out, weights
    last, totals = len(out) - 1, np.zeros(1 << len(kept))
    for row in range(len(weights)):
        totals[np.int64(out[0, row]) | np.int64(out[last, row]) << 8 * last] += weights[row]
    patterns = np.flatnonzero(totals)
    merged, merged_weights = np.empty((len(out), len(patterns)), np.uint8), np.empty(len(patterns))
    for row, pattern in enumerate(patterns):
        merged[0, row], merged[last, row], merged_weights[row] = (
            pattern & 255,
            pattern >> 8 * last,
            totals[pattern],
        )
    return merged, merged_weights


@kernel
def _newton(
    columns: np.ndarray, weights: np.ndarray, loss: int, l1: np.ndarray, theta: np.ndarray, tolerance: float
) -> bool:
    size = len(theta)
    values, trial = exponentials(columns, theta, loss), np.empty(size)
    for _ in range(_MAX_STEPS):
        slopes, curvatures = row_derivatives(values, weights, loss)
        slope, hessian = gradient(columns, slopes, size), second_moments(columns, curvatures, size)
        for i in range(size):
            hessian[i, i] *= 1 + 1e-12
            if loss == LOG_SCREENING:
                for j in range(size):
                    hessian[i, j] -= slope[i] * slope[j]
        goal = penalised_minimum(hessian, slope, theta, l1)
        change, largest, promised = 0.0, 0.0, 0.0
        for i in range(size):
            change += abs(goal[i] - theta[i])
            largest = max(largest, abs(goal[i] - theta[i]))
            promised += slope[i] * (goal[i] - theta[i]) + l1[i] * (abs(goal[i]) - abs(theta[i]))
        if not np.isfinite(change):
            return False
        length, before = min(1.0, _MAX_CHANGE / change), np.nan
        while True:
            penalty_change = 0.0
            for i in range(size):
                trial[i] = goal[i] if length == 1.0 else theta[i] + length * (goal[i] - theta[i])
                penalty_change += l1[i] * (abs(trial[i]) - abs(theta[i]))
            if largest < tolerance:
                break
            new_values = exponentials(columns, trial, loss)
            if length * change > _SAFE_CHANGE:
                before = mean_loss(values, weights, loss) if np.isnan(before) else before
                if mean_loss(new_values, weights, loss) - before + penalty_change > 1e-4 * length * promised:
                    length /= 2
                    continue
            values = new_values
            break
        for i in range(size):
            theta[i] = trial[i]
        if largest < tolerance:
            return True
    return False
