"""Proximal Newton steps on one node's loss, in all the coordinates that it is given."""

import numpy as np

from nstar.ising.losses import LOG_SCREENING, exponentials, gradient, mean_loss, row_derivatives, second_moments
from nstar.ising.quadratic import penalised_minimum
from nstar.jit import kernel

_MAX_STEPS = 100
# Where a step changes no margin by more than this, the quadratic model is good enough to descend.
_SAFE_CHANGE = 0.7
_MAX_CHANGE = 12.0


@kernel
def minimise(
    columns: np.ndarray, weights: np.ndarray, loss: int, l1: np.ndarray, theta: np.ndarray, tolerance: float, l2: float
) -> bool:
    """Lower mean loss + l1 . |theta| + l2 |theta|^2 / 2 by changing `theta` in place; False if it does not settle."""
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
        for i in range(size):
            slope[i] += l2 * theta[i]
            hessian[i, i] += l2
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
                penalty_change += l1[i] * (abs(trial[i]) - abs(theta[i])) + l2 * (trial[i] ** 2 - theta[i] ** 2) / 2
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
