import os
import shutil
import subprocess

import pytest

from rocequiv.latex import LATEX_TABLES, write_latex


def test_the_tables_compile_with_awkward_names(runs, tmp_path):
    if not shutil.which("pdflatex"):
        (pytest.fail if "CI" in os.environ else pytest.skip)("pdflatex is not on PATH")
    for name in LATEX_TABLES:
        write_latex(name, runs.twelve, tmp_path / name)
    body = "".join(rf"\input{{{name}}}" for name in LATEX_TABLES)
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage[T1]{fontenc}\usepackage{array,booktabs,longtable}"
        rf"\begin{{document}}{body}\end{{document}}"
    )
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0, done.stdout
    assert (tmp_path / "paper.pdf").read_bytes().startswith(b"%PDF")
