"""A table as a reader sees it, in the report and in LaTeX."""

import re
from typing import NamedTuple

import pandas as pd

_NUMBER = re.compile(r"-?(\d+\.?\d*(e[-+]?\d+)?|inf)")
_DIGITS = 4
_TEXT_COLUMNS = ("experiment", "method", "id")


class Column(NamedTuple):
    name: str
    cells: list[str]
    numeric: bool


class Shown(NamedTuple):
    """`constant` holds the labels that are the same in every row; they are left out of `columns`."""

    columns: list[Column]
    constant: dict[str, str]

    @property
    def rows(self) -> list[tuple[str, ...]]:
        return list(zip(*(column.cells for column in self.columns), strict=True))


def read_shown(path: str) -> Shown:
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    columns = [_column(str(name), table[name].tolist()) for name in table]
    constant = {name: cells[0] for name, cells, _ in columns if len(cells) > 2 and len(set(cells)) == 1}
    if len(constant) == len(columns):
        constant = {}
    # A verdict belongs beside its statement, even if all agree.
    constant.pop("verdict", None)
    return Shown([column for column in columns if column.name not in constant], constant)


def _column(name: str, cells: list[str]) -> Column:
    if name in _TEXT_COLUMNS or not all(_NUMBER.fullmatch(cell) for cell in cells if cell):
        return Column(name, cells, numeric=False)
    values = set(cells) - {""}
    # Rounding must not make two rows' labels, such as 0.99999 and 1, look alike.
    digits = next((n for n in range(_DIGITS, 12) if not _merges_short_numbers(values, n)), 12)
    return Column(name, [cell and _rounded(cell, digits) for cell in cells], numeric=True)


def _merges_short_numbers(values: set[str], digits: int) -> bool:
    """Numbers of at most 7 digits were typed or counted, not computed."""
    short = [value for value in values if len(value.partition("e")[0].replace(".", "").strip("-0")) <= 7]
    return len({_rounded(value, digits) for value in short}) < len({float(value) for value in short})


def _rounded(cell: str, digits: int) -> str:
    value = float(cell)
    return f"{value:.0f}" if 10 ** (digits - 1) <= abs(value) < 1e7 else f"{value:.{digits}g}"
