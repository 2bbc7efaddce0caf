import pytest
from figure_checks import compiles
from runs_to_draw import with_settings

from rocequiv.figures import LATEX_TABLES
from rocequiv.latex import write_latex


@pytest.mark.parametrize(("style", "layout"), [("longtable", "onecolumn"), ("tabular", "twocolumn")])
def test_the_tables_compile_and_fit_with_awkward_names(runs, tmp_path, style, layout):
    names = {"50%": "χ² & ΔP − τ, #1 ~ \\emph{x}", "_x": "[G²] S100β λ"}
    results = with_settings(runs.twelve, names=names, figures={"table_style": style})
    for name in LATEX_TABLES:
        write_latex(name, results, tmp_path / name)
    assert r"$\chi$² \& $\Delta$P" in (tmp_path / "measures.tex").read_text(encoding="utf-8")
    assert compiles([tmp_path / name for name in LATEX_TABLES], tmp_path, layout)
    log = (tmp_path / "paper.log").read_text(errors="replace")
    assert "Overfull \\hbox" not in log and "Float too large" not in log
