"""Learn an Ising network from a table of two-valued columns, a trajectory, or spike times.

The default method, ebic, gives the network of the R package IsingFit.
"""

import argparse
from pathlib import Path
from typing import Any

from nstar.cli import output
from nstar.cli.ising_options import add_method_options, method_options
from nstar.cli.table_options import add_binary_options, binary_options
from nstar.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", type=Path, metavar="DATA", help="CSV, TSV or .npy, with a row per observation")
    add_binary_options(parser)
    parser.add_argument("--counts", metavar="COL", help="the column that says how often each row occurred")
    parser.add_argument("--spikes", type=float, metavar="WIDTH", help="DATA lists spikes (time, cell): the bin width")
    parser.add_argument("--flips", action="store_true", help="with --spikes: learn from the steps that change one cell")
    parser.add_argument(
        "--bootstrap", type=output.whole_number(0), default=0, metavar="B", help="resamples, for intervals"
    )
    add_method_options(parser, "default: ebic")
    output.add_options(parser)


def run(arguments: argparse.Namespace) -> int:
    return output.deliver(arguments, _compute)


def _compute(arguments: argparse.Namespace) -> output.Result:
    from nstar.cli.network_report import report
    from nstar.ising.learning import check_size, method_named
    from nstar.ising.network import learn_network
    from nstar.readers.observations import read_observations, read_spikes

    options: dict[str, Any] = {"method": "ebic", **method_options(arguments)}
    most = method_named(options["method"]).max_nodes

    def check_width(columns: int) -> None:
        # Two more columns may hold row labels, counts or the updated node.
        if columns > most + 2 + sum(name.count(",") + 1 for name in arguments.ignore):
            check_size(columns, options["method"])

    if arguments.spikes is not None:
        data = read_spikes(arguments.data, arguments.spikes, arguments.flips, arguments.sep, arguments.ignore)
    elif arguments.flips:
        raise InputError("--flips needs --spikes WIDTH")
    else:
        data = read_observations(arguments.data, arguments.counts, check_width, **binary_options(arguments))
    if len(data.names) < 2:
        raise InputError(f"{arguments.data} has one column, {data.names[0]!r}: a network needs two or more; try --sep")
    settings = {"resamples": arguments.bootstrap, "rng": arguments.seed, "cores": arguments.cores}
    return report(data, learn_network(data.counts, data.names, **settings, **options), options)
