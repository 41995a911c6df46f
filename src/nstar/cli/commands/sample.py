"""Draw independent samples, or a Glauber trajectory, from an Ising model.

Samples are exact wherever the model is small or has a low treewidth. Otherwise they come from chains that
have passed their diagnostics, and are called approximate; if the chains never pass, nothing is written.
"""

import argparse
import io
from pathlib import Path
from typing import Any

from nstar.cli import output
from nstar.cli.ising_options import add_model_options
from nstar.cli.table_options import add_table_options
from nstar.errors import InputError
from nstar.files import atomic

_BLOCK_CELLS = 1 << 22


def configure(parser: argparse.ArgumentParser) -> None:
    whole = output.whole_number(1)
    add_model_options(parser)
    parser.add_argument("-n", type=whole, required=True, help="samples, or updates of a trajectory")
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.csv", help="a row of -1/+1 for each")
    parser.add_argument("--trajectory", action="store_true", help="a row for each update of one uniformly chosen spin")
    parser.add_argument("--start", choices=("random", "up", "down"), help="of a trajectory (default: random)")
    parser.add_argument("--restart-every", type=whole, metavar="STEPS", help="many short runs instead of one")
    parser.add_argument("--max-gap", type=whole, metavar="SWEEPS", help="the most between approximate draws")
    add_table_options(parser, ignore=False)
    output.add_cores_option(parser)
    output.add_options(parser, folder=False)


def run(arguments: argparse.Namespace) -> int:
    return output.deliver(arguments, _compute)


def _compute(arguments: argparse.Namespace) -> output.Result:
    import numpy as np

    from nstar.ising.recording import record_trajectory
    from nstar.ising.sampling import Sampler
    from nstar.readers.model import read_model
    from nstar.readers.observations import START_MARK, UPDATED
    from nstar.readers.table import MAX_CELLS

    model, names = read_model(arguments.couplings, arguments.fields, arguments.scale, arguments.sep)
    n, path, rng = arguments.n, arguments.output, np.random.default_rng(arguments.seed)
    if n * model.size > MAX_CELLS:
        raise InputError(f"-n may be at most {MAX_CELLS // model.size:,} for {model.size} nodes: write several files")
    inputs = [file.resolve() for file in (arguments.couplings, arguments.fields) if file]
    if path.is_dir() or path.suffix.lower() == ".npy" or path.resolve() in inputs:
        raise InputError(f"{path} is a folder, an input or a .npy file: give -o the name of a new CSV file")
    record: dict[str, Any] = {"nodes": names, "n": n, "file": path, "exact": True}
    if arguments.trajectory:
        if clash := [name for name in names if name.casefold() in (UPDATED, START_MARK)]:
            raise InputError(
                f"{arguments.couplings}: a trajectory needs the name {clash[0]!r} itself; rename that node"
            )
        start = (
            None if arguments.start in (None, "random") else np.full(model.size, 1 if arguments.start == "up" else -1)
        )
        nodes, spins = record_trajectory(model, n, rng, start, arguments.restart_every)
        _write(path, [UPDATED, *names], spins, np.array(_csv_lines([UPDATED], [*names, START_MARK])[1:], object)[nodes])
        record |= {"method": "Glauber dynamics", "independent": False, "time_unit": "one single-spin update"}
        summary = f"{n:,} single-spin updates of Glauber dynamics, with no burn-in; the rows are not independent"
    elif arguments.start or arguments.restart_every:
        raise InputError("--start and --restart-every need --trajectory")
    else:
        sampler = Sampler(model, rng, arguments.max_gap, arguments.cores)
        _write(path, names, sampler.draw(n, rng))
        record |= {"method": sampler.method, "exact": sampler.exact, "independent": True}
        record["diagnostics"] = sampler.diagnostics
        summary = f"{n:,} {'exact' if sampler.exact else 'approximate'} independent samples, by {sampler.method}"
    return output.Result(record, f"Wrote {path}: {summary}. {model.size} nodes, as -1/+1.")


def _csv_lines(header: list[str], cells: list[str]) -> list[bytes]:
    """A header and one column of text, quoted and disarmed as in every table."""
    import pandas as pd

    text: Any = io.StringIO()
    output.csv_file(lambda: pd.DataFrame(cells, columns=header))(text)
    return text.getvalue().encode().splitlines()


def _write(path: Path, header: list[str], spins: Any, labels: Any = None) -> None:
    """Rows are laid out as bytes, which is many times faster than a CSV writer."""
    import numpy as np

    step = _BLOCK_CELLS // spins.shape[1] + 1
    with atomic(path) as temporary, temporary.open("wb") as file:
        file.write(_csv_lines(header, [])[0] + b"\n")
        for first in range(0, len(spins), step):
            cells = np.where(spins[first : first + step] > 0, b"1,", b"-1,")
            cells[:, -1] = np.where(spins[first : first + step, -1] > 0, b"1\n", b"-1\n")
            text = cells.tobytes().replace(b"\0", b"")
            if labels is not None:
                text = b"".join(map(b",".join, zip(labels[first : first + step], text.splitlines(True), strict=True)))
            file.write(text)
