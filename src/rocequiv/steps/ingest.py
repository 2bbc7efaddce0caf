"""The user's table, or the extracted one, into checked candidates in canonical order."""

import json
from dataclasses import replace
from typing import Any

from rocequiv._base.files import write_text
from rocequiv.inputs.intake import Intake, disagreements, take_extracted, take_table
from rocequiv.jobs.arrays import as_array, save_arrays
from rocequiv.jobs.job import Job
from rocequiv.tables import TEXT_COLUMNS, TableOptions, read_tsv, write_candidates, write_tsv
from rocequiv.tables.drawn import FilledSheet
from rocequiv.tables.names import SAMPLING_WEIGHT
from rocequiv.tables.ordering import NUMBER_COLUMNS

_NUMBERS = (*NUMBER_COLUMNS, SAMPLING_WEIGHT)


def run(job: Job) -> None:
    extraction = job.optional_input("extraction")
    before: dict[str, Any] = json.loads(extraction.read_bytes()) if extraction else {"corpus": None}
    found = _from_corpus(job) if extraction else _from_table(job)
    job.require_unchanged()
    summary = found.candidates.summary
    lines = [*summary.lines(), *found.lines]
    if extraction and not (found.joined or summary.filtered or summary.agreement or summary.notes):
        lines = []  # the extraction has said it all
    warnings = [*job.settings["warnings"], *found.warnings]
    job.tell(*lines, *(f"Warning: {warning}" for warning in warnings))
    record = found.record()
    record |= {
        "lines": before.get("lines", []) + lines,
        "warnings": before.get("warnings", []) + warnings,
        "encodings": before.get("encodings", {}) | record["encodings"],
        "sample": FilledSheet(found.drawn).summary(),
        "text_columns": [name for name in found.candidates.frame if name not in _NUMBERS],
    }
    write_text(job.output("input.json"), json.dumps(before | record))
    _write_rows(job, found, has_lines=not extraction)


def _options(job: Job) -> TableOptions:
    options = TableOptions.from_config(job.settings["input"])
    return replace(options, carried=job.settings["carried"], finds_units=job.settings["finds_units"])


def _from_table(job: Job) -> Intake:
    return take_table(
        job.input("candidates"),
        _options(job),
        None if job.settings["ignores_labels"] else job.optional_input("gold"),
        job.optional_input("contexts"),
        job.inputs.get("score_files", ()),
        require_labels=job.settings["labelled"],
        ignore_labels=job.settings["ignores_labels"],
    )


def _from_corpus(job: Job) -> Intake:
    from rocequiv.corpus import ExtractOptions

    return take_extracted(
        read_tsv(job.input("extracted"), (*TEXT_COLUMNS, "category")),
        _options(job),
        job.optional_input("gold"),
        job.inputs.get("score_files", ()),
        ExtractOptions.from_config(job.settings["extract"]).pair,
        ignore_labels=job.settings["ignores_labels"],
    )


def _write_rows(job: Job, found: Intake, *, has_lines: bool) -> None:
    candidates = found.candidates
    frame = candidates.frame
    scores = candidates.scores
    write_candidates(candidates, job.output("candidates.tsv"))
    # rows.tsv serves the steps that need no scores, of which there may be gigabytes.
    named = {name: scores[name] for name in found.options.carried if name in scores and name not in frame}
    write_tsv(frame.assign(**named), job.output("rows.tsv"))
    write_tsv(disagreements(candidates), job.output("disagreements.tsv"))
    # This is no .tsv, since it depends on the order of the input's rows.
    lines = "".join(f"{line}\n" for line in candidates.origin) if has_lines else ""
    write_text(job.output("input_lines.txt"), lines)
    arrays = {name: frame[name].to_numpy() for name in _NUMBERS if name in frame}
    arrays |= {f"score_{at}": column.to_numpy() for at, (_, column) in enumerate(scores.items())}
    save_arrays(job.output("columns.npz"), arrays | {"score_names": as_array(list(scores))})
