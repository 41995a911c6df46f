"""The one reader of users' tables: delimited text, .npy files, arrays and DataFrames.

Blank rows, comments and a title above the header are skipped. Rows of unequal length are refused;
`read_rows` takes files in which they are meant.
"""

import re
import unicodedata
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from nstar.errors import InputError
from nstar.readers.rows import SAMPLE_ROWS, File, Row, stream_rows, trimmed
from nstar.wording import listed

MISSING = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null", "?", "."})
# Given the first rows, it says whether the very first is a header.
HeaderRule = Callable[[list[list[str]]], bool]
MAX_CELLS = 5 * 10**8

_TEXT = np.dtypes.StringDType()
_BLOCK_CELLS = 1 << 18
_MINUS = "\N{MINUS SIGN}"
_NUMBER = re.compile(rf"[-+{_MINUS}]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")
_NO_PART_OF_A_NAME = re.compile(r"^'(?=[-=+@])|[\x00-\x1f\x7f-\x9f]")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


@dataclass(frozen=True)
class Table:
    """Cell (i, j) is texts[codes[i, j]], so that a large table of few values stays small.

    `lines` holds each row's line in the file, or is None if there was no text. Without a header the
    columns are named V1, V2, ...; a column that the header leaves blank is named "".
    """

    source: str
    names: list[str]
    has_header: bool
    codes: np.ndarray
    texts: np.ndarray
    lines: np.ndarray | None

    def index(self, name: str) -> int:
        """Where the column stands. Letter case matters only if it has to."""
        wanted = as_name(name)
        found = [j for j, own in enumerate(self.names) if own == wanted]
        found = found or [j for j, own in enumerate(self.names) if own.casefold() == wanted.casefold()]
        if len(found) != 1:
            raise InputError(f"{self.source} has no column {name!r}: its columns are {listed(self.names)}")
        return found[0]

    def column(self, column: int | str) -> list[str]:
        return self.texts[self.codes[:, self.index(column) if isinstance(column, str) else column]].tolist()

    def select(self, columns: Sequence[int]) -> "Table":
        if list(columns) == list(range(len(self.names))):
            return self
        return replace(self, names=[self.names[j] for j in columns], codes=self.codes[:, list(columns)])

    def without(self, names: Iterable[str]) -> "Table":
        """Leave out these columns, and the unnamed column of row labels that R and pandas write first."""
        dropped = {self.index(name) for name in names}
        if self.names[0] == "" and len(set(self.column(0))) == len(self.codes):
            warnings.warn(f"{self.source}: the unnamed first column holds row labels, and was left out", stacklevel=2)
            dropped.add(0)
        if len(dropped) == len(self.names):
            raise InputError(f"{self.source} has no column left to read")
        return self.select([j for j in range(len(self.names)) if j not in dropped])

    def place(self, row: int, column: int | None = None) -> str:
        """For messages, such as "data.csv, line 43 (row 42), column 'C'"."""
        where = f"row {row + 1}" if self.lines is None else f"line {self.lines[row]} (row {row + 1})"
        if column is None:
            return f"{self.source}, {where}"
        named = self.has_header and self.names[column]
        return f"{self.source}, {where}, column {repr(self.names[column]) if named else column + 1}"

    def numbers(self, allow_missing: bool = False) -> np.ndarray:
        """The cells as floats, with NaN for missing ones. A decimal comma is understood."""
        used = np.zeros(len(self.texts), bool)
        used[self.codes] = True
        texts = np.where(used, self.texts, "0")
        commas = np.strings.find(texts, ",") >= 0
        if commas.any():
            if (np.strings.find(texts[texts != "."], ".") >= 0).any() or all(map(_THOUSANDS.fullmatch, texts[commas])):
                self._refuse(commas, "may hold a decimal comma or a thousands mark: write it with a decimal point")
            texts = np.strings.replace(texts, ",", ".")
        try:
            values = texts.astype(float)
        except ValueError:
            values = np.array([_number(text) for text in texts.tolist()])
        self._refuse(np.isinf(values) | (np.strings.find(texts, "_") >= 0), "is not a finite number")
        if not allow_missing:
            self._refuse(np.isnan(values), "is a missing value: fill it in or remove the row")
        return values[self.codes]

    def _refuse(self, bad_texts: np.ndarray, fault: str) -> None:
        if bad_texts.any():
            row, column = divmod(int(bad_texts[self.codes].argmax()), len(self.names))
            raise InputError(f"{self.place(row, column)}: {self.texts[self.codes[row, column]][:40]!r} {fault}")


