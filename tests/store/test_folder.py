import errno
import fcntl
import itertools
import json
import os
import shutil
from pathlib import Path

import pytest
from running import ROOT, published

from rocequiv import InputError
from rocequiv._base.files import checksum, write_text
from rocequiv.store import work
from rocequiv.store.access import ResultsFolder

RECORD = {"rocequiv_provenance": 1, "settings": {}, "inputs": [], "versions": {}}
STAGE = "made-0123456789abcdef"


def publish(root, texts, inputs=()):
    stage = root / "work" / STAGE
    stage.mkdir(parents=True, exist_ok=True)
    files = {name: stage / str(number) for number, name in enumerate(texts)}
    for name, path in files.items():
        write_text(path, texts[name])
    return ResultsFolder(root).published.replace(files, RECORD, inputs)


def texts(root):
    found = {name: content.decode() for name, content in published(root).items() if name != "provenance.json"}
    return {
        ("aside/" + name.split("/", 2)[2] if name.startswith("set_aside") else name): text
        for name, text in found.items()
    }


def test_only_unedited_files_that_a_run_wrote_are_removed(tmp_path):
    first = {
        "a.tsv": "a",
        "edited.tsv": "e",
        "deep/er/b.tsv": "b",
        "contexts.npz": "c",
        "to_annotate.tsv": "",
    }
    publish(tmp_path, first)
    mine = {"edited.tsv": "mine now", "notes.txt": "notes", "to_annotate.tsv": "labels"}
    for name, text in mine.items():
        (tmp_path / name).write_text(text)
    (message,) = publish(tmp_path, {"a.tsv": "new"}, inputs=[tmp_path / "contexts.npz"])
    mine["aside/edited.tsv"] = mine.pop("edited.tsv")
    assert texts(tmp_path) == {"a.tsv": "new", "contexts.npz": "c", **mine}
    assert message.startswith("edited.tsv was edited") and not (tmp_path / "deep").exists()


def test_a_filled_sheet_keeps_its_place_until_another_sheet_needs_it(tmp_path):
    publish(tmp_path, {"to_annotate.tsv": "blank"})
    (tmp_path / "to_annotate.tsv").write_text("labels")
    assert ResultsFolder(tmp_path).published.is_up_to_date(RECORD)
    assert not publish(tmp_path, {"to_annotate.tsv": "blank"})
    assert texts(tmp_path) == {"to_annotate.tsv": "labels"}
    assert publish(tmp_path, {"to_annotate.tsv": "other"})
    assert texts(tmp_path) == {"to_annotate.tsv": "other", "aside/to_annotate.tsv": "labels"}


class Killed(BaseException):
    pass


def killed_while_publishing(root, monkeypatch, renames):
    """Replace a set of results that holds an edit, and stop for good after this many renames."""
    publish(root, {"a.tsv": "a", "b.tsv": "b", "stale.tsv": "s"})
    (root / "b.tsv").write_text("mine")
    rename, count = os.rename, itertools.count()

    def rename_until_killed(source, target):
        if next(count) >= renames:
            raise Killed
        rename(source, target)

    with monkeypatch.context() as patched, pytest.raises(Killed):
        patched.setattr(os, "rename", rename_until_killed)
        publish(root, {"a.tsv": "A", "b.tsv": "B"})
    return ResultsFolder(root)


@pytest.mark.parametrize("renames", range(7))
def test_whoever_locks_the_folder_completes_publishing_that_was_killed(
    tmp_path, monkeypatch, capsys, renames
):
    folder = killed_while_publishing(tmp_path, monkeypatch, renames)
    assert "mine" in texts(tmp_path).values()  # in its place or set aside, and never in the hidden folder
    with folder.locked():
        assert folder.published.is_up_to_date(RECORD)
    assert texts(tmp_path) == {"a.tsv": "A", "b.tsv": "B", "aside/b.tsv": "mine"}
    assert "b.tsv was edited" in capsys.readouterr().err


@pytest.mark.parametrize("renames", [0, 2, 5, 6])
def test_the_hidden_folder_may_be_deleted_after_a_kill(tmp_path, monkeypatch, renames):
    folder = killed_while_publishing(tmp_path, monkeypatch, renames)
    shutil.rmtree(folder.state)
    assert not folder.published.is_up_to_date(RECORD) or renames == 0
    folder.require_ours_or_empty()
    folder.require_free(["a.tsv", "b.tsv"], [])
    publish(tmp_path, {"a.tsv": "A", "b.tsv": "B"})
    assert texts(tmp_path).items() >= {"a.tsv": "A", "b.tsv": "B", "aside/b.tsv": "mine"}.items()


def test_results_that_are_kept_stay_in_the_record_with_their_old_checksums(tmp_path):
    publish(tmp_path, {"a.tsv": "a", "figure.svg": "old"})
    kept = {"a.tsv": checksum(tmp_path / "a.tsv")}
    (tmp_path / "a.tsv").write_text("edited")
    (tmp_path / "work" / "new.svg").write_text("new")
    results = ResultsFolder(tmp_path).published
    results.replace({"figure.svg": tmp_path / "work" / "new.svg"}, RECORD, [], kept=kept)
    assert texts(tmp_path) == {"a.tsv": "edited", "figure.svg": "new"}
    assert results.known()["a.tsv"] == {kept["a.tsv"]} and not results.is_up_to_date(RECORD)


