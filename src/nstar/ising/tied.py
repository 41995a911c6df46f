"""The conditional likelihood of all nodes at once, with J_uv = J_vu tied, on a given set of edges.

Parameters are numbered with the p fields first and the edges after them.
"""

import numpy as np
from scipy.linalg.lapack import dposv

from nstar.ising.counts import Counts
from nstar.ising.losses import (
    LANES,
    LOGISTIC,
    exponentials,
    gradient,
    lane_gradients,
    mean_loss,
    row_derivatives,
    second_moments,
)
from nstar.ising.solver import group_by_node, restrict, samples_per_node, signed_columns
from nstar.jit import inline, kernel

# A N(0, 10) prior. It keeps a perfectly predicted node finite, and is otherwise worth less than one sample.
RIDGE = 0.1
_MAX_STEPS, _MAX_MOVE = 60, 1.0


class NodeRows:
    """Every node's rows on all coordinates, made once for a whole search."""

    def __init__(self, data: Counts) -> None:
        self.size = data.size
        # An independent draw shows each edge to both of its ends, so half its weight is information.
        self.totals = samples_per_node(data) * (0.5 if data.nodes is None else 1.0)
        nodes = np.empty(0, np.int32) if data.nodes is None else data.nodes
        self.source = (data.states, data.counts, *group_by_node(nodes, len(data.counts), data.size))


