"""Chains whose mixing answers a hard question (after Bhatnagar, Bogdanov and Mossel), and the Curie-Weiss chain."""

from collections.abc import Collection

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, gammaln, softmax

from nstar.errors import InputError
from nstar.mcmc.mixing import MAX_STATES, Chain


def resampling_chain(first: ArrayLike, second: ArrayLike, delta: float, share: float = 0.5) -> Chain:
    """SZK: stay with chance 1 - delta, or redraw: from `first` with chance `share`, else from `second`.

    From a start drawn from `first`, the distance at time t is (1 - share) (1 - delta)^t TV(first, second).
    """
    mixture = share * np.asarray(first) + (1 - share) * np.asarray(second)
    _require_small(len(mixture))
    return Chain((1 - delta) * np.eye(len(mixture)) + delta * mixture, mixture)


def with_entry(chain: Chain, law: ArrayLike) -> Chain:
    """The chain with one more state, the last, which jumps to `law` and is never seen again."""
    transitions = np.pad(np.vstack([chain.transitions, law]), ((0, 0), (0, 1)))
    return Chain(transitions, np.append(chain.stationary, 0))


def machine_chain(bits: int, satisfying: Collection[int], weight: float) -> Chain:
    """PSPACE: the lazy walk on the configurations of a machine that accepts if `satisfying` has odd size.

    Configuration 2 i + b has read the inputs below i, of 2^bits, with parity b. Each step of the machine, and the
    edge from start to reject, weighs `weight`; the edge from start to accept weighs 1. If the machine rejects,
    that light edge is all that joins the two halves.
    """
    inputs = 2**bits
    _require_small(2 * inputs + 2)
    start, reject, accept = 0, 2 * inputs, 2 * inputs + 1
    weights = np.zeros((accept + 1, accept + 1))
    for state in range(reject):
        weights[state, (state + 2) ^ (state // 2 in satisfying)] = weight
    weights[start, [reject, accept]] += weight, 1
    return Chain.walk(weights + weights.T).lazy()


def hypercube_chain(n: int, solutions: Collection[int], loop: float) -> Chain:
    """coNP: the walk on {0, 1}^n with edges of weight 1, and loops of weight `loop` at solutions and n elsewhere."""
    _require_small(2**n)
    states = np.arange(2**n)
    loops = np.where(np.isin(states, list(solutions)), loop, float(n))
    return Chain.walk((np.bitwise_count(states[:, None] ^ states) == 1) + np.diag(loops))


def hamming_chain(n: int, loop: float) -> Chain:
    """The distance from the only solution under `hypercube_chain`; `loop = n` is the case of no solution.

    Its distance to stationarity is the full chain's only from a start that treats all coordinates alike:
    the solution (state 0), its antipode (state n), or a uniform state (`uniform_start`).
    """
    _require_small(n + 1)
    away = np.arange(n + 1)
    degrees = n + np.where(away == 0, float(loop), n)
    return _birth_and_death((n - away) / degrees, away / degrees, _log_binomials(n) + np.log(degrees))


def uniform_start(n: int) -> np.ndarray:
    """The law of the number of ones among n fair bits."""
    return softmax(_log_binomials(n))


def curie_weiss_chain(n: int, beta: float) -> Chain:
    """The number of plus spins under Glauber dynamics for exp(beta S^2 / 2n), where S is the sum of n spins.

    From all plus or all minus, its distance to stationarity is that of the spins themselves.
    """
    _require_small(n + 1)
    plus = np.arange(n + 1)
    total = 2 * plus - n
    up, down = (n - plus) / n * expit(2 * beta * (total + 1) / n), plus / n * expit(-2 * beta * (total - 1) / n)
    return _birth_and_death(up, down, _log_binomials(n) + beta * total**2 / (2 * n))


def _birth_and_death(up: np.ndarray, down: np.ndarray, log_weights: np.ndarray) -> Chain:
    return Chain(np.diag(1 - up - down) + np.diag(up[:-1], 1) + np.diag(down[1:], -1), softmax(log_weights))


def _log_binomials(n: int) -> np.ndarray:
    log_factorials = gammaln(np.arange(n + 1) + 1)
    return log_factorials[-1] - log_factorials - log_factorials[::-1]


def _require_small(states: int) -> None:
    if states > MAX_STATES:
        raise InputError(f"the chain would have {states} states; exact mixing times take at most {MAX_STATES}")
