"""Regenerate the figures and tables of the source documents, under results/SCALE/.

A TARGET is an area, such as dynamics, or the name of one output; the default is everything, with report.html.
Other flags go to Snakemake, such as --configfile FILE, --cores N or --dry-run; put targets before them.
"""

import argparse
import os
import sys


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [TARGET ...] [--scale {quick,paper}] [--slurm] [SNAKEMAKE FLAGS]"
    parser.add_argument("--scale", choices=("quick", "paper"), help="default: the config's, which is quick")
    parser.add_argument("--slurm", action="store_true", help="submit the simulations to a Slurm cluster")
    # Caught here because Snakemake keeps only the last --config, and the scale is one.
    parser.add_argument("--config", "-C", nargs="+", action="extend", default=[], metavar="KEY=VALUE")
    parser.set_defaults(passes_on=True)


def run(arguments: argparse.Namespace) -> int:
    from nstar.pipeline.origin import project_folder
    from nstar.pipeline.slurm import status_flags

    project, flags = project_folder(), []
    if arguments.slurm:
        flags += status_flags()
    # By name, Snakemake would prefer a folder called `slurm` or `default` where the user happens to be.
    flags += ["--workflow-profile", str(project / "profiles" / ("slurm" if arguments.slurm else "default"))]
    settings = arguments.config + ([f"scale={arguments.scale}"] if arguments.scale else [])
    # The user's own flags come later, and so win.
    command = [sys.executable, "-m", "snakemake", "--snakefile", str(project / "Snakefile"), *flags, *arguments.unknown]
    os.execv(sys.executable, command + (["--config", *settings] if settings else []))
