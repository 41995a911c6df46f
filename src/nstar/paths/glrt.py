"""The generalised likelihood ratio test: the largest sum along a path, streamed by rows."""

import numpy as np

from nstar.jit import inline, kernel
from nstar.paths.layout import Layout

_MAX_PASSES = 100


def largest_sum(layout: Layout, field: np.ndarray) -> float:
    """In single precision, and with memory for a few rows. `best_path` gives the path itself."""
    layout.check(field)
    span = layout.left + layout.right + 1
    rows = np.full((4, layout.shape[1] + span), -np.inf, np.float32)
    start = -1 if layout.start is None else layout.start
    return float(_sweep(np.ascontiguousarray(field, np.float32), layout.offsets, layout.right, span, start, rows))


def crossing(lattice: Layout, field: np.ndarray, nodes: np.ndarray, critical: float) -> tuple[float, float]:
    """The signal on these nodes at which the largest sum passes `critical`, and its slope there.

    The noise alone must lie below `critical`. The sum is convex and piecewise linear in the signal, so secants
    that start where the planted path alone would pass come down onto the crossing, and end on it.
    """
    noise, slope = field[nodes], float(lattice.rows)
    signal, before, tolerance = (critical - noise.sum(dtype=float)) / slope, None, 1e-5 * (abs(critical) + slope)
    try:
        for _ in range(_MAX_PASSES):
            field[nodes] = noise + np.float32(signal)
            excess = largest_sum(lattice, field) - critical
            if before:
                # The slope counts the nodes that the best path shares with the planted one.
                slope = min(max((before[1] - excess) / (before[0] - signal), 1.0), slope)
            if excess <= tolerance:
                return max(signal - excess / slope, 0.0), slope
            before, signal = (signal, excess), signal - excess / slope
    finally:
        field[nodes] = noise
    raise ArithmeticError("the largest sum stays above the critical value without any signal")


@kernel
def _sweep(field: np.ndarray, offsets: np.ndarray, pad: int, span: int, start: int, rows: np.ndarray) -> np.float32:
    """A row's best sums are kept from index `pad` on, so that column k's parents are the `span` entries from k."""
    width = offsets[1]
    for k in range(width):
        if start < 0 or k == start:
            rows[0, pad + k] = field[k]
    last = 0
    for i in range(1, len(offsets) - 1):
        width, source, covered = offsets[i + 1] - offsets[i], last, 1
        # Maxima over windows of doubling length make long steps cost only their logarithm.
        while 2 * covered < span:
            target = 3 if source == 2 else 2
            low, high, out = rows[source], rows[source, covered:], rows[target]
            for k in range(width + span - 2 * covered):
                out[k] = _larger(low[k], high[k])
            source, covered = target, 2 * covered
        last = 1 - last
        low, high, out, values = rows[source], rows[source, span - covered :], rows[last, pad:], field[offsets[i] :]
        for k in range(width):
            out[k] = values[k] + _larger(low[k], high[k])
    best = rows[last, pad]
    for k in range(width):
        best = _larger(best, rows[last, pad + k])
    return best


@inline
def _larger(a: np.float32, b: np.float32) -> np.float32:
    return a if a > b else b
