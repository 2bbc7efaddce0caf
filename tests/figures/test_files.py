import re

import matplotlib
import pandas as pd
import pytest
from fontTools import subset

from rocequiv import InputError
from rocequiv.figures import COMBINED_TABLE, LATEX_TABLES, FigureOptions
from rocequiv.figures.drawing import write_figure
from rocequiv.latex import escape, latex_table, write_latex
from rocequiv.results import Results

FORMATS = ("pdf", "svg", "png", "tsv")
SMALL = FigureOptions(width="column", dpi=100)


def written(folder, name, results, formats=FORMATS, options=SMALL):
    write_figure(name, results, options, {kind: folder / f"figure.{kind}" for kind in formats})
    return {path.suffix[1:]: path.read_bytes() for path in folder.iterdir()}


@pytest.mark.parametrize("name", ["proximity", "roc"])
def test_bytes_depend_on_neither_the_date_nor_matplotlibrc_nor_other_formats(
    tmp_path, monkeypatch, runs, name
):
    first = written(tmp_path / "first", name, runs.two)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    habits = {"font.size": 20, "axes.grid": True, "savefig.bbox": "tight", "text.usetex": True}
    with matplotlib.rc_context(habits):
        assert written(tmp_path / "second", name, runs.two, FORMATS[::-1]) == first
        assert matplotlib.rcParams["font.size"] == 20
    assert first.keys() == set(FORMATS)


def test_files_have_the_exact_width_and_carry_their_font(tmp_path, runs):
    files = written(tmp_path, "auroc", runs.twelve, options=FigureOptions(font="dejavu serif", dpi=254))
    assert float(re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", files["pdf"])[1]) == pytest.approx(85 / 25.4 * 72)
    assert int.from_bytes(files["png"][16:20]) == 850
    assert b"/FontFile2" in files["pdf"] and b"DejaVuSerif" in files["pdf"] and b"/Type3" not in files["pdf"]
    assert "GPOS" not in subset.Options().drop_tables  # the caller's own font subsetting is as it was
    assert b"<text" not in files["svg"] and b"<b>" not in files["svg"]


def test_an_unknown_font_or_format_is_refused(tmp_path, runs):
    with pytest.raises(InputError, match=r"'DejaVu Snas' is not installed\. Did you mean 'DejaVu Sans'"):
        written(tmp_path, "roc", runs.two, options=FigureOptions(font="DejaVu Snas"))
    with pytest.raises(InputError, match="not as 'gif'"):
        written(tmp_path, "roc", runs.two, ["png", "gif"])
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("<b>x</b>", r"\textless{}b\textgreater{}x\textless{}/b\textgreater{}"),
        ("$a_{$", r"\$a\_\allowbreak{}\{\$"),
        ("50%", r"50\%"),
        ("=A1 ../up _x příliš", r"=A1 ../up \_x příliš"),
        ("[1]--*\n\\a", r"{[}1{]}-{}-{}{*} \textbackslash{}a"),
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
    pmi, (auroc, low, high, precision) = "pmi", results.measures.iloc[0, :4]
    expected = [pmi, f"{auroc:.3f}", f"({low:.3f}, {high:.3f})", f"{precision:.3f}", "1", "1"]
    assert body(latex_table("measures.tex", results))[0] == expected
    assert body(latex_table("n_best.tex", results))[0][:2] == [
        pmi,
        f"{results.n_best.iloc[-1]['precision']:.3f}",
    ]
    rough = results.operating_points.query("measure == 'pmi' and point == 'rough_translation'").iloc[0]
    threshold, rate = body(latex_table("operating_points.tex", results))[0][1:3]
    assert (threshold, rate) == (rf"${{\geq}}\,{{{rough['threshold']:.4g}}}$", f"{rough['curve_tpr']:.3f}")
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
