"""Look for signs that Markov chains have not mixed.

CHAINS has one column per chain and one row per draw, all of the same scalar. The verdict is "problem detected",
"no problem detected" or, for a constant or short chain, "undefined". No diagnostic can prove convergence.
"""

import argparse
import math
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

from nstar.cli import output
from nstar.cli.table_options import add_table_options
from nstar.errors import InputError

if TYPE_CHECKING:
    from nstar.mcmc.diagnostics import Diagnosis

_SHOWN_CHAINS = 16
_CAVEAT = "That is no proof of convergence: a region that no chain has visited leaves no trace in the draws."


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("chains", type=Path, metavar="CHAINS", help="a table with one column per chain")
    parser.add_argument("--burn-in", type=output.whole_number(0), default=0, metavar="N", help="drop the first N draws")
    add_table_options(parser)
    aim = parser.add_argument_group("Raftery-Lewis", "Its aim: the mass below quantile Q within R, with probability S.")
    aim.add_argument("--quantile", type=float, default=0.025, metavar="Q", help="default: %(default)s")
    aim.add_argument("--accuracy", type=float, default=0.005, metavar="R", help="default: %(default)s")
    aim.add_argument("--probability", type=float, default=0.95, metavar="S", help="default: %(default)s")
    output.add_options(parser, random=False)


def run(arguments: argparse.Namespace) -> int:
    return output.deliver(arguments, _compute)


def _compute(arguments: argparse.Namespace) -> output.Result:
    from nstar.mcmc.diagnostics import diagnose
    from nstar.mcmc.raftery_lewis import Precision
    from nstar.readers.chains import read_chains

    precision = Precision(arguments.quantile, arguments.accuracy, arguments.probability)
    draws, names = read_chains(arguments.chains, arguments.sep, arguments.ignore)
    if arguments.burn_in >= draws.shape[1]:
        raise InputError(f"{arguments.chains} has only {draws.shape[1]} draws per chain: lower --burn-in")
    found = diagnose(draws[:, arguments.burn_in :], names, precision)
    for reason in found.undefined:
        warnings.warn(reason, stacklevel=1)
    record = {
        "verdict": found.verdict,
        "problems": found.problems,
        "passed": {name: check.passed for name, check in found.checks.items()},
        "chains": names,
        "draws": found.chains.shape[1],
        **{name: getattr(found, name) for name in ("rhat", "rhat_classic", "ess_bulk", "ess_tail", "geweke_z")},
        "raftery_lewis": [length and length._asdict() for length in found.raftery_lewis],
    }
    files = {"chains.csv": output.csv_file(lambda: _table(found))}
    return output.Result(
        record, _summary(found), files | output.figure_files("traces", lambda: _figure(found, arguments.burn_in))
    )


def _summary(found: "Diagnosis") -> str:
    from nstar.mcmc.diagnostics import CLASSIC_RHAT_LIMIT, MIN_ESS, RHAT_LIMIT

    def shown(value: float, form: str) -> str:
        return f"{'undefined' if math.isnan(value) else format(value, form):>10}"

    count, draws = found.chains.shape
    width = max(12, *map(len, found.names[:_SHOWN_CHAINS]))
    lines = [f"{count} chain{'s' * (count != 1)} of {draws} draw{'s' * (draws != 1)}", ""]
    for label, value, form, wanted in (
        ("rank R-hat", found.rhat, ".4f", f"below {RHAT_LIMIT}"),
        ("Gelman-Rubin", found.rhat_classic, ".4f", f"below {CLASSIC_RHAT_LIMIT}"),
        ("bulk ESS", found.ess_bulk, ".0f", f"above {MIN_ESS}"),
        ("tail ESS", found.ess_tail, ".0f", f"above {MIN_ESS}"),
    ):
        lines.append(f"{label:{width}} {shown(value, form)}   should be {wanted}")
    lines += ["", f"{'chain':{width}}   Geweke z   Raftery-Lewis"]
    for name, z, length in zip(found.names[:_SHOWN_CHAINS], found.geweke_z, found.raftery_lewis, strict=False):
        needs = f"needs {length.total} draws, dependence factor {length.dependence:.2f}" if length else "undefined"
        lines.append(f"{name:{width}} {shown(z, '.2f')}   {needs}")
    if count > _SHOWN_CHAINS:
        lines.append(f"and {count - _SHOWN_CHAINS} more; --json and -o give them all")
    lines.append(f"Each z should lie between -{found.geweke_limit:.2f} and {found.geweke_limit:.2f}.")
    if found.verdict == "no problem detected":
        passed = [name for name, check in found.checks.items() if check.passed]
        return "\n".join([*lines, "", f"No problem detected by {', '.join(passed)}.", _CAVEAT])
    reasons = found.undefined if found.verdict == "undefined" else found.problems
    return "\n".join([*lines, "", f"{found.verdict.capitalize()}:", *(f"- {reason}" for reason in reasons)])


def _table(found: "Diagnosis") -> Any:
    import pandas as pd

    from nstar.mcmc.raftery_lewis import RunLength

    lengths = [length._asdict() if length else {} for length in found.raftery_lewis]
    table = pd.DataFrame(lengths, columns=RunLength._fields).convert_dtypes().add_prefix("raftery_lewis_")
    return pd.DataFrame({"chain": found.names, "geweke_z": found.geweke_z}).join(table)


def _figure(found: "Diagnosis", burn_in: int) -> Any:
    from nstar.figures.traces import draw

    return draw(found.chains, found.names, burn_in + 1, found.verdict.capitalize())
