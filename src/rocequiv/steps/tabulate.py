"""The tables with rows for each measure."""

import json
from typing import Any

import pandas as pd

from rocequiv.roc.resampling import FPR_GRID
from rocequiv.steps.arrays import from_array, load_arrays
from rocequiv.steps.job import Job
from rocequiv.tables import write_tsv

_ORIENTED = ("threshold", "threshold_low", "threshold_high")


def run(job: Job) -> None:
    files = dict(zip(job.settings["names"], job.inputs["curves"], strict=True))
    measures, points, n_best, bands = [], [], [], []
    for name, described in json.loads(job.input("summary").read_bytes())["measures"].items():
        band, stored = load_arrays(files[name], "band", "rows")
        row, own_points, own_n_best = from_array(stored)
        measures.append({"measure": name, **row, "direction": described["direction"]})
        points += [{"measure": name, **_on_own_scale(point, described["direction"])} for point in own_points]
        n_best += [{"measure": name, **entry} for entry in own_n_best]
        bands.append(
            pd.DataFrame({"measure": name, "fpr": FPR_GRID, "tpr": band[0], "low": band[1], "high": band[2]})
        )
    table = pd.DataFrame(measures).sort_values("auroc", ascending=False, kind="stable")
    write_tsv(table, job.output("measures.tsv"))
    write_tsv(pd.DataFrame(points), job.output("operating_points.tsv"))
    write_tsv(
        pd.DataFrame(n_best) if n_best else pd.DataFrame(columns=["measure", "n"]), job.output("n_best.tsv")
    )
    write_tsv(pd.concat(bands), job.output("bands.tsv"))
    if below := table.loc[table["below_chance"], "measure"].tolist():
        job.tell(f"Below chance, and not flipped: {', '.join(below)}.")


def _on_own_scale(point: dict[str, Any], direction: str) -> dict[str, Any]:
    """Thresholds as the user would apply them to scores.tsv."""
    if direction == "lower":
        threshold, low, high = (0.0 - point[key] for key in _ORIENTED)
        point = point | dict(zip(_ORIENTED, (threshold, high, low), strict=True))
    return {"point": point["point"], "rule": "<=" if direction == "lower" else ">=", **point}
