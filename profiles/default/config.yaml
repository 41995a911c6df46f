cores: all
scheduler: greedy
rerun-incomplete: true
quiet: [rules, host, reason]
# Weighing every ready job each time one ends would take time quadratic in the size of the run.
scheduler-subsample: 16
