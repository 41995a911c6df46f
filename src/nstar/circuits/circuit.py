"""Boolean circuits of two-input gates, and formulas in conjunctive normal form.

Wires are numbered from 1: the inputs, then the gates in order. A literal is a wire's number, negative for its negation.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Literal, NamedTuple

import numpy as np

from nstar.bits import Seed
from nstar.errors import InputError

MAX_ENUMERATED = 22

Operation = Literal["and", "or"]


class Gate(NamedTuple):
    operation: Operation
    left: int
    right: int


@dataclass(frozen=True)
class Circuit:
    """Each gate reads literals of earlier wires; `output` is a literal too."""

    inputs: int
    gates: tuple[Gate, ...]
    output: int

    def accepts(self, assignment: Sequence[int]) -> bool:
        values = [bool(value) for value in assignment]

        def holds(literal: int) -> bool:
            return values[abs(literal) - 1] == (literal > 0)

        for operation, *literals in self.gates:
            values.append((all if operation == "and" else any)(map(holds, literals)))
        return holds(self.output)

    def requiring(self, literal: int) -> "Circuit":
        """Accepts only where this literal is true as well."""
        gates = (*self.gates, Gate("and", self.output, literal))
        return Circuit(self.inputs, gates, self.inputs + len(gates))

    def negating(self, wire: int) -> "Circuit":
        """With every use of this wire negated."""
        flip = {wire: -wire, -wire: wire}
        gates = tuple(Gate(kind, flip.get(left, left), flip.get(right, right)) for kind, left, right in self.gates)
        return replace(self, gates=gates, output=flip.get(self.output, self.output))


@dataclass(frozen=True)
class Formula:
    """An AND of clauses, each an OR of literals. An empty clause is false."""

    variables: int
    clauses: tuple[tuple[int, ...], ...]

    def __post_init__(self) -> None:
        if self.variables < 1:
            raise InputError("a formula needs at least one variable")
        if beyond := [each for clause in self.clauses for each in clause if not 1 <= abs(each) <= self.variables]:
            raise InputError(f"the literal {beyond[0]} names none of the {self.variables} variables")

    def circuit(self) -> Circuit:
        """Each clause is a chain of ORs from left to right, and a chain of ANDs joins them."""
        gates: list[Gate] = []

        def add(operation: Operation, left: int, right: int) -> int:
            gates.append(Gate(operation, left, right))
            return self.variables + len(gates)

        # Lazily, so that each AND follows its clause and few wires are live at once.
        clauses = (reduce(partial(add, "or"), clause) if clause else add("and", 1, -1) for clause in self.clauses)
        output = reduce(partial(add, "and"), clauses) if self.clauses else add("or", 1, -1)
        return Circuit(self.variables, tuple(gates), output)

    def solutions(self) -> np.ndarray:
        """By brute force on the clauses. Bit i of a solution is variable i + 1."""
        require_enumerable(self.variables)
        codes = np.arange(2**self.variables, dtype=np.int32)
        for clause in self.clauses:
            positive, negative = (sum({1 << abs(each) - 1 for each in clause if each * sign > 0}) for sign in (1, -1))
            codes = codes[((codes & positive) | (~codes & negative)) != 0]
        return codes


def random_formula(variables: int, clauses: int, rng: Seed = None, width: int = 3) -> Formula:
    """Independent clauses, each of `width` distinct variables with fair signs."""
    generator = np.random.default_rng(rng)
    chosen = [generator.choice(variables, width, replace=False) + 1 for _ in range(clauses)]
    return Formula(variables, tuple(tuple((each * generator.choice([-1, 1], width)).tolist()) for each in chosen))


def require_enumerable(inputs: int) -> None:
    if inputs > MAX_ENUMERATED:
        raise InputError(f"exact inference takes exponential time, and at most {MAX_ENUMERATED} inputs, not {inputs}")
