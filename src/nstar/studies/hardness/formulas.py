"""Solve random 3-CNF formulas through the likelihood-ratio distinguisher, and check each field against brute force."""

import time
from collections.abc import Iterator, Sequence

import numpy as np

from nstar.circuits.circuit import Circuit, Formula, random_formula
from nstar.circuits.elimination import marginal_by_elimination
from nstar.circuits.field import field_of
from nstar.circuits.inference import support
from nstar.circuits.reduction import Recovery, recover
from nstar.studies.trial import Draws, Point, Row, Trial

SCHEMA = {
    "properties": {
        "n": {"type": "integer", "minimum": 3, "maximum": 22},
        "clauses_per_variable": {"type": "number", "minimum": 0.5, "maximum": 10, "default": 4},
    }
}

# Elimination's tables grow with the clauses; past this they cost more than they are worth as a check.
_MAX_CLAUSES_ELIMINATED = 32


def draw(point: Point, rng: np.random.Generator) -> Draws:
    formula = random_formula(point["n"], round(point["clauses_per_variable"] * point["n"]), rng)
    yield Trial(formula.circuit(), formula)


def estimate(data: Circuit) -> tuple[Recovery, float]:
    start = time.process_time()
    return recover(data), time.process_time() - start


def summarise(answers: Sequence[tuple[Recovery, float] | None], truths: Sequence[Formula]) -> Iterator[Row]:
    for number, (answer, formula) in enumerate(zip(answers, truths, strict=True)):
        (assignment, calls), seconds = answer or (Recovery(None, 0), np.nan)
        field, solutions = field_of(formula.circuit()), formula.solutions()
        code = None if assignment is None else sum(value << index for index, value in enumerate(assignment))
        facts = {
            "clauses": len(formula.clauses),
            "nodes": len(field.sizes),
            "edges": len(field.edges),
            "degree": field.degree,
            "states": max(field.sizes),
            "Z": support(field).partition_function,
            "brute_force": len(solutions),
            "calls": calls,
            "answered": int(code is not None),
            "verified": int(code is not None and code in solutions),
            "cpu_seconds": seconds,
        }
        if len(formula.clauses) <= _MAX_CLAUSES_ELIMINATED:
            facts["Z_elimination"] = marginal_by_elimination(field, 0).sum()
        yield from ({"formula": number, "quantity": name, "value": value} for name, value in facts.items())
