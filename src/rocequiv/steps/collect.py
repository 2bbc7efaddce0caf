"""All scores as one table, with what is known of the measures. Constant ones are left out here."""

import json

import numpy as np
import pandas as pd

from rocequiv.errors import InputError
from rocequiv.files import write_text
from rocequiv.measures.registry import left_out_lines
from rocequiv.steps.job import Job
from rocequiv.tables import write_tsv


def run(job: Job) -> None:
    planned = zip(job.settings["measures"], job.inputs["scores"], strict=True)
    described, scores, constant = {}, {}, []
    for measure, file in sorted(planned, key=lambda item: item[0]["name"]):
        name, values = measure["name"], np.load(file)
        if (values == values[0]).all() or np.isnan(values).all():
            constant.append(name)
        else:
            described[name] = {key: value for key, value in measure.items() if key not in ("name", "token")}
            scores[name] = values
    if len(scores) < min(2, len(job.settings["measures"])):
        raise InputError(
            f"Too few measures vary to go on; these are constant on the input: {', '.join(constant)}."
        )
    left_out = job.settings["left_out"] | dict.fromkeys(constant, "is constant on this input")
    write_tsv(pd.DataFrame(scores), job.output("scores.tsv"))
    summary = json.loads(job.input("summary").read_bytes()) | {"measures": described, "left_out": left_out}
    write_text(job.output("summary.json"), json.dumps(summary, indent=1, ensure_ascii=False) + "\n")
    job.tell(*left_out_lines(left_out))
