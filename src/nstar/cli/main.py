"""The entry point. Subcommands import their libraries only when run, so that --help answers at once."""

import argparse
import importlib
import sys
from collections.abc import Sequence

from nstar.errors import InputError

# Each module has `configure(parser)` and `run(arguments) -> int`; its docstring is the help.
COMMANDS = [
    "reproduce",
]


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="nstar", description="How many samples does it take?")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name in COMMANDS:
        module = importlib.import_module(f"nstar.cli.{name}")
        summary = str(module.__doc__).splitlines()[0]
        command = commands.add_parser(name, help=summary, description=module.__doc__, allow_abbrev=False)
        command.set_defaults(run=module.run, passes_on=False)
        module.configure(command)
    arguments, unknown = parser.parse_known_args(argv)
    if unknown and not arguments.passes_on:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    arguments.unknown = unknown
    try:
        return arguments.run(arguments)
    except InputError as error:
        print(f"nstar: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
