"""The tables with a row or a column for each measure. Constant measures are left out here."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from rocequiv.errors import InputError
from rocequiv.files import write_text
from rocequiv.roc.resampling import FPR_GRID
from rocequiv.steps.arrays import from_array, load_arrays
from rocequiv.steps.job import Job
from rocequiv.tables import write_tsv

CONSTANT = "is constant on this input"
_ORIENTED = ("threshold", "threshold_low", "threshold_high")


def left_out_lines(left_out: Mapping[str, str]) -> list[str]:
    """A line for each reason."""
    by_reason: dict[str, list[str]] = {}
    for name, reason in left_out.items():
        by_reason.setdefault(reason, []).append(name)
    return [f"Left out, as each {reason}: {', '.join(names)}." for reason, names in by_reason.items()]


def run(job: Job) -> None:
    planned = zip(job.settings["measures"], job.inputs["scores"], job.inputs["curves"], strict=True)
    left_out = dict(job.settings["left_out"])
    described, scores, measures, points, n_best, bands = {}, {}, [], [], [], []
    for measure, score_file, curve_file in sorted(planned, key=lambda item: item[0]["name"]):
        name, direction = measure["name"], measure["direction"]
        values, band, stored = load_arrays(curve_file, "values", "band", "rows")
        if len(values) == 1:
            left_out[name] = CONSTANT
            continue
        row, own_points, own_n_best = from_array(stored)
        described[name] = {key: value for key, value in measure.items() if key not in ("name", "token")}
        scores[name] = np.load(score_file)
        measures.append({"measure": name, **row, "direction": direction})
        points += [{"measure": name, **_on_own_scale(point, direction)} for point in own_points]
        n_best += [{"measure": name, **entry} for entry in own_n_best]
        bands.append(
            pd.DataFrame({"measure": name, "fpr": FPR_GRID, "tpr": band[0], "low": band[1], "high": band[2]})
        )
    if len(measures) < min(2, len(job.settings["measures"])):
        constant = ", ".join(name for name, reason in left_out.items() if reason == CONSTANT)
        raise InputError(f"Too few measures vary to go on; these are constant on the input: {constant}.")

    table = pd.DataFrame(measures).sort_values("auroc", ascending=False, kind="stable")
    write_tsv(table, job.output("measures.tsv"))
    write_tsv(pd.DataFrame(scores), job.output("scores.tsv"))
    write_tsv(pd.DataFrame(points), job.output("operating_points.tsv"))
    write_tsv(
        pd.DataFrame(n_best) if n_best else pd.DataFrame(columns=["measure", "n"]), job.output("n_best.tsv")
    )
    write_tsv(pd.concat(bands), job.output("bands.tsv"))
    summary = json.loads(job.input("summary").read_bytes()) | {"measures": described, "left_out": left_out}
    write_text(job.output("summary.json"), json.dumps(summary, indent=1, ensure_ascii=False) + "\n")
    job.tell(*left_out_lines(left_out))
    if below := table.loc[table["below_chance"], "measure"].tolist():
        job.tell(f"Below chance, and not flipped: {', '.join(below)}.")


def _on_own_scale(point: dict[str, Any], direction: str) -> dict[str, Any]:
    """Thresholds as the user would apply them to scores.tsv."""
    if direction == "lower":
        threshold, low, high = (0.0 - point[key] for key in _ORIENTED)
        point = point | dict(zip(_ORIENTED, (threshold, high, low), strict=True))
    return {"point": point["point"], "rule": "<=" if direction == "lower" else ">=", **point}
