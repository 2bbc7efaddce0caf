"""One measure's scores, as its formula gives them."""

import numpy as np
import pandas as pd

from rocequiv.folder.work import sealed
from rocequiv.measures import formula_measures, score
from rocequiv.steps import contexts
from rocequiv.steps.arrays import from_array, load_arrays
from rocequiv.steps.job import Job

_COUNTS = ("f", "f1", "f2", "N")


def run(job: Job) -> None:
    source, name, kind = job.input("columns"), job.details["name"], job.details["kind"]
    if kind == "contexts":
        values = contexts.stored_score(job.input("contexts"), name)
    elif kind == "column":
        (names,) = load_arrays(source, "score_names")
        (values,) = load_arrays(source, f"score_{from_array(names).index(name)}")
    else:
        counts = pd.DataFrame(dict(zip(_COUNTS, load_arrays(source, *_COUNTS), strict=True)))
        measure = formula_measures({name: job.details["formula"]}) if kind == "formula" else name
        values = score(counts, measure)[name].to_numpy()
    with sealed(job.outputs[0]) as file:
        np.save(file, values)
