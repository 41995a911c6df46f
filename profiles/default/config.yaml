cores: all
scheduler: greedy
rerun-incomplete: true
# Rules only start a job's process and wait for it; without this, each would start Snakemake again.
force-use-threads: true
quiet: [rules, host, reason]
# Weighing every ready job each time one ends would take time quadratic in the size of the run.
scheduler-subsample: 16
