"""What a reader would see wrong in a figure, and whether LaTeX tables compile."""

import os
import shutil
import subprocess
from itertools import combinations

import numpy as np
import pytest
from matplotlib.text import Text


def rendered(figure):
    """Each text that a renderer is given, as a reader sees it, with its box."""
    found = []
    draw = Text.draw

    def record(text, renderer):
        if text.get_visible() and text.get_text().strip():
            found.append((text.get_text().replace(r"\$", "$"), text.get_window_extent(renderer), text))
        draw(text, renderer)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Text, "draw", record)
        figure.draw_without_rendering()
    return found


def layout_faults(figure):
    """Texts that leave the figure, or lie on another text or on a panel that is not theirs."""
    texts = rendered(figure)
    # A box has room for accents and descenders, which rows of names may share.
    boxes = [
        (words, box.padded(-0.06 * text.get_size() * figure.dpi / 72), text) for words, box, text in texts
    ]
    faults = [
        f"clipped: {w}" for w, box, _ in boxes if figure.bbox.padded(0.01).count_contains(box.corners()) < 4
    ]
    corners = np.array([box.extents for _, box, _ in boxes])
    before = (corners[:, None, :2] < corners[None, :, 2:]).all(axis=2)
    faults += [f"{boxes[i][0]} on {boxes[j][0]}" for i, j in np.argwhere(np.triu(before & before.T, 1))]
    panels = [ax for ax in figure.axes if ax.axison]
    for ax in panels:
        faults += [f"{w} on a panel" for w, box, t in boxes if t not in ax.texts and box.overlaps(ax.bbox)]
    faults += ["a panel on another" for a, b in combinations(panels, 2) if a.bbox.overlaps(b.bbox)]
    return faults + ["a collapsed panel" for ax in panels if min(ax.bbox.size) * 72 / figure.dpi < 2]


def require_program(name):
    if not shutil.which(name):
        (pytest.fail if "CI" in os.environ else pytest.skip)(f"{name} is not on PATH")


def compiles(tables, folder, layout="onecolumn"):
    require_program("pdflatex")
    body = "".join(table.read_text(encoding="utf-8") for table in tables)
    (folder / "paper.tex").write_text(
        rf"\documentclass[{layout}]{{article}}"
        r"\usepackage[T1]{fontenc}\usepackage{array,booktabs,longtable}"
        f"\\begin{{document}}\n{body}\\end{{document}}",
        encoding="utf-8",
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    return (folder / "paper.pdf").read_bytes().startswith(b"%PDF")
