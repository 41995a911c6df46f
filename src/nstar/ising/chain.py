"""Single-spin dynamics, one update at a time, for any number of spins."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from nstar.bits import Seed, new_stream, next_bits, next_uniform
from nstar.errors import InputError
from nstar.ising.counts import Counts, pack
from nstar.ising.model import GLAUBER, SWEEP, Model, as_count, as_spins, rule_code
from nstar.jit import inline, kernel, vector_kernel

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
    _walk(*_neighbourhoods(model), spins, rule_code(rule), 0, as_count(steps, "steps"), new_stream(generator), *nothing)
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
    flips = _walk(*_neighbourhoods(model), spins, rule, time % model.size, steps, new_stream(rng), nodes, values)
    return nodes, values, flips


def count_updates(start: np.ndarray, nodes: np.ndarray, values: np.ndarray) -> Counts:
    """The counts of a recorded trajectory."""
    return Counts(len(start), _replay(pack(start), nodes, values), np.ones(len(nodes), np.int64), nodes)


@lru_cache(maxsize=2)
def _neighbourhoods(model: Model) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each node's neighbours and couplings, padded to one length; for a dense model, none and the whole matrix."""
    linked = model.couplings != 0
    width = -(-int(linked.sum(axis=1).max()) // 4) * 4
    if 4 * width > model.size:
        return np.empty((0, 0), np.uint32), model.couplings.copy(), model.fields
    neighbours = np.ascontiguousarray(np.argsort(~linked, axis=1, kind="stable")[:, :width], np.uint32)
    return neighbours, np.take_along_axis(model.couplings, neighbours, axis=1), model.fields


@inline
def _barrier(uniform: float, rule: int) -> float:
    """A spin flips when s_u A_u is below this quantile of the rule's noise."""
    return 0.5 * np.log(uniform / (1.0 - uniform) if rule == GLAUBER else 1.0 / (1.0 - uniform))


@inline
def _add_row(local: np.ndarray, couplings: np.ndarray, node: int, times: float) -> None:
    for other in range(len(local)):
        local[other] += times * couplings[node, other]


@vector_kernel
def _walk(
    neighbours: np.ndarray,
    couplings: np.ndarray,
    fields: np.ndarray,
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
    size, flips, state = len(spins), 0, spins.astype(np.float64)
    # A dense model keeps its local fields, so only a flip costs a pass over a row.
    dense, local = not len(neighbours), fields.copy()
    if dense:
        for spin in range(size):
            _add_row(local, couplings, spin, state[spin])
    for step in range(steps):
        stream, bits = next_bits(stream)
        node = np.uint64(position) if rule == SWEEP else (bits >> np.uint64(20)) * np.uint64(size) >> np.uint64(44)
        position = position + 1 if position + 1 < size else 0
        field = local[node]
        if not dense:
            # Four at a time, by hand: a vectorised gather costs more than it saves on so few.
            k = np.uint64(0)
            while k < np.uint64(couplings.shape[1]):
                one, two, three = k + np.uint64(1), k + np.uint64(2), k + np.uint64(3)
                field += (
                    couplings[node, k] * state[neighbours[node, k]]
                    + couplings[node, one] * state[neighbours[node, one]]
                )
                field += (
                    couplings[node, two] * state[neighbours[node, two]]
                    + couplings[node, three] * state[neighbours[node, three]]
                )
                k += np.uint64(4)
        alignment, noise_bin = state[node] * field, bits & np.uint64(_BINS - 1)
        margin = alignment - edges[noise_bin]
        if margin * (alignment - edges[noise_bin + np.uint64(1)]) <= 0:
            stream, within = next_uniform(stream)
            margin = alignment - _barrier((noise_bin + within) / _BINS, rule)
        sign = math.copysign(1.0, margin)
        state[node] *= sign
        if dense and sign < 0:
            _add_row(local, couplings, node, 2.0 * state[node])
        if len(nodes):
            nodes[step], values[step], flips = node, state[node], flips + (margin < 0)
    for spin in range(size):
        spins[spin] = state[spin]
    return flips


@kernel
def _replay(state: np.ndarray, nodes: np.ndarray, values: np.ndarray) -> np.ndarray:
    states = np.empty((len(nodes), len(state)), np.uint8)
    for step, node in enumerate(nodes):
        state[node >> 3] = state[node >> 3] & ~(1 << (node & 7)) | (values[step] > 0) << (node & 7)
        for byte in range(len(state)):
            states[step, byte] = state[byte]
    return states
