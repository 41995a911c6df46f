"""Runs of a chain that is given as a matrix."""

import numpy as np
from numpy.typing import ArrayLike

from nstar.bits import Seed
from nstar.errors import InputError
from nstar.jit import kernel
from nstar.mcmc.mixing import Chain


def simulate(chain: Chain, starts: ArrayLike, draws: int, thin: int = 1, rng: Seed = None) -> np.ndarray:
    """The state after every `thin` steps, as [run, draw]. Each draw is one exact jump, whatever `thin` is."""
    states = np.array(starts, dtype=np.int64, ndmin=1)
    if states.ndim != 1 or ((states < 0) | (states >= len(chain.transitions))).any():
        raise InputError(f"the starts must be a list of states from 0 to {len(chain.transitions) - 1}")
    cumulative = chain.after(thin).cumsum(axis=1)
    # Draw by draw, so that a longer run extends a shorter one.
    uniforms = np.random.default_rng(rng).random((draws, len(states)))
    path = np.empty((len(states), draws), np.int64)
    _follow(cumulative / cumulative[:, -1:], states, uniforms, path)
    return path


@kernel
def _follow(cumulative: np.ndarray, states: np.ndarray, uniforms: np.ndarray, path: np.ndarray) -> None:
    for draw in range(len(uniforms)):
        for run in range(len(states)):
            # Chains move little, so the search starts where the chain stands.
            before = state = states[run]
            while state > 0 and cumulative[before, state - 1] > uniforms[draw, run]:
                state -= 1
            while cumulative[before, state] <= uniforms[draw, run]:
                state += 1
            states[run] = path[run, draw] = state
