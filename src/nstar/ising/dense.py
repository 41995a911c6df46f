"""Ridge logistic fits of up to eight nodes on all of many spins, without a Hessian.

Forming one costs n p^2 for each node. Conjugate gradients need only its products with a vector, which cost n p and
serve the eight nodes at once. Arrays are [lane, coordinate] or [row, lane], with each field in its node's own place.
"""

import numpy as np

from nstar.ising.losses import LANES, lane_gradients, lane_sums
from nstar.jit import vector_kernel

_MAX_STEPS, _MAX_HALVINGS = 40, 30
# Each step's system is solved until its squared residual has fallen to this share.
_ROUGHLY = 0.003
# A step that changes no log-odds by more than this lowers the loss, since the curvature then changes by under e^1.7.
_SAFE_CHANGE = 1.7
# Gradients are not known more finely than this.
_ROUNDING = 1e-13


def minimise_densely(
    columns: np.ndarray,
    weights: np.ndarray,
    nodes: np.ndarray,
    free: np.ndarray,
    l2: float,
    tolerance: float,
    thetas: np.ndarray,
) -> np.ndarray:
    """Which lanes came within `tolerance` of their optimum in the coordinates `free`; only their `thetas` change.

    The ridge proves it: no optimum is further away than |gradient| / l2. The search gives up once it has cost
    about as much as exact Newton steps would, as happens where other spins predict a node almost perfectly.
    """
    lanes, size = thetas.shape
    owners = np.resize(nodes, LANES)
    mask, theta = np.zeros((2, LANES, size))
    mask[:lanes], theta[:lanes] = free, thetas
    spins = np.ascontiguousarray((columns[owners >> 3] >> (owners & 7)[:, None] & 1).T * 2.0 - 1)
    fields, slopes, curvatures = _fields(columns, owners, theta), np.empty(spins.shape), np.empty(spins.shape)
    products = 100 + 2 * size
    for _ in range(_MAX_STEPS):
        _derivatives(np.exp(np.minimum(-2 * spins * fields, 300)), spins, weights, slopes, curvatures)
        slope = (_moments(columns, owners, slopes, size) + l2 * theta) * mask
        done = np.linalg.norm(slope, axis=1) <= max(tolerance * l2, _ROUNDING)
        if done.all() or products <= 0:
            break
        slope[done] = 0.0
        step, change, used = _newton_step(columns, owners, curvatures, mask, l2, slope, products)
        lengths = _lengths(weights, spins * fields, spins * change, theta, step, l2)
        theta += lengths[:, None] * step
        fields += lengths * change
        products -= used
    thetas[done[:lanes]] = theta[:lanes][done[:lanes]]
    return done[:lanes]


def _lengths(
    weights: np.ndarray, margins: np.ndarray, changes: np.ndarray, theta: np.ndarray, step: np.ndarray, l2: float
) -> np.ndarray:
    """For each lane, the first of 1, 1/2, 1/4, ... at which the step lowers the objective."""
    lengths, largest = np.ones(LANES), 2 * np.abs(changes).max(axis=0)

    def objective(lane: int, length: float) -> float:
        losses = np.logaddexp(0, -2 * (margins[:, lane] + length * changes[:, lane]))
        return (weights * losses).sum() + l2 * ((theta[lane] + length * step[lane]) ** 2).sum() / 2

    for lane in np.flatnonzero(largest > _SAFE_CHANGE).tolist():
        before = objective(lane, 0.0)
        for _ in range(_MAX_HALVINGS):
            if lengths[lane] * largest[lane] <= _SAFE_CHANGE or objective(lane, lengths[lane]) < before:
                break
            lengths[lane] /= 2
    return lengths


