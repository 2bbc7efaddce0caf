"""One file of predictions for each model, and labels in a file of their own."""

import json

import numpy as np
import pandas as pd
import pytest
import running
from saved_tables import WRITERS, save_table
from sklearn.metrics import roc_auc_score

from rocequiv._base.errors import InputError
from rocequiv._base.questions import Ambiguous
from rocequiv.inputs.file_names import file_names
from rocequiv.inputs.intake import layout_of, take_table
from rocequiv.inputs.score_files import ScoreFiles
from rocequiv.tables import TableOptions


@pytest.fixture
def wide():
    rng = np.random.default_rng(0)
    labels = rng.permutation(np.arange(40) % 2)
    scores = {name: (1 / (1 + np.exp(rng.normal(1 - 2 * labels, 1.5)))).round(6) for name in ("svm", "tree")}
    return pd.DataFrame({"id": [f"c{row:02}" for row in range(40)], "label": labels} | scores)


@pytest.fixture
def take(tmp_path):
    """Save frames under their names, and read the first with the others as score files."""

    def take(frames, gold=None, **settings):
        first, *others = [save_table(frame, tmp_path / name) for name, frame in frames.items()]
        options = TableOptions(**settings)
        found = take_table(first, options, gold, None, others)
        planned = layout_of(first, ScoreFiles(others, options, first), False)
        assert list(planned.scores) == list(found.candidates.scores)
        return found

    return take


def model(wide, name, columns=("id", "label")):
    return wide[list(columns)].assign(y_prob=wide[name])


def shuffled(frame):
    return frame.sample(frac=1, random_state=1)


def areas(found):
    labels = found.candidates.frame["label"]
    return {name: roc_auc_score(labels, values) for name, values in found.candidates.scores.items()}


@pytest.fixture
def expected(wide):
    return {name: roc_auc_score(wide["label"], wide[name]) for name in ("svm", "tree")}


@pytest.mark.parametrize(
    "settings", [{}, {"scores": ["y_prob"]}, {"scores": ["svm", "tree"]}, {"scores": "y_pro*"}]
)
def test_scorers_are_named_after_their_files_and_a_thresholded_copy_is_none(wide, take, expected, settings):
    files = {f"{name}.csv": model(wide, name).assign(y_pred=(wide[name] > 0.5) * 1) for name in expected}
    files["tree.csv"] = shuffled(files["tree.csv"])
    assert areas(take(files, **settings)) == expected


def test_a_direction_for_the_column_holds_for_every_model(wide, take):
    files = {f"{name}.csv": model(wide, name) for name in ("svm", "tree")}
    assert take(files, scores={"y_prob": "lower"}).candidates.directions == {"svm": "lower", "tree": "lower"}
    assert take(files, directions={"*": "higher", "tree": "lower"}).candidates.directions["tree"] == "lower"


def test_a_column_that_is_equal_within_rounding_describes_the_case(wide, take, expected):
    value = np.random.default_rng(1).normal(size=40)
    files = {
        "svm.csv": model(wide, "svm").assign(value=value),
        "tree.csv": shuffled(model(wide, "tree").assign(value=value.round(5))),
    }
    assert areas(take(files)) == expected
    assert list(areas(take(files, scores=["value", "y_prob"]))) == ["svm", "tree", "value"]


def test_several_scores_in_each_file_are_a_question_that_each_answer_ends(wide, take):
    files = {f"{name}.csv": model(wide, name).assign(margin=wide[name] ** 3) for name in ("svm", "tree")}
    with pytest.raises(Ambiguous) as caught:
        take(files)
    choices = [answer.settings["input.scores"] for answer in caught.value.questions[0].answers]
    assert choices == [["y_prob"], ["margin"], ["y_prob", "margin"]]
    assert [len(areas(take(files, scores=choice))) for choice in choices] == [2, 2, 4]


def test_a_file_that_gives_nothing_is_an_error(wide, take):
    files = {"svm.csv": model(wide, "svm"), "tree.csv": wide[["id", "tree"]]}
    with pytest.raises(InputError, match=r"tree\.csv: input\.scores takes no score from this file"):
        take(files, scores=["y_prob"])


def test_predicted_classes_do_not_stand_in_for_an_empty_column_of_scores(wide, take):
    files = {
        f"{name}.csv": model(wide, name).assign(y_pred=(wide[name] > 0.5) * 1) for name in ("svm", "tree")
    }
    files["tree.csv"]["y_prob"] = None
    with pytest.raises(InputError, match=r"tree\.csv: column 'y_prob' holds no scores"):
        take(files)