def test_a_large_result_is_stored_once_but_two_results_are_never_one_file(tmp_path):
    large = tmp_path / "work" / STAGE / "large.tsv"
    write_text(large, "x" * 2_000_000)
    ResultsFolder(tmp_path).published.replace({"one.tsv": large, "two.tsv": large}, RECORD, [])
    assert large.samefile(tmp_path / "one.tsv") and not large.samefile(tmp_path / "two.tsv")
    ResultsFolder(tmp_path / "other").published.replace({"two.tsv": tmp_path / "two.tsv"}, RECORD, [])
    assert not (tmp_path / "two.tsv").samefile(tmp_path / "other" / "two.tsv")


def test_a_record_cannot_name_files_outside_the_folder(tmp_path):
    root, outside = tmp_path / "results", tmp_path / "outside.txt"
    outside.write_text("mine")
    (root / ".rocequiv").mkdir(parents=True)
    names = dict.fromkeys(["../outside.txt", str(outside)], checksum(outside))
    (root / ".rocequiv" / "published.json").write_text(json.dumps(names))
    publish(root, {"a.tsv": "a"})
    assert outside.exists()


def test_a_users_file_is_never_replaced(tmp_path):
    publish(tmp_path, {"candidates.tsv": "ours"})
    (tmp_path / "combined.tsv").write_text("mine")
    (tmp_path / "link.tsv").symlink_to("candidates.tsv")
    require_free = ResultsFolder(tmp_path).require_free
    require_free(["candidates.tsv"], [])
    with pytest.raises(InputError, match="was not written by a run"):
        require_free(["combined.tsv"], [])
    for name in ("candidates.tsv", "link.tsv", "work/made-0123456789abcdef/0"):
        with pytest.raises(InputError, match="also an output"):
            require_free(["candidates.tsv"], [tmp_path / name])


def test_which_folders_may_take_results(tmp_path):
    shutil.copy(ROOT / "results" / "README.md", tmp_path)
    ResultsFolder(tmp_path).require_ours_or_empty()
    (tmp_path / "README.md").write_text("# My thesis")
    for root, message in ((tmp_path, "not empty"), (tmp_path / "README.md", "a file has that name")):
        with pytest.raises(InputError, match=message):
            ResultsFolder(root).require_ours_or_empty()
    (tmp_path / "provenance.json").write_text(json.dumps(RECORD | {"files": ["README.md"]}))
    ResultsFolder(tmp_path).require_ours_or_empty()  # results copied without their hidden folder


@pytest.mark.parametrize("damaged", [b"", b"0.12", b".123", b"0.223", b"0.123\n"])
def test_any_change_to_a_working_file_is_noticed(tmp_path, damaged):
    read, unread = (tmp_path / "work" / STAGE / name for name in ("read", "deep/unread"))
    for file in (read, unread):
        write_text(file, "0.123")
    work.record([read, unread])
    assert work.require_intact([read]) == {read: checksum(read)}
    for file in (read, unread):
        write_text(file, damaged.decode())
    with pytest.raises(OSError, match="computes it again"):
        work.require_intact([read])
    assert ResultsFolder(tmp_path).work.discard_damaged([STAGE]) == 1
    assert not read.exists() and not unread.exists()


def test_only_our_own_working_files_are_removed(tmp_path):
    finished, interrupted = f"{STAGE}/a/finished.tsv", f"{STAGE}/interrupted.tsv"
    ours = [finished, interrupted, f"{STAGE}/.0a1b.partial", f"logs/{STAGE}/a.log"]
    theirs = [
        "notes.txt",
        "logs/notes.log",
        "logs/mine/a.log",
        f"logs/{STAGE}/notes.txt",
        f"{STAGE}/mine.tsv",
    ]
    folder = ResultsFolder(tmp_path).work
    work.announce([folder.path / finished, folder.path / interrupted])
    for name in [*ours, *theirs]:
        write_text(folder.path / name, "text")
    work.record([folder.path / finished])

    assert folder.discard_damaged([STAGE]) == 0
    assert (folder.path / finished).exists() and not (folder.path / interrupted).exists()
    folder.sweep(kept=[])
    left = {path.relative_to(folder.path) for path in folder.path.rglob("*") if path.is_file()}
    assert left == set(map(Path, theirs))


def test_without_locks_a_killed_run_leaves_nothing_that_blocks_the_folder(tmp_path, monkeypatch):
    def unsupported(*arguments):
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr(fcntl, "flock", unsupported)
    with ResultsFolder(tmp_path / "running").locked():
        as_left_by_a_kill = shutil.copytree(tmp_path / "running", tmp_path / "killed")
    with ResultsFolder(as_left_by_a_kill).locked():
        assert (as_left_by_a_kill / ".rocequiv" / "lock").read_bytes() == b""


def test_a_remembered_checksum_is_dropped_when_the_file_changes(tmp_path, monkeypatch):
    corpus, results = tmp_path / "corpus.txt", ResultsFolder(tmp_path / "out")
    corpus.write_text("one")
    os.truncate(corpus, 40_000_000)  # only a large file's checksum is remembered
    first, status = results.checksum(corpus), corpus.stat()
    with results.locked(), monkeypatch.context() as patched:
        patched.setattr("hashlib.file_digest", None)
        assert ResultsFolder(tmp_path / "out").checksum(corpus) == first
    with corpus.open("r+") as file:
        file.write("two")
    while corpus.stat().st_ctime_ns == status.st_ctime_ns:  # the clock's tick
        corpus.touch()
    os.utime(corpus, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert ResultsFolder(tmp_path / "out").checksum(corpus) != first
