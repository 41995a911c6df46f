"""Dynamics of a small model on precomputed tables over all of its states."""

from functools import lru_cache

import numpy as np

from nstar.bits import new_stream, next_index, next_uniform
from nstar.ising.counts import Counts, pack_numbers
from nstar.ising.model import SWEEP, Model
from nstar.ising.skipping import add_scattered, add_swept, cumulative_hazards, next_flip
from nstar.jit import Kernel, inline, kernel

_MEMO_FROM = 1 << 16
_BINS, _MEMO_STATES, _MEMO_SWEEPS = 512, 4096, 65_535


class TabledChain:
    """Counts go in one row per visited state, in order of first visit."""

    def __init__(self, model: Model, spins: np.ndarray, rule: int, rng: np.random.Generator) -> None:
        self._size, self._rule, self._rng = model.size, rule, rng
        # A jump costs about as much as this many plain steps.
        self.jump_cost = 40 if rule == SWEEP else 8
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
        if self._rule != SWEEP or steps < _MEMO_FROM:
            return self._run(_step, time, steps)
        lead = -time % self._size
        whole = (steps - lead) // self._size * self._size
        flips = self._run(_step, time, lead) + self._run(_sweep, 0, whole)
        return flips + self._run(_step, 0, steps - lead - whole)

    def skip(self, time: int, steps: int) -> int:
        arguments = self._arguments(time, steps)
        self._state, self._visited, flips = _skip(self._chances, self._hazards, *arguments, self._rng)
        return flips

    def counts(self) -> Counts:
        _, states, table = self._rows
        return Counts.from_table(pack_numbers(states[: self._visited], self._size), table[: self._visited])

    def _run(self, move: Kernel, time: int, steps: int) -> int:
        self._state, self._visited, flips = move(self._chances, *self._arguments(time, steps))
        return flips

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
def _sweep(
    chances: np.ndarray,
    rows: tuple,
    visited: int,
    state: int,
    rule: int,
    position: int,
    steps: int,
    stream: np.uint64,
) -> tuple[int, int, int]:
    """Whole sweeps, for chains that flip often among few states, such as cold spin glasses.

    One uniform number decides a sweep: each update splits its interval in proportion to the flip chance.
    A likely sweep then owns whole bins of that number, and is looked up and counted in one move.
    """
    size, flips = chances.shape[1], 0
    slot_of, memo, slots = np.zeros(len(chances), np.uint16), np.empty((_MEMO_STATES, _BINS), np.uint16), 1
    starts, ends = np.empty(_MEMO_SWEEPS, np.int32), np.empty(_MEMO_SWEEPS, np.int32)
    hits = np.empty(_MEMO_SWEEPS, np.int64)
    memo[0], known = 0, 1
    for _ in range(steps // size):
        stream, uniform = next_uniform(stream)
        sweep = memo[slot_of[np.uint64(state)], np.uint64(np.int64(uniform * _BINS))]
        if sweep:
            hits[sweep] += 1
            state = ends[sweep]
            continue
        start, low, high = state, 0.0, 1.0
        for node in range(size):
            split = low + (high - low) * chances[np.uint64(state), node]
            if uniform < split:
                state, high = state ^ 1 << node, split
            else:
                low = split
        first, last = int(np.ceil(low * _BINS)), int(high * _BINS)
        if first < last and known < _MEMO_SWEEPS and not slot_of[start] and slots < _MEMO_STATES:
            slot_of[start], memo[slots], slots = slots, 0, slots + 1
        if first < last and known < _MEMO_SWEEPS and slot_of[start] and not memo[slot_of[start], first]:
            memo[slot_of[start], first:last] = known
            starts[known], ends[known], hits[known], known = start, state, 1, known + 1
        else:
            visited, flipped = _count_sweep(rows, visited, start, state, 1)
            flips += flipped
    for index in range(1, known):
        visited, flipped = _count_sweep(rows, visited, np.int64(starts[index]), np.int64(ends[index]), hits[index])
        flips += flipped
    return state, visited, flips


@inline
def _count_sweep(rows: tuple, visited: int, state: int, end: int, times: int) -> tuple[int, int]:
    row_of, states, table = rows
    flips = 0
    for node in range(table.shape[1]):
        changed = (state ^ end) & 1 << node
        state, flips = state ^ changed, flips + times * (changed > 0)
        if row_of[np.uint64(state)] < 0:
            _open_row(row_of, states, table, visited, state)
            visited += 1
        table[np.uint32(row_of[np.uint64(state)]), node] += times
    return visited, flips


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
