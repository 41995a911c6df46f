"""Active learning: query the states whose next update is hardest to predict (Dutt et al., 2021)."""

from collections.abc import Callable

import numpy as np

from nstar.bits import new_stream, next_bits, next_index, next_uniform
from nstar.errors import InputError
from nstar.ising.counts import Counts
from nstar.ising.estimators import Fit
from nstar.ising.losses import SCREENING
from nstar.ising.model import Model
from nstar.ising.restarts import odds_tables, uniform_states
from nstar.ising.solver import fit_nodes, scaled_penalty
from nstar.jit import kernel

_ROUNDS = 15
# Below this, rejection sampling would never finish, and the entropy says nothing anyway.
_MAX_TRIES = 1 << 22


def learn_actively(
    update: Callable[[np.ndarray], Counts],
    size: int,
    budget: int,
    constant: float,
    rng: np.random.Generator,
    tolerance: float = 1e-6,
) -> Fit:
    """D-RISE on `budget` queries: a third uniform, the rest in 15 batches from `draw_queries`.

    `update` applies one Glauber update to each packed state. The penalty scales with all samples so far.
    """
    data, fit = update(uniform_states(budget // 3, size, rng)), None
    batch = max((budget - budget // 3) // _ROUNDS, 1)
    while True:
        spent = len(data.counts)
        penalty = np.full(size, scaled_penalty(constant, size, spent))
        fit = Fit(fit_nodes(data, SCREENING, penalty, fit.rows if fit else None, tolerance))
        if spent == budget:
            return fit
        data = Counts.join([data, update(draw_queries(fit.model, spent, min(batch, budget - spent), rng))])


def draw_queries(model: Model, spent: int, queries: int, rng: np.random.Generator) -> np.ndarray:
    """Packed states from q = mu E / sum E + (1 - mu) uniform, with mu = 1 - spent^(-1/6).

    E(s) is the summed entropy of the nodes' updates in state s. Rejection draws from it exactly,
    with no pass over all states.
    """
    states = uniform_states(queries, model.size, rng)
    guided = rng.binomial(queries, 1 - spent ** (-1 / 6))
    if not _draw_by_entropy(odds_tables(model), states[:guided], new_stream(rng)):
        raise InputError("the fitted model predicts nearly every update, so no state is worth a query")
    return states


@kernel
def _draw_by_entropy(tables: np.ndarray, states: np.ndarray, stream: np.uint64) -> bool:
    size, width = len(tables), states.shape[1]
    for row in range(len(states)):
        for attempt in range(_MAX_TRIES + 1):
            if attempt == _MAX_TRIES:
                return False
            stream, node = next_index(stream, size)
            odds, bits = 1.0, np.uint64(0)
            for byte in range(width):
                if byte % 8 == 0:
                    stream, bits = next_bits(stream)
                states[row, byte] = np.int64(bits & np.uint64(255)) & ((1 << min(8, size - 8 * byte)) - 1)
                odds *= tables[node, byte, states[row, byte]]
                bits >>= np.uint64(8)
            stream, uniform = next_uniform(stream)
            # The entropy in bits lies between v = 4 p (1 - p) and its root; few draws fall in between.
            spread = 4.0 / (odds + 2.0 + 1.0 / odds)
            if uniform * uniform < spread and (
                uniform < spread or uniform * np.log(2.0) < np.log1p(odds) - np.log(odds) * odds / (1.0 + odds)
            ):
                break
    return True
