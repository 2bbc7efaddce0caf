"""All pairs into one table, with the values that depend on all of them."""

import json

from rocequiv.equivalence.comparison import pairs_table
from rocequiv.steps.job import Job
from rocequiv.tables import write_tsv


def run(job: Job) -> None:
    varying = json.loads(job.input("summary").read_bytes())["measures"]
    rows = (row for file in job.inputs["pairs"] for row in json.loads(file.read_bytes()))
    settings = dict(job.settings)
    table = pairs_table(
        (r for r in rows if r[1] in varying and r[2] in varying), settings.pop("tests"), **settings
    )
    write_tsv(table, job.outputs[0])
