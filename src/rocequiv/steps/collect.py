"""All scores as one table, with what is known of the measures. Constant ones are left out here."""

import json

import numpy as np

from rocequiv._base.errors import TooFew
from rocequiv._base.files import write_text
from rocequiv._base.memory import StoredColumns
from rocequiv.jobs.job import Job
from rocequiv.measures.registry import left_out_lines
from rocequiv.tables.tsv import write_blocks


def run(job: Job) -> None:
    planned = zip(job.settings["measures"], job.inputs["scores"], strict=True)
    described = {}
    files = []
    constant = []
    for measure, file in sorted(planned, key=lambda item: item[0]["name"]):
        name = measure["name"]
        values = np.load(file)
        if (values == values[0]).all() or np.isnan(values).all():
            constant.append(name)
        else:
            described[name] = {key: value for key, value in measure.items() if key not in ("name", "token")}
            files.append(file)
    if len(files) < min(2, len(job.settings["measures"])):
        raise TooFew(
            f"Too few measures vary to go on; these are constant on the input: {', '.join(constant)}."
        )
    left_out = job.settings["left_out"] | dict.fromkeys(constant, "is constant on this input")
    StoredColumns.write(job.output("scores.bin"), files)
    stored = StoredColumns(job.output("scores.bin"), list(described), len(values))
    write_blocks(stored.names, stored.rows, stored.between, job.output("scores.tsv"))
    summary = json.loads(job.input("summary").read_bytes()) | {"measures": described, "left_out": left_out}
    write_text(job.output("summary.json"), json.dumps(summary, indent=1, ensure_ascii=False) + "\n")
    job.tell(*left_out_lines(left_out))
