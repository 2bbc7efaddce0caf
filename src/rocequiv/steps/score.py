"""One measure's scores, as its formula gives them."""

import numpy as np
import pandas as pd

from rocequiv._base.files import atomic
from rocequiv.jobs.arrays import from_array, load_arrays
from rocequiv.jobs.job import Job
from rocequiv.measures import Contingency
from rocequiv.measures.described import columns_used, measure_from
from rocequiv.steps import contexts
from rocequiv.tables.names import SAMPLING_WEIGHT

_COUNTS = ("f", "f1", "f2", "N")


def run(job: Job) -> None:
    kind = job.details["kind"]
    if kind in ("column", "contexts"):
        values = _stored(job, job.details["name"], is_column=kind == "column")
    else:
        values = _computed(job)
    with atomic(job.outputs[0]) as partial, partial.open("wb") as file:
        np.save(file, values)


def _stored(job: Job, name: str, *, is_column: bool) -> np.ndarray:
    if not is_column:
        return contexts.stored_score(job.input("contexts"), name)
    (names,) = load_arrays(job.input("columns"), "score_names")
    return load_arrays(job.input("columns"), f"score_{from_array(names).index(name)}")[0]


def _computed(job: Job) -> np.ndarray:
    measure = measure_from(job.details["name"], job.details)
    table = None if measure.needs == "scores" else _counts(job)
    used = {name: _stored(job, name, is_column=name in columns_used(job.details)) for name in measure.uses}
    return measure.function(table, used) if used else measure.function(table)


def _counts(job: Job) -> Contingency:
    with np.load(job.input("columns")) as stored:
        frame = pd.DataFrame({name: stored[name] for name in _COUNTS})
        # A sample stands for a longer list, and the measure `lrc` depends on that list's length.
        size = max(round(stored[SAMPLING_WEIGHT].sum()), len(frame)) if SAMPLING_WEIGHT in stored else None
    return Contingency.from_frame(frame, list_size=size)
