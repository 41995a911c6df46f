"""The model, P(s) ~ exp(sum_{i<j} J_ij s_i s_j + sum_i h_i s_i), and its update rules."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nstar.errors import InputError
from nstar.jit import inline, kernel

GLAUBER, METROPOLIS, SWEEP = range(3)
RULES = {"glauber": GLAUBER, "metropolis": METROPOLIS, "metropolis_sweep": SWEEP}

# Up to this size, samplers keep a table over all states.
TABLE_SPINS = 16
# exp(2 * field) must stay finite.
MAX_LOCAL_FIELD = 300.0


class Model:
    """A symmetric p x p matrix of couplings J with a zero diagonal, and p fields h (default 0)."""

    def __init__(self, couplings: ArrayLike, fields: ArrayLike | None = None) -> None:
        matrix = np.array(couplings, dtype=float, order="C")
        if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or not matrix.size:
            raise InputError(f"couplings must be a square matrix, not of shape {matrix.shape}")
        self.size = len(matrix)
        self.fields = np.zeros(self.size) if fields is None else np.array(fields, dtype=float)
        if self.fields.shape != (self.size,):
            raise InputError(f"{self.size} spins need {self.size} fields, not shape {self.fields.shape}")
        if not (np.isfinite(matrix).all() and np.isfinite(self.fields).all()):
            raise InputError("couplings and fields must be finite")
        if not np.allclose(matrix, matrix.T, rtol=1e-9, atol=1e-12):
            raise InputError("couplings must be symmetric: give J_ij and J_ji the same value")
        if matrix.diagonal().any():
            raise InputError("couplings must have a zero diagonal: pass fields separately")
        self.couplings = (matrix + matrix.T) / 2
        if (np.abs(self.couplings).sum(axis=1) + np.abs(self.fields)).max() > MAX_LOCAL_FIELD:
            raise InputError(f"the couplings and field of one spin may sum to {MAX_LOCAL_FIELD:g} at most")
        # Samplers cache tables built from these.
        self.couplings.flags.writeable = self.fields.flags.writeable = False

    def __repr__(self) -> str:
        return f"Model({self.size} spins, {np.count_nonzero(self.couplings) // 2} edges)"

    @cached_property
    def adjacency(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """For kernels: where each node's edges start, their other ends, their couplings, the fields."""
        nodes, neighbours = np.nonzero(self.couplings)
        starts = np.searchsorted(nodes, np.arange(self.size + 1)).astype(np.uint32)
        return starts, neighbours.astype(np.uint32), self.couplings[nodes, neighbours], self.fields.copy()

    def flip_table(self, rule: int) -> np.ndarray:
        """The chance that updating node u flips it, as [state, u]; bit u of a state is set for +1."""
        return _flip_table(self.couplings, self.fields, rule)


def rule_code(rule: str) -> int:
    if rule not in RULES:
        raise InputError(f"unknown update rule {rule!r}: choose from {', '.join(RULES)}")
    return RULES[rule]


def as_spins(values: ArrayLike) -> np.ndarray:
    spins = np.asarray(values)
    if not ((spins == 1) | (spins == -1)).all():
        raise InputError("spins must be -1 or +1")
    return np.array(spins, dtype=np.int8, order="C")


def as_count(value: Any, name: str) -> int:
    if not (0 <= value < 2**62 and value == int(value)):
        raise InputError(f"{name} must be a whole number from 0 to 2**62, not {value}")
    return int(value)


@inline
def local_field(adjacency: tuple, spins: np.ndarray, node: int) -> float:
    starts, neighbours, couplings, fields = adjacency
    field = fields[node]
    for edge in range(starts[node], starts[node + 1]):
        field += couplings[edge] * spins[neighbours[edge]]
    return field


@inline
def flip_chance(odds: float, rule: int) -> float:
    """From the odds exp(-2 s_u A_u) of the flipped state against the present one."""
    return odds / (1.0 + odds) if rule == GLAUBER else min(1.0, odds)


@kernel
def fill_flip_chances(adjacency: tuple, spins: np.ndarray, rule: int, out: np.ndarray) -> None:
    for node in range(len(spins)):
        out[node] = flip_chance(np.exp(-2.0 * spins[node] * local_field(adjacency, spins, node)), rule)


@kernel
def _flip_table(couplings: np.ndarray, fields: np.ndarray, rule: int) -> np.ndarray:
    size = len(fields)
    table, factors = np.empty((1 << size, size)), np.empty(size)
    # First exp(-2 A_u): turning a spin up multiplies every node's value, which spares an exponential per cell.
    for node in range(size):
        table[0, node] = np.exp(2.0 * (couplings[node].sum() - fields[node]))
    for spin in range(size):
        for node in range(size):
            factors[node] = np.exp(-2.0 * couplings[spin, node])
        for state in range(1 << spin):
            lower, upper = table[state], table[state + (1 << spin)]
            for node in range(size):
                upper[node] = lower[node] * factors[node] * factors[node]
    for state in range(1 << size):
        row = table[state]
        for node in range(size):
            row[node] = flip_chance(row[node] if state >> node & 1 else 1.0 / row[node], rule)
    return table
