# From the points' rows to what a reader sees. A key is the name of an experiment, an output or an area.


rule collect:
    """Gather every row of one experiment."""
    input:
        JOBS.needs("collect"),
    output:
        JOBS.plan.files("collect"),
    log:
        f"{RESULTS}/logs/collect/{{key}}.log",
    localrule: True
    params:
        task=JOBS.task("collect"),
    run:
        JOBS.run(params.task, input, output, log)


rule table:
    """Keep just what one output shows."""
    input:
        JOBS.needs("table"),
    output:
        JOBS.plan.files("table"),
    log:
        f"{RESULTS}/logs/table/{{key}}.log",
    localrule: True
    params:
        task=JOBS.task("table"),
    run:
        JOBS.run(params.task, input, output, log)


rule figure:
    """Draw one table."""
    input:
        JOBS.needs("figure"),
    output:
        JOBS.plan.files("figure"),
    log:
        f"{RESULTS}/logs/figure/{{key}}.log",
    localrule: True
    params:
        task=JOBS.task("figure"),
    run:
        JOBS.run(params.task, input, output, log)


rule latex:
    """Typeset one table."""
    input:
        JOBS.needs("latex"),
    output:
        JOBS.plan.files("latex"),
    log:
        f"{RESULTS}/logs/latex/{{key}}.log",
    localrule: True
    params:
        task=JOBS.task("latex"),
    run:
        JOBS.run(params.task, input, output, log)


rule area_claims:
    """Check one source document's statements against its tables."""
    input:
        JOBS.needs("area_claims"),
    output:
        JOBS.plan.files("area_claims"),
    log:
        f"{RESULTS}/logs/claims/{{key}}.log",
    localrule: True
    params:
        task=JOBS.task("area_claims"),
    run:
        JOBS.run(params.task, input, output, log)
