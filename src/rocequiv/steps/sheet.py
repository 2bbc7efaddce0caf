"""Candidates without labels as a sheet to annotate."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from rocequiv._base.files import read_json
from rocequiv.corpus import ExtractOptions
from rocequiv.corpus.bigrams import Bigrams
from rocequiv.corpus.index import read_indexes
from rocequiv.inputs.annotation import earlier
from rocequiv.inputs.annotation.concordance import concordance
from rocequiv.inputs.annotation.options import AnnotationOptions
from rocequiv.inputs.annotation.sheet import EarlierLabels, Examples, sheet_of
from rocequiv.inputs.annotation.workbook import write_sheet
from rocequiv.inputs.intake import take_table
from rocequiv.jobs.job import Job
from rocequiv.tables import TableOptions, read_gold, read_tsv, write_tsv


def run(job: Job) -> None:
    options = AnnotationOptions.from_config(job.settings["annotation"])
    summary = read_json(job.input("summary"))
    directions = dict(job.settings["directions"])
    files = zip(directions, job.inputs["scores"], strict=True)
    scores = pd.DataFrame({name: np.load(file) for name, file in files})
    candidates = read_tsv(job.input("rows"), summary["text_columns"])
    candidates = candidates.drop(columns=list(scores), errors="ignore")

    labelled = _earlier_labels(job, candidates) if job.settings["has_earlier_labels"] else None
    examples = _examples(job, options, summary)
    sheet = sheet_of(
        candidates, scores, options, job.settings["seed"], examples, directions=directions, earlier=labelled
    )
    job.require_unchanged()
    write_tsv(sheet, job.output("to_annotate.tsv"))
    labels = [name for name in sheet if name.partition("_")[0] == "label"]
    write_sheet(sheet, job.output("to_annotate.xlsx"), labels=labels)
    if labelled:
        known = len(labelled.votes)
        job.tell(
            f"The sheet has {len(sheet) - known:,} rows to label, and below them the {known:,} earlier ones."
        )
    else:
        job.tell(f"There are no labels, so nothing is compared. The sheet has {len(sheet):,} rows to label.")


def _examples(job: Job, options: AnnotationOptions, summary: dict[str, Any]) -> Examples | None:
    if not (options.examples and job.optional_input("indexes")):
        return None
    reading = ExtractOptions.from_config(job.settings["extract"])
    _, index = read_indexes(job.inputs["indexes"], reading)
    bigrams = Bigrams(index, summary["corpus"]["bigrams"], reading)
    return partial(concordance, bigrams, lines=options.examples, seed=job.settings["seed"])


def _earlier_labels(job: Job, whole: pd.DataFrame) -> EarlierLabels:
    # Only the labels are wanted here, so there is nothing to ask about the scores or the other rows.
    options = TableOptions.from_config(job.settings["input"])
    options = replace(
        options, unlabelled=options.unlabelled or "left_out", directions="higher", missing="lowest"
    )
    gold = job.optional_input("gold")
    table = job.optional_input("candidates")
    if table:
        contexts = job.optional_input("contexts")
        score_files = job.inputs.get("score_files", ())
        return earlier.from_table(
            whole, take_table(table, options, gold, contexts, score_files, require_labels=False)
        )
    spell = ExtractOptions.from_config(job.settings["extract"]).pair
    return earlier.from_gold(whole, read_gold(job.input("gold"), options), spell)
