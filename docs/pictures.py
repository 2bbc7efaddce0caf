"""Draws the manual's pictures from the example, small enough for a repository."""

import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

# The figures to take from each run, with that run's arguments.
RUNS = {
    "example": (["dendrogram", "ranks"], []),
    "study": (["heat_map"], ["--preset", "study"]),
}
SETTINGS = ["--set", "figures.dpi=150", "--set", "figures.formats=[png]", "--set", "pairs_per_job=auto"]

with tempfile.TemporaryDirectory() as temporary:
    for run, (figures, arguments) in RUNS.items():
        folder = Path(temporary, run)
        subprocess.run(
            [sys.executable, "-m", "rocequiv", "run", "-o", folder, *arguments, *SETTINGS], check=True
        )
        for name in figures:
            picture = Image.open(folder / "figures" / f"{name}.png").quantize(256)
            picture.save(Path(__file__).parent / "images" / f"{name}.png", optimize=True)
