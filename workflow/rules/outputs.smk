# From the points' rows to what a reader sees. A key is the name of an experiment, an output or an area.


rule collect:
    """Gather every row of one experiment."""
    input:
        JOBS.needs("collect"),
    output:
        f"{RESULTS}/experiments/{{key}}.csv",
    log:
        f"{RESULTS}/logs/collect/{{key}}.log",
    params:
        task=JOBS.task("collect"),
    run:
        JOBS.run(params.task, input, output, log)


rule table:
    """Keep just what one output shows."""
    input:
        JOBS.needs("table"),
    output:
        f"{RESULTS}/tables/{{key}}.csv",
    log:
        f"{RESULTS}/logs/table/{{key}}.log",
    params:
        task=JOBS.task("table"),
    run:
        JOBS.run(params.task, input, output, log)


rule figure:
    """Draw one table."""
    input:
        JOBS.needs("figure"),
    output:
        f"{RESULTS}/figures/{{key}}.png",
        f"{RESULTS}/figures/{{key}}.pdf",
    log:
        f"{RESULTS}/logs/figure/{{key}}.log",
    params:
        task=JOBS.task("figure"),
    run:
        JOBS.run(params.task, input, output, log)


rule area_claims:
    """Check one source document's statements against its tables."""
    input:
        JOBS.needs("area_claims"),
    output:
        f"{RESULTS}/claims/{{key}}.csv",
    log:
        f"{RESULTS}/logs/claims/{{key}}.log",
    params:
        task=JOBS.task("area_claims"),
    run:
        JOBS.run(params.task, input, output, log)


rule claims:
    """Join the claims of all areas."""
    input:
        JOBS.needs("claims"),
    output:
        f"{RESULTS}/claims.csv",
    log:
        f"{RESULTS}/logs/claims.log",
    params:
        task=JOBS.task("claims"),
    run:
        JOBS.run(params.task, input, output, log)
