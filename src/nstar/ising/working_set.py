"""Sparse fits of up to eight nodes that share their rows.

Each node is fitted on a working set of neighbours, where few rows remain distinct. One pass over all
the data then checks every other coordinate of all eight, and adds those that should not be zero.
"""

import numpy as np

from nstar.ising.losses import LANES, exponentials, lane_gradients, mean_loss, row_derivatives
from nstar.ising.newton import minimise
from nstar.jit import kernel

_MAX_MERGED = 16


@kernel
def minimise_nodes(
    columns: np.ndarray,
    weights: np.ndarray,
    nodes: np.ndarray,
    loss: int,
    l1: np.ndarray,
    l2: float,
    tolerance: float,
    wanted: np.ndarray,
    thetas: np.ndarray,
    gradients: np.ndarray,
    losses: np.ndarray,
) -> np.ndarray:
    """Improve thetas[lane], the row of nodes[lane], where wanted[lane]; returns which of them settled.

    `columns` holds plain states, and an infinite l1[lane, j] keeps that coordinate at zero. `gradients`
    suggests the first working set, and ends as those of the losses outside it; `losses` is set too.
    """
    lanes, size = thetas.shape
    chosen, busy, settled = np.empty((lanes, size), np.bool_), wanted.copy(), np.ones(lanes, np.bool_)
    for lane in range(lanes):
        for j in range(size):
            chosen[lane, j] = thetas[lane, j] != 0 or l1[lane, j] == 0
        _widen(chosen[lane], gradients[lane], l1[lane])
    slopes = np.zeros((len(weights), LANES))
    while True:
        unchecked = False
        for lane in range(lanes):
            if not busy[lane]:
                continue
            working, theta = _indices(chosen[lane]), thetas[lane]
            part, part_l1 = np.empty(len(working)), np.empty(len(working))
            for k, j in enumerate(working):
                part[k], part_l1[k] = theta[j], l1[lane, j]
            signed = _signed(columns, working, nodes[lane])
            few_columns, few_weights = merge_rows(signed, weights, len(working))
            settled[lane] = minimise(few_columns, few_weights, loss, part_l1, part, tolerance, l2)
            for k, j in enumerate(working):
                theta[j] = part[k]
            busy[lane] = settled[lane] and len(working) < size
            values = exponentials(few_columns, part, loss)
            losses[lane] = mean_loss(values, few_weights, loss)
            if busy[lane]:
                if few_weights is not weights:
                    values = exponentials(signed, part, loss)
                own, bit = columns[nodes[lane] >> 3], nodes[lane] & 7
                shares = row_derivatives(values, weights, loss)[0]
                for row in range(len(shares)):
                    slopes[row, lane] = shares[row] * (2 * (own[row] >> bit & 1) - 1)
                unchecked = True
        if not unchecked:
            return settled
        lane_gradients(columns, slopes, gradients)
        for lane in range(lanes):
            busy[lane] = busy[lane] and _widen(chosen[lane], gradients[lane], l1[lane])


@kernel
def _widen(chosen: np.ndarray, gradient: np.ndarray, l1: np.ndarray) -> bool:
    """Choose the coordinates that most break the optimality conditions: enough to fill a byte, or as many again."""
    count, found, breaking = 0, 0, np.empty(len(chosen), np.int64)
    for j in range(len(chosen)):
        count += chosen[j]
        breaking[found] = j
        found += not chosen[j] and abs(gradient[j]) > l1[j] * (1 + 1e-9)
    for _ in range(min(found, max(count, 8 - count))):
        worst, excess = 0, -1.0
        for j in breaking[:found]:
            if not chosen[j] and abs(gradient[j]) - l1[j] > excess:
                worst, excess = j, abs(gradient[j]) - l1[j]
        chosen[worst] = True
    return found > 0


@kernel
def _indices(flags: np.ndarray) -> np.ndarray:
    out, count = np.empty(len(flags), np.int64), 0
    for j in range(len(flags)):
        out[count] = j
        count += flags[j]
    return out[:count]


@kernel
def _signed(columns: np.ndarray, kept: np.ndarray, node: int) -> np.ndarray:
    """The coordinates `kept`, each but the node's own multiplied by the node's spin."""
    out, own, bit = select_bits(columns, kept), columns[node >> 3], np.uint8(1 << (node & 7))
    for byte in range(len(out)):
        others, target = 0, out[byte]
        for k in range(8 * byte, min(8 * byte + 8, len(kept))):
            others |= (kept[k] != node) << (k & 7)
        for row in range(len(target)):
            target[row] ^= np.uint8(0) if np.uint8(own[row] & bit) else np.uint8(others)
    return out


@kernel
def select_bits(columns: np.ndarray, kept: np.ndarray) -> np.ndarray:
    out = np.zeros(((len(kept) + 7) // 8, columns.shape[1]), np.uint8)
    for k, j in enumerate(kept):
        source, target, old, new = columns[j >> 3], out[k >> 3], np.uint8(1 << (j & 7)), np.uint8(1 << (k & 7))
        for row in range(len(target)):
            target[row] |= new if np.uint8(source[row] & old) else np.uint8(0)
    return out


@kernel
def merge_rows(columns: np.ndarray, weights: np.ndarray, size: int) -> tuple[np.ndarray, np.ndarray]:
    """Equal rows of `size` coordinates as one, where that leaves far fewer; else the very same arrays."""
    if size > _MAX_MERGED or 1 << size > 4 * len(weights):
        return columns, weights
    last, totals = len(columns) - 1, np.zeros(1 << size)
    for row in range(len(weights)):
        totals[np.uint64(np.int64(columns[0, row]) | np.int64(columns[last, row]) << 8 * last)] += weights[row]
    patterns = _indices(totals != 0)
    merged, merged_weights = np.empty((len(columns), len(patterns)), np.uint8), np.empty(len(patterns))
    for row, pattern in enumerate(patterns):
        merged[0, row], merged[last, row], merged_weights[row] = pattern & 255, pattern >> 8 * last, totals[pattern]
    return merged, merged_weights
