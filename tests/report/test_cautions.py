"""One run with several doubtful things in it: what its console says, and what its page says and hides."""

import html
import json
import re
import shlex
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from running import call

from rocequiv.report import write_report
from rocequiv.results import Results
from rocequiv.results.cautions import cautions_of

ROWS = 300


@pytest.fixture(scope="module")
def ward(once):
    return once("home-of-someone", run_ward)


def run_ward(folder):
    rng = np.random.default_rng(7)
    grade = rng.integers(0, 7, ROWS)
    poor = grade >= 3
    table = pd.DataFrame(
        {
            "id": [f"visit-{row}" for row in range(ROWS)],
            "patient": [f"patient-{max(row, 150)}" for row in range(ROWS)],
            "mRS": grade,
            "gappy": np.where(rng.random(ROWS) < 0.4, np.nan, rng.normal(size=ROWS) + 1.5 * poor),
            "plain": rng.normal(size=ROWS) + poor,
            "albumin": rng.normal(size=ROWS) - 2 * poor,
        }
    )
    table.to_csv(folder / "ward.csv", index=False)
    settings = {
        "input": {
            "candidates": str(folder / "ward.csv"),
            "columns": {"label": "mRS", "id": "id"},
            "positive": ">=3",
            "scores": {"gappy": "higher", "plain": "higher", "albumin": "higher"},
            "missing": "lowest",
        },
        "dependence": ["patient"],
        "tests": ["delong"],
        "inference": {"resamples": 20},
        "figures": {"draw": ["roc"], "formats": ["svg"]},
        "pairs_per_job": 100,
    }
    (folder / "ward.json").write_text(json.dumps(settings))
    command = ["run", "--config", folder / "ward.json", "-o", folder / "out", "-c", 1]
    call("rocequiv", *command)
    return SimpleNamespace(
        folder=folder,
        results=Results.open(folder / "out"),
        console=call("rocequiv", *command),  # no job runs this time, so no job can print a warning
        page=html.unescape((folder / "out/report.html").read_text(encoding="utf-8")),
    )


def on_one_line(text):
    return " ".join(re.sub(r"</?(bdi|code)\b[^>]*>", " ", text).split())


def test_the_console_and_the_page_give_every_caution(ward):
    cautions = cautions_of(ward.results)
    assert {"direction", "missing_scores", "few_units", "test"} <= {caution.kind for caution in cautions}
    for caution in cautions:
        assert on_one_line(caution.text) in on_one_line(ward.console)
        assert on_one_line(caution.text) in on_one_line(ward.page)


def test_a_class_that_unequal_weights_make_small_gets_a_caution(varied):
    results = Results(varied["sampled"].files, varied["sampled"].settings)
    assert "small_class" not in {caution.kind for caution in cautions_of(results)}
    heavy = Results(results.files, results.settings)
    weights = np.ones(len(results.labels))
    weights[np.flatnonzero(results.labels)[:2]] = 100
    heavy.rows = results.rows.assign(sampling_weight=weights)
    effective = weights[results.labels].sum() ** 2 / np.square(weights[results.labels]).sum()
    (text,) = [caution.text for caution in cautions_of(heavy) if caution.kind == "small_class"]
    assert f"the positives count for only {int(effective)}." in text
    assert "venkatraman" not in text


def test_a_reversed_score_is_given_with_its_value_and_the_setting_that_turns_it(ward):
    text = cautions_of(ward.results)[0].text
    assert f"Reversed, it would have {1 - ward.results.measures.at['albumin', 'auroc']:.3f}" in text
    assert text.endswith("\n  --set input.directions.albumin=lower")


def test_the_option_that_a_caution_gives_turns_the_score(ward):
    option = shlex.split(cautions_of(ward.results)[0].text.splitlines()[-1])
    output = call("rocequiv", "check", "--config", ward.folder / "ward.json", *option)
    assert re.search(r"lower.*albumin|albumin.*lower", output)


def test_the_page_holds_no_id_and_no_path(ward):
    assert not re.search(r"visit-\d|patient-\d", ward.page)
    assert ward.folder.name not in ward.page
    assert re.search(r"line \d+ of", ward.page)


def test_ids_are_shown_on_request(ward, tmp_path):
    results = Results(ward.results.files, ward.results.settings | {"report": {"ids": True}})
    write_report(results, tmp_path / "report.html", figures={}, about={})
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert re.search(r"visit-\d", page)
    assert "“patient-150” alone holds" in page


def test_an_outcome_given_as_a_bound_is_named_by_it(ward):
    assert "mRS ≥ 3" in ward.page
    assert "mRS < 3" in ward.page
    assert "3, 4, 5 and 1 more" not in ward.page
