# The four stages of a grid point. A key is a digest of the point's settings, then of the method's.
# On a cluster, a point's jobs are submitted together.


rule sample:
    """Find where the ladder of sizes matters, and draw the replicates."""
    input:
        JOBS.needs("sample"),
    output:
        JOBS.plan.files("sample"),
    log:
        f"{RESULTS}/logs/sample/{{key}}.{{version}}.log",
    group:
        "points"
    resources:
        mem_mb=JOBS.resource("sample", "mem_mb"),
        runtime=JOBS.resource("sample", "minutes"),
    params:
        task=JOBS.task("sample"),
    run:
        JOBS.run(params.task, input, output, log)


rule estimate:
    """Run one method on a point's draws."""
    input:
        JOBS.needs("estimate"),
    output:
        JOBS.plan.files("estimate"),
    log:
        f"{RESULTS}/logs/estimate/{{key}}.{{version}}.log",
    group:
        "points"
    resources:
        mem_mb=JOBS.resource("estimate", "mem_mb"),
        runtime=JOBS.resource("estimate", "minutes"),
    params:
        task=JOBS.task("estimate"),
    run:
        JOBS.run(params.task, input, output, log)


rule test:
    """Judge the answers: the curves, and n* with its interval."""
    input:
        JOBS.needs("test"),
    output:
        JOBS.plan.files("test"),
    log:
        f"{RESULTS}/logs/test/{{key}}.{{version}}.log",
    group:
        "points"
    resources:
        mem_mb=JOBS.resource("test", "mem_mb"),
        runtime=JOBS.resource("test", "minutes"),
    params:
        task=JOBS.task("test"),
    run:
        JOBS.run(params.task, input, output, log)


rule bound:
    """Compute a point's bounds and exact values."""
    input:
        JOBS.needs("bound"),
    output:
        JOBS.plan.files("bound"),
    log:
        f"{RESULTS}/logs/bound/{{key}}.{{version}}.log",
    group:
        "bounds"
    resources:
        mem_mb=JOBS.resource("bound", "mem_mb"),
        runtime=JOBS.resource("bound", "minutes"),
    params:
        task=JOBS.task("bound"),
    run:
        JOBS.run(params.task, input, output, log)


rule fetch:
    """Download a data file that the config names by URL and checksum."""
    input:
        JOBS.needs("fetch"),
    output:
        JOBS.plan.files("fetch"),
    log:
        "results/logs/fetch/{key}.log",
    localrule: True
    params:
        task=JOBS.task("fetch"),
    run:
        JOBS.run(params.task, input, output, log)
