# Thousands of small jobs on one machine. Without these settings, one job per pair takes over an hour.
cores: all
scheduler: greedy
force-use-threads: true  # or every `run:` job starts a new Snakemake
max-jobs-per-timespan: 100000/1s  # the default limit holds for local jobs too
max-checksum-file-size: 0  # or every pair job checksums both its curves
logger: rocequiv

# Paths name their content and files appear whole, so an interrupted run can simply be started again.
rerun-triggers: [mtime]
rerun-incomplete: true
nolock: true  # the results folder has a lock of its own, which a killed run does not leave behind
