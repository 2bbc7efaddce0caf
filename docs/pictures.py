"""Draws the manual's pictures from the example, small enough for a repository."""

import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

PICTURES = {"dendrogram": [], "ranks": [], "heat_map": ["--preset", "study"]}

with tempfile.TemporaryDirectory() as temporary:
    for name, arguments in PICTURES.items():
        folder = Path(temporary, str(len(arguments)))
        quick = ["--set", "figures.dpi=150", "--set", "pairs_per_job=auto"]
        subprocess.run(
            [sys.executable, "-m", "rocequiv", "run", "-o", folder, *arguments, *quick], check=True
        )
        picture = Image.open(folder / "figures" / f"{name}.png").convert("RGB").quantize(256)
        picture.save(Path(__file__).parent / "images" / f"{name}.png", optimize=True)
