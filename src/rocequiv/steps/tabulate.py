"""Collect each measure's summary into measures.tsv, operating_points.tsv, n_best.tsv and bands.tsv."""

from typing import Any

import pandas as pd

from rocequiv._base.files import read_json
from rocequiv.jobs.arrays import from_array, load_arrays
from rocequiv.jobs.job import Job
from rocequiv.roc.resampling import FPR_GRID
from rocequiv.tables import write_tsv


def run(job: Job) -> None:
    files = dict(zip(job.settings["names"], job.inputs["curves"], strict=True))
    measures = []
    points = []
    n_best = []
    bands = []
    for name, described in read_json(job.input("summary"))["measures"].items():
        direction = described["direction"]
        (tpr, low, high), stored = load_arrays(files[name], "band", "rows")
        row, own_points, own_n_best = from_array(stored)
        scored = row.pop("auroc_scored")  # it stands after the direction
        measures.append({"measure": name, **row, "direction": direction, "auroc_scored": scored})
        points += [{"measure": name, **_on_own_scale(point, direction)} for point in own_points]
        n_best += [{"measure": name, **entry} for entry in own_n_best]
        bands.append(pd.DataFrame({"measure": name, "fpr": FPR_GRID, "tpr": tpr, "low": low, "high": high}))
    best_first = pd.DataFrame(measures).sort_values("auroc", ascending=False, kind="stable")
    lists = pd.DataFrame(n_best) if n_best else pd.DataFrame(columns=["measure", "n"])
    write_tsv(best_first, job.output("measures.tsv"))
    write_tsv(pd.DataFrame(points), job.output("operating_points.tsv"))
    write_tsv(lists, job.output("n_best.tsv"))
    write_tsv(pd.concat(bands), job.output("bands.tsv"))


def _on_own_scale(point: dict[str, Any], direction: str) -> dict[str, Any]:
    """The point with its thresholds as the user would apply them to scores.tsv."""
    if direction != "lower":
        return {"point": point["point"], "rule": ">=", **point}
    turned = {  # subtracting from 0.0 never gives -0.0
        "threshold": 0.0 - point["threshold"],
        "threshold_low": 0.0 - point["threshold_high"],
        "threshold_high": 0.0 - point["threshold_low"],
    }
    return {"point": point["point"], "rule": "<=", **point, **turned}
