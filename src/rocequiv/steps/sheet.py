"""Candidates without labels, with their scores, as a sheet to annotate."""

import numpy as np
import pandas as pd

from rocequiv.steps.job import Job
from rocequiv.tables import TEXT_COLUMNS, read_tsv, write_sheet, write_tsv


def run(job: Job) -> None:
    candidates = read_tsv(job.input("candidates"), TEXT_COLUMNS)
    candidates.insert(2, "label", "")
    files = zip(job.settings["measures"], job.inputs["scores"], strict=True)
    scores = pd.DataFrame({measure["name"]: np.load(file) for measure, file in files})
    sheet = pd.concat([candidates, scores], axis=1).sort_values("f", ascending=False, kind="stable")
    write_tsv(sheet, job.output("to_annotate.tsv"))
    write_sheet(sheet, job.output("to_annotate.xlsx"))
    job.tell("There are no labels, so nothing is compared. The candidates go to to_annotate.xlsx.")
