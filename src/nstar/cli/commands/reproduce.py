"""Regenerate the figures and tables of the source documents, under results/SCALE/.

A TARGET is an area, such as dynamics, or the name of one output; the default is everything.
Other flags go to Snakemake, such as --configfile FILE, --cores N or --dry-run; put targets before them.
"""

import argparse
import os
import sys
from pathlib import Path

import nstar


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [TARGET ...] [--scale {quick,paper}] [SNAKEMAKE FLAGS]"
    parser.add_argument("--scale", choices=("quick", "paper"), help="default: the config's, which is quick")
    # Caught here because Snakemake keeps only the last --config, and the scale is one.
    parser.add_argument("--config", "-C", nargs="+", action="extend", default=[], metavar="KEY=VALUE")
    parser.set_defaults(passes_on=True)


def run(arguments: argparse.Namespace) -> int:
    settings = arguments.config + ([f"scale={arguments.scale}"] if arguments.scale else [])
    command = [
        sys.executable,
        "-m",
        "snakemake",
        *arguments.unknown,
        "--snakefile",
        str(project_folder() / "Snakefile"),
    ]
    os.execv(sys.executable, command + (["--config", *settings] if settings else []))


def project_folder() -> Path:
    """The copy of the workflow inside an installed wheel, or else the checkout."""
    package = Path(nstar.__file__).parent
    return package / "project" if (package / "project").is_dir() else package.parent.parent