class Tied:
    """The likelihood on `edges`, an array of pairs. Each node's rows are collapsed onto its neighbours."""

    def __init__(self, rows: NodeRows, edges: np.ndarray) -> None:
        self.rows, self.edges = rows, edges
        self.count = rows.size + len(edges)
        self._layout = _layout(edges, rows.size)
        self._collapsed = _collapse(rows.source, self._layout)

    def expand(self, theta: np.ndarray, free: np.ndarray, curved: bool = True) -> tuple[float, np.ndarray, np.ndarray]:
        """The negative log-likelihood of the nodes that `free` touches, with its gradient and Hessian in `free`."""
        return _expand(self._collapsed, self._layout, self.rows.totals, theta, free, curved)

    def fit(self, theta: np.ndarray, free: np.ndarray, accuracy: float = 1e-3) -> tuple[np.ndarray, float, np.ndarray]:
        """Newton's method in `free`, until less than `accuracy` nats are left: theta, the loss, the Hessian."""
        theta = theta.copy()
        loss, slope, hessian = self.expand(theta, free)
        for _ in range(_MAX_STEPS if len(free) else 0):
            step = dposv(hessian, -slope)[1]
            promised, start = -slope @ step / 2, theta[free]
            if promised < accuracy:
                theta[free] = start + step
                return theta, loss - promised, hessian
            step *= min(1.0, _MAX_MOVE / np.abs(step).max())
            for _ in range(_MAX_STEPS):
                theta[free] = start + step
                expansion = self.expand(theta, free)
                if expansion[0] <= loss:
                    break
                step /= 2
            loss, slope, hessian = expansion
        return theta, loss, hessian

    def candidates(self, theta: np.ndarray, free: np.ndarray, covariance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each pair u < v, the slope of the log-likelihood, and the information that `free` leaves for it."""
        place = np.full(self.count, -1)
        place[free] = np.arange(len(free))
        return _candidates(self.rows.source, self._layout, self.rows.totals, theta, place, covariance)


@kernel
def _layout(edges: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Node u's slots are starts[u]:starts[u + 1]. A slot has a coordinate of the rows, and a parameter."""
    starts = np.zeros(size + 1, np.int64)
    for node in edges.ravel():
        starts[node + 1] += 1
    for node in range(size):
        starts[node + 1] += starts[node] + 1
    coordinates, parameters, filled = np.empty(starts[size], np.int64), np.empty(starts[size], np.int64), starts.copy()
    for node in range(size):
        coordinates[filled[node]] = parameters[filled[node]] = node
    for edge in range(len(edges)):
        for end in range(2):
            node = edges[edge, end]
            filled[node] += 1
            coordinates[filled[node]], parameters[filled[node]] = edges[edge, 1 - end], size + edge
    return starts, coordinates, parameters


@inline
def _rows_of(source: tuple, node: int) -> tuple[np.ndarray, np.ndarray]:
    states, counts, order, starts, stops = source
    columns, weights, _, _ = signed_columns(states, counts, order[starts[node] : stops[node]], node)
    return columns, weights


@kernel
def _collapse(source: tuple, layout: tuple) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """All nodes' collapsed rows end to end, and where each node's bytes and weights start."""
    starts, coordinates, _ = layout
    parts, offsets = [], np.zeros((len(starts), 2), np.int64)
    for node in range(len(starts) - 1):
        columns, weights = _rows_of(source, node)
        parts.append(restrict(columns, weights, coordinates[starts[node] : starts[node + 1]]))
        offsets[node + 1, 0] = offsets[node, 0] + parts[-1][0].size
        offsets[node + 1, 1] = offsets[node, 1] + parts[-1][1].size
    packed, shares = np.empty(offsets[-1, 0], np.uint8), np.empty(offsets[-1, 1])
    for node, (columns, weights) in enumerate(parts):
        for index, byte in enumerate(columns.ravel()):
            packed[offsets[node, 0] + index] = byte
        for index, weight in enumerate(weights):
            shares[offsets[node, 1] + index] = weight
    return packed, shares, offsets


@kernel
def _expand(
    collapsed: tuple, layout: tuple, totals: np.ndarray, theta: np.ndarray, free: np.ndarray, curved: bool
) -> tuple[float, np.ndarray, np.ndarray]:
    (packed, shares, offsets), (starts, _, parameters) = collapsed, layout
    place = np.full(len(theta), -1)
    loss, slope, hessian = 0.0, np.empty(len(free)), np.zeros((len(free), len(free)))
    for index, parameter in enumerate(free):
        place[parameter], slope[index], hessian[index, index] = index, RIDGE * theta[parameter], RIDGE
        loss += RIDGE * theta[parameter] ** 2 / 2
    for node in range(len(totals)):
        mine = parameters[starts[node] : starts[node + 1]]
        own, touched = np.empty(len(mine)), False
        for slot, parameter in enumerate(mine):
            own[slot], touched = theta[parameter], touched | (place[parameter] >= 0)
        if not touched:
            continue
        weights = shares[offsets[node, 1] : offsets[node + 1, 1]]
        columns = packed[offsets[node, 0] : offsets[node + 1, 0]].reshape((-1, len(weights)))
        values = exponentials(columns, own, LOGISTIC)
        loss += totals[node] * mean_loss(values, weights, LOGISTIC)
        if not curved:
            continue
        slopes, curvatures = row_derivatives(values, weights, LOGISTIC)
        first, second = gradient(columns, slopes, len(mine)), second_moments(columns, curvatures, len(mine))
        for i in range(len(mine)):
            if place[mine[i]] >= 0:
                slope[place[mine[i]]] += totals[node] * first[i]
                for j in range(len(mine)):
                    if place[mine[j]] >= 0:
                        hessian[place[mine[i]], place[mine[j]]] += totals[node] * second[i, j]
    return loss, slope, hessian


@kernel
def _candidates(
    source: tuple, layout: tuple, totals: np.ndarray, theta: np.ndarray, place: np.ndarray, covariance: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    starts, coordinates, parameters = layout
    size = len(totals)
    # cross[slot of u, v] is the curvature between that slot's parameter and J_uv, in node u's likelihood.
    pull, cross = np.zeros((size, size)), np.empty((len(parameters), size))
    for node in range(size):
        own, (columns, weights) = np.zeros(size), _rows_of(source, node)
        for slot in range(starts[node], starts[node + 1]):
            own[coordinates[slot]] = theta[parameters[slot]]
        slopes, curvatures = row_derivatives(exponentials(columns, own, LOGISTIC), weights, LOGISTIC)
        first, signed = gradient(columns, slopes, size), np.zeros((len(weights), LANES))
        for other in range(size):
            pull[min(node, other), max(node, other)] -= totals[node] * first[other]
        for low in range(starts[node], starts[node + 1], LANES):
            high = min(low + LANES, starts[node + 1])
            for slot in range(low, high):
                bits, bit = columns[coordinates[slot] >> 3], coordinates[slot] & 7
                for row in range(len(weights)):
                    signed[row, slot - low] = totals[node] * curvatures[row] * (1 - 2 * (bits[row] >> bit & 1))
            lane_gradients(columns, signed, cross[low:high])
    information = np.full((size, size), RIDGE)
    rows, values = np.empty(2 * size, np.int64), np.empty(2 * size)
    for u in range(size):
        for v in range(u + 1, size):
            left, count = cross[starts[u], u] + cross[starts[v], v], 0
            for node, other in ((u, v), (v, u)):
                for slot in range(starts[node], starts[node + 1]):
                    if place[parameters[slot]] >= 0:
                        rows[count], values[count] = place[parameters[slot]], cross[slot, other]
                        count += 1
            for i in range(count):
                for j in range(count):
                    left -= values[i] * covariance[rows[i], rows[j]] * values[j]
            information[u, v] += max(left, 0.0)
    return pull, information
