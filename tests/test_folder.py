import json
import os
import shutil

import pytest
from running import ROOT, published

from rocequiv import InputError, folder, provenance
from rocequiv.folder import ResultsFolder


def publish(root, texts, inputs=()):
    stage = root / "work" / "made-0123456789abcdef"
    stage.mkdir(parents=True, exist_ok=True)
    files = {name: stage / str(number) for number, name in enumerate(texts)}
    for name, path in files.items():
        path.write_text(texts[name])
    ResultsFolder(root).publish(files, stages={stage.name}, inputs=inputs)


def claim(root, results, inputs=()):
    with ResultsFolder(root).released_afterwards():
        ResultsFolder(root).claim(results, inputs)


def test_only_unedited_files_that_a_run_wrote_are_removed(tmp_path):
    publish(tmp_path, {"a.tsv": "a", "edited.tsv": "e", "deep/er/b.tsv": "b", "contexts.npz": "c"})
    (tmp_path / "edited.tsv").write_text("mine now")
    (tmp_path / "notes.txt").write_text("notes")
    (tmp_path / "work" / "my-folder").mkdir()
    (tmp_path / f".{'0' * 32}.partial").write_text("left by a kill")
    publish(tmp_path, {"a.tsv": "new"}, inputs=[tmp_path / "contexts.npz"])
    assert published(tmp_path) == {
        "a.tsv": b"new",
        "edited.tsv": b"mine now",
        "notes.txt": b"notes",
        "contexts.npz": b"c",
    }
    assert not (tmp_path / "deep").exists() and (tmp_path / "work" / "my-folder").exists()


def test_a_record_cannot_name_files_outside_the_folder(tmp_path):
    root, outside = tmp_path / "results", tmp_path / "outside.txt"
    outside.write_text("mine")
    (root / ".rocequiv").mkdir(parents=True)
    names = dict.fromkeys(["../outside.txt", str(outside)], provenance.checksum(outside))
    (root / ".rocequiv" / "published.json").write_text(json.dumps(names))
    publish(root, {"a.tsv": "a"})
    assert outside.exists()


def test_a_users_file_is_never_replaced(tmp_path):
    publish(tmp_path, {"candidates.tsv": "ours"})
    (tmp_path / "combined.tsv").write_text("mine")
    (tmp_path / "link.tsv").symlink_to("candidates.tsv")
    claim(tmp_path, ["candidates.tsv"])
    with pytest.raises(InputError, match="was not written by a run"):
        claim(tmp_path, ["combined.tsv"])
    for name in ("candidates.tsv", "link.tsv", "work/made-0123456789abcdef/0"):
        with pytest.raises(InputError, match="also an output"):
            claim(tmp_path, ["candidates.tsv"], [tmp_path / name])


def test_which_folders_may_take_results(tmp_path):
    shutil.copy(ROOT / "results" / "README.md", tmp_path)
    ResultsFolder(tmp_path).require_ours_or_empty()
    (tmp_path / "README.md").write_text("# My thesis")
    for root, message in ((tmp_path, "not empty"), (tmp_path / "README.md", "a file has that name")):
        with pytest.raises(InputError, match=message):
            ResultsFolder(root).require_ours_or_empty()
    (tmp_path / "provenance.json").write_text(json.dumps(provenance.record({}, [], {}, ["README.md"])))
    ResultsFolder(tmp_path).require_ours_or_empty()  # results copied without their hidden folder


def test_a_remembered_checksum_is_dropped_when_the_file_changes(tmp_path, monkeypatch):
    monkeypatch.setattr(folder, "_REMEMBERED_FROM", 1)
    corpus, results = tmp_path / "corpus.txt", ResultsFolder(tmp_path / "out")
    corpus.write_text("one")
    first, status = results.checksum(corpus), corpus.stat()
    with results.released_afterwards():
        results.claim([], [])
    with monkeypatch.context() as patched:
        patched.setattr(provenance, "checksum", None)
        assert ResultsFolder(tmp_path / "out").checksum(corpus) == first
    corpus.write_text("two")
    while corpus.stat().st_ctime_ns == status.st_ctime_ns:  # the clock's tick
        corpus.touch()
    os.utime(corpus, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert ResultsFolder(tmp_path / "out").checksum(corpus) != first
