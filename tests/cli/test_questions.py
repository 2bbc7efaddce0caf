"""The commands in the product's own messages work when pasted, and do what the message promised."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import running
import yaml
from made_up_tables import markers, named
from sklearn.metrics import roc_auc_score

from rocequiv.cli import main
from rocequiv.cli.arguments import given_settings, parse_arguments
from rocequiv.plan import plan_of
from rocequiv.plan.questions import ask


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def asked(capsys):
    def asked(*arguments):
        assert main(arguments) == 2
        assert not Path("results").exists()
        return capsys.readouterr().err

    return asked


def command_in(message):
    (line,) = re.findall(r"^  (rocequiv .*)$", message, re.MULTILINE)
    return line


def swaps_in(message):
    return re.findall(r"^   replace  (.*)  with  (.*)$", message, re.MULTILINE)


def planned(line):
    """The plan of a command, once its tables are seen to raise no question."""
    plan = plan_of(given_settings(parse_arguments(shlex.split(line)[1:])))
    ask(plan)
    return plan


def save(table, name="table.csv"):
    table.to_csv(name, index=False)
    return name


def reversed_score(name="p", seed=0, rows=200):
    table = markers(rows, seed)
    return table.assign(**{name: -table.pop("alpha")})


def with_code(table):
    return table.assign(beta=table["beta"].mask(table.index % 20 == 0, -999))


def long_table():
    wide = markers(40).assign(id=named("c", range(40)))
    blocks = [wide.assign(seed=seed, alpha=wide["alpha"] + seed / 1000) for seed in (11, 77)]
    return pd.concat(blocks).melt(["id", "seed", "label"], var_name="model", value_name="prob")


def stacked_tasks():
    tasks = [markers(40, seed).assign(task=f"T{seed}", patient_id=named("p", range(40))) for seed in (1, 2)]
    return pd.concat(tasks)


def sparse_score():
    table = markers()
    return table.assign(gamma=(table["alpha"] + table["beta"]).where(table.index % 4 == 0))


def judged_tops():
    table = markers(300).assign(id=named("c", range(300)))
    is_top = (table[["alpha", "beta"]].rank(ascending=False) <= 20).any(axis=1)
    return table.assign(label=table["label"].mask(table.index % 7 == 0, 0).where(is_top))


def text2vec():
    table = running.counts_table(rows=30)
    table["pmi"] = np.log2(table["f"] * table.pop("N") / table["f1"] / table["f2"]).round(2)
    return table.rename(columns={"w1": "prefix", "w2": "suffix", "f": "n_ij", "f1": "n_i", "f2": "n_j"})


TABLES = {
    "direction": reversed_score,
    "odd name": lambda: reversed_score("it's {p}: 1.0=$HOME, #2"),
    "name like a number": lambda: reversed_score("1e3"),
    "code": lambda: with_code(markers()),
    "sparse score": sparse_score,
    "long": long_table,
    "long without ids": lambda: markers(40).melt("label", var_name="model", value_name="prob"),
    "stacked tasks": stacked_tasks,
    "seeds": lambda: pd.concat([markers(40).assign(seed=seed) for seed in (5, 9)]).sample(
        frac=1, random_state=0
    ),
    "three ids": lambda: markers(600).assign(
        **{f"{name}_id": np.random.default_rng(ord(name)).integers(0, 20, 600) for name in "abc"}
    ),
    "frequency table": lambda: pd.DataFrame(
        {"label": [0] * 4 + [1] * 4, "grade": [1, 2, 3, 4] * 2, "count": [30, 12, 6, 2, 3, 9, 14, 28]}
    ),
    "tops": judged_tops,
    "text2vec": text2vec,
}


@pytest.mark.parametrize("kind", TABLES)
def test_every_answer_ends_its_question_and_keeps_the_other_settings(kind, asked):
    message = asked("run", "--set", "alpha=0.01", save(TABLES[kind](), "my table.csv"), "-c", "1", "--", "-k")
    line = command_in(message)
    assert line.startswith("rocequiv run --set alpha=0.01 'my table.csv' -c 1 --set") and line.endswith(
        "-- -k"
    )
    assert "problem remains" not in message and (swaps_in(message) or kind == "text2vec")
    for old, new in [("", ""), *swaps_in(message)]:
        assert old in line and planned(line.replace(old, new)).settings["alpha"] == 0.01


def test_questions_that_follow_from_an_answer_come_in_the_same_message(asked):
    table = long_table()
    table["prob"] *= np.where(table["model"] == "alpha", -1, 1)
    message = asked("run", save(table))
    assert message == asked("check", "table.csv")
    plan = planned(command_in(message))
    assert {score.name: score.direction for score in plan.scores} == {"alpha": "lower", "beta": "higher"}


def test_a_pasted_command_gives_the_promised_results(asked):
    table = with_code(reversed_score("p value"))
    message = asked("run", save(table), "-o", "my results", "-c", "1", *running.settings(measures=None))
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(command_in(message), shell=True, check=True, env=os.environ | {"PATH": path})
    found = running.read("my results/measures.tsv").set_index("measure")["auroc"]
    kept = table[table["beta"] != -999]
    assert found["p value"] == pytest.approx(roc_auc_score(kept["label"], -kept["p value"]))
    assert found["beta"] == pytest.approx(roc_auc_score(kept["label"], kept["beta"]))


def test_a_study_asks_once_and_answers_each_data_set_for_itself(asked):
    tables = [
        reversed_score(seed=1),
        with_code(reversed_score(seed=2, rows=180)),
        reversed_score(seed=3, rows=160),
    ]
    message = asked("run", *map(save, tables, ["a.csv", "b.v2.csv", "c.csv"]))
    assert len(swaps_in(message)) == 2 and "Data set 'b.v2'" in message
    study = planned(command_in(message))
    assert [analysis.dataset for analysis in study.analyses] == ["a", "b.v2", "c"]
    assert [plan.settings["input"]["missing_values"] for plan in study.plans] == [None, [-999], None]
    assert all(plan.scores[1].direction == "lower" for plan in study.plans)


def test_small_data_sets_show_a_direction_together(asked):
    tables = [markers(14 + seed, seed).assign(beta=lambda rows: -rows["beta"] / 2) for seed in range(8)]
    names = [save(table, f"{at}.csv") for at, table in enumerate(tables)]
    assert "input.directions.beta=lower" in command_in(asked("run", *names))


def test_only_the_user_can_give_a_score_opposite_directions_in_a_study(asked):
    names = [
        save(reversed_score(seed=1), "a.csv"),
        save(with_code(markers(90, 2)).rename(columns={"alpha": "p"}), "b.csv"),
    ]
    study = planned(command_in(asked("run", *names)))
    assert [plan.scores[1].direction for plan in study.plans] == ["lower", "higher"]
    study = planned(command_in(asked("run", *names, "--set", "input.directions=from_data")))
    assert [plan.scores[1].direction for plan in study.plans] == ["lower", "lower"]


def test_one_poor_model_among_several_is_likeliest_to_be_poor(asked):
    table = markers().assign(id=named("c", range(200)))
    scores = {"good": table.pop("alpha"), "fair": table.pop("beta")}
    scores["poor"] = -scores["good"] - scores["fair"]
    message = asked("run", *(save(table.assign(score=own), f"{name}.csv") for name, own in scores.items()))
    assert command_in(message).endswith("input.directions.poor=higher")
    assert message.count("taken for models") == 1


def test_a_misspelt_direction_is_refused(asked):
    assert "Did you mean 'beta'?" in asked("run", save(markers()), "--set", "input.directions.betta=lower")


def test_plain_snakemake_gives_the_answers_as_yaml():
    settings = {"input": {"candidates": save(with_code(reversed_score()))}}
    Path("mine.yaml").write_text(yaml.safe_dump(settings))
    arguments = ["-s", running.ROOT / "Snakefile", "--configfile", "mine.yaml", "-c", "1"]
    output = running.call("snakemake", *arguments, status=1)
    answers = yaml.safe_load(output.partition("configuration:\n")[2].partition("\n\n")[0])
    assert answers == {"input": {"missing_values": [-999], "directions": {"p": "lower"}}}
    assert "Traceback" not in output
