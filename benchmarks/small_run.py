"""Three scores of 113 patients, against a Snakemake run that does nothing."""

import os
import tempfile
from pathlib import Path

from commands import CORES, python, rocequiv_run
from timing import show

from rocequiv.locations import PIPELINE, PROFILES

TABLE = Path(os.environ.get("ROCEQUIV_TEST_DATA", PIPELINE.parent / "shared/data"), "aSAH.tsv").resolve()
SETTINGS = ["input.columns.label=outcome", "input.positive=Poor", "input.scores=[wfns,s100b,ndka]"]


def main(home):
    if not TABLE.is_file():
        print("not measured: set ROCEQUIV_TEST_DATA to a folder with pROC's aSAH.tsv")
        return True
    (home / "Snakefile").write_text("rule all:\n    input: []\n")
    given, empty, whole = [part for each in SETTINGS for part in ("--set", each)], [], []
    for turn in range(10):  # in turns and added up, so that a busy or a quiet spell counts for both
        empty.append(
            python("-m", "snakemake", "-c", CORES, "--workflow-profile", PROFILES / "default", cwd=home).cpu
        )
        whole.append(rocequiv_run(home / str(turn), TABLE, *given).cpu)
    detail = f"{sum(whole) / 10:.1f} s against {sum(empty) / 10:.1f} s"
    return show(
        "aSAH.tsv, a whole run / an empty one, CPU time", sum(whole) / sum(empty), at_most=4, detail=detail
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        raise SystemExit(not main(Path(temporary)))
