from pathlib import Path

from nstar.pipeline.launch import Launcher

PROJECT = Path(str(workflow.current_basedir))


configfile: PROJECT / "config/config.yaml"


JOBS = Launcher(config, PROJECT, preload=workflow.is_main_process)
RESULTS = JOBS.plan.results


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
