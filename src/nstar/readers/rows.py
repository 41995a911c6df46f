"""The rows of a delimited text file, with their line numbers. `table` builds on this."""

import csv
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from nstar.errors import InputError

File = str | os.PathLike[str]

SAMPLE_ROWS = 60
_SEPARATOR_NAMES = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_NOT_TEXT = "is not UTF-8 text: save it as 'CSV UTF-8'"


class Row(NamedTuple):
    line: int
    cells: list[str]


def read_rows(path: File, sep: str | None = None) -> list[Row]:
    """Rows of any length, without blank rows, "# " comments, spaces around cells or empty cells at the end."""
    rows = (Row(line, trimmed(cells)) for line, cells in stream_rows(path, sep))
    return [row for row in rows if not row.cells[0].startswith("# ")]


def trimmed(cells: list[str]) -> list[str]:
    stripped = [cell.strip() for cell in cells]
    while stripped and not stripped[-1]:
        stripped.pop()
    return stripped


def stream_rows(path: File, sep: str | None = None) -> Iterator[Row]:
    """The rows that are not blank, as written. `sep` is a character or its name; by default it is found."""
    sep = _SEPARATOR_NAMES.get(sep.lower(), sep) if sep else None
    if sep and (len(sep) != 1 or sep in '"\r\n'):
        raise InputError(f"--sep takes one character, or tab or space, not {sep!r}")
    line, found = 1, False
    try:
        with Path(path).open(encoding="utf-8-sig") as file:
            head = list(islice(file, SAMPLE_ROWS))
            if any("\0" in text for text in head):
                raise InputError(f"{path} {_NOT_TEXT}")
            if head and (hint := _EXCEL_HINT.fullmatch(head[0])):
                sep, head[0] = sep or hint[1], "\n"
            reader = _split(chain(head, file), sep or _likeliest_separator(head), strict=True)
            for cells in reader:
                if any(map(str.strip, cells)):
                    found = True
                    yield Row(line, cells)
                line = reader.line_num + 1  # type: ignore[attr-defined]
    except UnicodeDecodeError:
        raise InputError(f"{path} {_NOT_TEXT}") from None
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: {error}; check its quotation marks, or give --sep") from None
    if not found:
        raise InputError(f"{path} is empty")


def _split(lines: Iterable[str], sep: str, strict: bool = False) -> Iterator[list[str]]:
    if sep == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=sep, skipinitialspace=True, strict=strict)


def _likeliest_separator(head: list[str]) -> str:
    """The one that splits most lines, and most evenly. The comma comes last, since it also marks decimals."""
    lines = [line[:20_000] for line in head if line.strip()]
    lines = [line for line in lines if not line.startswith("#")] or lines

    def evidence(sep: str) -> tuple[int, int]:
        widths = Counter(len(cells) for line in lines for cells in _split([line], sep) if len(cells) > 1)
        return widths.total(), max(widths.values(), default=0)

    best = max("\t;|,", key=evidence)
    if 2 * evidence(best)[0] > len(lines):
        return best
    return " " if 2 * evidence(" ")[0] > len(lines) else best if evidence(best)[0] else ","
