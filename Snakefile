from pathlib import Path

from nstar.pipeline.launch import Launcher

PROJECT = Path(str(workflow.current_basedir))


configfile: PROJECT / "config/config.yaml"


JOBS = Launcher(config, PROJECT, preload=workflow.is_main_process)
RESULTS = JOBS.plan.results


onstart:
    # Snakemake's rate limiter leaves a timer ticking for every finished job, which makes long runs quadratic.
    # No option turns it off, and local jobs have no scheduler to protect.
    if workflow.local_exec:
        workflow.scheduler.job_rate_limiter = None


rule all:
    default_target: True
    input:
        JOBS.plan.everything,


include: "workflow/rules/points.smk"
include: "workflow/rules/outputs.smk"


for target, files in JOBS.plan.targets.items():

    rule:
        name:
            target
        input:
            files,
