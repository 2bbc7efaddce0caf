"""A study against separate runs, and the planning of a very large one."""

import json
import tempfile
from pathlib import Path

import pandas as pd
from commands import rocequiv_run
from timing import show

from rocequiv.locations import EXAMPLE_TABLE

MEASURES = [
    "pmi",
    "npmi",
    "mutual_dependency",
    "log_dice",
    "t_test",
    "t_score",
    "z_score",
    "chi_squared",
    "log_likelihood_ratio",
    "g2_signed",
    "odds_ratio",
    "joint_probability",
    "lrc",
    "local_mi",
    "kappa",
    "conditional_probability",
    "delta_p_y_given_x",
    "simpson",
    "michael",
    "fifth_sokal_sneath",
]
SHARED = {"measures": MEASURES, "pairs_per_job": "auto"}


def datasets(count):
    """Each leaves out one more of the example's commonest first words, so no two analyses share a job."""
    limits = sorted(set(pd.read_csv(EXAMPLE_TABLE, sep="\t")["f1"]), reverse=True)
    return {f"without-{number}": {"f1": f"<={limit}"} for number, limit in enumerate(limits[:count])}


def study(home, name, count, thresholds, *arguments):
    own = {name: {"input.where": where} for name, where in datasets(count).items()}
    section = {"datasets": own, "vary": {"input.where.f": [f">={f}" for f in thresholds]}, "reports": False}
    (home / "study.json").write_text(json.dumps(SHARED | {"study": section}))
    return rocequiv_run(home / name, "--config", home / "study.json", *arguments)


def alone(home, number, where):
    (home / "alone.json").write_text(json.dumps(SHARED | {"input": {"where": where}}))
    return rocequiv_run(home / f"alone-{number}", "--config", home / "alone.json")


def main(home):
    thresholds = range(3, 8)
    runs = [(f, where | {"f": f">={f}"}) for f, where in zip(thresholds, datasets(5).values(), strict=True)]
    # Some before the study and some after, since the machine's speed drifts.
    separate = [alone(home, *run) for run in runs[::2]]
    ten = study(home, "ten", 2, thresholds)
    hundred = study(home, "hundred", 20, thresholds)
    separate += [alone(home, *run) for run in runs[1::2]]
    planning = study(home, "planned", 104, range(3, 11), "--", "--dry-run", "--quiet")
    apart = 20 * sum(run.cpu for run in separate)
    return all(
        [
            show(
                "100 analyses / 100 runs, CPU time",
                hundred.cpu / apart,
                at_most=1 / 3,
                detail=f"{hundred.cpu:.0f} s against {apart:.0f} s, from five",
            ),
            show("100 analyses / 10 analyses, CPU time", hundred.cpu / ten.cpu, at_most=12),
            show(
                "100 analyses on the clock", hundred.seconds, unit=" s", detail=f"{hundred.gigabytes:.2f} GB"
            ),
            show("planning 832 analyses", planning.seconds, unit=" s", at_most=120),
            show("its memory", planning.gigabytes, unit=" GB", at_most=4),
        ]
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        raise SystemExit(not main(Path(temporary)))
