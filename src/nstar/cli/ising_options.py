"""The options that the commands on Ising models share."""

import argparse
from pathlib import Path
from typing import Any

from nstar.cli.output import add_cores_option


def add_method_options(parser: argparse.ArgumentParser, default: str) -> None:
    group = parser.add_argument_group("estimator")
    group.add_argument("--method", type=str.lower, metavar="M", help=f"such as ebic, rple, ridge or joint ({default})")
    group.add_argument("--penalty", type=float, help="of rise, logrise, rple or ridge")
    group.add_argument("--gamma", type=float, help="of ebic; more gives fewer edges (default: 0.25)")
    group.add_argument("--rule", type=str.lower, choices=("and", "or"), help="ebic: both ends select an edge, or one")
    group.add_argument("--alpha", type=float, metavar="J", help="of joint: the least |J| of an edge, if it is known")
    group.add_argument("--threshold", type=float, metavar="J", help="drop edges weaker than this")
    group.add_argument("--refit", action="store_true", default=None, help="refit the edges kept, without a penalty")
    add_cores_option(parser)


def method_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The keywords of `learn` that were given."""
    names = ("method", "penalty", "gamma", "rule", "alpha", "threshold", "refit")
    given = {name: getattr(arguments, name) for name in names}
    return {name: value for name, value in given.items() if value is not None}


def add_model_options(parser: argparse.ArgumentParser, source: Any = None) -> None:
    """`source` is a group in which --couplings is one choice; without one it is required."""
    couplings: dict[str, Any] = {"type": Path, "metavar": "FILE", "help": "an edge list (a, b, J) or a square matrix"}
    (source or parser).add_argument("--couplings", required=source is None, **couplings)
    parser.add_argument("--fields", type=Path, metavar="FILE", help="a list (node, h); default: 0")
    parser.add_argument(
        "--scale", choices=("pm1", "01"), default="pm1", help="J and h of -1/+1 (default), or weights of 0/1 variables"
    )
