"""The entry point of every `script:` rule. The job's key names the step."""

import gc
import sys

from rocequiv.errors import InputError
from rocequiv.steps import run_step

gc.set_threshold(200_000)  # importing makes many objects and next to no garbage
try:
    run_step(snakemake.input, snakemake.output, snakemake.params.key, snakemake.log)
except InputError:
    sys.exit(2)  # the message is in the job's log, from where it is shown once
except OSError as error:
    sys.exit(str(error))  # on a full disk the log may be empty
gc.freeze()  # nor is any worth collecting on the way out
