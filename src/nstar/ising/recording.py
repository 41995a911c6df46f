"""Glauber dynamics with the states kept, not only their counts."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from nstar.bits import Seed, new_stream, next_index, next_uniform
from nstar.errors import InputError
from nstar.ising.chain import starting_state
from nstar.ising.model import GLAUBER, Model, as_count, flip_chance, local_field
from nstar.jit import kernel

START = -1


class Recorded(NamedTuple):
    """spins[i] is the state after an update of nodes[i], or the start of a run where that is START."""

    nodes: np.ndarray
    spins: np.ndarray


def record_trajectory(
    model: Model, steps: int, rng: Seed = None, start: ArrayLike | None = None, restart_every: int | None = None
) -> Recorded:
    """`steps` updates of a uniform node, in one run or in many, each from `start` (default: a uniform state)."""
    generator, steps = np.random.default_rng(rng), as_count(steps, "steps")
    if restart_every is not None and as_count(restart_every, "restart_every") < 1:
        raise InputError("a run must have at least one update")
    length = max(min(int(restart_every or steps), steps), 1)
    runs = max(-(-steps // length), 1)
    starts = 2 * generator.integers(0, 2, (runs, model.size), np.int8) - 1
    if start is not None:
        starts[:] = starting_state(model, start, generator)
    nodes, spins = _record(model.adjacency, starts, length, 1, new_stream(generator))
    return Recorded(nodes.ravel()[: steps + runs], spins.reshape(-1, model.size)[: steps + runs])


def thinned_states(model: Model, start: np.ndarray, count: int, sweeps: int, rng: np.random.Generator) -> np.ndarray:
    """`count` states after `start`, each `sweeps` updates per spin after the one before."""
    return _record(model.adjacency, np.array([start], np.int8), count, sweeps * model.size, new_stream(rng))[1][0, 1:]


@kernel
def _record(
    adjacency: tuple, starts: np.ndarray, records: int, every: int, stream: np.uint64
) -> tuple[np.ndarray, np.ndarray]:
    runs, size = starts.shape
    nodes, states = np.empty((runs, records + 1), np.int32), np.empty((runs, records + 1, size), np.int8)
    for run in range(runs):
        spins, node = starts[run].copy(), np.int64(START)
        for record in range(records + 1):
            for _ in range(every if record else 0):
                stream, node = next_index(stream, size)
                stream, uniform = next_uniform(stream)
                odds = np.exp(-2.0 * spins[node] * local_field(adjacency, spins, node))
                spins[node] *= 1 - 2 * (uniform < flip_chance(odds, GLAUBER))
            nodes[run, record] = node
            for other in range(size):
                states[run, record, other] = spins[other]
    return nodes, states
