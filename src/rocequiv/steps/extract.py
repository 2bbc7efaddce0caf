"""Indexed corpus files into candidates and contexts."""

import json
from dataclasses import replace

from rocequiv._base.errors import TooFew
from rocequiv._base.files import write_text
from rocequiv.corpus import ExtractOptions, extract, write_contexts
from rocequiv.jobs.job import Job
from rocequiv.tables import TableOptions, read_gold, write_tsv


def run(job: Job) -> None:
    options = ExtractOptions.from_config(
        job.settings["extract"] | {"stop_list": job.optional_input("stop_list")}
    )
    gold_file = job.optional_input("gold")
    gold = read_gold(gold_file, TableOptions.from_config(job.settings["input"])) if gold_file else None
    if gold and gold.labelled and job.settings["annotation"]["further"]:
        # Further rows are drawn from the whole list, and the step `sheet` reads the earlier labels.
        gold = None
        options = replace(options, use_annotation=False)
    found = extract(job.inputs["indexes"], options, gold=gold, names=job.inputs["corpus"])
    job.require_unchanged({role: job.details["files"][role] for role in ("gold", "stop_list")})
    positives = found.summary.positives
    total = found.summary.candidates
    if positives is not None and min(positives, total - positives) < 2:
        advice = found.summary.threshold_advice() or "A lower extract.min_frequency gives more candidates."
        raise TooFew(
            f"{gold_file or job.input('corpus')}: its labels make {positives:,} of the {total:,} candidates "
            f"positive, but each class needs at least 2. {advice}"
        )
    write_tsv(found.candidates, job.output("extracted.tsv"))
    write_contexts(found.contexts, job.output("contexts.npz"))
    figures = found.summary.to_dict()
    summary = {
        "lines": found.summary.facts(),
        "warnings": figures.pop("warnings"),
        "encodings": figures.pop("encodings"),
        "corpus": figures,
    }
    write_text(job.output("extraction.json"), json.dumps(summary))
    job.tell(*found.summary.facts())
