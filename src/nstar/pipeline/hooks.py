"""Before a run's first job and after its last. A workflow that imports ours as a module does without these."""

import tempfile
from pathlib import Path
from typing import Any

from snakemake.logging import logger

from nstar.pipeline.console import Stop
from nstar.pipeline.slurm import refusal


def before(workflow: Any, results: str) -> None:
    try:
        Path(results).mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=results, buffering=0) as probe:
            probe.write(b"\n")
    except OSError as error:
        raise Stop(f"cannot write in {Path(results).absolute()}: {error.strerror}") from None
    # Snakemake's rate limiter leaves a timer ticking for every finished job, which makes long runs quadratic.
    # No option turns it off, and local jobs have no scheduler to protect.
    if workflow.local_exec:
        workflow.scheduler.job_rate_limiter = None


def after_failure(workflow: Any) -> None:
    # Snakemake drops sbatch's message when it refuses a group of jobs, so ask again.
    submitted = [job for job in workflow.scheduler.failed if job.is_group()]
    if submitted and workflow.executor_plugin.name == "slurm" and (reason := refusal(submitted[0].resources)):
        logger.error(f"nstar: {reason}")


def after_success(workflow: Any, results: str) -> None:
    # Left by a run that was killed. A newer one may belong to a run that is still going.
    for partial in Path(results).parent.rglob(".partial-*"):
        if partial.is_file() and partial.stat().st_mtime < workflow.start_time.timestamp():
            partial.unlink(missing_ok=True)
    report = f"{results}/report.html"
    whole = any(report in job.output for job in workflow.dag.jobs)
    logger.info(f"Done: open {report}" if whole else f"Done: see {results}/")
