"""The law of a small model, and counts of exact draws, by enumeration of all states."""

from functools import lru_cache

import numpy as np

from nstar.bits import Seed
from nstar.errors import InputError
from nstar.ising.counts import Counts, pack_numbers
from nstar.ising.model import Model, as_count

MAX_ENUMERATED_SPINS = 24


def log_probabilities(model: Model) -> np.ndarray:
    """ln P of every state; bit u of the index is set where spin u is +1."""
    if model.size > MAX_ENUMERATED_SPINS:
        raise InputError(f"enumeration stops at {MAX_ENUMERATED_SPINS} spins; this model has {model.size}")
    log_weight = np.zeros(1)
    for node in range(model.size):
        field = model.fields[node : node + 1]
        for coupling in model.couplings[node, :node]:
            field = np.concatenate([field - coupling, field + coupling])
        log_weight = np.concatenate([log_weight - field, log_weight + field])
    log_weight -= log_weight.max()
    return log_weight - np.log(np.exp(log_weight).sum())


class Independent:
    """A growing set of exact independent draws, at a cost that does not grow with their number."""

    def __init__(self, model: Model, rng: Seed = None) -> None:
        self._size, self._rng = model.size, np.random.default_rng(rng)
        self._states, self._law = _likeliest_first(model)
        self._counts = np.zeros(len(self._law), np.int64)

    def advance(self, samples: int) -> "Independent":
        self._counts += self._rng.multinomial(as_count(samples, "samples"), self._law)
        return self

    def counts(self) -> Counts:
        seen = np.flatnonzero(self._counts)
        return Counts(self._size, self._states[seen], self._counts[seen])


# Two, so that draws may alternate between the models of a comparison.
@lru_cache(maxsize=2)
def _likeliest_first(model: Model) -> tuple[np.ndarray, np.ndarray]:
    """In this order a multinomial draw runs out of samples, and stops, early."""
    law = np.exp(log_probabilities(model))
    order = np.argsort(-law, kind="stable")
    return pack_numbers(order, model.size), law[order]
