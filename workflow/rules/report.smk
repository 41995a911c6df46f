# What spans all areas.


rule claims:
    """Join the claims of all areas."""
    input:
        JOBS.needs("claims"),
    output:
        JOBS.plan.files("claims"),
    log:
        f"{RESULTS}/logs/claims.log",
    localrule: True
    params:
        task=JOBS.task("claims"),
    run:
        JOBS.run(params.task, input, output, log)


rule provenance:
    """Record the commit, versions, config and seed."""
    input:
        JOBS.needs("provenance"),
    output:
        JOBS.plan.files("provenance"),
    log:
        f"{RESULTS}/logs/provenance.log",
    localrule: True
    params:
        task=JOBS.task("provenance"),
    run:
        JOBS.run(params.task, input, output, log)


rule report:
    """Put every figure, table and claim on one page."""
    input:
        JOBS.needs("report"),
    output:
        JOBS.plan.files("report"),
    log:
        f"{RESULTS}/logs/report.log",
    localrule: True
    params:
        task=JOBS.task("report"),
    run:
        JOBS.run(params.task, input, output, log)
