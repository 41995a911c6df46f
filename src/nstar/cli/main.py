"""The entry point. Subcommands import their libraries only when run, so that --help answers at once."""

import argparse
import gc
import importlib
import io
import pkgutil
import sys
from collections.abc import Sequence

from nstar.cli import commands as package
from nstar.errors import InputError


def main(argv: Sequence[str] | None = None) -> int:
    # Readers make many objects and no garbage; collecting often would take a fifth of the run on a long file.
    gc.set_threshold(100_000)
    parser = argparse.ArgumentParser(prog="nstar", description="How many samples does it take?")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for _, name, _ in pkgutil.iter_modules(package.__path__):
        module = importlib.import_module(f"{package.__name__}.{name}")
        summary = str(module.__doc__).splitlines()[0]
        command = commands.add_parser(name, help=summary, description=module.__doc__, allow_abbrev=False)
        command.set_defaults(run=module.run, passes_on=False)
        module.configure(command)
    arguments, unknown = parser.parse_known_args(argv)
    if unknown and not arguments.passes_on:
        parser.error(f"unrecognized arguments: {' '.join(unknown)}")
    arguments.unknown = unknown
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal's encoding lacks must not cost the user the whole result.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return arguments.run(arguments)
    except InputError as error:
        print(f"nstar: {error}", file=sys.stderr)
        return 2
    except OSError as error:
        print(f"nstar: {error.filename}: {error.strerror}" if error.filename else f"nstar: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
