"""The node-wise losses and their derivatives, on rows of signs packed into bytes.

A row is x = y * (s with a constant in the node's own place), so that its margin is z = theta . x.
`columns[b, i]` is byte b of row i. exp(-z) is then a product of table look-ups, and the moments of
x come from histograms of the bytes: a pass needs no exponential and about one addition per byte.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from nstar.ising.counts import fill_byte_products
from nstar.jit import inline, vector_kernel

SCREENING, LOG_SCREENING, LOGISTIC = range(3)
LOSSES = {"rise": SCREENING, "logrise": LOG_SCREENING, "rple": LOGISTIC}

# The nodes that `lane_gradients` serves at once: the width of `_add_row`.
LANES = 8

_SIGNS = 2.0 * (np.arange(256)[:, None] >> np.arange(8) & 1) - 1.0
# Stands in for an overflow, which only a rejected trial step can reach.
_HUGE = 1e150


@intrinsic
def _add_row(_: Any, target: Any, target_row: Any, source: Any, source_row: Any, scale: Any) -> Any:
    """target[target_row] += scale * source[source_row] on rows of 8, as one vector operation."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        vector = ir.VectorType(ir.DoubleType(), 8)

        def address(which: int) -> Any:
            array = context.make_array(signature.args[which])(context, builder, arguments[which])
            return builder.gep(builder.bitcast(array.data, vector.as_pointer()), [arguments[which + 1]])

        scales = ir.Constant(vector, None)
        for lane in range(8):
            scales = builder.insert_element(scales, arguments[4], ir.IntType(32)(lane))
        scaled = builder.fmul(scales, builder.load(address(2), typ=vector, align=8))
        builder.store(builder.fadd(builder.load(address(0), typ=vector, align=8), scaled), address(0), align=8)

    return types.void(target, types.int64, source, types.int64, types.float64), generate


@vector_kernel
def exponentials(columns: np.ndarray, theta: np.ndarray, loss: int) -> np.ndarray:
    """exp(-z) of every row, or exp(-2z) for the logistic loss."""
    tables, values = np.empty((len(columns), 256)), np.empty(columns.shape[1])
    fill_byte_products(theta, -2.0 if loss == LOGISTIC else -1.0, tables)
    for row in range(len(values)):
        values[row] = tables[0, columns[0, row]]
    for byte in range(1, len(columns)):
        for row in range(len(values)):
            product = values[row] * tables[byte, columns[byte, row]]
            values[row] = product if product < _HUGE else _HUGE
    return values


@vector_kernel
def mean_loss(values: np.ndarray, weights: np.ndarray, loss: int) -> float:
    """From `exponentials`; the weights sum to 1."""
    total = 0.0
    if loss == LOGISTIC:
        # Rows of equal weight share one logarithm.
        product, weight = 1.0, weights[0]
        for row in range(len(values)):
            if weights[row] != weight or product > _HUGE:
                total += weight * np.log(product)
                product, weight = 1.0, weights[row]
            product *= 1.0 + values[row]
        return total + weight * np.log(product)
    for row in range(len(values)):
        total += weights[row] * values[row]
    return np.log(total) if loss == LOG_SCREENING else total


@vector_kernel
def row_derivatives(values: np.ndarray, weights: np.ndarray, loss: int) -> tuple[np.ndarray, np.ndarray]:
    """Each row's share of -dL/dz and of d2L/dz2."""
    slopes = np.empty(len(values))
    if loss == LOGISTIC:
        curvatures = np.empty(len(values))
        for row in range(len(values)):
            right = 1.0 / (1.0 + values[row])
            slopes[row] = 2.0 * weights[row] * values[row] * right
            curvatures[row] = 2.0 * slopes[row] * right
        return slopes, curvatures
    scale = np.exp(-mean_loss(values, weights, loss)) if loss == LOG_SCREENING else 1.0
    for row in range(len(values)):
        slopes[row] = scale * weights[row] * values[row]
    return slopes, slopes