@vector_kernel
def _derivatives(
    odds: np.ndarray, spins: np.ndarray, weights: np.ndarray, slopes: np.ndarray, curvatures: np.ndarray
) -> None:
    """Of each row's loss in its local field, from the odds against the spin that was seen."""
    for row in range(len(weights)):
        for lane in range(LANES):
            right = 1.0 / (1.0 + odds[row, lane])
            share = 2.0 * weights[row] * odds[row, lane] * right
            slopes[row, lane], curvatures[row, lane] = -share * spins[row, lane], 2.0 * share * right


@vector_kernel
def _fields(columns: np.ndarray, nodes: np.ndarray, thetas: np.ndarray) -> np.ndarray:
    """Each row's local field, h + sum J s."""
    couplings, out = thetas.copy(), np.empty((columns.shape[1], LANES))
    for lane in range(LANES):
        couplings[lane, nodes[lane]] = 0.0
        for row in range(len(out)):
            out[row, lane] = thetas[lane, nodes[lane]]
    lane_sums(columns, couplings, out)
    return out


@vector_kernel
def _moments(columns: np.ndarray, nodes: np.ndarray, values: np.ndarray, size: int) -> np.ndarray:
    """The transpose of `_fields`: the sums of values * s, and of the values alone in the node's place."""
    out = np.empty((LANES, size))
    lane_gradients(columns, values, out)
    for lane in range(LANES):
        total = 0.0
        for row in range(len(values)):
            total += values[row, lane]
        for j in range(size):
            out[lane, j] = -out[lane, j]
        out[lane, nodes[lane]] = total
    return out


@vector_kernel
def _newton_step(
    columns: np.ndarray,
    nodes: np.ndarray,
    curvatures: np.ndarray,
    mask: np.ndarray,
    l2: float,
    slope: np.ndarray,
    most_products: int,
) -> tuple[np.ndarray, np.ndarray, int]:
    """The step, what it adds to each row's field, and the products that it took.

    The preconditioner takes the spins for independent: it centres and scales them, which rare values need.
    """
    size = slope.shape[1]
    moments = _moments(columns, nodes, curvatures, size)
    step, direction, residual, scaled = np.zeros_like(slope), np.zeros_like(slope), slope.copy(), np.empty(size)
    change, sizes, goals, lengths = np.zeros_like(curvatures), np.zeros(LANES), np.zeros(LANES), np.zeros(LANES)
    for product in range(most_products):
        busy = False
        for lane in range(LANES):
            own = nodes[lane]
            total, offset, squared = moments[lane, own] + l2, 0.0, 0.0
            for j in range(size):
                mean = moments[lane, j] / total
                spread = max(total * (1.0 - mean * mean), l2)
                scaled[j] = (residual[lane, j] - mean * residual[lane, own]) / spread * mask[lane, j] * (j != own)
                offset += mean * scaled[j]
            scaled[own] = (residual[lane, own] / total - offset) * mask[lane, own]
            for j in range(size):
                squared += scaled[j] * residual[lane, j]
            goals[lane] = goals[lane] if product else _ROUGHLY * squared
            kept = squared / sizes[lane] if sizes[lane] > 0 else 0.0
            sizes[lane], busy = squared, busy | (squared > goals[lane])
            for j in range(size):
                direction[lane, j] = kept * direction[lane, j] - scaled[j]
        if not busy:
            return step, change, max(product, 1)
        moved = _fields(columns, nodes, direction)
        bent = _moments(columns, nodes, moved * curvatures, size)
        for lane in range(LANES):
            curvature = 0.0
            for j in range(size):
                bent[lane, j] = (bent[lane, j] + l2 * direction[lane, j]) * mask[lane, j]
                curvature += bent[lane, j] * direction[lane, j]
            lengths[lane] = sizes[lane] / curvature if curvature > 0 else 0.0
            for j in range(size):
                step[lane, j] += lengths[lane] * direction[lane, j]
                residual[lane, j] += lengths[lane] * bent[lane, j]
        for row in range(len(change)):
            for lane in range(LANES):
                change[row, lane] += lengths[lane] * moved[row, lane]
    return step, change, most_products
