"""Find the consensus (Kemeny) order of a file of rankings, with a proof that no order is better.

FILE is a PrefLib file (soc, soi, toc or toi), or a CSV in which each row lists items, best first, or each column is
an item and each cell its rank.
"""

import argparse
import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from nstar.cli import output

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

    from nstar.ranking.consensus import Consensus
    from nstar.ranking.profile import Profile


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument(
        "--unranked",
        choices=["ignore", "bottom"],
        default="ignore",
        help="leave out pairs with an unranked item (default), or tie unranked items below the ranked ones",
    )
    parser.add_argument(
        "--time-limit", type=float, default=60, metavar="S", help="then give the best order so far (default: 60)"
    )
    parser.add_argument("--unique", action="store_true", help="say whether another order has the same score")
    table = parser.add_argument_group("for a CSV, where the file leaves doubt")
    table.add_argument("--layout", choices=["orders", "ranks"], help="cells are items, best first, or ranks")
    table.add_argument("--header", action=argparse.BooleanOptionalAction, help="the first row is a header")
    table.add_argument("--ignore", action="append", default=[], metavar="COL", help="a column's name or number")
    table.add_argument("--transpose", action="store_true", help="each column is a ballot")
    table.add_argument("--sep", metavar="C", help="the separator")
    output.add_options(parser, random=False)


def run(arguments: argparse.Namespace) -> int:
    return output.deliver(arguments, _compute)


def _compute(arguments: argparse.Namespace) -> output.Result:
    from nstar.ranking.consensus import rank
    from nstar.readers.ballots import read_ballots

    options = {name: getattr(arguments, name) for name in ("layout", "header", "ignore", "transpose", "sep")}
    profile = read_ballots(arguments.file, **options)
    with _native_output_dropped():
        found = rank(profile, arguments.unranked, time_limit=arguments.time_limit, unique=arguments.unique)
    record = {
        "order": found.names,
        "score": found.score,
        "lower_bound": found.lower_bound,
        "certified": found.certified,
        "unique": found.unique,
        "beta": found.beta,
        "unranked": arguments.unranked,
        "items": profile.size,
        "voters": profile.voters,
        "components": [{"items": len(items), "gap": gap, "stage": stage} for items, gap, stage in found.components],
    }
    files = {"order.csv": output.csv_file(lambda: _table(profile, found))}
    files |= output.figure_files("order", lambda: _figure(profile, found))
    return output.Result(record, _summary(profile, found, arguments), files)


def _summary(profile: "Profile", found: "Consensus", arguments: argparse.Namespace) -> str:
    from nstar.ranking.profile import UNRANKED

    absent, width = profile.appearances[found.order] == 0, len(str(profile.size))
    lines = [f"Consensus order of {profile.size} items from {profile.voters} voters, best first:"]
    for place, (name, unseen) in enumerate(zip(found.names, absent, strict=True), 1):
        lines.append(f"  {place:>{width}}  {name}" + ("  (on no ballot)" if unseen else ""))
    proof = "certified: no order has fewer" if found.certified else f"NOT certified: at least {found.lower_bound}"
    lines.append(f"Score: {found.score} disagreements between a voter and the order on a pair ({proof}).")
    lines.append(f"Unranked items: {arguments.unranked} ({UNRANKED[arguments.unranked]}).")
    if found.beta is None:
        lines.append("Mallows beta: not defined; it needs complete ballots of two or more items, without ties.")
    else:
        lines.append(f"Mallows beta: {found.beta:.4g} (maximum likelihood; too high on average with few voters).")
    if arguments.unique:
        answers = {True: "yes", False: "no, another order has the same score", None: "not settled in the time limit"}
        lines.append(f"Unique: {answers[found.unique]}.")
    return "\n".join(lines)


def _table(profile: "Profile", found: "Consensus") -> "pd.DataFrame":
    import pandas as pd

    columns = {name: values[found.order] for name, values in profile.places_given().items()}
    return pd.DataFrame({"place": range(1, profile.size + 1), "item": found.names, **columns})


def _figure(profile: "Profile", found: "Consensus") -> "Figure":
    from nstar.figures.consensus import draw

    return draw(_table(profile, found), found.certified)


@contextmanager
def _native_output_dropped() -> Iterator[None]:
    """HiGHS's branching prints a stray line from C whatever its options say, which would spoil --json."""
    saved = os.dup(1)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 1)
    try:
        yield
    finally:
        if os.name == "posix":
            ctypes.CDLL(None).fflush(None)
        os.dup2(saved, 1)
        os.close(saved)
