"""A study's figures and LaTeX."""

import copy
import tarfile

import pandas as pd
import pytest
from figure_checks import compiles, layout_faults
from running import ROOT, read

from rocequiv.figures import FigureOptions
from rocequiv.figures.canvas import NothingToDraw
from rocequiv.figures.study import draw_study_figure
from rocequiv.report.study import present_study
from rocequiv.study import Study
from rocequiv.study.names import STUDY_FIGURES, STUDY_LATEX

LOOKS = [FigureOptions(), FigureOptions(width="column", palette="grey"), FigureOptions(width="page")]


@pytest.mark.parametrize("options", LOOKS)
@pytest.mark.parametrize("name", STUDY_FIGURES)
def test_no_label_is_clipped_or_overlaps(study, name, options):
    figure, numbers = draw_study_figure(name, Study.open(study.folder), options)
    assert layout_faults(figure) == [] and len(numbers) >= 4


def test_the_heat_map_has_numbers_and_its_scale_reaches_the_largest_loss(study):
    figure, numbers = draw_study_figure("heat_map", Study.open(study.folder), FigureOptions())
    ax = figure.axes[0]
    assert {f"{value:.3f}" for value in numbers["value"]} <= {text.get_text() for text in ax.texts}
    assert ax.images[0].norm.vmax == numbers["loss"].max()


def test_lines_join_only_values_that_have_an_order(study, pooled):
    def dashes(found):
        figure, _ = draw_study_figure("settings", found, FigureOptions())
        return {line.get_linestyle() for line in figure.axes[0].lines}

    assert "None" not in dashes(Study.open(study.folder))
    assert dashes(pooled("first", "capitals")) == {"None"}


def test_the_breakdown_holds_each_analysis_s_own(study):
    gathered = Study.open(study.folder).breakdown
    own = read(study.folder / "analyses/007,f=ge1/breakdown.tsv")
    rows = gathered[gathered["analysis"] == "007,f=ge1"]
    assert list(gathered)[:2] == ["analysis", "dataset"] and set(rows["dataset"]) == {"007"}
    assert rows["value"].tolist() == pytest.approx(own["value"].tolist()) and len(own)


def test_an_empty_breakdown_is_not_drawn(shelf):
    with pytest.raises(NothingToDraw):
        draw_study_figure("breakdown", Study.open(shelf.folder), FigureOptions())
    assert not list(shelf.folder.glob("figures/breakdown.*"))


def test_bars_join_only_measures_of_which_none_beats_another(study):
    found = copy.copy(Study.open(study.folder))
    rejected = [("a", "c"), ("a", "d"), ("e", "b"), ("a", "e")]
    found.pairs = pd.DataFrame(rejected, columns=["a", "b"]).assign(criterion="auroc", p_value=0.001)
    assert found.undivided(list("abcde")) == [(0, 1), (1, 3), (2, 4)]


def test_the_tables_compile(study, tmp_path):
    assert compiles([study.folder / "tables" / name for name in STUDY_LATEX], tmp_path)


def test_drawing_from_the_published_tables_gives_the_workflow_s_bytes(study, tmp_path):
    files = present_study(Study.open(study.folder), tmp_path)
    assert {"report.html", "figures/heat_map.svg", "tables/study_pairs.tex"} < files.keys()
    assert [
        name for name, path in files.items() if path.read_bytes() != (study.folder / name).read_bytes()
    ] == []


def test_the_study_of_an_earlier_release_gets_today_s_advice_and_keeps_its_numbers(tmp_path):
    with tarfile.open(ROOT / "tests/released/version2/stored.tar.xz") as stored:
        stored.extractall(tmp_path, filter="data")
    earlier = Study.open(tmp_path / "study")
    stored_pairs = read(tmp_path / "study/study_pairs.tsv")
    pd.testing.assert_frame_equal(earlier.pairs[list(stored_pairs)], stored_pairs, check_dtype=False)
    assert earlier.standings().at[earlier.recommended, "top_group"]
    assert "figures/forest.tsv" in present_study(earlier, tmp_path / "drawn")
