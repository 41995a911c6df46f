"""What every command on a user's own data shares: --seed, --json, -o, and the record of the run."""

import argparse
import json
import math
import re
import shutil
import sys
import tempfile
import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from nstar.errors import Forewarning, InputError

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")


@dataclass
class Result:
    """`record` is the JSON and `summary` the text to read; `files` are written only under -o."""

    record: dict[str, Any]
    summary: str
    files: dict[str, Callable[[Path], Any]] = field(default_factory=dict)


def add_options(parser: argparse.ArgumentParser, random: bool = True, folder: bool = True) -> None:
    if random:
        parser.add_argument("--seed", type=whole_number(0), default=0, help="of the random numbers (default: 0)")
    if folder:
        parser.add_argument("-o", "--output", dest="folder", type=Path, metavar="DIR", help="write files here too")
    parser.add_argument("--json", action="store_true", help="print the JSON record alone")


def add_cores_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--cores", type=whole_number(1), help="(default: all); the result does not depend on it")


def whole_number(least: int) -> Callable[[str], int]:
    """An argument type that also takes forms such as 1e5."""

    def whole_number(text: str) -> int:
        value = int(text) if text.isdecimal() else float(text)
        if not (least <= value < math.inf and value == int(value)):
            raise argparse.ArgumentTypeError(f"{text} is not a whole number of at least {least}")
        return int(value)

    return whole_number


def deliver(arguments: argparse.Namespace, compute: Callable[[argparse.Namespace], Result]) -> int:
    """Run a command. The UserWarnings that it raises go into the record and to standard error."""
    # Imported here because it would take a third of the time of --help.
    from importlib.metadata import version

    folder = getattr(arguments, "folder", None)
    if folder and folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file: give -o a folder")
    printed: dict[str, bool] = {}

    def note(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
        if issubclass(category, UserWarning) and str(message) not in printed:
            printed[str(message)] = issubclass(category, Forewarning)
            if printed[str(message)]:
                print(f"warning: {message}", file=sys.stderr)

    with warnings.catch_warnings():
        warnings.simplefilter("always", UserWarning)
        warnings.showwarning = note
        result = compute(arguments)
    settings = {name: value for name, value in vars(arguments).items() if name not in ("run", "passes_on", "unknown")}
    versions = {name: version(name) for name in ("nstar", "numpy", "scipy", "numba")}
    record = _plain(result.record | {"warnings": list(printed), "settings": settings, "versions": versions})
    text = json.dumps(record, indent=1, allow_nan=False)
    if folder:
        files = result.files | {f"{arguments.command}.json": lambda path: path.write_text(text + "\n")}
        _spare_inputs(arguments, [folder / name for name in files])
        _write_all(folder, files)
    for message, already in printed.items():
        if not already:
            print(f"warning: {message}", file=sys.stderr)
    print(text if arguments.json else result.summary)
    return 0


def csv_file(table: Callable[[], Any]) -> Callable[[Path], None]:
    """A writer for a DataFrame. Text that a spreadsheet would run as a formula gets a leading apostrophe."""

    def inert(cell: Any) -> Any:
        formula = isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) and not _NUMBER.fullmatch(cell)
        return f"'{cell}" if formula else cell

    def write(path: Path) -> None:
        frame = table().copy()
        for column in frame.select_dtypes(exclude="number"):
            frame[column] = frame[column].map(inert)
        frame.rename(columns=inert).to_csv(path, index=False, lineterminator="\n")

    return write


def figure_files(name: str, draw: Callable[[], Any]) -> dict[str, Callable[[Path], None]]:
    """Writers for one figure as PNG, PDF and SVG. It is drawn once, and only if it is written."""
    drawn: list[Any] = []

    def write(path: Path) -> None:
        from nstar.figures import style

        with style.styled():
            if not drawn:
                drawn.append(draw())
            style.save(drawn[0], path)

    return {f"{name}.{kind}": write for kind in ("png", "pdf", "svg")}


def _spare_inputs(arguments: argparse.Namespace, outputs: list[Path]) -> None:
    given = [each for value in vars(arguments).values() for each in (value if isinstance(value, list) else [value])]
    inputs = [each for each in given if isinstance(each, Path) and each.is_file()]
    for file in outputs:
        if file.exists() and any(map(file.samefile, inputs)):
            raise InputError(f"{file} is an input, and an output of that name would replace it: give -o another folder")


def _write_all(folder: Path, files: dict[str, Callable[[Path], Any]]) -> None:
    """No file appears until all are written."""
    folder.mkdir(parents=True, exist_ok=True)
    staging = Path(tempfile.mkdtemp(prefix=".partial-", dir=folder))
    try:
        for name, write in files.items():
            write(staging / name)
        for name in files:
            (staging / name).replace(folder / name)
    finally:
        shutil.rmtree(staging)


def _plain(value: Any) -> Any:
    """JSON's own types; NaN and infinities become null."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return str(value) if isinstance(value, Path) else value
