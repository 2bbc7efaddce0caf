"""Bad input and interruptions: one message, nothing lost, and the same command finishes the run."""

import os
import resource
import signal
from importlib import import_module

import pytest
import running
from running import ROOT, call, published, run, settings, tables

from rocequiv.cli import main
from rocequiv.locations import EXAMPLE_CONTEXTS


def changed(row, column, value):
    table = running.counts_table().astype(object)
    table.loc[row, column] = value
    return table


@pytest.mark.parametrize(
    ("table", "more", "expected"),
    [
        (changed(98, "f", "many"), [], ["bad.tsv", "line 100", "many"]),
        (changed(3, "f", 10**5), [], ["bad.tsv", "line 5", "f1"]),
        (changed(7, "label", "maybe"), [], ["bad.tsv", "line 9", "maybe"]),
        (changed(slice(None), "label", 1), [], ["bad.tsv", "negative"]),
        (running.counts_table().drop(columns="f2"), [], ["bad.tsv", "f2"]),
        (running.counts_table().drop(columns="label"), [], ["bad.tsv", "label"]),
        (running.counts_table(), ["measures=[pmi,dise]"], ["'dise'", "normalized_expectation"]),
        (running.counts_table(), [f"input.contexts={EXAMPLE_CONTEXTS}"], ["bad.tsv", "line", "corpus"]),
        (changed(slice(None), "f", 1), ["measures=[pmi,frequency]"], ["constant", "frequency"]),
        (None, [], ["bad.tsv", "no such file"]),
    ],
    ids=[
        "count",
        "margin",
        "label",
        "class",
        "column",
        "unlabelled",
        "measure",
        "contexts",
        "constant",
        "file",
    ],
)
def test_bad_input_gets_one_message_and_leaves_results_whole(
    first_run, earlier, tmp_path, table, more, expected
):
    if table is not None:
        running.write(table, tmp_path / "bad.tsv")
    output = run(tmp_path / "bad.tsv", earlier, *settings(*more), status=2)
    assert output.count("Error") == 1 and "Traceback" not in output
    message = output.partition("Error: ")[2]
    assert all(part in message for part in expected), message
    assert published(earlier) == published(first_run.folder)


@pytest.mark.parametrize("text", ["input: {candidates: bad.tsv}\nmeasures: [pmi, dice]", "alhpa: 0.1"])
def test_plain_snakemake_shows_the_same_message(tmp_path, text):
    running.write(changed(3, "f", 10**5), tmp_path / "bad.tsv")
    (tmp_path / "my.yaml").write_text(text)
    ours = call("rocequiv", "run", "--config", "my.yaml", "-o", "out", cwd=tmp_path, status=2)
    theirs = call("snakemake", "-s", ROOT / "Snakefile", "--configfile", "my.yaml", cwd=tmp_path, status=1)
    assert ours.rpartition(": ")[2] in theirs
    assert theirs.count("Error") == 1 and "Traceback" not in theirs


def started(table, folder, *arguments):
    """Start a run, and return once some of its pairs are done."""
    how = {"until": lambda: any(folder.glob("work/pair-*/*/*.json")), "start_new_session": True}
    return running.started(table, "-o", folder, "-c", 1, *arguments, **how)


def test_a_folder_in_use_is_refused_but_a_killed_runs_is_not(first_run, tmp_path):
    process = started(first_run.table, tmp_path / "out", *settings())
    try:
        os.killpg(process.pid, signal.SIGSTOP)
        assert "another run" in run(first_run.table, tmp_path / "out", *settings(), status=2)
    finally:
        os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
    assert not published(tmp_path / "out")
    assert "ingest" not in running.jobs(run(first_run.table, tmp_path / "out", *settings()))
    assert published(tmp_path / "out") == published(first_run.folder)


def test_a_run_survives_ctrl_c_and_then_failing_writes(first_run, tmp_path):
    process = started(first_run.table, tmp_path / "out", *settings())
    os.killpg(process.pid, signal.SIGINT)
    assert "The same command finishes the run" in process.communicate(timeout=120)[1]
    assert process.returncode == 1

    def writes_stop_halfway():  # as on a full disk, which only root could arrange
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))

    output = run(first_run.table, tmp_path / "out", *settings(), preexec_fn=writes_stop_halfway, status=1)
    assert "File too large" in output and "Traceback" not in output and not published(tmp_path / "out")
    run(first_run.table, tmp_path / "out", *settings())
    assert tables(tmp_path / "out") == tables(first_run.folder)


STORAGE_PLUGIN = """
from snakemake_interface_storage_plugins.storage_object import StorageObjectRead, StorageObjectWrite
from snakemake_interface_storage_plugins.storage_provider import *

class StorageProvider(StorageProviderBase):
    is_valid_query = classmethod(lambda cls, query: StorageQueryValidationResult(query, valid=True))
    example_queries = rate_limiter_key = default_max_requests_per_second = use_rate_limiter = None

class StorageObject(StorageObjectRead, StorageObjectWrite):
    pass
"""


def test_a_storage_provider_is_refused_before_its_plugin_is_asked_for(first_run, tmp_path, capsys):
    arguments = ["run", str(first_run.table), "-o", str(tmp_path / "out")]
    assert main([*arguments, "--", "--default-storage-provider", "fs"]) == 2
    assert "a file system that all jobs share" in capsys.readouterr().err and not (tmp_path / "out").exists()


def test_plain_snakemake_refuses_a_storage_provider_too(tmp_path):
    (plugin := tmp_path / "snakemake_storage_plugin_bucket").mkdir()
    (plugin / "__init__.py").write_text(STORAGE_PLUGIN)
    storage = ["--default-storage-provider", "bucket", "--default-storage-prefix", "somewhere"]
    env = {"PYTHONPATH": f"{tmp_path}:{ROOT / 'src'}"}
    output = call("snakemake", "-s", ROOT / "Snakefile", *storage, env=env, cwd=tmp_path, status=1)
    assert "a file system that all jobs share" in output and "Traceback" not in output


@pytest.mark.parametrize("option", ["--archive=all.tar.gz", "--containerize", "--sdm=apptainer"])
def test_snakemakes_packaging_is_refused_with_a_pointer_to_ours(first_run, earlier, option):
    output = run(first_run.table, earlier, *settings(), "--", option, status=2)
    assert len(output.splitlines()) == 1 and "rocequiv pack" in output
    assert published(earlier) == published(first_run.folder)


def test_windows_is_pointed_to_wsl(first_run, tmp_path, monkeypatch, capsys):
    import_module("rocequiv.cli.run")  # while its libraries can still see the true platform
    monkeypatch.setattr("sys.platform", "win32")
    assert main(["run", str(first_run.table), "-o", str(tmp_path / "out")]) == 2
    assert "WSL" in capsys.readouterr().err and not (tmp_path / "out").exists()