class Numbers(NamedTuple):
    values: np.ndarray
    names: list[str]
    place: Callable[[int, int], str]


def read_table(
    source: Any,
    sep: str | None = None,
    header: bool | HeaderRule | None = None,
    check_width: Callable[[int], None] = lambda _: None,
) -> Table:
    """A file, array or DataFrame. By default the first row is a header unless its cells recur below it.

    `check_width` is given the number of columns before the rows are read, so that it can refuse at once.
    """
    if _is_text_file(source):
        rule = (lambda _: header) if isinstance(header, bool) else header or _names_categories
        return _read_text(source, sep, rule, check_width)
    name, values = _array(source)
    check_width(values.shape[1])
    labelled = hasattr(source, "columns")
    names = _checked([str(each) for each in source.columns], name) if labelled else _numbered(values.shape[1])
    return Table(name, names, labelled, *_encode_array(values), None)


def read_numbers(
    source: Any, sep: str | None = None, ignore: Iterable[str] = (), allow_missing: bool = False
) -> Numbers:
    """A table of numbers, with or without a header; missing cells are NaN, if allowed."""
    if not _is_text_file(source) and not hasattr(source, "columns") and not ignore:
        name, values = _array(source)
        if values.dtype.kind in "biuf" and not (np.isinf(values) if allow_missing else ~np.isfinite(values)).any():
            names = _numbered(values.shape[1])
            return Numbers(values.astype(float), names, lambda i, j: f"{name}, row {i + 1}, column {j + 1}")
    table = _read_text(source, sep, _names_numbers) if _is_text_file(source) else read_table(source)
    table = table.without(ignore)
    return Numbers(table.numbers(allow_missing), table.names, table.place)


def as_name(text: str) -> str:
    """With accents composed, without control characters, and without the apostrophe that disarms a formula."""
    return unicodedata.normalize("NFC", _NO_PART_OF_A_NAME.sub("", " ".join(text.split())))


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def _number(text: str) -> float:
    """NaN for a missing cell, and infinity for one that is no number."""
    try:
        return float(text.replace(_MINUS, "-"))
    except ValueError:
        return np.nan if text.casefold() in MISSING else np.inf


def _is_word(text: str) -> bool:
    return not is_number(text) and text.casefold() not in MISSING and text.casefold().lstrip("+-") != "inf"


def _names_categories(rows: list[list[str]]) -> bool:
    below = [{cell.casefold() for cell in column} | MISSING for column in zip(*rows[1:], strict=True)]
    recurring = sum(cell.casefold() in seen for cell, seen in zip(rows[0], below, strict=False))
    repeated = len(set(rows[0])) < len(rows[0])
    return not (recurring == len(rows[0]) or (repeated and 2 * recurring > len(rows[0])))


def _names_numbers(rows: list[list[str]]) -> bool:
    """Words, or the column numbers that pandas writes. A row of numbers with a typing error is neither."""
    first = rows[0]
    numbers = [cell for cell in first if is_number(cell)]
    if not numbers:
        return any(map(_is_word, first))
    counting = any(numbers == [str(start + k) for k in range(len(numbers))] for start in (0, 1))
    fractional = any(is_number(cell) and not cell.lstrip("+-").isdecimal() for row in rows[1:] for cell in row)
    return counting and fractional and first[-len(numbers) :] == numbers and len(numbers) >= max(2, len(first) - 1)


