"""Three scores of 113 patients, against a Snakemake run that does nothing: small_run.py [CHECKOUT].

With the checkout of an earlier release, that release is measured too.
"""

import os
import sys
import tempfile
from pathlib import Path

from commands import CORES, copy_of_release, python, rocequiv_run, warm_up
from timing import show

from rocequiv.locations import PIPELINE, PROFILES

TABLE = Path(os.environ.get("ROCEQUIV_TEST_DATA", PIPELINE.parent / "shared/data"), "aSAH.tsv").resolve()
TURNS = 10
SETTINGS = ["input.columns.label=outcome", "input.positive=Poor", "input.scores=[wfns,s100b,ndka]"]


def main(home, checkout):
    if not TABLE.is_file():
        print("not measured: set ROCEQUIV_TEST_DATA to a folder with pROC's aSAH.tsv")
        return True
    (home / "Snakefile").write_text("rule all:\n    input: []\n")
    options = [part for setting in SETTINGS for part in ("--set", setting)]
    release = copy_of_release(checkout, home) if checkout else None
    warm_up(home)
    if release:
        warm_up(home, release)
    empty = now = before = 0.0
    for turn in range(TURNS):  # in turns and added up, so that a busy or a quiet spell counts for all
        empty += python(
            "-m", "snakemake", "-c", CORES, "--workflow-profile", PROFILES / "default", cwd=home
        ).cpu
        now += rocequiv_run(home / f"now-{turn}", TABLE, *options).cpu
        if release:
            before += rocequiv_run(home / f"before-{turn}", TABLE, *options, release=release).cpu
    what = "aSAH.tsv, a whole run / an empty one, CPU time"
    detail = f"{now / TURNS:.1f} s against {empty / TURNS:.1f} s"
    if not release:
        return show(what, now / empty, at_most=4, detail=detail)
    show("the release's whole run / an empty one", before / empty, detail=f"{before / TURNS:.1f} s")
    return show(what, now / empty, at_most=before / empty, detail=detail)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        raise SystemExit(not main(Path(temporary), sys.argv[1] if sys.argv[1:] else None))
