"""The `latex` stage: a table for \\input, which needs the packages booktabs and longtable."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from pylatexenc.latexencode import RULE_DICT, UnicodeToLatexConversionRule, UnicodeToLatexEncoder

from nstar.files import atomic
from nstar.pipeline.display import Column, read_shown

# Widths are in characters of \scriptsize: an article's line holds about this many.
_LINE, _GAP, _WRAP = 86, 2, 22
_PAGE_LINES = 45
# pylatexenc leaves these to become ligatures, other glyphs, or a row's optional argument.
_LITERAL = {"|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}", "-": "{-}", "`": r"\`{}", '"': r"\texttt{\char34}"}
_ENCODER = UnicodeToLatexEncoder(
    conversion_rules=[UnicodeToLatexConversionRule(RULE_DICT, {ord(c): t for c, t in _LITERAL.items()}), "defaults"],
    unknown_char_policy="unihex",
    unknown_char_warning=False,
)


def latex(spec: dict[str, Any], inputs: list[str], outputs: list[str]) -> None:
    shown, name = read_shown(inputs[0]), Path(inputs[0]).stem
    constant = "; ".join(f"{label} = {value}" for label, value in shown.constant.items() if value)
    caption = _text(spec["caption"] + (f" In every row, {constant}." if constant else ""))
    parts = list(_parts(shown.columns))
    lines = ["% Needs \\usepackage{booktabs,longtable}"]
    for number, columns in enumerate(parts, 1):
        if number == 1:
            heading = rf"\caption{{{caption}}}\label{{tab:{name}}}"
        else:
            heading = rf"\caption{{More columns of Table~\ref{{tab:{name}}} (part {number} of {len(parts)}).}}"
        lines += _table(columns, heading)
    with atomic(outputs[0]) as temporary:
        temporary.write_text("\n".join(lines) + "\n", "ascii")


def _parts(columns: list[Column]) -> Iterator[list[Column]]:
    """A table wider than the page is cut between columns, and its rows are numbered."""
    if sum(map(_width, columns)) <= _LINE:
        yield columns
        return
    numbers = Column("row", [str(row + 1) for row in range(len(columns[0].cells))], numeric=True)
    part = [numbers]
    for column in columns:
        if sum(map(_width, [*part, column])) > _LINE:
            yield part
            part = [numbers]
        part.append(column)
    yield part


def _longest(column: Column) -> int:
    return max(map(len, [*column.cells, *re.split(r"[ _]", column.name)]))


def _width(column: Column) -> int:
    return min(max(_longest(column), min(len(column.name), 8)), _WRAP) + _GAP


def _table(columns: list[Column], heading: str) -> list[str]:
    """A float if it fits on a page, and otherwise a table that runs over pages."""
    # Wrapped columns share what the others leave of the line.
    wrapped = [_longest(column) > _WRAP for column in columns]
    spare = max(_LINE - sum(map(_width, columns)), 0) // max(sum(wrapped), 1)
    widths = [_width(column) - _GAP + spare * wraps for column, wraps in zip(columns, wrapped, strict=True)]
    layout = "".join(
        rf"p{{{width / _LINE:.3f}\linewidth}}" if wraps else "r" if column.numeric else "l"
        for column, width, wraps in zip(columns, widths, wrapped, strict=True)
    )
    names = [_header(column, width) for column, width in zip(columns, widths, strict=True)]
    cells = [
        [_cell(cell, column.numeric, wraps) for cell in column.cells]
        for column, wraps in zip(columns, wrapped, strict=True)
    ]
    head = [r"\toprule", _row(names), r"\midrule"]
    body = [_row(row) for row in zip(*cells, strict=True)]
    height = sum(
        max(1 + len(cell) // width for cell, width in zip(row, widths, strict=True))
        for row in zip(*(column.cells for column in columns), strict=True)
    )
    small = r"\scriptsize\setlength{\tabcolsep}{3pt}"
    if height <= _PAGE_LINES:
        table = [rf"\begin{{tabular}}{{{layout}}}", *head, *body, r"\bottomrule", r"\end{tabular}"]
        return [r"\begin{table*}[tp]", heading, rf"\medskip\centering{small}", *table, r"\end{table*}"]
    start = [rf"\begingroup{small}\setlength{{\LTcapwidth}}{{\linewidth}}", rf"\begin{{longtable}}{{{layout}}}"]
    repeated = [heading + r"\\", *head, r"\endfirsthead", *head, r"\endhead", r"\bottomrule", r"\endfoot"]
    return [*start, *repeated, *body, r"\end{longtable}", r"\endgroup"]


def _row(cells: Any) -> str:
    return " & ".join(cells) + r" \tabularnewline"


def _header(column: Column, width: int) -> str:
    lines = [""]
    for word in re.findall(r"[^ _]*[ _]?", column.name):
        if lines[-1] and len(lines[-1] + word.strip()) > width + 1:
            lines.append("")
        lines[-1] += word
    if len(lines) == 1:
        return _text(column.name)
    stacked = r"\\".join(map(_text, lines))
    return rf"\begin{{tabular}}[b]{{@{{}}{'r' if column.numeric else 'l'}@{{}}}}{stacked}\end{{tabular}}"


def _cell(cell: str, numeric: bool, wraps: bool) -> str:
    if numeric:
        number = re.sub(r"e\+?(-?)0*(\d+)", r"{\\times}10^{\1\2}", cell).replace("inf", r"\infty")
        return number and f"${number}$"
    if wraps:
        return r"\raggedright " + re.sub(r"(\{-\}|\\_|[,/]|\.(?=[a-z]))", r"\1\\allowbreak{}", _text(cell))
    return _text(cell)


@cache
def _text(text: str) -> str:
    return _ENCODER.unicode_to_latex(" ".join(text.split()))
