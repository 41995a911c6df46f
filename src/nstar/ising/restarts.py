"""One update from each of many fresh states (the M-regime)."""

from functools import lru_cache

import numpy as np

from nstar.bits import Seed, new_stream, next_bits, next_uniform
from nstar.errors import InputError
from nstar.ising.counts import Counts, fill_byte_products
from nstar.ising.model import GLAUBER, SWEEP, TABLE_SPINS, Model, as_count, rule_code
from nstar.jit import inline, kernel

# Samples per cell of the table from which one multinomial draw beats drawing each sample.
_MULTINOMIAL_FROM = 12
# `odds_tables` takes 256 p^2 bytes.
_BYTE_TABLES_UP_TO = 128
_BLOCK = 1024
_SIGN = np.array([-1.0, 1.0])


class Restarts:
    """A growing set of updates, each of a uniform node in a uniform state."""

    def __init__(self, model: Model, rule: str = "glauber", rng: Seed = None) -> None:
        self._model, self._rule, self._rng = model, rule_code(rule), np.random.default_rng(rng)
        if self._rule == SWEEP:
            raise InputError("restarts update one uniform node: use glauber or metropolis")
        self._parts = [self._draw(0)]
        self._samples = 0
        self._table: np.ndarray | None = None

    def advance(self, samples: int) -> "Restarts":
        samples, size = as_count(samples, "samples"), self._model.size
        self._samples += samples
        # A table over all states pays only once samples begin to repeat.
        if size > TABLE_SPINS or self._samples < (size << size) // 2:
            self._parts.append(self._draw(samples))
            return self
        if self._table is None:
            self._table = np.zeros((size, 1 << size), np.int64)
            rows = Counts.join(self._parts)
            _add_rows(self._table, rows.states, rows.nodes)
        if samples >= _MULTINOMIAL_FROM * self._table.size:
            self._table += self._rng.multinomial(samples, _law(self._model, self._rule)).reshape(self._table.shape)
        else:
            per_node = self._per_node(samples)
            _fill_table(self._table, odds_tables(self._model), self._rule, per_node, new_stream(self._rng))
        return self

    def counts(self) -> Counts:
        if self._table is None:
            self._parts = [Counts.join(self._parts)]
            return self._parts[0]
        return Counts(self._model.size, *_nonzero_cells(self._table))

    def _draw(self, samples: int) -> Counts:
        size = self._model.size
        # Rows that are grouped by node are drawn, and later fitted, with fewer cache misses.
        nodes = np.repeat(np.arange(size, dtype=np.int32), self._per_node(samples))
        return update_once(self._model, uniform_states(samples, size, self._rng), nodes, self._rule, self._rng)

    def _per_node(self, samples: int) -> np.ndarray:
        return self._rng.multinomial(samples, np.full(self._model.size, 1 / self._model.size))


@lru_cache(maxsize=1)
def _law(model: Model, rule: int) -> np.ndarray:
    """P(node, state after): the state was there and stayed, or was next door and flipped."""
    chances = model.flip_table(rule).T
    next_door = np.arange(chances.shape[1]) ^ (1 << np.arange(len(chances)))[:, None]
    return np.ravel(1 - chances + np.take_along_axis(chances, next_door, axis=1)) / chances.size


