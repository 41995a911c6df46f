"""Dynamics of a small model on precomputed tables over all of its states."""

from functools import lru_cache

import numpy as np

from nstar.bits import new_stream, next_index, next_uniform
from nstar.ising.counts import Counts, pack_numbers
from nstar.ising.model import SWEEP, Model
from nstar.ising.skipping import add_scattered, add_swept, cumulative_hazards, next_flip
from nstar.jit import inline, kernel


class TabledChain:
    """Counts go in one row per visited state, in order of first visit."""

    # A jump costs about as much as this many plain steps.
    jump_cost = 8

    def __init__(self, model: Model, spins: np.ndarray, rule: int, rng: np.random.Generator) -> None:
        self._size, self._rule, self._rng = model.size, rule, rng
        self._chances, self._hazards = _tables(model, rule)
        self._state = int((spins > 0) @ (1 << np.arange(model.size)))
        self._visited = 0
        states = 1 << model.size
        self._rows = (
            np.full(states, -1, np.int32),
            np.empty(states, np.int32),
            np.empty((states, model.size), np.int64),
        )

    def step(self, time: int, steps: int) -> int:
        self._state, self._visited, flips = _step(self._chances, *self._arguments(time, steps))
        return flips

    def skip(self, time: int, steps: int) -> int:
        arguments = self._arguments(time, steps)
        self._state, self._visited, flips = _skip(self._chances, self._hazards, *arguments, self._rng)
        return flips

    def counts(self) -> Counts:
        _, states, table = self._rows
        return Counts.from_table(pack_numbers(states[: self._visited], self._size), table[: self._visited])

    def _arguments(self, time: int, steps: int) -> tuple:
        position = time % self._size
        return self._rows, self._visited, self._state, self._rule, position, steps, new_stream(self._rng)


@lru_cache(maxsize=2)
def _tables(model: Model, rule: int) -> tuple[np.ndarray, np.ndarray]:
    chances = model.flip_table(rule)
    return chances, cumulative_hazards(chances, rule)


@inline
def _open_row(row_of: np.ndarray, states: np.ndarray, table: np.ndarray, row: int, state: int) -> None:
    row_of[state], states[row] = row, state
    for node in range(table.shape[1]):
        table[row, node] = 0


@kernel
def _step(
    chances: np.ndarray,
    rows: tuple,
    visited: int,
    state: int,
    rule: int,
    position: int,
    steps: int,
    stream: np.uint64,
) -> tuple[int, int, int]:
    row_of, states, table = rows
    size, flips = chances.shape[1], 0
    for _ in range(steps):
        if rule == SWEEP:
            node = position
            position = position + 1 if position + 1 < size else 0
        else:
            stream, node = next_index(stream, size)
        stream, uniform = next_uniform(stream)
        flip = uniform < chances[np.uint64(state), np.uint64(node)]
        state ^= flip << node
        flips += flip
        if row_of[np.uint64(state)] < 0:
            _open_row(row_of, states, table, visited, state)
            visited += 1
        table[np.uint32(row_of[np.uint64(state)]), np.uint64(node)] += 1
    return state, visited, flips


@kernel
def _skip(
    chances: np.ndarray,
    hazards: np.ndarray,
    rows: tuple,
    visited: int,
    state: int,
    rule: int,
    position: int,
    steps: int,
    stream: np.uint64,
    rng: np.random.Generator,
) -> tuple[int, int, int]:
    row_of, states, table = rows
    size, flips = chances.shape[1], 0
    # Idle updates of uniform nodes are summed per state, and split over the nodes once.
    unsplit = np.zeros(min(len(states), visited + steps + 1), np.int64)
    if row_of[state] < 0:
        _open_row(row_of, states, table, visited, state)
        visited += 1
    while steps:
        stream, idle, node = next_flip(hazards, state, rule, position, steps, stream)
        if rule == SWEEP:
            add_swept(table, row_of[state], position, idle)
        else:
            unsplit[row_of[state]] += idle
        steps -= idle
        if steps:
            state ^= 1 << node
            if row_of[state] < 0:
                _open_row(row_of, states, table, visited, state)
                visited += 1
            table[row_of[state], node] += 1
            steps, flips, position = steps - 1, flips + 1, node + 1 if node + 1 < size else 0
    for row in range(visited):
        if unsplit[row]:
            add_scattered(table[row], chances[states[row]], unsplit[row], rng)
    return state, visited, flips
