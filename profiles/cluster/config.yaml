# snakemake --workflow-profile cluster --executor NAME, for an executor that has no profile of its own.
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
