from nstar.pipeline import console, hooks
from nstar.pipeline.launch import Launcher

console.tidy(workflow)
# The defaults are in config/config.yaml.
JOBS = Launcher(workflow, config)
RESULTS = JOBS.plan.results


onstart:
    hooks.before(workflow, RESULTS)


onsuccess:
    hooks.after_success(workflow, RESULTS)


onerror:
    hooks.after_failure(workflow)


rule all:
    default_target: True
    input:
        JOBS.plan.everything,


include: "workflow/rules/points.smk"
include: "workflow/rules/outputs.smk"
include: "workflow/rules/report.smk"


for target, files in JOBS.plan.targets.items():

    rule:
        name:
            target
        input:
            files,