def _read_text(
    path: File, sep: str | None, is_header: HeaderRule, check_width: Callable[[int], None] = lambda _: None
) -> Table:
    stream = stream_rows(path, sep)
    head = list(islice(stream, SAMPLE_ROWS))
    plain = [row for row in head if not row.cells[0].startswith("#")] or head
    # The later rows decide a tie, since titles come first.
    usual = Counter(len(row.cells) for row in reversed(plain)).most_common(1)[0][0]
    width = max(len(trimmed(row.cells)) for row in plain if len(row.cells) == usual)
    while len(head) > 1 and _is_title(trimmed(head[0].cells), len(head[0].cells), width):
        title = head.pop(0)
        if not title.cells[0].startswith("#"):
            warnings.warn(f"{path}: line {title.line} was taken for a title, and skipped", stacklevel=3)
    check_width(width)
    # The length of the file tells, well enough, of a table that is too large.
    _check_size(
        path, Path(path).stat().st_size // max(len(",".join(row.cells)) + 2 for row in head[-9:]) * width * 9 // 10
    )
    rows = _rectangular(path, chain(head, stream), width)
    head = list(islice(rows, SAMPLE_ROWS))
    sample = [[cell.strip() for cell in row.cells] for row in head]
    has_header = bool(sample) and is_header(sample)
    if len(head) == has_header:
        raise InputError(f"{path} has no rows of data")
    if has_header and not any(map(_is_word, sample[0])):
        warnings.warn(f"{path}: the numbers on line {head[0].line} were taken for column names", stacklevel=3)
    names = _checked([sample[0][0].removeprefix("# "), *sample[0][1:]], path) if has_header else _numbered(width)
    table = Table(str(path), names, has_header, *_encode_rows(path, chain(head[has_header:], rows), width))
    blank = table.texts == ""
    unnamed = [j for j in range(width) if not (has_header and names[j])]
    # Spreadsheets save the margin to the left of a table; further right, an empty column may be missing data.
    margin = {j for j in unnamed if (has_header or j == 0) and blank[table.codes[:, j]].all()}
    return table.select([j for j in range(width) if j not in margin])


def _is_title(cells: list[str], written: int, width: int) -> bool:
    if cells[0].startswith("#") and written != width:
        return True
    filled = [cell for cell in cells if cell]
    if not _is_word(filled[0]):
        return False
    return (len(filled) == 1 and len(cells) < width) or len(cells) <= width // 2 or len(cells) > width + 1


def _rectangular(path: File, rows: Iterable[Row], width: int) -> Iterator[Row]:
    for row in rows:
        if len(row.cells) == width:
            yield row
        elif len(row.cells) > width and not any(map(str.strip, row.cells[width:])):
            yield Row(row.line, row.cells[:width])
        elif not row.cells[0].startswith("#"):
            raise InputError(
                f"{path}, line {row.line} has {len(row.cells)} cells where other lines have {width}: "
                "give every line the same number, or name the separator with --sep"
            )


def _encode_rows(path: File, rows: Iterator[Row], width: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    codes, texts, lines = [], [], []
    numbers = count()
    known: dict[str, int] = defaultdict(numbers.__next__)
    while block := list(islice(rows, _BLOCK_CELLS // width + 1)):
        lines += [row.line for row in block]
        _check_size(path, len(lines) * width)
        # Measurements hardly ever recur, and remembering them all would only cost memory.
        if len(known) > _BLOCK_CELLS // 4:
            texts.append(np.array(list(known), _TEXT))
            known.clear()
        cells = chain.from_iterable(row.cells for row in block)
        codes.append(np.fromiter(map(known.__getitem__, cells), np.int32, len(block) * width))
    texts.append(np.array(list(known), _TEXT))
    return np.concatenate(codes).reshape(-1, width), np.strings.strip(np.concatenate(texts)), np.array(lines)


def _encode_array(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    import pandas as pd

    codes, texts, step = np.empty(values.shape, np.int32), [""], _BLOCK_CELLS // values.shape[1] + 1
    for start in range(0, len(values), step):
        found, distinct = pd.factorize(values[start : start + step].ravel())
        codes[start : start + step] = np.where(found < 0, 0, found + len(texts)).reshape(-1, values.shape[1])
        texts += [str(value).strip() for value in distinct]
    return codes, np.array(texts, _TEXT)


def _is_text_file(source: Any) -> bool:
    return isinstance(source, str | Path) and Path(source).suffix.lower() != ".npy"


def _array(source: Any) -> tuple[str, np.ndarray]:
    name = str(source) if isinstance(source, str | Path) else "the data"
    try:
        values = np.asarray(np.load(source, mmap_mode="r") if isinstance(source, str | Path) else source)
    except (ValueError, EOFError):
        raise InputError(f"{name} is not a rectangular array of numbers or text") from None
    if values.ndim not in (1, 2) or not values.size or values.dtype.names:
        raise InputError(f"{name} must have rows and columns, not shape {values.shape}")
    _check_size(name, values.size)
    return name, values.reshape(len(values), -1)


def _check_size(source: File, cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"{source} has more than {MAX_CELLS:,} cells: use fewer rows or columns")


def _numbered(width: int) -> list[str]:
    return [f"V{j + 1}" for j in range(width)]


def _checked(header: list[str], source: File) -> list[str]:
    names = [as_name(name) for name in header]
    if twice := [name for name, times in Counter(names).items() if name and times > 1]:
        raise InputError(f"{source}: the header names {listed(map(repr, twice))} more than once; rename the columns")
    return names