@pytest.mark.parametrize("columns", [("id", "label"), ("label",)])
def test_contradicting_labels_are_an_error(wide, take, columns):
    other = model(wide, "tree", columns)
    other.loc[5, "label"] ^= 1
    with pytest.raises(InputError, match=r"tree\.csv, line 7: the label contradicts"):
        take({"svm.csv": model(wide, "svm", columns), "tree.csv": other})


def test_without_ids_rows_are_joined_by_position_before_any_is_left_out(wide, take):
    wide["label"] = wide["label"].where(wide.index % 7 > 0)
    found = take({f"{name}.csv": model(wide, name, ["label"]) for name in ("svm", "tree")})
    assert found.joined[0].by == ["row"]
    assert areas(found) == areas(take({"wide.csv": wide}))
    with pytest.raises(InputError, match="it has 39 rows, and the other has 40"):
        take({"svm.csv": model(wide, "svm", ["label"]), "tree.csv": wide[["tree"]][1:]})


def test_a_shuffled_index_is_followed_and_a_fresh_one_is_not(wide, take, expected):
    tree = shuffled(wide)[["tree"]]
    numbered = wide[["label", "svm"]].reset_index()
    assert areas(take({"a.csv": numbered, "b.csv": tree.reset_index()})) == expected
    assert areas(take({"a.csv": numbered, "b.csv": wide[["tree"]].assign(index=wide.index + 1)})) == expected


def test_a_shared_column_in_another_order_stops_a_join_by_row(wide, take):
    wide["site"] = list("ABCD") * 10
    with pytest.raises(InputError, match="as column 'site' shows"):
        take({"a.csv": wide[["site", "label", "svm"]], "b.csv": shuffled(wide)[["site", "tree"]]})


@pytest.mark.parametrize("settings", [{}, {"columns": {"id": ["article", "system"]}}])
def test_several_columns_together_identify_a_case(wide, take, expected, settings):
    wide = wide.assign(split="test", article=[f"a{row // 4}" for row in range(40)], system=list("pqrs") * 10)
    keys = ["split", "article", "system"]
    found = take(
        {"a.csv": wide[[*keys, "label", "svm"]], "b.jsonl": shuffled(wide)[[*keys, "tree"]]}, **settings
    )
    assert areas(found) == expected and found.joined[0].by == ["article", "system"]


def test_ids_that_repeat_are_joined_in_order_or_refused(wide, take, expected):
    wide["id"] = [f"p{row // 2}" for row in range(40)]
    assert areas(take({f"{name}.csv": model(wide, name) for name in expected})) == expected
    with pytest.raises(InputError, match="has other scores on line"):
        take({"svm.csv": model(wide, "svm"), "tree.csv": shuffled(model(wide, "tree"))})


def test_ids_of_missing_rows_stay_out_of_the_warnings(wide, take):
    found = take({"svm.csv": model(wide, "svm"), "tree.csv": model(wide, "tree")[1:]})
    assert "no row for 1 candidate." in " ".join(found.warnings) and "c00" not in str(found.record())


def test_an_earlier_record_keeps_its_names(wide, take):
    files = {"labels.csv": wide[["id", "label"]]} | {
        f"{name}.csv": model(wide, name) for name in ("svm", "tree")
    }
    assert list(areas(take(files))) == ["svm", "tree"]
    assert list(areas(take(files, inspect=False))) == ["svm.y_prob", "tree.y_prob"]


def test_equal_file_names_give_way_to_their_folders():
    assert file_names(["a/1/p.csv", "a/2/p.csv", "b/1/p.csv", "q.csv.xz"]) == ["a-1", "a-2", "b-1", "q"]
    assert file_names(["p.csv", "p.json"]) == ["p.csv", "p.json"]
    with pytest.raises(InputError, match="given twice"):
        file_names(["p.csv", "./p.csv"])


