import pytest
import running

from rocequiv.cli import main
from rocequiv.measures import REGISTRY


def test_measures_lists_every_measure(capsys):
    assert main(["measures"]) == 0
    assert set(REGISTRY) <= set(capsys.readouterr().out.split())


def test_check_says_what_it_understood_and_writes_nothing(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    running.counts_table().rename(columns={"label": "TP"}).to_csv(
        "mine.csv", sep=";", encoding="utf-16", index=False
    )
    assert main(["check", "mine.csv", "--set", "input.columns.label=TP"]) == 0
    shown = capsys.readouterr().out
    positives = running.counts_table()["label"].sum()
    for part in (
        "semicolon",
        "utf-16",
        "'TP'",
        f"{positives} positive",
        "would compare 59",
        "needs contexts",
    ):
        assert part in shown
    assert [path.name for path in tmp_path.iterdir()] == ["mine.csv"]


@pytest.mark.parametrize("name", ["ucs-gold-100.ds", "df-zeros-sig.tsv"])
def test_tables_without_labels_are_understood_and_a_run_says_what_they_lack(
    reference_file, name, tmp_path, capsys
):
    assert main(["check", str(reference_file(name))]) == 0
    assert "would compare 59" in capsys.readouterr().out
    assert main(["run", str(reference_file(name)), "-o", str(tmp_path / "out")]) == 2
    assert "lacks labels" in capsys.readouterr().err and not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "-o", "."], "not empty and holds no earlier run"),
        (["run", "--config", "absent.yaml"], "absent.yaml: cannot read"),
        (["run", "--preset", "papre"], "Did you mean 'paper'"),
        (["run", "--executor", "nowhere"], "not installed"),
        (["check", "absent.tsv"], "absent.tsv"),
        (["apply", ".", "mine.tsv"], "no finished run"),
        (["apply", ".", "mine.tsv", "-o", "mine.tsv"], "one of the inputs"),
    ],
)
def test_bad_commands_get_one_line_and_status_2(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    running.write(running.counts_table(), "mine.tsv")
    assert main(arguments) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line and [path.name for path in tmp_path.iterdir()] == ["mine.tsv"]
