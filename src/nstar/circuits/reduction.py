"""Whatever can tell two distant fields apart from samples can also satisfy a circuit."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nstar.circuits.circuit import Circuit
from nstar.circuits.field import Field, field_of
from nstar.circuits.inference import support

# Given two fields, their one visible node and samples of it, names the source: 0 for the first, 1 for the second.
Distinguisher = Callable[[Field, Field, int, np.ndarray], int]


class Recovery(NamedTuple):
    """`assignment` is None if the one that was found fails, which shows the circuit to be unsatisfiable."""

    assignment: list[int] | None
    calls: int


def likelihood_ratio(first: Field, second: Field, visible: int, samples: np.ndarray) -> int:
    """The best distinguisher, in exact integers and exponential time. Ties, and fields with no law, go to the first."""
    ones = int(np.count_nonzero(samples))
    zeros = len(samples) - ones
    (a0, a1), (b0, b1) = support(first).marginal(visible), support(second).marginal(visible)
    return int(b0**zeros * b1**ones * (a0 + a1) ** len(samples) > a0**zeros * a1**ones * (b0 + b1) ** len(samples))


def recover(circuit: Circuit, distinguisher: Distinguisher = likelihood_ratio, samples: int = 1) -> Recovery:
    """Fix the inputs one by one, asking whether zeros came from the circuit or from it with that input negated.

    If the input is forced, the two fields are at distance 1 and the zeros are a true sample of one of them, so the
    distinguisher must be right. If it is not forced, either answer extends to a solution. No sampler is needed.
    """
    assignment, narrowed = [], circuit
    for wire in range(1, circuit.inputs + 1):
        fields = field_of(narrowed), field_of(narrowed.negating(wire))
        assignment.append(int(distinguisher(*fields, wire - 1, np.zeros(samples, np.uint8))))
        narrowed = narrowed.requiring(wire if assignment[-1] else -wire)
    return Recovery(assignment if circuit.accepts(assignment) else None, len(assignment))