def uniform_states(samples: int, size: int, rng: np.random.Generator) -> np.ndarray:
    width = (size + 7) // 8
    words = rng.bit_generator.random_raw((samples * width + 7) // 8)
    states = words.view(np.uint8)[: samples * width].reshape(samples, width)
    if size % 8:
        states[:, -1] &= (1 << size % 8) - 1
    return states


def update_once(model: Model, states: np.ndarray, nodes: np.ndarray, rule: int, rng: np.random.Generator) -> Counts:
    """Update nodes[i] in the packed states[i], in place."""
    if model.size > _BYTE_TABLES_UP_TO:
        _update_by_edges(states, nodes, model.adjacency, rule, new_stream(rng))
    else:
        _update_once(states, nodes, odds_tables(model), rule, new_stream(rng))
    return Counts(model.size, states, np.ones(len(states), np.int64), nodes)


@lru_cache(maxsize=2)
def odds_tables(model: Model) -> np.ndarray:
    """[node, byte, its value]: the product over a state's bytes is exp(-2 A_node)."""
    return _odds_tables(model.couplings, model.fields)


@kernel
def _odds_tables(couplings: np.ndarray, fields: np.ndarray) -> np.ndarray:
    tables = np.empty((len(fields), (len(fields) + 7) // 8, 256))
    for node in range(len(fields)):
        fill_byte_products(couplings[node], -2.0, tables[node])
        for value in range(256):
            tables[node, 0, value] *= np.exp(-2.0 * fields[node])
    return tables


@inline
def _flips(down_odds: float, is_up: int, uniform: float, rule: int) -> int:
    """1 if the update flips the spin. Signs stand in for branches, which would be mispredicted."""
    sign = _SIGN[is_up]
    flipped = max(sign * down_odds, -sign)
    present = max(-sign * down_odds, sign)
    margin = np.float64(uniform * (present + flipped if rule == GLAUBER else present) - flipped)
    return int(margin.view(np.int64) >> 63 & 1)


@kernel
def _update_once(states: np.ndarray, nodes: np.ndarray, tables: np.ndarray, rule: int, stream: np.uint64) -> None:
    down_odds = np.empty(_BLOCK)
    for first in range(0, len(states), _BLOCK):
        block, block_nodes = states[first : first + _BLOCK], nodes[first : first + _BLOCK].view(np.uint32)
        down_odds[:] = 1.0
        for byte in range(states.shape[1]):
            for row in range(len(block)):
                down_odds[row] *= tables[block_nodes[row], byte, block[row, byte]]
        for row in range(len(block)):
            stream, uniform = next_uniform(stream)
            own, bit = np.uint32(block_nodes[row] >> 3), np.int64(block_nodes[row] & 7)
            block[row, own] ^= _flips(down_odds[row], block[row, own] >> bit & 1, uniform, rule) << bit


@kernel
def _update_by_edges(states: np.ndarray, nodes: np.ndarray, adjacency: tuple, rule: int, stream: np.uint64) -> None:
    starts, neighbours, couplings, fields = adjacency
    for row, node in enumerate(nodes):
        field = fields[node]
        for edge in range(starts[node], starts[node + 1]):
            field += couplings[edge] * _SIGN[states[row, neighbours[edge] >> 3] >> (neighbours[edge] & 7) & 1]
        stream, uniform = next_uniform(stream)
        own, bit = node >> 3, node & 7
        states[row, own] ^= _flips(np.exp(-2.0 * field), states[row, own] >> bit & 1, uniform, rule) << bit


@kernel
def _fill_table(table: np.ndarray, tables: np.ndarray, rule: int, per_node: np.ndarray, stream: np.uint64) -> None:
    for node in range(len(table)):
        low = tables[node, 0]
        high = tables[node, 1] if tables.shape[1] > 1 else np.ones(256)
        counts = table[node]
        for _ in range(per_node[node]):
            stream, bits = next_bits(stream)
            state = np.int64(bits) & (len(counts) - 1)
            uniform = (np.int64(bits >> np.uint64(16)) + 0.5) * 2.0**-48
            flip = _flips(low[state & 255] * high[state >> 8 & 255], state >> node & 1, uniform, rule)
            counts[np.uint64(state ^ flip << node)] += 1


@kernel
def _add_rows(table: np.ndarray, states: np.ndarray, nodes: np.ndarray) -> None:
    last = states.shape[1] - 1
    for row in range(len(nodes)):
        table[nodes[row], np.int64(states[row, 0]) | np.int64(states[row, last]) << 8 * last] += 1


@kernel
def _nonzero_cells(table: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    last = (len(table) - 1) // 8
    states = np.empty((table.size + 1, last + 1), np.uint8)
    counts, nodes, row = np.empty(table.size + 1, np.int64), np.empty(table.size + 1, np.int32), 0
    for node in range(len(table)):
        for state in range(table.shape[1]):
            states[row, 0], states[row, last] = state & 255, state >> 8 * last
            counts[row], nodes[row] = table[node, state], node
            row += table[node, state] > 0
    return states[:row], counts[:row], nodes[:row]
