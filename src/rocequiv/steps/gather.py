"""Collect all pairs into pairs.tsv, and add the values that depend on all of them."""

from rocequiv._base.files import read_json
from rocequiv.equivalence.comparison import pairs_table
from rocequiv.jobs.arrays import load_rows
from rocequiv.jobs.job import Job
from rocequiv.tables import write_tsv


def run(job: Job) -> None:
    varying = read_json(job.input("summary"))["measures"]
    rows = (
        row
        for file in job.inputs["pairs"]
        for row in load_rows(file)
        if row[1] in varying and row[2] in varying
    )
    table = pairs_table(
        rows,
        job.settings["tests"],
        alpha=job.settings["alpha"],
        adjust=job.settings["clustering"]["adjust"],
        margin=job.settings["margin"],
    )
    write_tsv(table, job.outputs[0])
