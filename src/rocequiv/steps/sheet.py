"""Candidates without labels as a sheet to annotate."""

from functools import partial

import numpy as np
import pandas as pd

from rocequiv._base.files import read_json
from rocequiv.corpus import ExtractOptions
from rocequiv.corpus.bigrams import Bigrams
from rocequiv.corpus.index import read_indexes
from rocequiv.inputs.annotation.concordance import concordance
from rocequiv.inputs.annotation.options import AnnotationOptions
from rocequiv.inputs.annotation.sheet import sheet_of
from rocequiv.inputs.annotation.workbook import write_sheet
from rocequiv.jobs.job import Job
from rocequiv.tables import read_tsv, write_tsv


def run(job: Job) -> None:
    options, seed = AnnotationOptions.from_config(job.settings["annotation"]), job.settings["seed"]
    summary, examples_of = read_json(job.input("summary")), None
    if options.examples and job.optional_input("indexes"):
        reading = ExtractOptions.from_config(job.settings["extract"])
        bigrams = Bigrams(
            read_indexes(job.inputs["indexes"], reading)[1], summary["corpus"]["bigrams"], reading
        )
        examples_of = partial(concordance, bigrams, lines=options.examples, seed=seed)
    files = zip(job.settings["names"], job.inputs["scores"], strict=True)
    scores = pd.DataFrame({name: np.load(file) for name, file in files})
    candidates = read_tsv(job.input("candidates"), summary["text_columns"])
    sheet = sheet_of(
        candidates.drop(columns=list(scores), errors="ignore"), scores, options, seed, examples_of
    )
    write_tsv(sheet, job.output("to_annotate.tsv"))
    write_sheet(sheet, job.output("to_annotate.xlsx"), labels=options.label_columns)
    job.tell("There are no labels, so nothing is compared. The candidates go to to_annotate.xlsx.")
