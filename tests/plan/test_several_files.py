"""Whether several files are models or data sets."""

import numpy as np
import pandas as pd
import pytest
from saved_tables import save_table

from rocequiv._base.questions import Ambiguous
from rocequiv.plan.several_files import settings_for_files

RNG = np.random.default_rng(0)
ONE = pd.DataFrame(
    {"id": [f"c{row}" for row in range(40)], "label": RNG.permutation(40) % 2, "p": RNG.random(40)}
)
TWO = ONE.assign(p=RNG.random(40))
SORTED = ONE.sort_values("label").drop(columns="id")


@pytest.fixture
def decide(tmp_path):
    def decide(frames, **settings):
        paths = [str(save_table(frame, tmp_path / f"f{at}.csv")) for at, frame in enumerate(frames)]
        found = settings_for_files(paths, {"input": settings})
        return "datasets" if "study" in found else f"models of f{paths.index(found['input']['candidates'])}"

    return decide


@pytest.mark.parametrize(
    ("frames", "expected"),
    [
        ([ONE, TWO[::-1], TWO[2:]], "models of f0"),
        ([ONE, TWO.assign(label=TWO["label"] == 1)], "models of f0"),
        ([ONE.drop(columns="id"), TWO.drop(columns="id")], "models of f0"),
        ([ONE.sort_values("label"), TWO.sort_values("label")], "models of f0"),
        ([ONE.drop(columns="label"), TWO.drop(columns="label"), ONE.drop(columns="p")], "models of f2"),
        ([ONE[:20], TWO[20:]], "datasets"),
        ([ONE.drop(columns="id"), TWO.drop(columns="id")[::-1]], "datasets"),
        ([ONE.assign(id=range(40)), TWO[10:].assign(id=range(30))], "datasets"),
        ([ONE.rename(columns={"id": "w1"}).assign(w2="x")] * 2, "datasets"),
    ],
)
def test_what_the_cases_and_labels_show(decide, frames, expected):
    assert decide(frames) == expected


def test_files_without_labels_are_models_if_a_gold_list_gives_them(decide):
    assert decide([ONE.drop(columns="label"), TWO.drop(columns="label")], gold="labels.csv") == "models of f0"


@pytest.mark.parametrize(
    ("frames", "outcomes"),
    [
        ([ONE, TWO.assign(label=1 - TWO["label"])], ["models of f0", "datasets"]),
        (
            [ONE.assign(q=TWO["p"]), TWO.assign(label=1 - TWO["label"], q=ONE["p"])],
            ["datasets", "models of f0"],
        ),
        ([SORTED, SORTED], ["models of f0", "datasets"]),
        ([SORTED.assign(id=range(40))] * 2, ["models of f0", "datasets"]),
        ([ONE[:20], TWO[:20], TWO[20:]], ["datasets"]),
    ],
)
def test_an_unclear_case_is_a_question_that_each_answer_ends(decide, frames, outcomes):
    with pytest.raises(Ambiguous) as caught:
        decide(frames)
    answers = [answer.settings for answer in caught.value.questions[0].answers]
    keys = [{key.removeprefix("input."): value for key, value in answer.items()} for answer in answers]
    assert [decide(frames, **settings) for settings in keys] == outcomes
