"""Pool the folds, and write the table that compares the models."""

from rocequiv.combine import FoldResult, merge_folds
from rocequiv.jobs.arrays import load_units
from rocequiv.jobs.job import Job
from rocequiv.tables import TEXT_COLUMNS, read_tsv, write_tsv


def run(job: Job) -> None:
    labels, units = load_units(job.input("units"))
    folds = [FoldResult.load(file) for file in job.inputs["folds"]]
    found = merge_folds(labels, folds, confidence=job.settings["confidence"], dependence=units)
    write_tsv(found.table, job.output("combined.tsv"))
    candidates = read_tsv(job.input("candidates"), TEXT_COLUMNS)
    naming = [name for name in ("w1", "w2", "expression", "id") if name in candidates]
    write_tsv(found.predictions.join(candidates[naming]), job.output("combined_predictions.tsv"))
    write_tsv(found.selections, job.output("combined_selections.tsv"))
    auroc = found.table.set_index("model")["auroc"]
    if folds[0].kept_whole:
        job.tell(folds[0].kept_whole)
    job.tell(f"Out-of-fold AUROC: {auroc['combined']:.3f} combined, {auroc['best_single']:.3f} best single.")
