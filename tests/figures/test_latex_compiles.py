import copy
import os
import shutil
import subprocess

import pytest

from rocequiv.latex import LATEX_TABLES, write_latex


def test_the_tables_compile_with_awkward_names(runs, tmp_path):
    if not shutil.which("pdflatex"):
        (pytest.fail if "CI" in os.environ else pytest.skip)("pdflatex is not on PATH")
    results = copy.copy(runs.twelve)
    renamed = {"50%": "χ² & ΔP − τ, #1 ~ \\emph{x}", "_x": "[G²]"}
    results.settings = {**results.settings, "names": renamed}
    for name in LATEX_TABLES:
        write_latex(name, results, tmp_path / name)
    assert r"$\chi$² \& $\Delta$P" in (tmp_path / "ranks.tex").read_text(encoding="utf-8")
    body = "".join(rf"\input{{{name}}}" for name in LATEX_TABLES)
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{array,booktabs,longtable}"
        rf"\begin{{document}}{body}\end{{document}}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    assert (tmp_path / "paper.pdf").read_bytes().startswith(b"%PDF")
