"""Scores by glob, ordered levels, one column per class, and columns that only look like scores."""

import numpy as np
import pandas as pd
import pytest
from made_up_tables import areas, markers
from sklearn.metrics import roc_auc_score

from rocequiv.tables import TableOptions, peek, read_candidates, read_gold

COUNTS = "".join(f"take,a,n{n},{n + 2},50,60,70,9000,{n % 2},{n / 7}\n" for n in range(8))
TRIGRAMS = "w1,w2,w3,f,f1,f2,f3,N,label,lm\n" + COUNTS


def test_globs_choose_scores_and_a_name_overrides_them(read, refusal):
    text = "label,p_a,p_b,p_note,age\n1,0.1,0.2,x,30\n0,0.3,0.4,y,40\n"
    assert read(text, scores="p_*").directions == {"p_a": "higher", "p_b": "higher"}
    assert read(text, scores={"p_*": "lower", "p_b": "higher"}).directions == {
        "p_a": "lower",
        "p_b": "higher",
    }
    assert "no column of numbers matches 'q*'" in refusal(text, scores=["q*"])


def test_directions_select_no_columns(read):
    table = markers().assign(p=lambda rows: -rows["alpha"])
    expected = {"alpha": "higher", "beta": "higher", "p": "lower"}
    assert read(table.to_csv(index=False), directions={"P": "lower"}).directions == expected
    assert read(table.to_csv(index=False), directions="from_data").directions == expected
    declared = read(table.to_csv(index=False), directions="from_data", scores={"p": "higher", "beta": None})
    assert declared.directions == {"beta": "higher", "p": "higher"}


def test_text_with_levels_is_a_score(read, refusal, tmp_path):
    table = markers()
    levels = ["low", "medium", "high"]
    table["risk"] = pd.cut(table.pop("alpha"), [-9, 0, 1.5, 9], labels=levels)
    expected = roc_auc_score(table["label"], table["risk"].cat.codes)
    assert areas(read(table.to_csv(index=False), levels={"risk": levels}))["risk"] == expected
    table.to_parquet(tmp_path / "table.parquet")
    assert areas(read_candidates(tmp_path / "table.parquet"))["risk"] == expected
    assert "found 'medium'" in refusal(table.to_csv(index=False), levels={"risk": ["low", "high"]})


def class_scores(pattern, classes):
    rng = np.random.default_rng(0)
    truth = rng.integers(0, len(classes), 90)
    table = pd.DataFrame({"truth": np.array(classes)[truth]})
    for scorer in ("m1", "m2"):
        logits = rng.normal(size=(90, len(classes))) + 2 * np.eye(len(classes))[truth]
        for at, name in enumerate(classes):
            table[pattern.format(scorer=scorer, name=name)] = logits[:, at]
    return table


@pytest.mark.parametrize(
    ("pattern", "classes"),
    [
        ("{scorer}_{name}", ["A", "B", "C"]),
        ("{name}.{scorer}", ["cat", "dog", "fox", "owl"]),
        ("{scorer}_{name}", ["0", "1", "2"]),
        ("{scorer} ({name})", ["yes", "not sure", "no"]),
    ],
)
def test_a_class_takes_its_own_columns(pattern, classes, read, save):
    table = class_scores(pattern, classes)
    layout = peek(save(table.to_csv(index=False)))
    assert layout.classes == tuple(classes) and list(layout.scores) == ["m1", "m2"]
    found = read(table.to_csv(index=False), positive=classes[1])
    is_positive = table["truth"] == classes[1]
    for scorer, area in areas(found).items():
        assert area == roc_auc_score(is_positive, table[pattern.format(scorer=scorer, name=classes[1])])
    assert not found.summary.warnings


def test_class_columns_may_be_named_chosen_or_denied(read, refusal):
    text = class_scores("P{name}by{scorer}", ["A", "B", "C"]).to_csv(index=False)
    given = {"class_columns": "P{class}by{scorer}", "positive": "A"}
    assert list(read(text, **given).scores) == ["m1", "m2"]
    assert list(read(text, **given, scores=["m2"]).scores) == ["m2"]
    assert "must be one of them" in refusal(text, **given | {"positive": ["A", "B"]})
    plain = class_scores("{scorer}_{name}", ["A", "B", "C"]).to_csv(index=False)
    assert len(read(plain, class_columns=False, positive="A").directions) == 6


def test_a_class_takes_its_own_columns_also_without_a_label_column(read):
    table = class_scores("{scorer}_{name}", ["A", "B", "C"]).drop(columns="truth")
    found = read(table.to_csv(index=False), positive="B", scores=["m2"])
    assert sorted(found.scores["m2"]) == sorted(table["m2_B"])


def test_numbered_models_are_no_classes(read):
    table = markers().rename(columns={"alpha": "model_0", "beta": "model_1"})
    assert len(read(table.assign(model_2=table["model_0"] ** 3).to_csv(index=False)).directions) == 3
    seeds = {f"{model}_{seed}": np.arange(3000) / (seed + 7) for model in ("rf", "svm") for seed in range(3)}
    sorted_by_label = pd.DataFrame({"label": np.arange(3000) // 1500, **seeds})
    assert len(read(sorted_by_label.to_csv(index=False)).directions) == 6


def test_three_words_need_the_users_own_scores(read, refusal):
    assert "built-in measures are for two words" in refusal(TRIGRAMS)
    found = read(TRIGRAMS, scores=["lm"])
    assert list(found.frame) == ["expression", "label"] and found.frame["expression"][0] == "take a n0"


@pytest.mark.parametrize(
    "header", ["lemma,f,f1,f2,N", "Lemma (tagger),Observed,In the corpus,Expected,Score"]
)
def test_one_nodes_collocates_match_a_list_of_words(header, read, save):
    text = header + "\n" + "".join(f"{word},{n + 2},40,{50 + n},9000\n" for n, word in enumerate("pqrs"))
    found = read(text, gold=read_gold(save("p\nr\n", "gold.txt"), any_length=True))
    assert found.frame["label"].tolist() == [1, 0, 1, 0] and ("f" in found.frame) == ("f1" in header)


def test_one_column_cannot_be_both_scorer_and_score(refusal):
    assert "given twice" in refusal("id,a,label\nx,1,1\n", long={"scorer": "a", "score": "a"})


def test_sampling_weights_are_read_and_are_no_counts(read, refusal, save):
    table = markers(40).assign(w=np.linspace(1, 4.5, 40))
    found = read(table.to_csv(index=False), sampling_weight="w")
    expected = roc_auc_score(table["label"], table["alpha"], sample_weight=table["w"])
    assert areas(found)["alpha"] == pytest.approx(expected) and "w" not in found.scores
    assert peek(save(table.to_csv(index=False)), TableOptions(sampling_weight="w")).has_sampling_weights
    assert "input.sampling_weight" in refusal(table.to_csv(index=False), weight="w")
    for bad in (0, -1, np.nan, np.inf, 1e-12):
        table.loc[3, "w"] = bad
        assert "line 5, column 'w'" in refusal(table.to_csv(index=False), sampling_weight="w")
