# docs/cluster.md explains these, and how to name an account or a partition.
executor: slurm
jobs: 100
# Each submission asks for one CPU, and runs its jobs one after another.
cores: 1
local-cores: 2
group-components: {points: 8, bounds: 40}
# Memory and time double at each retry.
retries: 2
# The plugin's default, sacct, never sees a job end on a cluster without accounting.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 10
latency-wait: 60
keep-going: true
scheduler: greedy
rerun-incomplete: true
quiet: [rules, host, reason]
