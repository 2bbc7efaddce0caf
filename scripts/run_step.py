"""The entry point of every `script:` rule. The job's key names the step."""

import sys

from rocequiv.errors import InputError
from rocequiv.steps import run_step

try:
    run_step(snakemake.input, snakemake.output, snakemake.params.key, snakemake.log)
except InputError:
    sys.exit(2)  # the message is in the job's log, from where it is shown once
