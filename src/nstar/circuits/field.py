"""A pairwise field of degree at most 3 whose input nodes are uniform on a circuit's solutions."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from nstar.circuits.circuit import Circuit

Weights = tuple[tuple[int, ...], ...]
# A truth value for each state of a node. State 2 a + b of a gate holds its two arguments.
Values = tuple[int, ...]

_BIT, _LEFT, _RIGHT = (0, 1), (0, 0, 1, 1), (0, 1, 0, 1)
_RESULT = {"and": (0, 0, 0, 1), "or": (0, 1, 1, 1)}


class Edge(NamedTuple):
    """weights[s][t], 0 or 1, is for state s of the earlier node and state t of the later."""

    earlier: int
    later: int
    weights: Weights


@dataclass(frozen=True)
class Field:
    """Node v has sizes[v] states, and the circuit's inputs come first. A state's weight is the product over edges.

    Edges are in order of their later node, and a node's earlier neighbours leave it at most one state. So each
    solution of the circuit extends in exactly one way, and the partition function counts the solutions.
    """

    inputs: int
    sizes: tuple[int, ...]
    edges: tuple[Edge, ...]

    @property
    def degree(self) -> int:
        return max(Counter(node for edge in self.edges for node in edge[:2]).values())


def field_of(circuit: Circuit) -> Field:
    """Each use of an input, or of a gate with several uses, adds a node to that wire's chain of copies."""
    uses = Counter(abs(literal) for gate in circuit.gates for literal in gate[1:]) + Counter([abs(circuit.output)])
    sizes, edges = [2] * circuit.inputs, []
    # For each wire, the end of its chain of copies, and that node's truth values.
    ends: dict[int, tuple[int, Values]] = {node + 1: (node, _BIT) for node in range(circuit.inputs)}

    def add_node(size: int, *links: tuple[int, Weights]) -> int:
        for earlier, weights in links:
            edges.append(Edge(earlier, len(sizes), weights))
        sizes.append(size)
        return len(sizes) - 1

    def read(literal: int, wanted: tuple[int | None, ...]) -> tuple[int, Weights]:
        wire = abs(literal)
        node, values = ends[wire]
        if wire <= circuit.inputs or uses[wire] > 1:
            node, values = ends[wire] = add_node(2, (node, _agreement(values, _BIT, False))), _BIT
        return node, _agreement(values, wanted, literal < 0)

    for wire, (operation, left, right) in enumerate(circuit.gates, circuit.inputs + 1):
        ends[wire] = add_node(4, read(left, _LEFT), read(right, _RIGHT)), _RESULT[operation]
    # Nothing agrees with the last node's state 0, so the output must be true.
    add_node(2, read(circuit.output, (None, 1)))
    return Field(circuit.inputs, tuple(sizes), tuple(edges))


@cache
def _agreement(values: Values, wanted: tuple[int | None, ...], negated: bool) -> Weights:
    return tuple(tuple(int(value ^ negated == each) for each in wanted) for value in values)
