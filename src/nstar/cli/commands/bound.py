"""Bound the number of samples that a problem takes, from its parameters alone."""

import argparse
import math
import warnings
from typing import TYPE_CHECKING

from nstar.cli import output

if TYPE_CHECKING:
    from nstar.bounds.bound import Bound

_CHANGE = "Samples in each of two data sets to tell whether the graph of an Ising model has changed."


def configure(parser: argparse.ArgumentParser) -> None:
    problems = parser.add_subparsers(dest="problem", required=True, metavar="PROBLEM")
    change = problems.add_parser("change", help=_CHANGE, description=_CHANGE, allow_abbrev=False)
    for option, kind, name, meaning in (
        ("--nodes", output.whole_number(2), "P", "the number of variables"),
        ("--degree", output.whole_number(1), "D", "the most neighbours that a variable has"),
        ("--changes", output.whole_number(1), "K", "the fewest edges in which changed graphs differ"),
        ("--alpha", float, "A", "the size of the weakest coupling, on the -1/+1 scale"),
        ("--beta", float, "B", "the size of the strongest coupling"),
    ):
        change.add_argument(option, type=kind, metavar=name, required=True, help=meaning)
    output.add_options(change, random=False)


def run(arguments: argparse.Namespace) -> int:
    return output.deliver(arguments, _compute)


def _compute(arguments: argparse.Namespace) -> output.Result:
    from nstar.bounds.bound import best
    from nstar.ising.change.theorems import change_bounds

    bounds = change_bounds(arguments.nodes, arguments.degree, arguments.changes, arguments.alpha, arguments.beta)
    sharpest = best((bound for bound in bounds.values() if bound.side == "lower"), "the largest lower bound")
    everything = bounds | {"best_lower": sharpest}
    if huge := [key for key, bound in everything.items() if bound.valid and math.isnan(bound.value)]:
        warnings.warn(f"too large for a float, so given under log10 alone: {', '.join(huge)}", stacklevel=2)
    log10 = {key: bound.log_value / math.log(10) for key, bound in everything.items()}
    missing = {key: bound.reason for key, bound in everything.items() if not bound.valid}
    record = {key: bound.value for key, bound in everything.items()} | {"log10": log10, "missing": missing}

    lines = [
        "Samples in each data set for a type I plus type II error of 1/2, in the worst case over all models with",
        f"{arguments.nodes:,} nodes, degree up to {arguments.degree:,}, couplings from {arguments.alpha:g} to "
        f"{arguments.beta:g} in size and no fields, if a change alters {arguments.changes:,} or more edges.",
    ]
    printed = ["theorem1", "theorem2"]
    for heading, keys in (
        ("No test manages with fewer (Gangrade, Nazer and Saligrama):", printed),
        (
            "Nor with fewer than these, computed exactly on such ensembles:",
            [key for key, bound in bounds.items() if bound.side == "lower" and key not in printed],
        ),
        ("Learning both graphs with known weights needs no more (Santhanam and Wainwright):", ["structure_learning"]),
    ):
        lines += ["", heading, *(f"  {bounds[key].method:<36}{_shown(bounds[key])}" for key in keys)]
    lines += ["", f"The largest lower bound: {_shown(sharpest)}"]

    def table() -> object:
        import pandas as pd

        rows = [(key, each.method, each.side, each.value, log10[key], each.reason) for key, each in bounds.items()]
        return pd.DataFrame(rows, columns=["key", "bound", "side", "samples", "log10_samples", "reason"])

    def figure() -> object:
        from nstar.figures.bound_list import draw_bounds

        return draw_bounds(table())

    return output.Result(
        record, "\n".join(lines), {"bounds.csv": output.csv_file(table)} | output.figure_files("bounds", figure)
    )


def _shown(bound: "Bound") -> str:
    if not bound.valid:
        return f"does not apply: {bound.reason}"
    return f"10^{bound.log_value / math.log(10):.2f}" if math.isnan(bound.value) else f"{bound.value:.5g}"
