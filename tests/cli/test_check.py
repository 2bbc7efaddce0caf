"""`rocequiv check` is short, and the command that it ends with works."""

import shlex
from pathlib import Path

import pytest
import running
from made_up_tables import markers, named, patients

from rocequiv.cli import main
from rocequiv.cli.arguments import given_settings, parse_arguments
from rocequiv.plan import plan_of as plan_with

LONG = "id,model,outcome,p\n" + "".join(
    f"c{n},{model},{'ill' if n % 3 == 0 else 'well'},{n / 7 + len(model)}\n"
    for n in range(9)
    for model in ("svm", "tree")
)
PROSE = "We drink strong tea here.\nThey make strong tea there.\n" * 6


@pytest.fixture
def check(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def check(name, text, *arguments, status=0):
        Path(name).write_text(text)
        assert main(["check", name, *arguments]) == status
        printed = capsys.readouterr()
        return (printed.out + printed.err).splitlines()

    return check


def plan_of(line):
    program, *arguments = shlex.split(line)
    assert program == "rocequiv"
    return plan_with(given_settings(parse_arguments(arguments)))


def test_a_table_of_counts_gets_a_short_account_and_its_command(check):
    lines = check("my table.tsv", running.counts_table().to_csv(index=False), "--set", "alpha=0.01")
    assert len(lines) < 18 and not any("log_dice" in line for line in lines)
    assert plan_of(lines[-1]).settings["alpha"] == 0.01


def test_an_error_ends_with_the_settings_that_mend_it_and_the_next_one(check):
    lines = check("long.csv", LONG, status=2)
    assert "several values of 'model'" in lines[-3]
    plan = plan_of(lines[-1])
    assert plan.settings["input"]["positive"] == "ill" and [s.name for s in plan.scores] == ["svm", "tree"]


def test_a_label_under_an_unknown_name_is_offered(check):
    lines = check("t.csv", "relapse,x\n1,3.5\n1,2.5\n0,1.5\n0,2.75\n")
    assert plan_of(lines[-1]).settings["input"]["columns"] == {"label": "relapse"}


def test_a_corpus_is_taken_in_a_tables_place(check):
    lines = check("tea.txt", PROSE)
    assert "Corpus (text): 72 tokens" in lines[0]
    plan = plan_of(lines[-1])
    assert plan.has_corpus and plan.settings["annotation"]["blind"]


def test_settings_for_a_corpus_are_not_ignored_in_silence(check):
    lines = check("t.csv", running.counts_table().to_csv(index=False), "--set", "extract.min_frequency=9")
    assert any("extract.min_frequency" in line and "input.where" in line for line in lines)


def test_the_degrees_of_freedom_show_before_a_run(check):
    table, patient = patients()
    lines = check("t.csv", table.assign(animal=named("m", patient)).to_csv(index=False))
    assert any("share animal" in line and "degrees of freedom" in line for line in lines)


def test_a_study_in_a_configuration_needs_no_table(check, capsys):
    table, patient = patients()
    table.assign(animal=named("m", patient)).to_csv("a.csv", index=False)
    markers(50).to_csv("b.csv", index=False)
    Path("study.yaml").write_text("study: {datasets: {mice: a.csv, men: b.csv}, vary: {alpha: [0.01, 0.05]}}")
    assert main(["check", "--config", "study.yaml"]) == 0
    output = capsys.readouterr().out
    assert output.count("degrees of freedom") == output.count("taken as independent") == 1
    assert len(plan_of(output.splitlines()[-1]).plans) == 4
