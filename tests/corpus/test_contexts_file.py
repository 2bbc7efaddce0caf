import json
import random
import zipfile
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest
from corpus.corpora import conllu, random_corpus, save

from rocequiv._base.errors import InputError
from rocequiv.corpus import (
    Contexts,
    ExtractOptions,
    extract_corpus,
    index_file,
    read_contexts,
    write_contexts,
)
from rocequiv.corpus import contexts as contexts_module
from rocequiv.tables import read_tsv

DATA = Path(__file__).resolve().parents[2] / "data"
OPTIONS = ExtractOptions(min_frequency=1)


@pytest.fixture
def extraction(tmp_path):
    result = extract_corpus(save(tmp_path, "corpus", conllu(random_corpus(5))), OPTIONS)
    write_contexts(result.contexts, tmp_path / "contexts.npz")
    return result


def assert_same(one, other):
    for field in fields(Contexts):
        if field.name != "source":
            np.testing.assert_array_equal(getattr(one, field.name), getattr(other, field.name), field.name)


def test_contexts_read_back_and_carry_no_date(extraction, tmp_path):
    assert_same(read_contexts(tmp_path / "contexts.npz"), extraction.contexts)
    with zipfile.ZipFile(tmp_path / "contexts.npz") as archive:
        assert {entry.date_time for entry in archive.infolist()} == {(1980, 1, 1, 0, 0, 0)}


def test_version_1_as_documented_stays_readable(tmp_path):
    """The file is written out by hand here, so that a change of the format cannot go unnoticed."""
    settings = {"bigrams": "adjacent", "lowercase": True, "unit": "lemma"}
    header = {"format": "rocequiv contexts", "version": 1, "N": 5, "settings": settings}
    texts = {"header": header, "words": ["a", "b", "ž"], "tags": ["_"]}
    numbers = {
        **{"document_length": [2, 1], "term_word": [0, 1, 2], "term_tag": [0, 0, 0]},
        **{"term_frequency": [3, 2, 3], "token_gap": [0, 1, 1, 0, 2, 0, 1, 1]},
        **{"first": [0], "second": [1], "f": [2], "f1": [3], "f2": [2], "occurrence_gap": [0, 2]},
        **{"first_tag": [0, 0], "second_tag": [0, 0], "before": [0, 3], "after": [3, 0], "distance": [1, 1]},
    }
    members = {name: np.frombuffer(json.dumps(value).encode(), np.uint8) for name, value in texts.items()}
    members |= {name: np.array([values, [0] * len(values)], np.uint8) for name, values in numbers.items()}
    np.savez(tmp_path / "old.npz", **members)
    corpus = save(tmp_path, "corpus", "a b ž\na ž\n\nž a b\n")
    assert_same(
        read_contexts(tmp_path / "old.npz"), extract_corpus(corpus, ExtractOptions(min_frequency=2)).contexts
    )


def test_foreign_files(extraction, tmp_path):
    np.savez(tmp_path / "arrays.npz", x=np.arange(3))
    index_file(tmp_path / "corpus", OPTIONS, tmp_path / "index.npz")
    for path in (
        tmp_path / "arrays.npz",
        tmp_path / "index.npz",
        tmp_path / "corpus",
        save(tmp_path, "empty", ""),
    ):
        with pytest.raises(InputError, match=f"{path.name}: this is no contexts file"):
            read_contexts(path)
    with pytest.raises(InputError, match="absent: cannot read the contexts file"):
        read_contexts(tmp_path / "absent")


def test_a_pickle_is_not_loaded(tmp_path):
    np.savez(tmp_path / "pickled.npz", header=np.array([{"format": "rocequiv contexts"}], dtype=object))
    with pytest.raises(InputError, match="allow_pickle=False"):
        read_contexts(tmp_path / "pickled.npz")


def test_a_newer_version(extraction, tmp_path, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(contexts_module, "VERSION", 2)
        write_contexts(extraction.contexts, tmp_path / "new.npz")
    with pytest.raises(InputError, match=r"has version 2, .* Upgrade rocequiv"):
        read_contexts(tmp_path / "new.npz")


@pytest.mark.parametrize("name", ["term_word", "token_sentence", "second", "after", "first_tag"])
def test_numbers_out_of_range(extraction, tmp_path, name):
    wrong = replace(extraction.contexts, **{name: getattr(extraction.contexts, name) + 1000})
    write_contexts(wrong, tmp_path / "wrong.npz")
    with pytest.raises(InputError, match=f"damaged .*{name} is out of range"):
        read_contexts(tmp_path / "wrong.npz")


def test_damage_is_refused_or_harmless(extraction, tmp_path):
    rng, original, refused = random.Random(0), (tmp_path / "contexts.npz").read_bytes(), 0
    for trial in range(200):
        data, at = bytearray(original), rng.randrange(len(original))
        data[at:] = b"" if trial % 5 == 0 else bytes([data[at] ^ 1 << rng.randrange(8)]) + data[at + 1 :]
        try:
            found = read_contexts(save(tmp_path, "damaged.npz", bytes(data)))
        except InputError as error:
            assert "damaged.npz: " in str(error)
            refused += 1
        else:
            assert_same(found, extraction.contexts)
    assert refused > 100


def test_rows_for_any_subset_and_order(extraction):
    part = extraction.candidates.sample(10, random_state=0)
    assert extraction.contexts.rows_for(part).tolist() == part.index.tolist()


def test_contexts_of_another_corpus(extraction, tmp_path):
    contexts, frame = read_contexts(tmp_path / "contexts.npz"), extraction.candidates
    lines = range(2, len(frame) + 2)
    pair, f1 = f"{frame.w1[3]} {frame.w2[3]}", frame.f1[3]
    for changed, cause in (
        (frame.assign(f1=frame.f1 + (frame.index == 3)), f"'{pair}' has f1 = {f1 + 1}, but {f1} in"),
        (frame.assign(w1=frame.w1.mask(frame.index == 3, "yak")), f"'yak {frame.w2[3]}' is not in"),
    ):
        with pytest.raises(
            InputError, match=rf"^t\.tsv, line 5: the candidate {cause} .*contexts\.npz; 1 of"
        ):
            contexts.rows_for(changed, source="t.tsv", lines=lines)
    other = extract_corpus(save(tmp_path, "other", conllu(random_corpus(6))), OPTIONS).candidates
    with pytest.raises(InputError, match="from another corpus"):
        contexts.rows_for(other)
    with pytest.raises(InputError, match="needs the columns w1, w2"):
        contexts.rows_for(frame.drop(columns=["w1", "w2"]))


def test_the_two_files_of_the_example_agree():
    frame = read_tsv(DATA / "wordnet-glosses.tsv", ["w1", "w2"])
    contexts = read_contexts(DATA / "wordnet-glosses.contexts.npz")
    assert contexts.rows_for(frame).tolist() == list(range(len(contexts.f)))
    assert (len(frame), frame.label.sum(), frame.f.min()) == (13_990, 4_155, 3)
    assert len(contexts.document_length) == 117_659
    assert (contexts.distance == 1).all()
    assert (DATA / "wordnet-glosses.contexts.npz").stat().st_size < 2_500_000
    label = frame.set_index(["w1", "w2"]).label
    assert (label["north", "america"], label["white", "flower"]) == (1, 0)
