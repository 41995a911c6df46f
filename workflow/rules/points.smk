# The four stages of a grid point. A key is a digest of the point's settings, then of the method's.


rule sample:
    """Find where the ladder of sizes matters, and draw the replicates."""
    input:
        JOBS.needs("sample"),
    output:
        f"{RESULTS}/points/{{key}}.sample.pkl",
    log:
        f"{RESULTS}/logs/sample/{{key}}.log",
    params:
        task=JOBS.task("sample"),
    run:
        JOBS.run(params.task, input, output, log)


rule estimate:
    """Run one method on a point's draws."""
    input:
        lambda wildcards: f"{RESULTS}/points/{wildcards.key.split('/')[0]}.sample.pkl",
        JOBS.needs("estimate"),
    output:
        f"{RESULTS}/points/{{key}}.estimate.pkl",
    log:
        f"{RESULTS}/logs/estimate/{{key}}.log",
    params:
        task=JOBS.task("estimate"),
    run:
        JOBS.run(params.task, input, output, log)


rule test:
    """Judge the answers: the curves, and n* with its interval."""
    input:
        rules.estimate.output,
    output:
        f"{RESULTS}/points/{{key}}.test.json",
    log:
        f"{RESULTS}/logs/test/{{key}}.log",
    params:
        task=JOBS.task("test"),
    run:
        JOBS.run(params.task, input, output, log)


rule bound:
    """Compute a point's bounds and exact values."""
    output:
        f"{RESULTS}/bounds/{{key}}.json",
    log:
        f"{RESULTS}/logs/bound/{{key}}.log",
    params:
        task=JOBS.task("bound"),
    run:
        JOBS.run(params.task, input, output, log)


rule fetch:
    """Download a data file that the config names by URL and checksum."""
    output:
        "results/downloads/{key}",
    log:
        "results/logs/fetch/{key}.log",
    params:
        task=JOBS.task("fetch"),
    run:
        JOBS.run(params.task, input, output, log)
