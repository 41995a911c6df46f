"""The options of every command that reads a table."""

import argparse
from typing import Any


def add_table_options(parser: argparse.ArgumentParser, ignore: bool = True) -> None:
    parser.add_argument("--sep", metavar="C", help="a character, tab or space (default: found from the file)")
    if ignore:
        parser.add_argument("--ignore", action="append", default=[], metavar="COL", help="leave out; repeatable")


def add_binary_options(parser: argparse.ArgumentParser) -> None:
    add_table_options(parser)
    parser.add_argument(
        "--missing", action="append", default=[], metavar="CODE", help="a code for a missing cell, besides NA and ?"
    )
    parser.add_argument("--drop-incomplete", action="store_true", help="leave out the rows with a missing cell")


def binary_options(arguments: argparse.Namespace) -> dict[str, Any]:
    """The keywords of `read_binary` and `read_matched`."""
    return {name: getattr(arguments, name) for name in ("sep", "ignore", "missing", "drop_incomplete")}
