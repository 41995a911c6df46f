"""Exact inference in a circuit's field, by following every assignment of its inputs through the edges.

A set of assignments is one Python integer with a bit for each, so an edge costs a few ANDs and ORs.
"""

from dataclasses import dataclass
from functools import cache, lru_cache, reduce
from operator import or_

import numpy as np

from nstar.bits import Seed
from nstar.circuits.circuit import MAX_ENUMERATED, require_enumerable
from nstar.circuits.field import Field, Weights
from nstar.errors import InputError


@dataclass(frozen=True)
class Support:
    """Of the assignments that were followed, those of weight 1, and those in which each input is 1."""

    possible: int
    ones: tuple[int, ...]

    @property
    def partition_function(self) -> int:
        return self.possible.bit_count()

    def marginal(self, node: int) -> tuple[int, int]:
        """The weight of the states in which this input node is 0, and in which it is 1."""
        true = (self.possible & self.ones[node]).bit_count()
        return self.partition_function - true, true

    def law(self, node: int) -> np.ndarray:
        self._require_law()
        return np.array(self.marginal(node)) / self.partition_function

    def sample(self, count: int, rng: Seed = None) -> np.ndarray:
        """Independent draws of the input nodes, as [draw, input]. Gibbs sampling cannot do this: copies pin them."""
        self._require_law()
        size = self.possible.bit_length()
        drawn = np.random.default_rng(rng).choice(np.flatnonzero(_members(self.possible, size)), count)
        return np.column_stack([_members(ones & self.possible, size)[drawn] for ones in self.ones])

    def _require_law(self) -> None:
        if not self.possible:
            raise InputError("the circuit is unsatisfiable, so its field defines no law")


def support(field: Field) -> Support:
    require_enumerable(field.inputs)
    allowed = _allowed_states(field)
    free = [node for node in range(field.inputs) if allowed[node] == 0b11]
    possible = everything = (1 << 2 ** len(free)) - 1
    ones = [everything * (allowed[node] == 0b10) for node in range(field.inputs)]
    for node, pattern in zip(free, _patterns(len(free)), strict=True):
        ones[node] = pattern
    if not all(allowed):
        return Support(0, tuple(ones))
    # For each node and state, the assignments that put the node in that state.
    reached = {node: [everything ^ true, true] for node, true in enumerate(ones)}
    last_reader = {edge.earlier: edge for edge in field.edges}
    for edge in field.edges:
        before, after = reached[edge.earlier], reached.get(edge.later)
        groups, group_of = _supporters(edge.weights, allowed[edge.earlier], allowed[edge.later])
        merged = [reduce(or_, [before[state] for state in group]) if group else 0 for group in groups]
        reached[edge.later] = [after[t] & merged[group] if after else merged[group] for t, group in enumerate(group_of)]
        if last_reader[edge.earlier] is edge:
            del reached[edge.earlier]
    # An assignment that leaves some node with no state leaves its later neighbours with none either.
    for states in reached.values():
        possible &= reduce(or_, states)
    return Support(possible, tuple(ones))


def _allowed_states(field: Field) -> list[int]:
    """A mask of each node's states that its later neighbours permit. Each input that this fixes halves the work."""
    allowed = [2**size - 1 for size in field.sizes]
    for earlier, later, weights in reversed(field.edges):
        allowed[earlier] &= _permitted(weights, allowed[later])
    return allowed


@cache
def _permitted(weights: Weights, later: int) -> int:
    return sum(1 << s for s, row in enumerate(weights) if any(weight & later >> t for t, weight in enumerate(row)))


@cache
def _supporters(weights: Weights, earlier: int, later: int) -> tuple[list[tuple[int, ...]], list[int]]:
    """The distinct groups of earlier states that lead to a later state, and each later state's group."""
    columns = [
        tuple(s for s, weight in enumerate(column) if weight & earlier >> s & later >> t)
        for t, column in enumerate(zip(*weights, strict=True))
    ]
    groups = list(dict.fromkeys(columns))
    return groups, [groups.index(column) for column in columns]


@lru_cache(MAX_ENUMERATED + 1)
def _patterns(inputs: int) -> tuple[int, ...]:
    """For each input, the set of the 2^inputs assignments in which it is 1."""
    if not inputs:
        return ()
    half = 2 ** (inputs - 1)
    return (*(pattern | pattern << half for pattern in _patterns(inputs - 1)), (1 << half) - 1 << half)


def _members(assignments: int, size: int) -> np.ndarray:
    return np.unpackbits(np.frombuffer(assignments.to_bytes(size // 8 + 1, "little"), np.uint8), bitorder="little")
