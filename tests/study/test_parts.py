"""Folds, tasks and classes of one table as the data sets of a study."""

import numpy as np
import pandas as pd
import pytest
import running
from running import call, settings
from scipy import special
from sklearn.metrics import roc_auc_score

from rocequiv._base.errors import InputError
from rocequiv.plan import Plan, plan_of
from rocequiv.results import Results
from rocequiv.results.cautions import cautions_of
from rocequiv.study import Study

QUICK = [*settings("study.reports=false", "tests=[delong]", measures=None), "-c", 1]


def folds_on_their_own_scales():
    """A is the better in each fold, but each fold shifts its scores. The last fold has one positive."""
    rng = np.random.default_rng(0)
    fold = np.repeat([1, 2, 3, 4], [40, 40, 40, 6])
    label = np.arange(len(fold)) % 2
    label[-4:] = 0
    noise = rng.normal(size=(2, len(fold)))
    scores = {"A": 2.4 * label + noise[0] + 6 * fold, "B": 1.2 * label + noise[1]}
    return pd.DataFrame({"fold": fold, "label": label, **scores}).round(4)


def three_classes():
    rng = np.random.default_rng(1)
    truth = np.arange(150) % 3
    table = pd.DataFrame({"truth": np.take(["cat", "dog", "fox"], truth)})
    for model, lifts in {"big": [2.5, 2.5, 2.5], "small": [2.5, 2.5, 0.3]}.items():
        probabilities = special.softmax(rng.normal(size=(150, 3)) + np.eye(3)[truth] * lifts, axis=1)
        table[[f"{model}_{name}" for name in ("cat", "dog", "fox")]] = probabilities
    return table


def test_a_run_says_that_pooling_reverses_the_order_and_the_split_gives_the_mean(tmp_path):
    table = folds_on_their_own_scales()
    running.write(table, tmp_path / "folds.tsv")
    call("rocequiv", "run", "folds.tsv", *QUICK, "-o", "pooled", cwd=tmp_path)
    pooled = Results.open(tmp_path / "pooled")
    (caution,) = [each for each in cautions_of(pooled) if each.kind == "folds"]
    assert pooled.measures.index[0] == "B"
    advised = caution.text.partition("add ")[2].removesuffix(" to the command.").split()

    output = call("rocequiv", "run", "folds.tsv", *QUICK, *advised, cwd=tmp_path)
    study = Study.open(tmp_path / "results")
    folds = [rows for number, rows in table.groupby("fold") if number < 4]
    for name in "AB":
        expected = np.mean([roc_auc_score(rows["label"], rows[name]) for rows in folds])
        assert study.standings().at[name, "mean_value"] == pytest.approx(expected)
    assert study.datasets == ["1", "2", "3"] and study.recommended == "A"
    assert "fold 4 is left out. It has 1 positive and 5 negative rows" in " ".join(output.split())
    assert study.pairs["p_value"].isna().all() and study.measures["top_group_new"].isna().all()
    assert study.pairs["here_p_value"].notna().all() and not study.facts["shared"]


def test_several_classes_give_the_macro_average_and_where_the_models_differ(tmp_path):
    table = three_classes()
    running.write(table, tmp_path / "pets.tsv")
    output = call("rocequiv", "run", "pets.tsv", *QUICK, cwd=tmp_path)
    study = Study.open(tmp_path / "results")
    for model in ("big", "small"):
        expected = roc_auc_score(table["truth"], table.filter(like=model), multi_class="ovr")
        assert study.standings().at[model, "mean_value"] == pytest.approx(expected)
    assert "it is ahead of small in fox" in " ".join(output.split())
    assert study.facts["shared"] == {"cat": 1, "dog": 1, "fox": 1}
    errors = study.between("big", "small")["standard_error"]
    assert study.against("big").at["small", "here_standard_error"] == pytest.approx(errors.mean())


def test_tasks_with_one_scorer_give_its_mean(tmp_path):
    rng = np.random.default_rng(2)
    label = rng.integers(0, 2, 120)
    table = pd.DataFrame(
        {"task": np.repeat(["a/b", "A/B"], 60), "patient_id": [f"p{n % 60}" for n in range(120)]}
    )
    table = table.assign(label=label, prob=special.expit(1.5 * label + rng.normal(size=120)))
    running.write(table, tmp_path / "tasks.tsv")
    output = call("rocequiv", "run", "tasks.tsv", *QUICK, "--set", "study.split=task", cwd=tmp_path)
    mean = np.mean([roc_auc_score(rows["label"], rows["prob"]) for _, rows in table.groupby("task")])
    assert f"its mean AUROC over these 2 tasks is {mean:.3f}" in " ".join(output.split())
    study = Study.open(tmp_path / "results")
    assert study.facts["shared"] == {"a/b": 1, "A/B": 1} and study.pairs.empty
    assert {path.stem for path in (tmp_path / "results/figures").iterdir()} == {"settings"}


@pytest.fixture
def planned(tmp_path):
    def plan(table, reading=(), **study):
        path = running.write(table, tmp_path / "table.tsv")
        return plan_of({"input": {"candidates": str(path), **dict(reading)}, "study": study})

    return plan


def test_folds_and_classes_combine_and_one_class_is_a_plain_run(planned):
    table = three_classes().assign(fold=np.arange(150) // 75 + 1)
    names = [analysis.dataset for analysis in planned(table, split="fold").analyses]
    assert names == [f"{fold},{name}" for fold in (1, 2) for name in ("cat", "dog", "fox")]
    assert isinstance(planned(table, {"positive": "dog"}), Plan)


@pytest.mark.parametrize(
    ("study", "message"),
    [
        ({"split": "flod"}, "flod"),
        ({"split": "A"}, "126 parts of only a few rows"),
        ({"split": "fold", "vary": {"input.where.fold": [1, 2]}}, "both choose rows by 'fold'"),
        ({"split": "fold", "overrides": {"9": {"seed": 1}}}, "there is no data set '9'"),
    ],
)
def test_a_bad_split_names_its_cause(planned, study, message):
    with pytest.raises(InputError, match=message):
        planned(folds_on_their_own_scales(), **study)
