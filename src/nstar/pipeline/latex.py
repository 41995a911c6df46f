"""The `latex` stage: a table for \\input, which needs the packages booktabs and longtable."""

import math
import re
import textwrap
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from pylatexenc.latexencode import RULE_DICT, UnicodeToLatexConversionRule, UnicodeToLatexEncoder

from nstar.files import atomic
from nstar.pipeline.display import Column, read_shown

# Widths are in characters of \scriptsize: an article's line holds about this many.
_LINE, _GAP, _WRAPS = 85, 1.6, (22, 14, 9)
_PAGE_LINES, _HEAD_LINES = 55, 5
_BREAK = re.compile(r"(?<=[ _,/])|(?<=[a-zA-Z]-)|(?<=\.)(?=[a-zA-Z])")
_SMALL = r"\scriptsize\setlength{\tabcolsep}{3pt}"
# pylatexenc leaves these to become ligatures, other glyphs, or a row's optional argument.
_LITERAL = {"|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}", "-": "{-}", "`": r"\`{}", '"': r"\texttt{\char34}"}
_ENCODER = UnicodeToLatexEncoder(
    conversion_rules=[UnicodeToLatexConversionRule(RULE_DICT, {ord(c): t for c, t in _LITERAL.items()}), "defaults"],
    unknown_char_policy="unihex",
    unknown_char_warning=False,
)


class Sized(NamedTuple):
    column: Column
    width: int
    wraps: bool


def latex(spec: dict[str, Any], inputs: list[str], outputs: list[str]) -> None:
    shown, name = read_shown(inputs[0]), Path(inputs[0]).stem
    constant = "; ".join(f"{label} = {value}" for label, value in shown.constant.items() if value)
    caption = _text(spec["caption"] + (f" (In every row, {constant}.)" if constant else ""))
    heading = rf"\caption{{{caption}}}\label{{tab:{name}}}"
    # A claim's id names its area, and the citation would fill the page.
    columns = [column for column in shown.columns if (name, column.name) != ("claims", "source")]
    parts = min((_parts(columns, wrap) for wrap in _WRAPS), key=len)
    lines = _floating(parts, heading) if sum(map(_height, parts)) <= _PAGE_LINES else _over_pages(parts, heading)
    with atomic(outputs[0]) as temporary:
        temporary.write_text("\n".join([r"% Needs \usepackage{booktabs,longtable}", *lines, ""]), "ascii")


def _floating(parts: list[list[Sized]], heading: str) -> list[str]:
    lines = [r"\begin{table*}[tp]", heading, rf"\centering{_SMALL}"]
    for part in parts:
        lines += [rf"\par\medskip\begin{{tabular}}{{{_layout(part)}}}", *_head(part), *_body(part)]
        lines += [r"\bottomrule", r"\end{tabular}"]
    return [*lines, r"\end{table*}"]


def _over_pages(parts: list[list[Sized]], heading: str) -> list[str]:
    lines = [rf"\begingroup{_SMALL}\setlength{{\LTcapwidth}}{{\linewidth}}"]
    for part in parts:
        begin = rf"\begin{{longtable}}{{{_layout(part)}}}"
        if part is parts[0]:
            lines += [begin, heading + r"\\", *_head(part), r"\endfirsthead"]
        else:
            # Each longtable takes a number, caption or not.
            lines += [r"\addtocounter{table}{-1}", begin]
        lines += [*_head(part), r"\endhead", r"\bottomrule", r"\endfoot", *_body(part), r"\end{longtable}"]
    return [*lines, r"\endgroup"]


def _parts(columns: list[Column], wrap: int) -> list[list[Sized]]:
    """A table wider than the page is cut between columns, and its rows are numbered."""
    sized = [_sized(column, wrap) for column in columns]
    if _spare(sized) >= 0:
        return [_widened(sized)]
    numbers = _sized(Column("row", [str(row + 1) for row in range(len(columns[0].cells))], numeric=True), wrap)
    parts = [[numbers]]
    for each in sized:
        if _spare([*parts[-1], each]) < 0:
            parts.append([numbers])
        parts[-1].append(each)
    return list(map(_widened, parts))


def _sized(column: Column, wrap: int) -> Sized:
    """Text longer than `wrap` is wrapped, though never so tightly that a sentence becomes a tower."""
    header = max(1, min(len(column.name), 6), *map(len, re.split(r"[ _]", column.name)))
    # A minus sign is as wide as two digits.
    longest = max((len(cell) + column.numeric * cell.count("-") for cell in column.cells), default=0)
    if column.numeric or longest <= max(wrap, header):
        return Sized(column, max(longest, header), wraps=False)
    word = max(len(word) for cell in set(column.cells) for word in _BREAK.split(cell))
    width = max(wrap, header, min(word, wrap + 2), round(2 * math.sqrt(_mean_length(column))))
    return Sized(column, min(width, longest, _LINE // 2), wraps=True)


def _mean_length(column: Column) -> float:
    return sum(map(len, column.cells)) / len(column.cells)


def _spare(part: list[Sized]) -> float:
    return _LINE - sum(each.width + _GAP for each in part)


def _widened(part: list[Sized]) -> list[Sized]:
    """Wrapped columns share what is left of the line, by how much text they hold."""
    text = [_mean_length(each.column) if each.wraps else 0 for each in part]
    share = max(_spare(part), 0) / (sum(text) or 1)
    return [each._replace(width=each.width + int(share * held)) for each, held in zip(part, text, strict=True)]


def _height(part: list[Sized]) -> int:
    lines = [[1 + wraps * len(cell) // width for cell in column.cells] for column, width, wraps in part]
    return _HEAD_LINES + sum(map(max, zip(*lines, strict=True)))


def _layout(part: list[Sized]) -> str:
    return "".join(
        rf"p{{{width / _LINE:.3f}\linewidth}}" if wraps else "r" if column.numeric else "l"
        for column, width, wraps in part
    )


def _head(part: list[Sized]) -> list[str]:
    return [r"\toprule", _row(_header(column, width) for column, width, _ in part), r"\midrule"]


def _body(part: list[Sized]) -> list[str]:
    cells = [[_cell(cell, each) for cell in each.column.cells] for each in part]
    return [_row(row) for row in zip(*cells, strict=True)]


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \tabularnewline"


def _header(column: Column, width: int) -> str:
    lines = [""]
    for word in re.findall(r"[^ _]*[ _]?", column.name):
        if lines[-1] and len(lines[-1] + word.strip()) > width:
            lines.append("")
        lines[-1] += word
    if len(lines) == 1:
        return _text(column.name)
    stacked = r"\\".join(map(_text, lines))
    return rf"\begin{{tabular}}[b]{{@{{}}{'r' if column.numeric else 'l'}@{{}}}}{stacked}\end{{tabular}}"


def _cell(cell: str, sized: Sized) -> str:
    if sized.column.numeric:
        number = re.sub(r"e\+?(-?)0*(\d+)", r"{\\times}10^{\1\2}", cell).replace("inf", r"\infty")
        return number and f"${number}$"
    if not sized.wraps:
        return _text(cell)
    words = [
        r"\allowbreak{}".join(_text(piece) for part in _BREAK.split(word) for piece in textwrap.wrap(part, sized.width))
        for word in cell.split()
    ]
    return r"\raggedright\hspace{0pt}" + " ".join(words)


@cache
def _text(text: str) -> str:
    return _ENCODER.unicode_to_latex(" ".join(text.split()))