@pytest.mark.parametrize(
    ("write", "settings"),
    [
        (lambda wide: shuffled(wide)[["id", "label"]].to_csv(index=False), {}),
        (lambda wide: shuffled(wide)[["id", "label"]].to_csv(index=False, header=False), {}),
        (lambda wide: wide["label"].to_csv(index=False), {}),
        (lambda wide: wide["label"].to_csv(index=False, header=False), {}),
        (
            lambda wide: wide["label"].map({1: "ill", 0: "well"}).to_csv(index=False, header=False),
            {"positive": "ill"},
        ),
        (lambda wide: "\n".join(wide["id"][wide["label"] == 1]), {}),
        (lambda wide: json.dumps(dict(shuffled(wide)[["id", "label"]].to_numpy())), {}),
    ],
)
def test_gold_labels_by_id_or_by_row(wide, take, expected, tmp_path, write, settings):
    (tmp_path / "gold").write_text(write(wide))
    found = take({"scores.csv": wide.drop(columns="label")}, tmp_path / "gold", **settings)
    assert areas(found) == expected and len(found.candidates.frame) == 40


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,label\nx,1\ny,0\n", "matches no row by id"),
        ("id,label\nc00,1\nc01,0\nc00,0\n", "line 4: 'c00' has another label on line 2"),
        ("label\n1\n0\n", "it has 2 rows, and the other has 40"),
    ],
)
def test_gold_labels_that_cannot_be_joined(wide, take, tmp_path, text, message):
    (tmp_path / "gold").write_text(text)
    with pytest.raises(InputError, match=message):
        take({"scores.csv": wide.drop(columns="label")}, tmp_path / "gold")


@pytest.mark.parametrize("seed", range(2))
def test_a_table_is_the_same_wide_long_and_as_a_file_per_model_in_every_format(take, seed):
    rng = np.random.default_rng(seed)
    size = rng.integers(30, 60)
    wide = pd.DataFrame({"id": [f"c{row}" for row in range(size)], "label": rng.permutation(size) % 2})
    models = [f"model{letter}" for letter in "abc"]
    for name in models:
        wide[name] = (wide["label"] + rng.normal(size=size)).round(rng.choice([1, 3, 8]))
    long = wide.melt(["id", "label"], var_name="method", value_name="p")
    expected = take({"wide.csv": wide}).candidates

    def mixed(frame):
        return frame.sample(frac=1, random_state=rng)

    for suffix in WRITERS:
        for found in (
            take({f"wide.{suffix}": mixed(wide)}),
            take({f"long.{suffix}": mixed(long)}, long={"scorer": "method", "score": "p"}),
            take({f"{name}.{suffix}": mixed(model(wide, name)) for name in models}),
        ):
            pd.testing.assert_frame_equal(found.candidates.frame, expected.frame)
            pd.testing.assert_frame_equal(found.candidates.scores, expected.scores, check_exact=True)


def test_a_run_on_model_files_publishes_the_tables_of_the_wide_file(wide, tmp_path):
    quick = ["-c", "1", *running.settings("pairs_per_job=100", "figures.draw=[]", measures=[])]
    files = [
        save_table(shuffled(model(wide, "tree")), tmp_path / "tree.jsonl"),
        save_table(model(wide, "svm"), tmp_path / "svm.dta"),
    ]
    printed = running.call("rocequiv", "run", *files, "-o", tmp_path / "models", *quick)
    running.run(save_table(wide, tmp_path / "wide.csv"), tmp_path / "wide", *quick)
    assert "taken for models" in printed
    for name in ("measures.tsv", "pairs.tsv"):
        assert (tmp_path / "models" / name).read_bytes() == (tmp_path / "wide" / name).read_bytes()


def test_three_detectors_of_the_numenta_benchmark(reference_file):
    first, *others = [
        reference_file(f"nab/{name}.csv.xz") for name in ("knncad", "randomCutForest", "expose")
    ]
    found = take_table(first, TableOptions(scores={"anomaly_score": "higher"}), None, None, others)
    assert (len(found.candidates.frame), found.candidates.summary.positives) == (1882, 190)
    assert areas(found) == pytest.approx(
        {"knncad": 0.4765, "randomCutForest": 0.5468, "expose": 0.3132}, abs=5e-5
    )


@pytest.mark.parametrize("ids", [None, ["hash", "model_name"]])
def test_frank_from_its_two_files(reference_file, ids):
    options = TableOptions(columns={"id": ids, "label": "Factuality"}, positive=1)
    gold = reference_file("frank/human_annotations.json.xz")
    found = take_table(reference_file("frank/metrics.json.xz"), options, gold, None)
    assert found.candidates.scores.shape == (2159, 15)
    assert areas(found)["BertScore P Art"] == pytest.approx(0.8240, abs=5e-5)
