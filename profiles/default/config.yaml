cores: all
scheduler: greedy
rerun-incomplete: true
# Rules only start a job's process and wait for it; without this, each would start Snakemake again.
force-use-threads: true
quiet: [rules, host, reason]
