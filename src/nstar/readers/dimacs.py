"""Formulas in DIMACS CNF."""

import re
from pathlib import Path

from nstar.circuits.circuit import Formula
from nstar.errors import InputError
from nstar.readers.rows import File

MAX_VARIABLES = 10**6

_HEADER = re.compile(r"p\s+cnf\s+(\d{1,9})\s+(\d{1,9})", re.IGNORECASE)
_LITERAL = re.compile(r"[-+]?\d{1,9}")


def read_dimacs(path: File) -> Formula:
    """Only comments can hold anything but ASCII, so their encoding does not matter."""
    return parse_dimacs(Path(path).read_text(encoding="utf-8-sig", errors="replace"), str(path))


def parse_dimacs(text: str, source: str = "the formula") -> Formula:
    """Lines that begin with c are comments, a clause may span lines, and a line of % ends the formula."""
    numbered = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1)]
    lines = [(number, line) for number, line in numbered if line and line[0] not in "cC"]
    if not (header := _HEADER.fullmatch(lines[0][1]) if lines else None):
        raise InputError(f"{source}, line {lines[0][0] if lines else 1}: expected the header 'p cnf VARIABLES CLAUSES'")
    variables, promised = map(int, header.groups())
    if not 1 <= variables <= MAX_VARIABLES:
        raise InputError(f"{source}, line {lines[0][0]}: give from 1 to {MAX_VARIABLES:,} variables, not {variables}")
    clauses: list[list[int]] = [[]]
    for number, line in lines[1:]:
        if line.startswith("%"):
            break
        for word in line.split():
            if not _LITERAL.fullmatch(word):
                raise InputError(f"{source}, line {number}: {word[:40]!r} is no literal; write whole numbers")
            if abs(literal := int(word)) > variables:
                raise InputError(f"{source}, line {number}: {word} is beyond the header's {variables} variables")
            if literal:
                clauses[-1].append(literal)
            else:
                clauses.append([])
    if clauses.pop():
        raise InputError(f"{source}: the last clause does not end with 0; check that the file is whole")
    if len(clauses) != promised:
        raise InputError(f"{source}: the header promises {promised} clauses, but there are {len(clauses)}")
    return Formula(variables, tuple(map(tuple, clauses)))
