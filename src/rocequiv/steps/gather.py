"""All pairs into one table, with the values that depend on all of them."""

import json

from rocequiv.equivalence.comparison import pairs_table
from rocequiv.jobs.arrays import load_rows
from rocequiv.jobs.job import Job
from rocequiv.tables import write_tsv


def run(job: Job) -> None:
    varying = json.loads(job.input("summary").read_bytes())["measures"]
    rows = (
        row
        for file in job.inputs["pairs"]
        for row in load_rows(file)
        if row[1] in varying and row[2] in varying
    )
    deciding = {key: job.settings[key] for key in ("alpha", "margin")} | job.settings["clustering"]
    write_tsv(pairs_table(rows, job.settings["tests"], **deciding), job.outputs[0])
