"""One measure's scores, as its formula gives them."""

import numpy as np
import pandas as pd

from rocequiv.jobs.arrays import from_array, load_arrays
from rocequiv.jobs.job import Job
from rocequiv.measures import Contingency
from rocequiv.measures.described import columns_used, measure_from
from rocequiv.steps import contexts
from rocequiv.store.work import sealed

_COUNTS = ("f", "f1", "f2", "N")


def run(job: Job) -> None:
    name, kind = job.details["name"], job.details["kind"]
    values = (
        _stored(job, name, is_column=kind == "column") if kind in ("column", "contexts") else _computed(job)
    )
    with sealed(job.outputs[0]) as file:
        np.save(file, values)


def _stored(job: Job, name: str, *, is_column: bool) -> np.ndarray:
    if not is_column:
        return contexts.stored_score(job.input("contexts"), name)
    (names,) = load_arrays(job.input("columns"), "score_names")
    return load_arrays(job.input("columns"), f"score_{from_array(names).index(name)}")[0]


def _computed(job: Job) -> np.ndarray:
    measure, table = measure_from(job.details["name"], job.details), None
    if measure.needs != "scores":
        counts = zip(_COUNTS, load_arrays(job.input("columns"), *_COUNTS), strict=True)
        table = Contingency.from_frame(pd.DataFrame(dict(counts)))
    used = {name: _stored(job, name, is_column=name in columns_used(job.details)) for name in measure.uses}
    return measure.function(table, used) if used else measure.function(table)
