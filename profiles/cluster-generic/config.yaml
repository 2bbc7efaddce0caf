# snakemake --workflow-profile cluster-generic, for PBS, SGE, LSF and the like.
# Give your scheduler's commands here or on the command line; docs/clusters.md has one for each.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  sbatch --parsable --mem={resources.mem_mb} --time={resources.runtime} --cpus-per-task={threads}
  --output=.snakemake/cluster-%j.log
cluster-generic-cancel-cmd: scancel
jobs: 50
retries: 2  # each retry asks for twice the memory and time
latency-wait: 60

# As in profiles/default, which a workflow profile replaces.
scheduler: greedy
force-use-threads: true
logger: rocequiv
rerun-triggers: [mtime]
rerun-incomplete: true
nolock: true
