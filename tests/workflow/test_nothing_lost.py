"""Whatever goes wrong, a whole set of results and every edit are kept, and nothing wrong is called right."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import psutil
import pytest
import running
from running import ENDLESS, ROOT, call, jobs, published, run, settings, started, tables

from rocequiv import InputError
from rocequiv.results import Results


def limited(kind, amount):
    return lambda: resource.setrlimit(kind, (amount, amount))


def set_aside(folder, output):
    """The files that were set aside, having checked that the run named each."""
    files = [path for path in folder.glob("set_aside/**/*") if path.is_file()]
    assert all(str(path.relative_to(folder)) in output for path in files)
    found = {"/".join(path.relative_to(folder).parts[2:]): path.read_bytes() for path in files}
    shutil.rmtree(folder / "set_aside")
    return found


def test_a_failure_in_publishing_leaves_the_earlier_results(first_run, earlier):
    changed = settings("alpha=0.2")
    run(first_run.table, earlier, *changed, "--", "--until", "report")
    full_disk = limited(resource.RLIMIT_FSIZE, 100_000)
    assert "File too large" in run(first_run.table, earlier, *changed, preexec_fn=full_disk, status=1)
    assert published(earlier) == published(first_run.folder)
    run(first_run.table, earlier, *changed, "--", "pairs.tsv", preexec_fn=full_disk, status=1)
    assert published(earlier) == published(first_run.folder)


def test_labels_saved_while_a_run_is_under_way_are_kept(tmp_path):
    words = np.random.default_rng(0).choice(list("abcdefgh"), (300, 5))
    (tmp_path / "corpus.txt").write_text("\n".join(map(" ".join, words)))
    out, corpus = tmp_path / "out", ["-o", "out", "--set", "input.corpus=corpus.txt"]
    call("rocequiv", "run", *corpus, *settings(), cwd=tmp_path)
    rerun = started(
        *corpus,
        *settings("extract.min_frequency=20"),
        cwd=tmp_path,
        until=lambda: len(list(out.glob("work/extract-*"))) == 2,
    )
    (out / "to_annotate.xlsx").write_bytes(b"my labels")
    output = rerun.communicate(timeout=120)[1]
    assert rerun.returncode == 0 and set_aside(out, output) == {"to_annotate.xlsx": b"my labels"}


def test_edits_are_set_aside_when_another_result_is_restored(first_run, earlier):
    edits = {"figures/roc.svg": b"<svg/>", "clusters.tsv": b"my classes"}
    for name, content in edits.items():
        (earlier / name).write_bytes(content)
    (earlier / "pairs.tsv").unlink()
    assert set_aside(earlier, run(first_run.table, earlier, *settings())) == edits
    assert published(earlier) == published(first_run.folder)


@pytest.mark.parametrize("name", ["measures.tsv", "report.html", "provenance.json"])
def test_an_edited_result_is_neither_up_to_date_nor_read(first_run, earlier, name):
    header, *rows = (earlier / name).read_bytes().splitlines(keepends=True)
    edited = b"".join([header, *sorted(rows)]) if name == "measures.tsv" else b""
    (earlier / name).write_bytes(edited)
    output = run(first_run.table, earlier, *settings())
    assert "up to date" not in output and first_run.output.splitlines()[-2] in output
    assert set_aside(earlier, output) == {name: edited} and published(earlier) == published(first_run.folder)
    (earlier / "scores.tsv").write_text("pmi\n1\n")
    with pytest.raises(InputError, match="was edited"):
        _ = Results.open(earlier).scores


def test_without_the_working_state_old_results_are_still_withdrawn(earlier, tmp_path):
    for name in ("work", ".snakemake", ".rocequiv"):
        shutil.rmtree(earlier / name)
    other = running.write(running.counts_table(seed=1), tmp_path / "other.tsv")
    run(other, earlier, *settings("tests=[nbest]"))
    assert set(published(earlier)) == set(Results.open(earlier).files)
    assert [path.name for path in (earlier / "by_test").iterdir()] == ["nbest"]
    run(other, earlier, *settings(), "--", "-n")


def test_a_damaged_pair_is_computed_again(first_run, earlier):
    next(earlier.glob("work/pair-*/*/*.json")).write_text("")
    assert jobs(run(first_run.table, earlier, *settings("margin=0.0200001")))["pair"] == 1
    assert tables(earlier) == tables(first_run.folder)


def test_a_damaged_cache_entry_is_computed_again(first_run, tmp_path):
    cached = ["--cache", tmp_path / "cache", *settings()]
    run(first_run.table, tmp_path / "one", *cached, "--", "--until", "pair")
    for kind in ("json", "npy", "npz"):
        entry = next((tmp_path / "cache").glob(f"*.{kind}"))
        entry.write_bytes(entry.read_bytes()[: 200 * (kind != "json")])
    run(first_run.table, tmp_path / "two", *cached)
    assert tables(tmp_path / "two") == tables(first_run.folder)


def test_a_working_file_that_is_cut_short_is_not_published(first_run, earlier):
    (working,) = earlier.glob("work/*/bands.tsv")
    status = working.stat()
    working.write_bytes(working.read_bytes()[:500])
    os.utime(working, ns=(status.st_atime_ns, status.st_mtime_ns))
    (earlier / "bands.tsv").unlink()
    run(first_run.table, earlier, *settings())
    assert published(earlier) == published(first_run.folder)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT], ids=lambda n: n.name)
def test_a_signal_to_the_main_process_stops_every_worker(first_run, tmp_path, number):
    process = started(
        first_run.table,
        "-o",
        tmp_path,
        "-c",
        2,
        *ENDLESS,
        until=lambda: any(tmp_path.glob("work/logs/pair-*")),
    )
    time.sleep(1)
    family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(recursive=True)]

    def alive():
        return [p for p in family if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]

    try:
        process.send_signal(number)
        output = process.communicate(timeout=30)[1]  # returns once no process holds its pipe
        assert len(family) > 1 and "Traceback" not in output
        assert number == signal.SIGKILL or (process.returncode == 1 and "The same command finishes" in output)
    finally:
        for survivor in alive():
            survivor.kill()


def test_snakemakes_own_report_does_not_replace_ours(first_run, earlier):
    output = run(first_run.table, earlier, *settings(), "--", "--report")
    made = published(earlier)
    assert b"dendrogram" in made.pop("snakemake-report.html", b"") and "snakemake-report.html" in output
    assert made == published(first_run.folder)


def test_the_graph_stands_alone_on_standard_output(first_run, earlier):
    command = running.command("rocequiv", "run", first_run.table, "-o", earlier, *settings(), "--", "--dag")
    graph = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert graph.startswith("digraph") and graph.rstrip().endswith("}")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("inference.resamples=100000", "inference.resamples"),
        ("figures={dpi: 1200, width: 1000, formats: [png]}", "figures.dpi"),
        ("confidence=0.9999999999999999", "confidence"),
    ],
)
def test_what_cannot_be_computed_is_refused_plainly(tmp_path, change, cause):
    scores = np.random.default_rng(0).normal(size=(100_000 if "resamples" in change else 100, 2))
    table = running.write(
        pd.DataFrame({"a1": scores[:, 0], "b1": scores[:, 1], "label": scores[:, 0] > 0}), tmp_path / "t.tsv"
    )
    cap = limited(resource.RLIMIT_AS, 3 * 10**9)
    output = run(table, tmp_path / "out", "-c", 1, *settings(change, measures=None), preexec_fn=cap, status=2)
    assert cause in output.partition("Error: ")[2] and "Traceback" not in output


def test_a_locale_without_accents_is_enough(tmp_path):
    scores = {"příliš": np.arange(40) % 7, "žluťoučký": np.arange(40) % 5, "label": np.arange(40) % 2}
    table = running.write(pd.DataFrame(scores), tmp_path / "t.tsv")
    ascii_only = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "40 " in call("rocequiv", "check", table, env=ascii_only)
    run(table, tmp_path / "out", *settings(measures=None), env=ascii_only)
    assert "žluťoučký" in (tmp_path / "out" / "report.html").read_text()


@pytest.mark.parametrize("arguments", [["measures"], ["check", str(ROOT / "data" / "wordnet-glosses.tsv")]])
def test_commands_work_without_fcntl(arguments):
    code = (
        f"import sys; sys.modules['fcntl'] = None; from rocequiv.cli import main; sys.exit(main({arguments}))"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.returncode == 0 and done.stdout, done.stderr


def test_a_finished_folder_that_cannot_be_written_gives_its_conclusion(first_run, earlier):
    shutil.rmtree(earlier / ".rocequiv")
    (earlier / ".rocequiv").symlink_to("/proc/self/none")  # unlike permissions, this holds for root too
    assert first_run.output.splitlines()[-2] in run(first_run.table, earlier, *settings())


def test_snakemakes_records_do_not_pile_up(first_run, earlier):
    def records():
        return sum(path.is_file() for path in (earlier / ".snakemake").rglob("*"))

    for number in range(9):
        (earlier / ".snakemake" / "log" / f"2020-01-0{number}.snakemake.log").touch()
    counts = []
    for seed in (1, 2):
        run(first_run.table, earlier, *settings(f"seed={seed}"))
        counts.append(records())
    assert counts[0] == counts[1]
