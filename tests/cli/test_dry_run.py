"""`rocequiv run --dry-run`. benchmarks/dry_run.py checks its estimates."""

from running import published, run, settings, stages


def test_a_dry_run_fits_on_a_screen_and_makes_no_folder(first_run, tmp_path):
    output = run(first_run.table, "out", "--dry-run", "--cache", "cache", *settings(), cwd=tmp_path)
    assert not list(tmp_path.iterdir())
    lines = output.splitlines()
    assert len(lines) <= 24 and max(map(len, lines)) <= 80
    assert lines[0] == "Dry run with 4 scorers and 240 rows."
    assert stages(output)["pair"] == {"jobs": 6, "done": 0, "to submit": 0}
    assert [line.partition(":")[0] for line in lines[-4:]] == [
        "CPU time",
        "Wall time",
        "Memory",
        "Disk space",
    ]


def test_a_dry_run_says_what_is_done_and_changes_no_result(first_run, earlier):
    found = stages(run(first_run.table, earlier, "--dry-run", *settings("formulas.mine.formula=a/E")))
    assert found["curve"] == {"jobs": 5, "done": 4, "to submit": 0}
    assert found["pair"] == {"jobs": 10, "done": 6, "to submit": 0}
    assert published(earlier) == published(first_run.folder)
