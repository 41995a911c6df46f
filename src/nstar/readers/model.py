"""An Ising model from files: couplings as an edge list or a matrix, and fields as a list."""

import warnings
from typing import Any, NamedTuple

import numpy as np

from nstar.errors import InputError, about
from nstar.ising.learning import MAX_NODES
from nstar.ising.model import Model
from nstar.readers.table import Table, as_name, is_number, read_table
from nstar.wording import listed


class NamedModel(NamedTuple):
    model: Model
    names: list[str]


def read_model(couplings: Any, fields: Any = None, scale: str = "pm1", sep: str | None = None) -> NamedModel:
    """Edges are rows of `a, b, J`, and fields rows of `node, h`; both may have further columns, as `learn` writes.

    With scale="01" the values are the weights and thresholds of 0/1 variables.
    """
    if scale not in ("pm1", "01"):
        raise InputError(f"the scale is pm1 or 01, not {scale!r}")
    table = read_table(couplings, sep, _heads_couplings)
    names, matrix = _matrix(table, scale) or _edge_list(table, scale)
    values = np.zeros(len(names))
    if fields is not None:
        given = _fields(read_table(fields, sep, lambda rows: not is_number(rows[0][-1])), names, scale)
        every = list(given) if set(names) <= set(given) else list(dict.fromkeys([*names, *given]))
        matrix, names = reordered(matrix, names, every), every
        values = np.array([given.get(name, np.nan) for name in names])
    elif scale == "01":
        raise InputError("0/1 weights need their thresholds: give --fields too")
    if scale == "01":
        matrix = matrix / 4
        values = np.nan_to_num(values) / 2 + matrix.sum(axis=1)
    with about(table.source):
        return NamedModel(Model(matrix, np.nan_to_num(values)), names)


def reordered(matrix: np.ndarray, names: list[str], every: list[str]) -> np.ndarray:
    """The matrix on the nodes `every`, which include `names`."""
    _check_size(len(every), "the model")
    place = {name: k for k, name in enumerate(every)}
    out, places = np.zeros((len(every), len(every))), [place[name] for name in names]
    out[np.ix_(places, places)] = matrix
    return out


def _heads_couplings(rows: list[list[str]]) -> bool:
    first = rows[0]
    counting = any(first == [str(start + k) for k in range(len(first))] for start in (0, 1))
    if not first[0] or not is_number(first[-1]):
        return True
    # Numbered columns head a matrix only if the next row starts on its diagonal.
    return counting and len(rows) > 1 and is_number(rows[1][0]) and not rows[1][0].strip("0.,-")


def _matrix(table: Table, scale: str) -> tuple[list[str], np.ndarray] | None:
    rows, width = table.codes.shape
    labels = [as_name(text) for text in table.column(0)]
    if width == rows + 1 and table.has_header and sorted(labels) == sorted(table.names[1:]):
        names = table.names[1:]
        matrix = table.select(range(1, width)).numbers()[[labels.index(name) for name in names]]
    elif width == rows and all(map(is_number, labels)) and not (width == 3 and _headed(table, "j") == 2):
        names, matrix = table.names, table.numbers()
        if width == 3 and (matrix.diagonal().any() or (matrix != matrix.T).any()) and (matrix[:, :2] % 1 == 0).all():
            return None
    else:
        return None
    if table.source.endswith("weight01.csv") and scale != "01":
        raise InputError(f"{table.source} holds 0/1 weights: give --scale 01, or the matrix of J")
    if not np.allclose(matrix, matrix.T, rtol=1e-9, atol=1e-12):
        u, v = divmod(int(np.abs(matrix - matrix.T).argmax()), len(names))
        raise InputError(f"{table.source}: ({names[u]}, {names[v]}) differs from its mirror; make the matrix symmetric")
    return names, matrix


