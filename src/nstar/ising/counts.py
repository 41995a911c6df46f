"""Counts of states: the sufficient statistic of every learner here.

An update is summed up by its node and the state after it, since no loss uses the old value of the
updated spin. States are packed eight spins to a byte, lowest bit first, with a set bit for +1.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from nstar.errors import InputError
from nstar.ising.model import as_spins
from nstar.jit import inline, kernel


@dataclass(frozen=True)
class Counts:
    """`counts[i]` samples of `states[i]`; a state may stand in several rows.

    With `nodes`, row i is an update of `nodes[i]` and serves that node only. Without, the rows are
    independent draws, and each serves every node.
    """

    size: int
    states: np.ndarray
    counts: np.ndarray
    nodes: np.ndarray | None = None

    @classmethod
    def from_spins(cls, spins: ArrayLike, counts: ArrayLike | None = None, nodes: ArrayLike | None = None) -> "Counts":
        """Count the rows of an n x p array; with `nodes`, each is the state after that node's update."""
        matrix = as_spins(spins)
        if matrix.ndim != 2 or not matrix.size:
            raise InputError(f"spins must be a matrix with a row per sample, not of shape {matrix.shape}")
        rows, size = matrix.shape
        weights = np.ones(rows, np.int64) if counts is None else _whole(counts, rows, 2**62, "counts")
        updated = None if nodes is None else _whole(nodes, rows, size, "nodes").astype(np.int32)
        return cls(size, pack(matrix), weights, updated).merged()

    @classmethod
    def from_table(cls, states: np.ndarray, table: np.ndarray) -> "Counts":
        """From `table[i, u]` updates of node u that ended in the packed `states[i]`."""
        return cls(table.shape[1], *_table_rows(states, table))

    @classmethod
    def join(cls, parts: Sequence["Counts"]) -> "Counts":
        return cls(
            parts[0].size,
            np.concatenate([part.states for part in parts]),
            np.concatenate([part.counts for part in parts]),
            None if parts[0].nodes is None else np.concatenate([np.asarray(part.nodes) for part in parts]),
        )

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    @property
    def spins(self) -> np.ndarray:
        return unpack(self.states, self.size)

    def columns(self) -> dict[str, np.ndarray]:
        """As a table: `count`, `node` for updates, then a column of -1/+1 for each spin."""
        nodes = {} if self.nodes is None else {"node": self.nodes}
        return {"count": self.counts, **nodes} | {f"s{spin}": values for spin, values in enumerate(self.spins.T)}

    def merged(self) -> "Counts":
        """The same samples with equal rows merged."""
        nodes = np.zeros(len(self.counts), np.int32) if self.nodes is None else self.nodes
        rows, counts = distinct_rows(self.states, self.counts, nodes)
        return Counts(self.size, self.states[rows], counts, None if self.nodes is None else nodes[rows])


def _whole(values: ArrayLike, rows: int, limit: int, name: str) -> np.ndarray:
    array = np.asarray(values)
    if array.shape != (rows,) or not ((array >= 0) & (array < limit) & (array % 1 == 0)).all():
        raise InputError(f"{name} must be {rows} whole numbers from 0 to {limit - 1}, one for each row")
    return array.astype(np.int64)


def pack(spins: np.ndarray) -> np.ndarray:
    return np.packbits(spins > 0, axis=-1, bitorder="little")


def unpack(states: np.ndarray, size: int) -> np.ndarray:
    return 2 * np.unpackbits(states, axis=-1, count=size, bitorder="little").view(np.int8) - 1


def pack_numbers(numbers: np.ndarray, size: int) -> np.ndarray:
    """Packed states from state numbers, in which bit u is spin u."""
    return np.ascontiguousarray(numbers.astype("<u4").view(np.uint8).reshape(-1, 4)[:, : (size + 7) // 8])


@inline
def fill_byte_products(values: np.ndarray, scale: float, out: np.ndarray) -> None:
    """Tabulate exp(scale * values . s) for every byte of a packed state s: out[byte, its value]."""
    for byte in range(len(out)):
        out[byte, 0] = 1.0
        for bit in range(8):
            index = 8 * byte + bit
            up = np.exp(scale * values[index]) if index < len(values) else 1.0
            down = 1.0 / up
            for lower in range(1 << bit):
                out[byte, lower + (1 << bit)] = out[byte, lower] * up
                out[byte, lower] *= down


@kernel
def distinct_rows(states: np.ndarray, counts: np.ndarray, nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first row of each distinct (state, node), and the summed counts."""
    slot_bits = int(np.log2(len(counts) + 1)) + 2
    slots = np.full(1 << slot_bits, -1, np.int32)
    first, totals, found = np.empty(len(counts), np.int64), np.zeros(len(counts), np.int64), 0
    for row in range(len(counts)):
        key = np.uint64(nodes[row] + 1) << np.uint64(32)
        for byte in range(states.shape[1]):
            key = (key ^ (key >> np.uint64(29)) ^ np.uint64(states[row, byte])) * np.uint64(0x9E3779B97F4A7C15)
        slot = np.int64(key >> np.uint64(64 - slot_bits))
        while slots[slot] >= 0:
            other = first[slots[slot]]
            same = nodes[other] == nodes[row]
            for byte in range(states.shape[1]):
                same &= states[other, byte] == states[row, byte]
            if same:
                break
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot] < 0:
            slots[slot], first[found] = found, row
            found += 1
        totals[slots[slot]] += counts[row]
    return first[:found], totals[:found].copy()


@kernel
def _table_rows(states: np.ndarray, table: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rows = 0
    for count in table.ravel():
        rows += count > 0
    # One spare row lets the loop write before it knows whether the cell is empty.
    out = np.empty((rows + 1, states.shape[1]), np.uint8)
    counts, nodes, row = np.empty(rows + 1, np.int64), np.empty(rows + 1, np.int32), 0
    last = states.shape[1] - 1
    for state in range(len(table)):
        for node in range(table.shape[1]):
            out[row, 0], out[row, last] = states[state, 0], states[state, last]
            for byte in range(1, last):
                out[row, byte] = states[state, byte]
            counts[row], nodes[row] = table[state, node], node
            row += table[state, node] > 0
    return out[:rows], counts[:rows], nodes[:rows]
