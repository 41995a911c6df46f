"""The Bayes likelihood ratio on simulated lattices, streamed by rows.

Rows are rescaled rather than kept in logs, which is many times faster than `decoding.log_ratio` but drops nodes
that hold less than 1e-280 of a row's weight.
"""

import math

import numpy as np

from nstar.errors import InputError
from nstar.jit import inline, vector_kernel
from nstar.paths.layout import Layout
from nstar.paths.walks import require_known_start

_NEGLIGIBLE = 1e-280
_F = np.float32


def streamed_log_ratio(lattice: Layout, field: np.ndarray, slope: float, offset: float, prior: str) -> float:
    """log L, where a node's own likelihood ratio is exp(`slope` x - `offset`)."""
    lattice.check(field)
    if prior not in ("uniform", "polya"):
        raise InputError(f"the likelihood ratio has a recursion for the uniform and polya priors, not for {prior}")
    if prior == "polya":
        require_known_start(lattice)
    width = lattice.shape[1]
    work = np.zeros((2, width + 1)), np.empty(width, _F), np.arange(width, dtype=float)
    total = _sweep(np.ascontiguousarray(field, _F), lattice.offsets, _F(slope), prior == "polya", *work)
    return total - lattice.rows * offset


@vector_kernel
def _sweep(
    field: np.ndarray,
    offsets: np.ndarray,
    slope: np.float32,
    polya: bool,
    rows: np.ndarray,
    ratios: np.ndarray,
    columns: np.ndarray,
) -> float:
    """Column k of a row is kept at index k + 1."""
    log_total, total = 0.0, float(offsets[1])
    for k in range(offsets[1] + 1):
        rows[1, k] = 1.0
    for i in range(len(offsets) - 1):
        width, values = offsets[i + 1] - offsets[i], field[offsets[i] :]
        for k in range(width):
            ratios[k] = _exp(slope * values[k])
        stay, rise, lean = 0.5 / total, 0.5 / total, 0.0
        if polya and i:
            lean = 1 / (total * (i + 1))
            stay, rise = i * lean, 0.0
        before, out, total = rows[1 - i % 2], rows[i % 2], 0.0
        for k in range(width):
            tilt = lean * columns[k]
            weight = ratios[k] * ((stay - tilt) * before[k + 1] + (rise + tilt) * before[k])
            out[k + 1] = weight if weight > _NEGLIGIBLE else 0.0
            total += weight
        rows[1, 0] = 0.0
        log_total += math.log(total)
    return log_total


@inline
def _exp(x: np.float32) -> np.float32:
    """2^whole times a short series, which vectorises. It saturates beyond |x| = 80."""
    x = x if x < _F(80) else _F(80)
    x = x if x > _F(-80) else _F(-80)
    whole = np.floor(x * _F(1 / math.log(2)) + _F(0.5))
    r = x - whole * _F(math.log(2))
    series = _F(1 / 6) + r * (_F(1 / 24) + r * (_F(1 / 120) + r * _F(1 / 720)))
    return (_F(1) + r * (_F(1) + r * (_F(1 / 2) + r * series))) * np.int32((np.int32(whole) + 127) << 23).view(_F)
