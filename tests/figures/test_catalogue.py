import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from rocequiv import InputError
from rocequiv.figures import COMBINED_TABLE, LATEX_TABLES, FigureOptions, caption, figure_names
from rocequiv.plots.colours import group_colour

ROOT = Path(__file__).parents[2]
TESTS = ["antoch_paired", "antoch", "nbest", "delong"]


def test_names_options_and_colours_load_no_heavy_library():
    code = (
        "import sys, rocequiv.figures, rocequiv.plots.colours;"
        "print({'matplotlib', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_default_figures_always_come_first_and_once():
    assert figure_names([], TESTS) == ["ranks", "dendrogram", "proximity", "roc"]
    assert figure_names("tau", TESTS)[4:] == ["tau"]
    assert figure_names(["roc", "groups-nbest", "groups-nbest"], TESTS)[4:] == ["groups-nbest"]


def test_all_adds_the_talks_test_unless_it_leads_or_was_not_run():
    names = figure_names("all", TESTS)
    assert {"dendrogram_linear-antoch", "proximity-antoch", "classes-antoch", "groups-antoch"} < set(names)
    assert all(re.fullmatch(r"[\w-]+", name) for name in names)
    assert len({caption(name) for name in names}) == len(names) == 23
    for tests in (["antoch", "nbest"], ["delong"]):
        assert figure_names(["all"], tests) == [name for name in names if "-" not in name]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("dendogram", "Did you mean 'dendrogram'"),
        ("roc-antoch", "no figure 'roc-antoch'"),
        ("../roc", "no figure"),
        ("groups-", "needs the test"),
        ("groups-venkatraman", "needs the test 'venkatraman'"),
        ("groups-antoc", "Did you mean 'groups-antoch'"),
        ("tau-delong", "only antoch_paired and antoch"),
    ],
)
def test_a_wrong_name_is_explained(name, message):
    with pytest.raises(InputError, match=message):
        figure_names([name], TESTS)


def test_the_defaults_are_those_of_the_configuration():
    section = yaml.safe_load((ROOT / "config.yaml").read_bytes())["figures"]
    assert FigureOptions.from_config(section) == FigureOptions()
    given = FigureOptions.from_config(section | {"measures": ["pmi"], "pair": ["a", "b"], "width": 120})
    assert given == FigureOptions(width=120, measures=("pmi",), pair=("a", "b"))


@pytest.mark.parametrize(
    "section",
    [{"width": "wide"}, {"width": 60, "font_size": 12}, {"dpi": 0}, {"font_size": "8"}, {"pair": ["a", "a"]}],
)
def test_unusable_options_are_refused(section):
    with pytest.raises(InputError, match=f"figures.{next(iter(section))}"):
        FigureOptions.from_config(section)


def test_twelve_groups_have_twelve_colours():
    assert len({group_colour(group) for group in range(1, 13)}) == 12
    assert group_colour(13) == group_colour(1)
    with pytest.raises(InputError, match="from 1"):
        group_colour(0)


def test_the_manual_lists_every_figure_and_table():
    manual = (ROOT / "docs/figures.md").read_text(encoding="utf-8")
    names = [*figure_names("all", ["nbest"]), *LATEX_TABLES, COMBINED_TABLE]
    assert [name for name in names if f"| `{name}`" not in manual] == []
