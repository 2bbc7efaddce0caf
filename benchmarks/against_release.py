"""The example with one job per pair, against an earlier release: against_release.py CHECKOUT."""

import sys
import tempfile
from pathlib import Path

from commands import copy_of_release, footprint, mean, rocequiv_run, warm_up
from timing import show


def main(home, checkout):
    release = copy_of_release(checkout, home)
    warm_up(home, release)
    warm_up(home)
    # In turns, so that a drift in the machine's speed counts for both.
    first = rocequiv_run(home / "before", release=release)
    now = mean([rocequiv_run(home / "now"), rocequiv_run(home / "now-again")])
    before = mean([first, rocequiv_run(home / "before-again", release=release)])
    files_before, megabytes_before = footprint(home / "before")
    files, megabytes = footprint(home / "now")
    cpu = f"{now.cpu:.0f} s against {before.cpu:.0f} s"
    met = [
        show(
            "wall time / the release's",
            now.seconds / before.seconds,
            at_most=0.75,
            detail=now.against(before),
        ),
        show("CPU time / the release's", now.cpu / before.cpu, detail=cpu),
        show("files and folders", files, at_most=5000, detail=f"the release leaves {files_before:,}"),
        show("size on disk", megabytes, unit=" MB", at_most=130, detail=f"against {megabytes_before:.0f} MB"),
        show("peak memory", now.gigabytes, unit=" GB", detail=f"against {before.gigabytes:.2f} GB"),
    ]
    return all(met)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    with tempfile.TemporaryDirectory() as temporary:
        raise SystemExit(not main(Path(temporary), sys.argv[1]))
