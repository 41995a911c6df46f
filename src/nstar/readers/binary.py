"""Tables of two-valued columns, in any coding, as spins. Nothing is recoded or dropped in silence."""

import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from nstar.errors import InputError
from nstar.readers.table import MISSING, Table, is_number, read_table
from nstar.wording import listed

# A cell's meaning: numbers by value, words without their letter case.
Value = float | str

_UP = {"yes", "y", "true", "t", "+", "on", "up", "present", "positive", "agree", "correct", "yea", "ja", "oui", "wahr"}
_DOWN = {"no", "n", "false", "f", "-", "off", "down", "absent", "negative", "disagree", "incorrect", "nay", "nein"}
_DOWN |= {"non", "falsch", "wrong", "none", "never"}


@dataclass(frozen=True)
class Binary:
    """`spins` is rows x nodes, of -1 and +1. `coding[node]` holds the values read as -1 and +1 (None if unseen).

    `labels` holds the text of the columns that were asked for by name, such as a group, for the rows used.
    `rows` holds the numbers of those rows in the table.
    """

    source: str
    names: list[str]
    spins: np.ndarray
    coding: dict[str, tuple[str | None, str | None]]
    rows_read: int
    labels: dict[str, list[str]]
    rows: np.ndarray

    @property
    def coding_note(self) -> str:
        """Such as "Read as +1: yes"."""
        columns: dict[str, list[str]] = {}
        for name, (_, up) in self.coding.items():
            if up is not None:
                columns.setdefault(up, []).append(name)
        if len(columns) == 1:
            return f"Read as +1: {next(iter(columns))}"
        return "Read as +1: " + listed(f"{up} ({listed(names, 4)})" for up, names in columns.items())


def read_binary(source: Any, **options: Any) -> Binary:
    """One file, array or DataFrame, with the options of `read_matched`."""
    return read_matched([source], **options)[0]


def read_matched(
    sources: Sequence[Any],
    *,
    sep: str | None = None,
    ignore: Iterable[str] = (),
    missing: Iterable[str] = (),
    drop_incomplete: bool = False,
    labels: Sequence[str] = (),
) -> list[Binary]:
    """Tables with the same columns, matched by name and put in the first one's order.

    `ignore` names columns to leave out, `labels` columns to keep as text, and `missing` further codes
    for a missing cell. The larger number, or the word that means yes, is +1; failing that, the later word.
    """
    tables = [source if isinstance(source, Table) else read_table(source, sep) for source in sources]
    absent, ignored = {_value(text) for text in (*MISSING, *missing)}, _ignored(tables, ignore)
    nodes = _aligned([table.without([*names, *labels]) for table, names in zip(tables, ignored, strict=True)])
    columns = [[_Column(table, j, absent) for j in range(len(table.names))] for table in nodes]
    pairs = Counter(column.pair for each in columns for column in each if column.pair)
    _warn_of_clashes([column for each in columns for column in each], pairs)
    return [
        _binary(table, own, columns, pairs, labels, drop_incomplete) for table, own in zip(tables, columns, strict=True)
    ]


def _value(text: str) -> Value:
    text = text.strip()
    return float(text.replace(",", ".").replace("\N{MINUS SIGN}", "-")) if is_number(text) else text.casefold()


def _lean(value: Value) -> int:
    return (value in _UP) - (value in _DOWN)


class _Column:
    """One column's values, and `cells`: 0 where it is missing, else 1 + the value's place in `values`."""

    def __init__(self, table: Table, index: int, absent: set[Value]) -> None:
        self.source, self.name = table.source, table.names[index]
        if not self.name:
            raise InputError(f"{table.source}: a column has no name in the header; name it or delete it")
        codes = np.ascontiguousarray(table.codes[:, index])
        times = np.bincount(codes)
        present = np.flatnonzero(times)
        meanings = [_value(text) for text in table.texts[present].tolist()]
        tally: Counter[Value] = Counter()
        self.spelling: dict[Value, str] = {}
        for code, value in zip(present, meanings, strict=True):
            if value not in absent:
                tally[value] += times[code]
                self.spelling.setdefault(value, table.texts[code])
        self.values = [value for value, _ in tally.most_common()]
        places = {value: min(k + 1, 3) for k, value in enumerate(self.values)}
        lookup = np.zeros(len(times), np.int8)
        lookup[present] = [places.get(value, 0) for value in meanings]
        self.cells = lookup[codes]
        if len(tally) > 2:
            raise InputError(self._too_many(table, index, tally))
        self.pair = self._ordered() if len(tally) == 2 else None

    def _ordered(self) -> tuple[Value, Value]:
        down, up = sorted(self.values, key=lambda value: (_lean(value), isinstance(value, str), value))
        if isinstance(down, str) != isinstance(up, str) or _lean(down) == _lean(up) != 0:
            raise InputError(
                f"{self.source}: column {self.name!r} holds {self.spelling[down]!r} and {self.spelling[up]!r}, which "
                "are not two opposite answers; use one coding, or declare a missing-value code with --missing"
            )
        return down, up

    def _too_many(self, table: Table, index: int, tally: Counter[Value]) -> str:
        if _is_square_matrix(table):
            return _matrix_message(table)
        leave_out = f"leave the column out with --ignore {self.name}"
        if len(tally) > 5:
            return f"{table.source}: column {self.name!r} has {len(tally)} different values, not two; {leave_out}"
        row = int((self.cells == 3).argmax())
        stray = table.texts[table.codes[row, index]][:40]
        return (
            f"{table.place(row, index)}: {stray!r} is a third value beside {self.spelling[self.values[0]]!r} and "
            f"{self.spelling[self.values[1]]!r}; correct it, declare it missing with --missing {stray}, or {leave_out}"
        )

    def signs(self, pairs: Iterable[tuple[Value, Value]]) -> list[int]:
        """Of `values`. A constant column follows the first of `pairs` that holds its value."""
        known = [self.pair] if self.pair else pairs
        usual = {value: _lean(value) or (1 if isinstance(value, str) or value > 0 else -1) for value in self.values}
        return [next((2 * pair.index(v) - 1 for pair in known if v in pair), usual[v]) for v in self.values]


