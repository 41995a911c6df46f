"""How many samples can be drawn before two models' data sets are a given KL divergence apart.

Each function returns the least m that the divergence KL(first || second) of the whole data set
allows to reach `needed`; fewer samples stay below it. They enumerate states, so models are small.
"""

import math

import numpy as np
from scipy.special import rel_entr

from nstar.errors import InputError
from nstar.ising.exact import log_probabilities
from nstar.ising.model import SWEEP, Model
from nstar.jit import kernel

MAX_DYNAMIC_SPINS = 18
_MAX_BASIS = 400
_MAX_DOUBLINGS = 52


def independent_samples(first: Model, second: Model, needed: float) -> float:
    log_first = log_probabilities(first)
    return _enough(needed, float(np.exp(log_first) @ (log_first - log_probabilities(second))))


def restart_samples(first: Model, second: Model, rule: int, needed: float) -> float:
    return _enough(needed, float(update_divergences(first, second, rule).mean()))


def query_samples(first: Model, second: Model, rule: int, needed: float) -> float:
    """For a learner that chooses each state, adaptively; the node is still uniform."""
    return _enough(needed, float(update_divergences(first, second, rule).mean(axis=1).max()))


def update_divergences(first: Model, second: Model, rule: int) -> np.ndarray:
    """The divergence of one update, as [state, node]."""
    if first.size > MAX_DYNAMIC_SPINS:
        raise InputError(f"divergences of dynamics stop at {MAX_DYNAMIC_SPINS} spins")
    differ = (first.couplings != second.couplings).any(axis=1) | (first.fields != second.fields)
    ours, theirs = first.flip_table(rule)[:, differ], second.flip_table(rule)[:, differ]
    # Fields that cancel exactly may round to 1e-16, which must not make a certain flip look uncertain.
    stay_ours, stay_theirs = (np.where(1 - flip < 1e-13, 0.0, 1 - flip) for flip in (ours, theirs))
    divergences = np.zeros((1 << first.size, first.size))
    divergences[:, differ] = rel_entr(ours, theirs) + rel_entr(stay_ours, stay_theirs)
    return divergences


def trajectory_samples(first: Model, second: Model, rule: int, needed: float) -> float:
    """For one trajectory from a uniform state, whose early, hot updates tell the most.

    By the chain rule the divergence is the sum over steps of the expected divergence of that update.
    Millions of steps cannot be summed one by one, so the state's law is followed in a Krylov subspace
    (Arnoldi), grown until the answer settles to 1 part in 10,000. A sweep counts as one move.
    """
    divergences = update_divergences(first, second, rule)
    if not np.isfinite(divergences).all():
        return 1.0
    chances = np.ascontiguousarray(first.flip_table(rule).T)
    costs = np.ascontiguousarray(divergences.T)
    states = chances.shape[1]
    basis, hessenberg = np.empty((_MAX_BASIS + 1, states)), np.zeros((_MAX_BASIS + 1, _MAX_BASIS))
    gains, answers = np.zeros(_MAX_BASIS), [math.nan, math.nan]
    basis[0] = 1 / math.sqrt(states)
    for size in range(1, _MAX_BASIS + 1):
        vector, gain = _move(basis[size - 1], chances, costs, rule == SWEEP)
        gains[size - 1] = gain / math.sqrt(states)
        for _ in range(2):
            overlaps = basis[:size] @ vector
            vector -= overlaps @ basis[:size]
            hessenberg[:size, size - 1] += overlaps
        norm = hessenberg[size, size - 1] = np.linalg.norm(vector)
        exact = norm < 1e-12
        if exact or size % 8 == 0:
            moves = _moves_below(hessenberg[:size, :size], gains[:size], needed)
            if exact or all(abs(moves - earlier) <= 1e-4 * moves for earlier in answers[-2:]):
                return moves * (first.size if rule == SWEEP else 1) + 1
            answers.append(moves)
        basis[size] = vector / norm
    return math.nan


def _enough(needed: float, per_sample: float) -> float:
    return max(1.0, math.ceil(needed / per_sample)) if per_sample > 0 else math.inf


def _moves_below(operator: np.ndarray, gains: np.ndarray, needed: float) -> float:
    """The most moves t with sum_{s<t} gains . operator^s e_0 < needed, by repeated squaring."""
    size = len(gains)
    power = np.block([[operator, np.zeros((size, 1))], [gains, np.ones(1)]])
    powers = [power]
    while not power[-1, 0] >= needed:
        if len(powers) > _MAX_DOUBLINGS or np.abs(power[:size]).max() > 1e100:
            return math.nan
        power = power @ power
        powers.append(power)
    law, moves = np.eye(size + 1)[0], 0.0
    for exponent, power in reversed(list(enumerate(powers))):
        if (later := power @ law)[-1] < needed:
            law, moves = later, moves + 2**exponent
    return moves


@kernel
def _move(law: np.ndarray, chances: np.ndarray, costs: np.ndarray, sweep: bool) -> tuple[np.ndarray, float]:
    """The law after one step or one sweep, and the divergence gained on the way."""
    out, gain = law.copy(), 0.0
    source, share = (out, 1.0) if sweep else (law, 1.0 / len(chances))
    for node in range(len(chances)):
        bit = 1 << node
        for block in range(0, len(law), 2 * bit):
            for down in range(block, block + bit):
                up = down + bit
                gain += share * (source[down] * costs[node, down] + source[up] * costs[node, up])
                flow = share * (source[down] * chances[node, down] - source[up] * chances[node, up])
                out[down] -= flow
                out[up] += flow
    return out, gain
