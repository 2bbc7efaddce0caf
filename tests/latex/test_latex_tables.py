import re

import pandas as pd
import pytest
from runs_to_draw import with_settings

from rocequiv import InputError
from rocequiv.figures import COMBINED_TABLE, LATEX_TABLES
from rocequiv.latex import latex_table, write_latex
from rocequiv.latex.table import Table
from rocequiv.latex.typeset import escape, threshold
from rocequiv.results import Results


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("<b>x</b>", r"\textless{}b\textgreater{}x\textless{}/b\textgreater{}"),
        ("$a_{$", r"\$a\_\allowbreak{}\{\$"),
        ("50%", r"50\%"),
        ("=A1 ../up _x příliš", r"=A1 ../up \_x příliš"),
        ("[1]--*\n\\a", r"{[}1{]}-{}-{}{*} \textbackslash{}a"),
        ("S100β, Δx", r"S100$\beta$,{} $\Delta$x"),
        ("δείκτης", "δείκτης"),
        ("می\u200cشود", "می\u200cشود"),
        ("x" * 13, "x" * 12 + r"\allowbreak{}x"),
    ],
)
def test_latex_prints_names_as_typed(text, latex):
    assert escape(text) == latex


def body(table):
    return [
        line.removesuffix(r" \\").split(" & ") for line in table.split("\\endfoot\n")[1].splitlines()[:-2]
    ]


@pytest.mark.parametrize("name", LATEX_TABLES)
def test_tables_are_well_formed_and_hold_no_raw_name(tmp_path, runs, name):
    write_latex(name, runs.twelve, tmp_path / name)
    table = (tmp_path / name).read_text(encoding="utf-8")
    bare = re.sub(r"\\.", "", table.split("\n", 1)[1])
    assert bare.count("{") == bare.count("}") and bare.count("$") % 2 == 0
    assert not re.search("[%_<#]", bare)
    assert r"\begin{longtable}" in table and r"\endhead" in table and "příliš" in table
    assert len({len(row) for row in body(table) if len(row) > 1}) == 1


def test_tables_hold_the_runs_numbers(runs):
    results = runs.two
    auroc, low, high, precision = results.measures.iloc[0, :4]
    expected = ["pmi", f"{auroc:.3f}", f"({low:.3f}, {high:.3f})", f"{precision:.3f}", "1", "1"]
    assert body(latex_table("measures.tex", results))[0] == expected
    assert body(latex_table("n_best.tex", results))[0][:2] == [
        "pmi",
        f"{results.n_best.iloc[-1]['precision']:.3f}",
    ]
    rough = results.operating_points.query("measure == 'pmi' and point == 'rough_translation'").iloc[0]
    shown, rate = body(latex_table("operating_points.tex", results))[0][1:3]
    assert (shown, rate) == (rf"${{\geq}}\,{{{rough['threshold']:.4g}}}$", f"{rough['curve_tpr']:.3f}")
    cells = body(latex_table("pairs.tex", results))[1][2:]
    for cell, log10_p in zip(cells, results.comparison.pairs["log10_p"], strict=True):
        mantissa, exponent = map(int, re.fullmatch(r"\$(\d)\{\\cdot\}10\^\{(-\d+)\}\$", cell).groups())
        assert abs(10 ** (log10_p - exponent) - mantissa) <= 0.5


def test_every_measure_is_in_one_class(runs):
    rows = body(latex_table("classes.tex", runs.twelve))
    assert sorted([rows[0][2], *rows[0][4].split("; ")]) == sorted(map(escape, runs.awkward[:3]))
    assert [int(row[0]) for row in rows] == sorted(set(runs.twelve.clustering().table["class"]))


def test_the_combined_table_needs_a_combined_classifier(runs):
    results = Results(runs.two.files, runs.two.settings)
    with pytest.raises(InputError, match=r"combine\.enabled"):
        latex_table(COMBINED_TABLE, results)
    columns = {"auroc": 0.8, "average_precision": 0.6, "auroc_low": 0.7, "auroc_high": 0.9}
    results.combined = pd.DataFrame([{"model": "combined", **columns}])
    assert body(latex_table(COMBINED_TABLE, results)) == [
        ["combined", "0.800", "(0.700, 0.900)", "0.600", "--"]
    ]


def test_a_large_threshold_is_written_in_full():
    assert threshold(">=", 17123.4) == r"${\geq}\,{17{,}123}$"


def test_near_identical_measures_share_a_row_and_the_recommended_one_is_bold(runs):
    rows = body(latex_table("ranks.tex", runs.twelve))
    assert len(rows) == 10
    assert [row[0] for row in rows if "textbf" in row[0]] == [
        rf"\textbf{{{escape(runs.twelve.recommendation().recommended)}}} (+2)"
    ]


@pytest.mark.parametrize("name", LATEX_TABLES)
def test_both_styles_hold_the_same_rows_and_no_test_is_called_by_its_id(runs, name):
    long = latex_table(name, runs.twelve)
    floating = latex_table(name, with_settings(runs.twelve, figures={"table_style": "tabular"}))
    parts = re.findall(r"\\midrule\n(.*?)\\bottomrule", floating, re.DOTALL)
    assert [line.removesuffix(r" \\").split(" & ") for line in "".join(parts).splitlines()] == body(long)
    assert "longtable" not in floating
    assert "antoch" not in long


def test_a_long_table_becomes_several_floats_under_one_number():
    table = Table("long", "Caption.", "l", [["Name"]], [[f"row {number}"] for number in range(100)])
    text = table.as_latex({"figures": {"table_style": "tabular"}})
    assert text.count(r"\begin{table*}") == 3
    assert text.count(r"\caption") == 1
    assert text.count("(continued)") == 2
