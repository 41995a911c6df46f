"""Test whether two groups have different Ising networks, overall and edge by edge.

Give two files, or one file and --group. Both networks are refitted on random splits of the pooled rows.
"""

import argparse
from itertools import combinations
from pathlib import Path
from typing import Any

from nstar.cli import output
from nstar.cli.ising_options import add_method_options, method_options
from nstar.cli.table_options import add_binary_options, binary_options
from nstar.errors import InputError, about
from nstar.wording import listed


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, nargs="+", metavar="DATA", help="CSV, TSV or .npy, a row per observation")
    parser.add_argument("--group", metavar="COL", help="with one file: the column that tells the groups apart")
    parser.add_argument("--levels", nargs=2, metavar=("FIRST", "SECOND"), help="the two values of --group to compare")
    parser.add_argument("--paired", action="store_true", help="the same people in both groups, row by row or by --id")
    parser.add_argument("--id", metavar="COL", help="pair the rows by this column")
    add_binary_options(parser)
    test = parser.add_argument_group("test")
    test.add_argument(
        "--permutations", "-B", type=output.whole_number(1), default=999, metavar="B", help="default: 999"
    )
    test.add_argument(
        "--correction",
        type=str.lower,
        choices=("max", "holm", "bonferroni", "bh", "none"),
        default="max",
        help="for testing many edges (default: max, against the largest difference in each permutation)",
    )
    test.add_argument(
        "--edges", nargs="+", action="append", metavar="COL", help="test only the edges among these columns; repeatable"
    )
    test.add_argument(
        "--null",
        choices=("couplings", "distributions"),
        default="couplings",
        help="what is equal if nothing changed (default: couplings, so that prevalences may differ)",
    )
    add_method_options(parser, "default: ridge")
    output.add_options(parser)


def run(arguments: argparse.Namespace) -> int:
    return output.deliver(arguments, _compute)


def _compute(arguments: argparse.Namespace) -> output.Result:
    from nstar.cli.comparison_report import report
    from nstar.ising.change.comparison import compare
    from nstar.ising.learning import method_named
    from nstar.readers.groups import read_groups

    options: dict[str, Any] = {"method": "ridge"} | method_options(arguments)
    method_named(options["method"])
    layout = {"group": arguments.group, "levels": arguments.levels, "paired": arguments.paired, "key": arguments.id}
    groups = read_groups(arguments.data, **layout, **binary_options(arguments))
    edges = arguments.edges and [
        pair for among in arguments.edges for pair in combinations(_columns(among, groups.names), 2)
    ]
    options |= {name: getattr(arguments, name) for name in ("permutations", "correction", "null")}
    first, second = groups.spins
    context = {"paired": groups.paired, "names": groups.names, "rng": arguments.seed, "cores": arguments.cores}
    with about(listed(arguments.data)):
        found = compare(first, second, edges=edges, **context, **options)
    return report(groups, found, options)


def _columns(wanted: list[str], names: list[str]) -> list[int]:
    """Letter case matters only if it has to, and commas may separate the names."""
    known = {name.casefold(): k for k, name in enumerate(names)} | {name: k for k, name in enumerate(names)}
    wanted = [part.strip() for name in wanted for part in ([name] if name.casefold() in known else name.split(","))]
    if unknown := [name for name in wanted if name.casefold() not in known]:
        raise InputError(f"--edges: there is no variable {unknown[0]!r}, only {listed(names)}")
    columns = sorted({known.get(name, known[name.casefold()]) for name in wanted})
    if len(columns) < 2:
        raise InputError("--edges takes two or more different variables, such as --edges A B")
    return columns
