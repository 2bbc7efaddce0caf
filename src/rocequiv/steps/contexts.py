"""All context measures in one job, since they share most of their work."""

from pathlib import Path

import numpy as np

from rocequiv.corpus.contexts import read_contexts
from rocequiv.jobs.arrays import load_arrays, save_arrays
from rocequiv.jobs.job import Job
from rocequiv.measures import REGISTRY, ContextSettings, score
from rocequiv.tables import TEXT_COLUMNS, read_tsv


def run(job: Job) -> None:
    scores = score(
        read_tsv(job.input("candidates"), TEXT_COLUMNS),
        [measure for measure in REGISTRY.values() if measure.needs == "contexts"],
        contexts=read_contexts(job.optional_input("extracted") or job.input("contexts")),
        context_settings=ContextSettings.from_config(job.settings["contexts"]),
    )
    job.require_unchanged()
    save_arrays(job.outputs[0], {name: column.to_numpy() for name, column in scores.items()})


def stored_score(path: Path, name: str) -> np.ndarray:
    return load_arrays(path, name)[0]
