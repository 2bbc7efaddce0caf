import copy

from figure_checks import compiles

from rocequiv.figures import LATEX_TABLES
from rocequiv.latex import write_latex


def test_the_tables_compile_with_awkward_names(runs, tmp_path):
    results = copy.copy(runs.twelve)
    renamed = {"50%": "χ² & ΔP − τ, #1 ~ \\emph{x}", "_x": "[G²]"}
    results.settings = {**results.settings, "names": renamed}
    for name in LATEX_TABLES:
        write_latex(name, results, tmp_path / name)
    assert r"$\chi$² \& $\Delta$P" in (tmp_path / "ranks.tex").read_text(encoding="utf-8")
    assert compiles([tmp_path / name for name in LATEX_TABLES], tmp_path)
