"""What `nstar reproduce --slurm` asks the cluster itself."""

import re
import shutil
import subprocess
from typing import Any

from nstar.errors import InputError

# The Slurm plugin waits up to 180 s between two looks at the queue.
_MIN_JOB_AGE = 200
_SBATCH_FLAGS = {"slurm_account": "account", "slurm_partition": "partition", "mem_mb": "mem", "runtime": "time"}


def status_flags() -> list[str]:
    """The plugin waits for ever on a job that its status command does not list."""
    if not (shutil.which("sbatch") and shutil.which("scontrol")):
        raise InputError("--slurm needs the commands sbatch and scontrol: run it on a cluster's login node")
    asked = subprocess.run(["scontrol", "show", "config"], capture_output=True, text=True, check=False)
    if asked.returncode:
        raise InputError(f"Slurm does not answer: {' '.join((asked.stderr or asked.stdout).split())}")
    return ["--slurm-status-command", status_command(asked.stdout)]


def status_command(configuration: str) -> str:
    settings = dict(re.findall(r"^(\w+) *= *(\S*)", configuration, re.MULTILINE))
    if "slurmdbd" in settings.get("AccountingStorageType", ""):
        return "sacct"
    if int(settings["MinJobAge"]) < _MIN_JOB_AGE:
        raise InputError(
            f"this cluster has no accounting and MinJobAge={settings['MinJobAge']}, so a job could end unseen;"
            f" ask for a MinJobAge of {_MIN_JOB_AGE} or more, or run without --slurm inside one allocation"
        )
    return "squeue"


def refusal(resources: Any) -> str | None:
    """Why sbatch would not take a job with these resources. Nothing is submitted."""
    flags = [f"--{flag}={resources.get(name)}" for name, flag in _SBATCH_FLAGS.items() if resources.get(name)]
    command = ["sbatch", "--test-only", *flags, "--wrap=true"]
    asked = subprocess.run(command, capture_output=True, text=True, check=False)
    return f"asked for {' '.join(flags)}, {' '.join(asked.stderr.split())}" if asked.returncode else None
