"""The l1-penalised quadratic problem inside each Newton step."""

import numpy as np

from nstar.jit import vector_kernel

_SWEEPS = 30


@vector_kernel
def penalised_minimum(hessian: np.ndarray, gradient: np.ndarray, theta: np.ndarray, l1: np.ndarray) -> np.ndarray:
    """The x that minimises g.(x - theta) + (x - theta)' H (x - theta) / 2 + sum l1 |x|.

    Coordinate descent guesses the signs. Cold trajectories make H too ill-conditioned for it to
    finish, so exact solves on the active set follow (feature-sign search: Lee et al., 2007).
    """
    size = len(theta)
    x, slope = theta.copy(), gradient.copy()
    _guess_signs(hessian, slope, x, l1)
    signs, active, step = np.sign(x), np.empty(size, np.int64), np.empty(size)
    factor = np.empty((size, size))
    for _ in range(20 * size):
        count = 0
        for i in range(size):
            if signs[i] != 0 or l1[i] == 0:
                active[count], step[count] = i, -slope[i] - l1[i] * signs[i]
                count += 1
        solve_subsystem(hessian, active, count, factor, step)
        length, blocked = 1.0, -1
        for k in range(count):
            i = active[k]
            if l1[i] > 0 and signs[i] * (x[i] + length * step[k]) < 0:
                length, blocked = -x[i] / step[k], i
        for k in range(count):
            i = active[k]
            x[i] += length * step[k]
            for j in range(size):
                slope[j] += length * step[k] * hessian[i, j]
        if blocked >= 0:
            x[blocked] = signs[blocked] = 0.0
            continue
        worst, excess = -1, 0.0
        for i in range(size):
            if signs[i] == 0 and l1[i] > 0 and abs(slope[i]) - l1[i] * (1 + 1e-9) > excess:
                worst, excess = i, abs(slope[i]) - l1[i] * (1 + 1e-9)
        if worst < 0:
            break
        signs[worst] = -np.sign(slope[worst])
    return x


@vector_kernel
def _guess_signs(hessian: np.ndarray, slope: np.ndarray, x: np.ndarray, l1: np.ndarray) -> None:
    for _ in range(min(_SWEEPS, len(x) // 4 + 1)):
        changed = False
        for i in range(len(x)):
            pull = hessian[i, i] * x[i] - slope[i]
            new = np.sign(pull) * max(abs(pull) - l1[i], 0.0) / hessian[i, i]
            if new != x[i]:
                changed |= np.sign(new) != np.sign(x[i])
                move, x[i] = new - x[i], new
                for j in range(len(x)):
                    slope[j] += move * hessian[i, j]
        if not changed:
            return


@vector_kernel
def solve_subsystem(matrix: np.ndarray, active: np.ndarray, count: int, factor: np.ndarray, right: np.ndarray) -> None:
    """Solve in place on the first `count` indices of `active`, by Cholesky; `factor` is scratch."""
    for i in range(count):
        for j in range(i + 1):
            value = matrix[active[i], active[j]]
            for k in range(j):
                value -= factor[i, k] * factor[j, k]
            # The diagonal holds reciprocals. Its floor keeps rounding from making a pivot negative.
            if j < i:
                factor[i, j] = value * factor[j, j]
            else:
                factor[i, i] = 1.0 / np.sqrt(max(value, 1e-14 * matrix[active[i], active[i]]))
        value = right[i]
        for k in range(i):
            value -= factor[i, k] * right[k]
        right[i] = value * factor[i, i]
    for i in range(count - 1, -1, -1):
        right[i] *= factor[i, i]
        value = right[i]
        for k in range(i):
            right[k] -= factor[i, k] * value
