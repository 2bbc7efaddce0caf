import json
import os
import shutil

import pytest
from running import ROOT, published

from rocequiv import InputError
from rocequiv._base.files import checksum
from rocequiv.store import access, work
from rocequiv.store import published as publishing
from rocequiv.store.access import ResultsFolder

QUESTION = {"rocequiv_provenance": 1, "settings": {}, "inputs": [], "versions": {}}


def publish(root, texts, inputs=()):
    stage = root / "work" / "made-0123456789abcdef"
    stage.mkdir(parents=True, exist_ok=True)
    files = {name: stage / str(number) for number, name in enumerate(texts)}
    for name, path in files.items():
        path.write_text(texts[name])
    return ResultsFolder(root).published.replace(files, QUESTION, inputs)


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
    (told,) = publish(tmp_path, {"a.tsv": "new"}, inputs=[tmp_path / "contexts.npz"])
    mine["aside/edited.tsv"] = mine.pop("edited.tsv")
    assert texts(tmp_path) == {"a.tsv": "new", "contexts.npz": "c", **mine}
    assert told.startswith("edited.tsv was edited") and not (tmp_path / "deep").exists()


def test_a_filled_sheet_keeps_its_place_until_another_sheet_needs_it(tmp_path):
    publish(tmp_path, {"to_annotate.tsv": "blank"})
    (tmp_path / "to_annotate.tsv").write_text("labels")
    assert ResultsFolder(tmp_path).published.answers(QUESTION)
    assert not publish(tmp_path, {"to_annotate.tsv": "blank"})
    assert texts(tmp_path) == {"to_annotate.tsv": "labels"}
    assert publish(tmp_path, {"to_annotate.tsv": "other"})
    assert texts(tmp_path) == {"to_annotate.tsv": "other", "aside/to_annotate.tsv": "labels"}


@pytest.mark.parametrize("moves", range(8))
def test_a_replacement_that_is_killed_at_any_point_is_completed(tmp_path, monkeypatch, moves):
    publish(tmp_path, {"a.tsv": "a", "b.tsv": "b", "stale.tsv": "s"})
    (tmp_path / "b.tsv").write_text("mine")
    move, left = publishing._move, iter(range(moves))
    with monkeypatch.context() as patched, pytest.raises(StopIteration):
        patched.setattr(publishing, "_move", lambda *paths: (next(left), move(*paths)))
        publish(tmp_path, {"a.tsv": "A", "b.tsv": "B"})
    results = ResultsFolder(tmp_path).published
    assert not results.answers(QUESTION)
    results.complete()
    assert texts(tmp_path) == {"a.tsv": "A", "b.tsv": "B", "aside/b.tsv": "mine"} and results.answers(
        QUESTION
    )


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
    (tmp_path / "provenance.json").write_text(json.dumps(QUESTION | {"files": ["README.md"]}))
    ResultsFolder(tmp_path).require_ours_or_empty()  # results copied without their hidden folder


@pytest.mark.parametrize("inside", [True, False])
def test_any_change_to_a_working_file_is_noticed(tmp_path, inside):
    file = tmp_path / "file"
    if inside:
        with work.sealed(file) as stream:
            stream.write(b"0.123")
    else:
        file.write_bytes(b"0.123")
    work.seal(file)
    assert work.is_intact(file) and len(list(tmp_path.iterdir())) == (1 if inside else 2)
    content = file.read_bytes()
    for damaged in (b"", content[:-1], content[1:], content.replace(b"0.1", b"0.2"), content + b"\n"):
        file.write_bytes(damaged)
        assert not work.is_intact(file)


def test_a_remembered_checksum_is_dropped_when_the_file_changes(tmp_path, monkeypatch):
    monkeypatch.setattr(access, "_REMEMBERED_FROM", 1)
    corpus, results = tmp_path / "corpus.txt", ResultsFolder(tmp_path / "out")
    corpus.write_text("one")
    first, status = results.checksum(corpus), corpus.stat()
    with results.locked(), monkeypatch.context() as patched:
        patched.setattr(access, "checksum", None)
        assert ResultsFolder(tmp_path / "out").checksum(corpus) == first
    corpus.write_text("two")
    while corpus.stat().st_ctime_ns == status.st_ctime_ns:  # the clock's tick
        corpus.touch()
    os.utime(corpus, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert ResultsFolder(tmp_path / "out").checksum(corpus) != first
