"""Test an array for a path of raised values that runs from its first row to its last.

ARRAY is a .npy file or a table of numbers. The path has one cell in each row; rows and columns count from 0.
"""

import argparse
from pathlib import Path

from nstar.cli import output
from nstar.cli.table_options import add_table_options
from nstar.errors import about
from nstar.wording import listed

_NULLS = {
    "permute": "permutations within rows",
    "shift": "cyclic shifts of the columns",
    "gaussian": "arrays of normal noise",
}
_QUANTILES = (0.5, 0.9, 0.95, 0.99)
_PASSED_ON = ("max_step", "start", "sign", "standardise", "statistic", "mu", "null", "layout", "resamples", "cores")


def configure(parser: argparse.ArgumentParser) -> None:
    def choice(name: str, choices: str, help: str) -> None:
        options = choices.split()
        parser.add_argument(name, choices=options, default=options[0], help=f"{help} (default: {options[0]})")

    whole = output.whole_number
    parser.add_argument("array", type=Path, metavar="ARRAY")
    parser.add_argument("--max-step", type=whole(1), default=1, metavar="K", help="columns per row (default: 1)")
    parser.add_argument("--start", type=whole(0), metavar="COLUMN", help="in the first row (default: anywhere)")
    parser.add_argument("--transpose", action="store_true", help="the path runs from the first column to the last")
    choice("--sign", "high low", "of the path's values")
    choice("--standardise", "robust none rank", "by median and MAD, not at all, or to normal scores")
    choice("--null", "auto permute shift gaussian", "auto permutes rows, or shifts columns if the noise needs it")
    choice("--statistic", "glrt bayes was quadratic p2 p3", "the last four are for the lattice")
    parser.add_argument("--mu", type=float, help="the signal, in standardised units, for bayes and for a posterior map")
    choice("--layout", "strip lattice", "a rectangle, or the talk's widening lattice")
    parser.add_argument("--resamples", type=whole(1), default=999, metavar="B", help="(default: 999)")
    output.add_cores_option(parser)
    add_table_options(parser)
    output.add_options(parser)


def run(arguments: argparse.Namespace) -> int:
    return output.deliver(arguments, _compute)


def _compute(arguments: argparse.Namespace) -> output.Result:
    import numpy as np

    from nstar.paths.detection import detect
    from nstar.readers.array import read_array

    array = read_array(arguments.array, arguments.sep, arguments.ignore)
    array = array.T if arguments.transpose else array
    with about(arguments.array):
        found = detect(array, rng=arguments.seed, **{name: getattr(arguments, name) for name in _PASSED_ON})
    quantiles = dict(zip(_QUANTILES, np.quantile(found.resampled, _QUANTILES), strict=True))
    names = ("statistic", "p_value", "path", "null", "path_mean", "null_path_mean")
    record = {name: getattr(found, name) for name in names} | {"null_quantiles": quantiles, "shape": array.shape}
    along, across = ("column", "row") if arguments.transpose else ("row", "column")
    least = " (the least that this many resamples can show)" if found.resampled.max() < found.statistic else ""
    summary = [
        f"p = {found.p_value:.3g}{least}, from {arguments.resamples} {_NULLS[found.null]}",
        f"{arguments.statistic} statistic: {found.statistic:.5g}; "
        f"under the null, median {quantiles[0.5]:.5g} and 95% point {quantiles[0.95]:.5g}",
        f"mean along the best path: {found.path_mean:.4g}, against {found.null_path_mean:.4g} under the null",
        f"its {across} in each of the {len(array)} {along}s: {listed(found.path, 20)}",
    ]

    def table() -> object:
        import pandas as pd

        cells = np.arange(len(array)), found.path
        columns = {along: cells[0], across: cells[1], "value": array[cells], "tested": found.values[cells]}
        return pd.DataFrame(columns | ({} if found.posterior is None else {"posterior": found.posterior[cells]}))

    def picture() -> object:
        from nstar.figures.path_maps import draw_detection

        title = f"p = {found.p_value:.3g}"
        return draw_detection(
            found.values, found.path, found.resampled, found.statistic, title, found.posterior, across
        )

    files = {"path.csv": output.csv_file(table), **output.figure_files("path", picture)}
    if (chances := found.posterior) is not None:
        files["posterior.npy"] = lambda path: np.save(path, chances.T if arguments.transpose else chances)
    return output.Result(record, "\n".join(summary), files)
