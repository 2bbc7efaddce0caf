"""The tables with rows for each measure."""

import json
from itertools import islice
from typing import Any

import pandas as pd

from rocequiv._base.text import counted
from rocequiv.jobs.arrays import from_array, load_arrays
from rocequiv.jobs.job import Job
from rocequiv.roc.resampling import FPR_GRID
from rocequiv.tables import write_tsv

_SHOWN = 4
_ORIENTED = ("threshold", "threshold_low", "threshold_high")


def run(job: Job) -> None:
    files = dict(zip(job.settings["names"], job.inputs["curves"], strict=True))
    measures, points, n_best, bands = [], [], [], []
    for name, described in json.loads(job.input("summary").read_bytes())["measures"].items():
        band, stored = load_arrays(files[name], "band", "rows")
        row, own_points, own_n_best = from_array(stored)
        scored = row.pop("auroc_scored")  # after the released columns
        measures.append({"measure": name, **row, "direction": described["direction"], "auroc_scored": scored})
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
    job.tell(*_about_missing_scores(table, job.settings["margin"]))


def _about_missing_scores(measures: pd.DataFrame, margin: float) -> list[str]:
    """A warning where ranking missing scores last moves an AUROC by more than the margin."""
    moved = measures.assign(by=(measures["auroc_scored"] - measures["auroc"]).abs().fillna(1))
    moved = moved[moved["by"] > margin].sort_values("by", ascending=False, kind="stable")
    figures = (
        f"{row.measure} has {row.auroc:.3f}, but "
        + (
            f"{row.auroc_scored:.3f} on the rows that it scores"
            if pd.notna(row.auroc_scored)
            else "scores one class only"
        )
        for row in moved.itertuples()
    )
    told = (
        f"Warning: Missing scores rank last, which moves the AUROC of {counted(len(moved), 'measure')}: "
        f"{'; '.join(islice(figures, _SHOWN))}. See auroc_scored in measures.tsv. "
        "With input.missing=drop, only rows that have all of your scores are compared."
    )
    return [told] * bool(len(moved))


def _on_own_scale(point: dict[str, Any], direction: str) -> dict[str, Any]:
    """Thresholds as the user would apply them to scores.tsv."""
    if direction == "lower":
        threshold, low, high = (0.0 - point[key] for key in _ORIENTED)
        point = point | dict(zip(_ORIENTED, (threshold, high, low), strict=True))
    return {"point": point["point"], "rule": "<=" if direction == "lower" else ">=", **point}
