"""The user's table, or the extracted one, into checked candidates in canonical order."""

import json
from typing import Any

from rocequiv._base.files import write_text
from rocequiv.inputs.annotation.sampling import recorded_draw
from rocequiv.inputs.intake import Intake, disagreements, table_options, take_extracted, take_table
from rocequiv.jobs.arrays import as_array, save_arrays
from rocequiv.jobs.job import Job
from rocequiv.tables import TEXT_COLUMNS, read_tsv, write_candidates, write_tsv
from rocequiv.tables.ordering import NUMBER_COLUMNS


def run(job: Job) -> None:
    extraction = job.optional_input("extraction")
    before: dict[str, Any] = json.loads(extraction.read_bytes()) if extraction else {"corpus": None}
    found = _from_corpus(job) if extraction else _from_table(job)
    job.require_unchanged()
    candidates, record = found.candidates, found.record()
    lines = [*candidates.summary.lines(), *found.lines]
    if extraction and not (found.joined or candidates.summary.filtered or candidates.summary.agreement):
        lines = []  # the extraction has said it all
    warnings = [*job.settings["warnings"], *found.warnings]
    job.tell(*lines, *(f"Warning: {warning}" for warning in warnings))
    texts = [name for name in candidates.frame if name not in NUMBER_COLUMNS]
    record |= {
        "lines": before.get("lines", []) + lines,
        "warnings": before.get("warnings", []) + warnings,
        "encodings": before.get("encodings", {}) | record["encodings"],
        "sample": recorded_draw(found.drawn),
        "text_columns": texts,
    }
    write_text(job.output("input.json"), json.dumps(before | record))
    _write_rows(job, found, has_lines=not extraction)


def _from_table(job: Job) -> Intake:
    options = table_options(job.settings["input"], job.settings["carried"])
    others = job.optional_input("gold"), job.optional_input("contexts"), job.inputs.get("score_files", ())
    labelled = job.settings["labelled"]
    return take_table(job.input("candidates"), options, *others, require_labels=labelled)


def _from_corpus(job: Job) -> Intake:
    from rocequiv.corpus import ExtractOptions

    return take_extracted(
        read_tsv(job.input("extracted"), (*TEXT_COLUMNS, "category")),
        table_options(job.settings["input"], job.settings["carried"]),
        job.optional_input("gold"),
        job.inputs.get("score_files", ()),
        ExtractOptions.from_config(job.settings["extract"]).pair,
    )


def _write_rows(job: Job, found: Intake, *, has_lines: bool) -> None:
    candidates = found.candidates
    frame, scores = candidates.frame, candidates.scores
    write_candidates(candidates, job.output("candidates.tsv"))
    # For the steps that need no scores, of which there may be gigabytes.
    named = {name: scores[name] for name in found.options.carried if name in scores and name not in frame}
    write_tsv(frame.assign(**named), job.output("rows.tsv"))
    write_tsv(disagreements(candidates), job.output("disagreements.tsv"))
    # Not a .tsv, since it depends on the order of the input's rows.
    write_text(job.output("input_lines.txt"), "".join(f"{line}\n" for line in candidates.origin) * has_lines)
    arrays = {name: frame[name].to_numpy() for name in NUMBER_COLUMNS if name in frame}
    arrays |= {f"score_{at}": column.to_numpy() for at, (_, column) in enumerate(scores.items())}
    save_arrays(job.output("columns.npz"), arrays | {"score_names": as_array(list(scores))})
