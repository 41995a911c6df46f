"""Find how many samples it takes to learn a network, or to tell two networks apart.

The default goal is the exact graph. --sensitivity and --specificity ask for less, and --change or --versus
asks for the power of `nstar compare`.
"""

import argparse
from pathlib import Path
from typing import Any

from nstar.cli import output
from nstar.cli.ising_options import add_method_options, add_model_options, method_options
from nstar.cli.table_options import add_binary_options, binary_options
from nstar.errors import InputError
from nstar.wording import listed


def configure(parser: argparse.ArgumentParser) -> None:
    whole, source = output.whole_number, parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--pilot", type=Path, metavar="DATA", help="plan for the network that these data show")
    add_model_options(parser, source)
    goal = parser.add_argument_group("goal")
    goal.add_argument("--probability", type=float, default=0.8, metavar="Q", help="of meeting it (default: 0.8)")
    goal.add_argument("--sensitivity", type=float, metavar="X", help="find this share of the edges")
    goal.add_argument("--specificity", type=float, metavar="X", help="leave out this share of the other pairs")
    goal.add_argument(
        "--change", nargs=3, action="append", metavar=("A", "B", "DJ"), help="J of A-B is DJ more in a second group"
    )
    goal.add_argument("--versus", type=Path, metavar="FILE", help="the couplings of a second group")
    goal.add_argument("--ratio", type=float, default=1.0, help="the second group's size over the first's (default: 1)")
    effort = parser.add_argument_group("search")
    effort.add_argument("--min-n", type=whole(4), metavar="N", help="default: 20")
    effort.add_argument("--max-n", type=whole(4), metavar="N", help="default: 100000; past 12 nodes, 20000")
    effort.add_argument("--replicates", type=whole(1), default=200, metavar="R", help="per size (default: 200)")
    effort.add_argument("--permutations", type=whole(1), default=99, metavar="B", help="per comparison (default: 99)")
    add_method_options(parser, "default: ebic, or ridge for a comparison")
    add_binary_options(parser)
    output.add_options(parser)


def run(arguments: argparse.Namespace) -> int:
    return output.deliver(arguments, _compute)


def _compute(arguments: argparse.Namespace) -> output.Result:
    from nstar.cli.plan_report import report
    from nstar.ising.planning import plan

    model, names = _model(arguments)
    goal = _goal(arguments, model, names)
    sizes = arguments.min_n, arguments.max_n
    effort = {"replicates": arguments.replicates, "rng": arguments.seed, "cores": arguments.cores}
    found = plan(model, goal, probability=arguments.probability, sizes=sizes, **effort, **method_options(arguments))
    return report(found, goal, names, arguments.probability)


def _model(arguments: argparse.Namespace) -> tuple[Any, list[str]]:
    from nstar.ising.planning import pilot_model
    from nstar.readers.model import read_model
    from nstar.readers.observations import read_observations

    if arguments.couplings:
        return read_model(arguments.couplings, arguments.fields, arguments.scale, arguments.sep)
    if arguments.fields:
        raise InputError("--fields goes with --couplings: a pilot gives its own fields")
    data = read_observations(arguments.pilot, **binary_options(arguments))
    return pilot_model(data.counts, data.names, arguments.cores), data.names


def _goal(arguments: argparse.Namespace, model: Any, names: list[str]) -> Any:
    from nstar.ising.goals import Power, Recovery
    from nstar.ising.model import Model
    from nstar.readers.model import read_model, reordered
    from nstar.readers.table import as_name, is_number

    shares = arguments.sensitivity, arguments.specificity
    if not (arguments.change or arguments.versus):
        return Recovery() if shares == (None, None) else Recovery(shares[0] or 0.0, shares[1] or 0.0)
    if shares != (None, None):
        raise InputError("give one goal: --sensitivity and --specificity, or a second group")

    def known(nodes: list[str], where: Any) -> None:
        if unknown := [repr(node) for node in nodes if node not in names]:
            raise InputError(f"{where}: the model has no node {listed(unknown)}; its nodes are {listed(names)}")

    couplings, fields = model.couplings.copy(), model.fields
    if arguments.versus:
        if arguments.scale != "pm1":
            raise InputError("--versus takes J of -1/+1 spins, and so no --scale 01")
        other, own = read_model(arguments.versus, sep=arguments.sep)
        known(own, arguments.versus)
        couplings = reordered(other.couplings, own, names)
    for *ends, change in arguments.change or []:
        known(ends := [as_name(end) for end in ends], "--change")
        if ends[0] == ends[1] or not is_number(change) or not change.isascii() or "," in change:
            raise InputError("--change takes two different nodes and a number, such as --change A B 0.3")
        u, v = map(names.index, ends)
        couplings[[u, v], [v, u]] += float(change)
    return Power(Model(couplings, fields), arguments.ratio, arguments.permutations)
