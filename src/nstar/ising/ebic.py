"""The l1 logistic regression of each node, at the penalty that the extended BIC prefers.

The recipe is that of the R package IsingFit: standardised predictors, 100 penalties in a geometric
series, and the least of deviance + m (ln n + 2 gamma ln(p - 1)) for m non-zero slopes. As in glmnet, the
series ends early at the first fit that leaves almost no deviance.

Most of the 100 fits cannot win and are never made. The search starts at the level of the noise. It walks
to larger penalties until the deviance alone loses, and to smaller ones until the slopes cost more than
any deviance that is left to gain.
"""

import numpy as np

from nstar.ising.losses import LOGISTIC
from nstar.ising.regressions import Regressions
from nstar.ising.working_set import minimise_nodes
from nstar.jit import kernel

PENALTIES = 100
# Up to this size the last fit of the series, which is dense, is made first: it bounds the gain that is left.
BOUNDED_UP_TO = 128
# Beyond, that gain is put at twice what the penalty now withholds, plus the cost of this many slopes.
_SPARE_SLOPES = 4
# The share of the deviance that counts as almost none.
_SATURATED = 0.001
# The last Newton step; it leaves an error near 1e-6.
_TOLERANCE = 1e-3


def select(block: Regressions, gamma: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each node's row, whether its fits settled, and its penalty on standardised 0/1 predictors."""
    rows, lanes = block.rows, np.arange(len(block.nodes))
    samples, spreads = rows.samples, np.sqrt(np.maximum(1 - rows.means**2, 1e-30))
    scales = block.distinct(spreads)
    best = np.zeros(scales.shape)
    best[lanes, block.nodes] = np.arctanh(rows.means[block.nodes])
    settled, losses, gradients = block.minimise(best, LOGISTIC, block.penalties(np.inf))
    largest = np.maximum((np.abs(gradients) / np.where(scales > 0, scales, np.inf)).max(axis=1), 1e-12)
    ratio = (0.01 if samples < rows.size - 1 else 1e-4) ** (1 / (PENALTIES - 1))
    cost = np.log(samples) + 2 * gamma * np.log(max(rows.size - 1, 1))
    scores, winners, l1 = 2 * samples * losses, np.zeros(len(lanes), np.int64), scales * largest[:, None]

    last, floors, saturated = best.copy(), np.full(len(lanes), np.nan), _SATURATED * scores
    if rows.size <= BOUNDED_UP_TO:
        ended, losses, _ = block.minimise(last, LOGISTIC, l1 * ratio ** (PENALTIES - 1), tolerance=_TOLERANCE)
        floors, last = np.where(ended, 2 * samples * losses, 0.0), last * ended[:, None]
        final = np.where(ended, floors + cost * ((last != 0) & (l1 > 0)).sum(axis=1), np.inf)
        wins = (final < scores) & (floors >= saturated)
        scores[wins], winners[wins] = final[wins], PENALTIES - 1
    noise = 0.8 * spreads[block.nodes] * np.sqrt(cost / samples)
    first = np.clip(np.log(noise / largest) / np.log(ratio), 1, PENALTIES // 2).astype(np.int64)
    thetas, best = best, np.where(winners[:, None] > 0, last, best)
    problem = (
        rows.columns,
        rows.weights,
        block.nodes,
        LOGISTIC,
        l1,
        ratio,
        float(samples),
        cost,
        saturated,
        floors,
        last,
    )
    for direction, start in ((1, first), (-1, first - 1)):
        _walk(*problem, direction, start.copy(), thetas, gradients, best, scores, winners, settled)
        gradients[:] = 0.0
    return block.share(best), settled, largest * ratio**winners / 2


@kernel
def _walk(
    columns: np.ndarray,
    weights: np.ndarray,
    nodes: np.ndarray,
    loss: int,
    largest_l1: np.ndarray,
    ratio: float,
    samples: float,
    cost: float,
    saturated: np.ndarray,
    floors: np.ndarray,
    last: np.ndarray,
    direction: int,
    steps: np.ndarray,
    origin: np.ndarray,
    gradients: np.ndarray,
    best: np.ndarray,
    scores: np.ndarray,
    winners: np.ndarray,
    settled: np.ndarray,
) -> None:
    """Fit at steps[lane] and onwards, and keep the best. `origin` is the start, and ends as the first fit."""
    lanes, size = origin.shape
    thetas, earlier, l1 = origin.copy(), np.zeros((lanes, size)), largest_l1.copy()
    walking, losses, deviances = np.empty(lanes, np.bool_), np.zeros(lanes), np.empty(lanes)
    for lane in range(lanes):
        walking[lane], deviances[lane] = steps[lane] > 0, np.inf
    for taken in range(PENALTIES):
        busy = False
        for lane in range(lanes):
            busy |= walking[lane]
            shrink = ratio ** steps[lane]
            for j in range(size):
                l1[lane, j] = largest_l1[lane, j] * shrink
        if not busy:
            return
        done = minimise_nodes(columns, weights, nodes, loss, l1, 0.0, _TOLERANCE, walking, thetas, gradients, losses)
        for lane in range(lanes):
            if not walking[lane]:
                continue
            slopes, lasting, deviance = 0, 0, 2 * samples * losses[lane]
            for j in range(size):
                slopes += j != nodes[lane] and thetas[lane, j] != 0
                lasting += j != nodes[lane] and thetas[lane, j] * last[lane, j] > 0
            settled[lane] &= done[lane]
            wins = deviance + cost * slopes < scores[lane]
            if wins:
                scores[lane], winners[lane] = deviance + cost * slopes, steps[lane]
            for j in range(size):
                now = thetas[lane, j]
                best[lane, j] = now if wins else best[lane, j]
                origin[lane, j] = origin[lane, j] if taken else now
                # Between changes of its support the path is nearly straight in the penalty.
                guess = now + (now - earlier[lane, j]) * (ratio if direction > 0 else 1 / ratio)
                thetas[lane, j] = guess if now * earlier[lane, j] > 0 and now * guess > 0 else now
                earlier[lane, j] = now
            if direction < 0:
                hope = deviance + cost
            elif deviance < saturated[lane]:
                hope = np.inf
            elif np.isnan(floors[lane]):
                withheld = (deviances[lane] - deviance) / (ratio**-2.0 - 1)
                hope = max(deviance - 2 * withheld, 0.0) + cost * (slopes - _SPARE_SLOPES)
            else:
                # A slope with the same sign now and at the end may yet vanish in between.
                hope = floors[lane] + cost * (lasting - 1)
            deviances[lane] = deviance
            steps[lane] += direction
            walking[lane] = hope < scores[lane] and 0 < steps[lane] < PENALTIES
