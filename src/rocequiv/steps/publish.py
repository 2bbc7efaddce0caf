"""Finished results out of work/ and into the results folder."""

import json

from rocequiv.files import write_text
from rocequiv.folder import ResultsFolder
from rocequiv.steps.job import Job


def run(job: Job) -> None:
    stamp, record = job.outputs[0], job.settings["provenance"]
    provenance = stamp.with_name("provenance.json")
    write_text(provenance, json.dumps(record, indent=1, ensure_ascii=False) + "\n")
    ResultsFolder.holding(stamp).publish(
        job.inputs_by_published_name("files") | {"provenance.json": provenance},
        stages={*job.upstream, stamp.parent.name},
        inputs=[file["path"] for file in record["inputs"]],
    )
    write_text(stamp, "")
