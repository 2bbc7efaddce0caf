# snakemake --workflow-profile slurm. The account, the partition and the limits are the settings under hpc.
executor: slurm
jobs: 50
retries: 2  # each retry asks for twice the memory and time
latency-wait: 60
slurm-status-command: squeue  # sacct needs accounting, without which finished jobs are never noticed

# As in profiles/default, which a workflow profile replaces.
scheduler: greedy
force-use-threads: true
logger: rocequiv
rerun-triggers: [mtime]
rerun-incomplete: true
nolock: true
