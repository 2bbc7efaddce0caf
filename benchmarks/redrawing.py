"""Redrawing all the example's figures, tables and its report, against the run of `make paper`."""

import tempfile
from pathlib import Path

from commands import CORES, python, rocequiv_run
from timing import show

from rocequiv._base.files import read_json


def main(home):
    paper = rocequiv_run(home / "paper", "--preset", "paper")
    redrawn = python("-m", "rocequiv", "draw", home / "paper", "-o", home / "redrawn", "-c", CORES)
    before, after = (read_json(home / name / "provenance.json")["checksums"] for name in ("paper", "redrawn"))
    differing = sorted(name for name in before.keys() | after.keys() if before.get(name) != after.get(name))
    return all(
        [
            show(
                "draw / make paper, CPU time",
                redrawn.cpu / paper.cpu,
                at_most=0.2,
                detail=f"{redrawn.cpu:.1f} s against {paper.cpu:.1f} s",
            ),
            show("draw, files whose bytes differ", len(differing), at_most=0, detail=" ".join(differing)),
        ]
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        raise SystemExit(not main(Path(temporary)))