def _edge_list(table: Table, scale: str) -> tuple[list[str], np.ndarray]:
    table = table.without([])
    if len(table.names) < 3 or (column := _scaled_column(table, 2, scale, "j", "weight01")) is None:
        raise InputError(f"{table.source} is neither a square matrix nor an edge list with the columns a, b, J")
    sides = [k for k, name in enumerate(table.names) if name.casefold() in ("a", "b")]
    sides = sides if len(sides) == 2 and column not in sides else [k for k in range(3) if k != column][:2]
    ends = [[as_name(text) for text in table.column(side)] for side in sides]
    names = list(dict.fromkeys(name for pair in zip(*ends, strict=True) for name in pair))
    _check_size(len(names), table.source)
    _check_case(names, table.source)
    place, matrix = {name: k for k, name in enumerate(names)}, np.full((len(names), len(names)), np.nan)
    for row, (a, b, value) in enumerate(zip(*ends, table.select([column]).numbers()[:, 0], strict=True)):
        if not a or not b or a == b:
            raise InputError(f"{table.place(row)}: an edge joins two different nodes; fields go in --fields")
        if abs(matrix[place[a], place[b]] - value) > 0:
            raise InputError(f"{table.place(row)}: the edge {a} - {b} already has another value; keep one")
        matrix[place[a], place[b]] = matrix[place[b], place[a]] = value
    return names, np.nan_to_num(matrix)


def _fields(table: Table, names: list[str], scale: str) -> dict[str, float]:
    if len(table.names) == 1 and len(table.codes) == len(names):
        return dict(zip(names, table.numbers()[:, 0], strict=True))
    if len(table.names) > 2:
        table = table.without([])
    if len(table.names) < 2 or (column := _scaled_column(table, 1, scale, "h", "threshold01")) is None:
        raise InputError(f"{table.source} must have the columns node, h")
    nodes = [as_name(text) for text in table.column(_headed(table, "node") or int(column == 0))]
    values = table.select([column]).numbers(allow_missing=True)
    given: dict[str, float] = {}
    for row, node in enumerate(nodes):
        if not node or node in given:
            raise InputError(f"{table.place(row)}: each node needs a name, and only one field")
        given[node] = values[row, 0]
    _check_case([*names, *nodes], table.source)
    if not set(nodes) & set(names):
        raise InputError(f"{table.source} names none of the nodes of the couplings ({listed(names, 4)}): rename them")
    if without := [name for name in dict.fromkeys([*names, *nodes]) if np.isnan(given.get(name, np.nan))]:
        warnings.warn(f"{table.source} has no field for {listed(without)}: 0 was used", stacklevel=3)
    return given


def _headed(table: Table, heading: str) -> int | None:
    """The last such column, since in the header `i, j, J` the first two are nodes."""
    return max((k for k, name in enumerate(table.names) if name.casefold() == heading), default=None)


def _scaled_column(table: Table, last: int, scale: str, on_pm1: str, on_01: str) -> int | None:
    """The column headed for this scale; else the last, if the table has just the columns that it needs."""
    wanted, other = (on_01, on_pm1) if scale == "01" else (on_pm1, on_01)
    # In `i, j, weight` the j is a node.
    if (found := _headed(table, wanted)) is not None and table.names[found - 1 : found + 1] != ["i", "j"]:
        return found
    if (clash := _headed(table, other)) is not None and table.names[clash - 1 : clash + 1] != ["i", "j"]:
        raise InputError(f"{table.source}: the column {table.names[clash]} is on the other scale; check --scale")
    return last if len(table.names) == last + 1 else None


def _check_case(names: list[str], source: str) -> None:
    first: dict[str, str] = {}
    for name in names:
        if first.setdefault(name.casefold(), name) != name:
            raise InputError(f"{source}: {first[name.casefold()]!r} and {name!r} differ only in case; spell them alike")


def _check_size(nodes: int, source: str) -> None:
    if nodes > MAX_NODES:
        raise InputError(f"{source} has {nodes:,} nodes; the limit is {MAX_NODES:,}")