@inline
def _fill_histogram(columns: np.ndarray, byte: int, weights: np.ndarray, bins: np.ndarray) -> None:
    for value in range(256):
        bins[value] = 0.0
    for row in range(len(weights)):
        bins[columns[byte, row]] += weights[row]


@inline
def _fold(sums: np.ndarray, upper: np.ndarray) -> None:
    """Add to upper[bit] the rows of `sums` whose number has that bit set; sums[0] ends as the total."""
    # Folding away the top bit leaves the same problem at half the size.
    for bit in range(7, -1, -1):
        for value in range(1 << bit):
            _add_row(upper, bit, sums, value + (1 << bit), 1.0)
            _add_row(sums, value, sums, value + (1 << bit), 1.0)


@vector_kernel
def lane_gradients(columns: np.ndarray, slopes: np.ndarray, out: np.ndarray) -> None:
    """out[lane] = `gradient` of slopes[:, lane], for all lanes at little more than the cost of one."""
    sums, upper = np.empty((256, LANES)), np.empty((8, LANES))
    for byte in range(len(columns)):
        sums[:], upper[:] = 0.0, 0.0
        values = columns[byte]
        for row in range(len(values)):
            _add_row(sums, values[row], slopes, row, 1.0)
        _fold(sums, upper)
        for lane in range(len(out)):
            for bit in range(min(8, out.shape[1] - 8 * byte)):
                out[lane, 8 * byte + bit] = sums[0, lane] - 2.0 * upper[bit, lane]


@vector_kernel
def lane_sums(columns: np.ndarray, thetas: np.ndarray, out: np.ndarray) -> None:
    """Add thetas[lane] . x_i to out[i, lane], for all lanes at once."""
    table, part = np.empty((256, LANES)), np.empty((8, LANES))
    for byte in range(len(columns)):
        table[0] = 0.0
        for bit in range(8):
            for lane in range(LANES):
                part[bit, lane] = thetas[lane, 8 * byte + bit] if 8 * byte + bit < thetas.shape[1] else 0.0
            _add_row(table, 0, part, bit, -1.0)
        for bit in range(8):
            for lower in range(1 << bit):
                for lane in range(LANES):
                    table[lower + (1 << bit), lane] = table[lower, lane] + 2.0 * part[bit, lane]
        values = columns[byte]
        for row in range(len(values)):
            _add_row(out, row, table, values[row], 1.0)


@vector_kernel
def gradient(columns: np.ndarray, slopes: np.ndarray, size: int) -> np.ndarray:
    """-sum of slopes[i] * x_i."""
    out, bins = np.empty(8 * len(columns)), np.empty(256)
    for byte in range(len(columns)):
        _fill_histogram(columns, byte, slopes, bins)
        for bit in range(7, -1, -1):
            difference, half = 0.0, np.uint64(1 << bit)
            for value in range(half):
                difference += bins[value] - bins[value + half]
                bins[value] += bins[value + half]
            out[8 * byte + bit] = difference
    return out[:size]


@vector_kernel
def second_moments(columns: np.ndarray, curvatures: np.ndarray, size: int) -> np.ndarray:
    """The sum of curvatures[i] * x_i x_i^T."""
    out, sums, upper, bins = np.empty((size, size)), np.empty((256, 8)), np.empty((8, 8)), np.empty(256)
    signs = _SIGNS
    for first in range(len(columns)):
        for second in range(first, len(columns)):
            sums[:], upper[:] = 0.0, 0.0
            if first == second:
                _fill_histogram(columns, first, curvatures, bins)
                for value in range(256):
                    _add_row(sums, value, signs, value, bins[value])
            else:
                for row in range(len(curvatures)):
                    _add_row(sums, columns[first, row], signs, columns[second, row], curvatures[row])
            _fold(sums, upper)
            for i in range(min(8, size - 8 * first)):
                for j in range(min(8, size - 8 * second)):
                    moment = 2.0 * upper[i, j] - sums[0, j]
                    out[8 * first + i, 8 * second + j] = out[8 * second + j, 8 * first + i] = moment
    return out
