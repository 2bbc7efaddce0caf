"""The user's table, or the extracted one, into checked candidates in canonical order."""

import json

from rocequiv.files import write_text
from rocequiv.intake import read_table
from rocequiv.steps.arrays import as_array, save_arrays
from rocequiv.steps.job import Job
from rocequiv.tables import (
    TEXT_COLUMNS,
    Candidates,
    read_tsv,
    write_candidates,
)
from rocequiv.tables.ordering import NUMBER_COLUMNS


def run(job: Job) -> None:
    if extraction := job.optional_input("extraction"):
        candidates = Candidates.from_frame(read_tsv(job.input("extracted"), (*TEXT_COLUMNS, "category")))
        summary = json.loads(extraction.read_bytes()) | {"warnings": []}
    else:
        others = job.optional_input("gold"), job.optional_input("contexts")
        candidates = read_table(
            job.input("candidates"), job.settings["input"], *others, carried=job.settings["carried"]
        )
        job.require_unchanged()
        summary = {
            "lines": candidates.summary.lines(),
            "warnings": candidates.summary.warnings,
            "corpus": None,
        }
        job.tell(*summary["lines"], *(f"Warning: {warning}" for warning in summary["warnings"]))
    texts = [name for name in candidates.frame if name not in NUMBER_COLUMNS]
    write_candidates(candidates, job.output("candidates.tsv"))
    write_text(
        job.output("input.json"),
        json.dumps(summary | {"table": candidates.summary.to_dict(), "text_columns": texts}),
    )
    numbers = {name: column.to_numpy() for name, column in candidates.frame.items() if name not in texts}
    scores = {f"score_{i}": column.to_numpy() for i, (_, column) in enumerate(candidates.scores.items())}
    save_arrays(
        job.output("columns.npz"), numbers | scores | {"score_names": as_array(list(candidates.scores))}
    )
