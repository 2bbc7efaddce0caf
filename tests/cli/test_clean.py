import pytest
from running import call, published

from rocequiv.cli import main
from rocequiv.results import Results
from rocequiv.store.access import ResultsFolder


def test_only_working_files_go_and_the_results_still_open(first_run, earlier, capsys):
    assert main(["clean", str(earlier)]) == 0
    assert "The results stay" in capsys.readouterr().out
    assert not (earlier / "work").exists() and not (earlier / ".snakemake").exists()
    assert published(earlier) == published(first_run.folder)
    assert len(Results.open(earlier).measures) == 4
    assert main(["clean", str(earlier)]) == 0
    assert "no working files" in capsys.readouterr().out


def test_a_users_files_among_the_working_files_stay(earlier, capsys):
    mine = [earlier / "work" / "notes.txt", next(earlier.glob("work/pair-*")) / "notes.txt"]
    for file in mine:
        file.write_text("mine")
    assert main(["clean", str(earlier)]) == 0
    assert {path for path in (earlier / "work").rglob("*") if path.is_file()} == set(mine)
    assert "holds files that no run wrote" in capsys.readouterr().out


@pytest.mark.parametrize("name", [".", "absent"])
def test_a_folder_without_a_run_is_left_alone(tmp_path, capsys, name):
    (tmp_path / "work" / "made-0123456789abcdef").mkdir(parents=True)
    before = list(tmp_path.rglob("*"))
    assert main(["clean", str(tmp_path / name)]) == 2
    assert "holds no run" in capsys.readouterr().err and list(tmp_path.rglob("*")) == before


def test_a_folder_in_use_is_refused(earlier):
    with ResultsFolder(earlier).locked():
        assert "another run" in call("rocequiv", "clean", earlier, status=2)
    assert any(earlier.glob("work/pair-*/*/*.json"))
