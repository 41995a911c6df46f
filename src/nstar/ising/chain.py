"""Single-spin dynamics, one update at a time, for any number of spins."""

import numpy as np
from numpy.typing import ArrayLike

from nstar.bits import Seed, new_stream, next_bits, next_uniform
from nstar.errors import InputError
from nstar.ising.counts import Counts, pack
from nstar.ising.model import GLAUBER, SWEEP, Model, as_count, as_spins, local_field, rule_code
from nstar.jit import inline, kernel

_BINS = 1024


def run_chain(
    model: Model, steps: int, rule: str = "glauber", rng: Seed = None, start: ArrayLike | None = None
) -> np.ndarray:
    """The state after `steps` single-spin updates from `start` (default: a uniform state).

    Rules: `glauber` and `metropolis` update a uniform node; `metropolis_sweep` takes them in turn.
    """
    generator = np.random.default_rng(rng)
    spins = starting_state(model, start, generator)
    nothing = np.empty(0, np.int32), np.empty(0, np.int8)
    _walk(model.adjacency, spins, rule_code(rule), 0, as_count(steps, "steps"), new_stream(generator), *nothing)
    return spins


def starting_state(model: Model, start: ArrayLike | None, rng: np.random.Generator) -> np.ndarray:
    spins = as_spins(2 * rng.integers(0, 2, model.size) - 1 if start is None else start)
    if spins.shape != (model.size,):
        raise InputError(f"the start must hold {model.size} spins, not shape {spins.shape}")
    return spins


def record_updates(
    model: Model, spins: np.ndarray, rule: int, time: int, steps: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, int]:
    """Advance `spins` in place from step `time`: each step's node, its new value, and the flips."""
    nodes, values = np.empty(steps, np.int32), np.empty(steps, np.int8)
    flips = _walk(model.adjacency, spins, rule, time % model.size, steps, new_stream(rng), nodes, values)
    return nodes, values, flips


def count_updates(start: np.ndarray, nodes: np.ndarray, values: np.ndarray) -> Counts:
    """The counts of a recorded trajectory."""
    return Counts(len(start), _replay(pack(start), nodes, values), np.ones(len(nodes), np.int64), nodes)


@inline
def _barrier(uniform: float, rule: int) -> float:
    """A spin flips when s_u A_u is below this quantile of the rule's noise."""
    return 0.5 * np.log(uniform / (1.0 - uniform) if rule == GLAUBER else 1.0 / (1.0 - uniform))


@kernel
def _walk(
    adjacency: tuple,
    spins: np.ndarray,
    rule: int,
    position: int,
    steps: int,
    stream: np.uint64,
    nodes: np.ndarray,
    values: np.ndarray,
) -> int:
    # The noise's bin nearly always settles the flip, so its logarithm is seldom needed.
    edges = np.empty(_BINS + 1)
    for edge in range(_BINS + 1):
        edges[edge] = _barrier(edge / _BINS, rule)
    size, flips = len(spins), 0
    for step in range(steps):
        stream, bits = next_bits(stream)
        node = position if rule == SWEEP else np.int64((bits >> np.uint64(20)) * np.uint64(size) >> np.uint64(44))
        position = position + 1 if position + 1 < size else 0
        noise_bin = np.int64(bits & np.uint64(_BINS - 1))
        alignment = spins[node] * local_field(adjacency, spins, node)
        flip = alignment < edges[noise_bin]
        if flip != (alignment < edges[noise_bin + 1]):
            stream, within = next_uniform(stream)
            flip = alignment < _barrier((noise_bin + within) / _BINS, rule)
        spins[node] *= 1 - 2 * flip
        flips += flip
        if len(nodes):
            nodes[step], values[step] = node, spins[node]
    return flips


@kernel
def _replay(state: np.ndarray, nodes: np.ndarray, values: np.ndarray) -> np.ndarray:
    states = np.empty((len(nodes), len(state)), np.uint8)
    for step, node in enumerate(nodes):
        state[node >> 3] = state[node >> 3] & ~(1 << (node & 7)) | (values[step] > 0) << (node & 7)
        for byte in range(len(state)):
            states[step, byte] = state[byte]
    return states