def _is_square_matrix(table: Table) -> bool:
    cells = table.codes[:, 1:] if table.codes.shape[1] == len(table.codes) + 1 else table.codes
    return len(cells) > 2 and cells.shape[0] == cells.shape[1] and (table.texts[cells] == table.texts[cells.T]).all()


def _matrix_message(table: Table) -> str:
    return f"{table.source} is a symmetric matrix, such as a network's weights: the data need one row per observation"


def _ignored(tables: list[Table], ignore: Iterable[str]) -> list[list[str]]:
    """A column to ignore need stand in one table only."""
    known = [{name.casefold() for name in table.names} for table in tables]
    anywhere = set().union(*known)
    names = [part for name in ignore for part in ([name] if name.casefold() in anywhere else name.split(","))]
    return [[name for name in names if name.casefold() in own or name.casefold() not in anywhere] for own in known]


def _aligned(tables: list[Table]) -> list[Table]:
    first = tables[0]
    for table in tables:
        if len(table.codes) > 4 and _is_square_matrix(table):
            raise InputError(_matrix_message(table))
        if not table.has_header and table.lines is not None:
            warnings.warn(f"{table.source} has no header: its columns are named V1, V2, ...", stacklevel=3)
        folded = [{name.casefold() for name in each.names} for each in (first, table)]
        if folded[0] != folded[1] or len(first.names) != len(table.names):
            only = [
                f"only {each.source} has {listed(names)}"
                for each, other in zip((first, table), folded[::-1], strict=True)
                if (names := [repr(name) for name in each.names if name.casefold() not in other])
            ]
            raise InputError(f"columns are matched by name, but {' and '.join(only)}: rename them, or use --ignore")
    return [first] + [table.select([table.index(name) for name in first.names]) for table in tables[1:]]


def _warn_of_clashes(columns: list[_Column], pairs: Counter[tuple[Value, Value]]) -> None:
    """A column of 1 and 9 among columns of 0 and 1 is more likely a constant with a missing-value code."""
    for usual, _ in pairs.most_common(1):
        if odd := [column for column in columns if column.pair and len({*column.pair, *usual}) == 3]:
            described = listed(f"{column.name} ({'/'.join(column.spelling.values())})" for column in odd)
            warnings.warn(
                f"{odd[0].source}: coded unlike the other columns: {described}. If a value means missing, "
                "declare it with --missing",
                stacklevel=3,
            )


def _binary(
    table: Table,
    own: list[_Column],
    everyone: list[list[_Column]],
    pairs: Counter[tuple[Value, Value]],
    labels: Sequence[str],
    drop_incomplete: bool,
) -> Binary:
    names = [column.name for column in everyone[0]]
    by_column, coding = np.empty((len(own), len(table.codes)), np.int8), {}
    for j, column in enumerate(own):
        namesakes = [pair for each in everyone if (pair := each[j].pair)]
        signs = column.signs([*namesakes, *(pair for pair, _ in pairs.most_common())])
        by_column[j] = np.array([0, *signs], np.int8)[column.cells]
        spelled = {sign: column.spelling[value] for sign, value in zip(signs, column.values, strict=True)}
        coding[names[j]] = spelled.get(-1), spelled.get(1)
    texts = {name: table.column(name) for name in labels}
    gaps = {column.name: column.cells == 0 for column in own if not column.cells.all()}
    # A missing-value code such as 9 is a valid id, so labels go by the usual marks alone.
    gaps |= {name: np.array([text.casefold() in MISSING for text in texts[name]]) for name in labels}
    complete = _complete_rows(table, {name: gap for name, gap in gaps.items() if gap.any()}, drop_incomplete)
    rows = np.flatnonzero(complete)
    kept = {name: [cells[row] for row in rows] for name, cells in texts.items()}
    return Binary(table.source, names, np.ascontiguousarray(by_column.T[complete]), coding, len(complete), kept, rows)


def _complete_rows(table: Table, gaps: dict[str, np.ndarray], drop: bool) -> np.ndarray:
    rows = len(table.codes)
    if not gaps:
        return np.ones(rows, bool)
    complete = ~np.any(list(gaps.values()), axis=0)
    worst = sorted(gaps, key=lambda name: -gaps[name].sum())
    blame = "missing cells by column: " + listed((f"{name} {gaps[name].sum()}" for name in worst), 6)
    left = int(complete.sum())
    if left < 2:
        raise InputError(
            f"{table.source}: {left} of {rows} rows are complete ({blame}); leave columns out with --ignore"
        )
    if not drop:
        raise InputError(
            f"{table.place(int(complete.argmin()))} is the first of {rows - left} incomplete rows ({blame}); "
            f"--drop-incomplete uses the other {left}"
        )
    warnings.warn(f"{table.source}: {left} of {rows} rows are complete and were used ({blame})", stacklevel=4)
    return complete
