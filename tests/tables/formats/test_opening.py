"""Every format gives the same candidates, keeps the limits, and fails with one message."""

import gzip
import io
import json
import pickle
import random
import sys

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from saved_tables import WRITERS, save_table

from rocequiv._base.errors import InputError
from rocequiv.corpus import looks_like_corpus
from rocequiv.tables import TableOptions, limits, peek, read_candidates
from rocequiv.tables.formats.opening import stored_shape
from rocequiv.tables.table import Table

TABLE = pd.DataFrame(
    {
        "id": ["007", "žába", "c", "d", "e", "f"],
        "label": [1, 0, 1, 0, 1, 0],
        "m1": [1.234, 0.25, -3.5, np.nan, 2.0, 1e-9],
        "m2": [5, 4, 9, 1, 7, 2],
    }
)
KEEP_GAPS = TableOptions(missing="lowest")


def scores_of(path, **settings):
    found = read_candidates(path, TableOptions(missing="lowest", **settings))
    return found.scores.set_index(found.origin).sort_index().reset_index(drop=True)


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_table_reads_the_same_in_every_format_whatever_its_name(suffix, tmp_path):
    expected = read_candidates(save_table(TABLE, tmp_path / "expected.csv"), KEEP_GAPS)
    path = save_table(TABLE, tmp_path / f"table.{suffix}").rename(tmp_path / "table")
    if suffix != "parquet":
        path.write_bytes(gzip.compress(path.read_bytes()))
    found = read_candidates(path, KEEP_GAPS)
    assert found.frame.equals(expected.frame) and found.scores.equals(expected.scores)
    assert list(peek(path).scores) == ["m1", "m2"] and found.summary.lines()[0].startswith("Format: ")
    assert not looks_like_corpus(path)


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize("limit", ["MAX_ROWS", "MAX_COLUMNS"])
def test_the_limits_hold_for_every_format(suffix, limit, tmp_path, monkeypatch):
    path = save_table(TABLE, tmp_path / f"table.{suffix}")
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(InputError, match="more than the limit of 3"):
        read_candidates(path)


@pytest.mark.parametrize("suffix", WRITERS)
def test_a_damaged_file_gives_a_table_or_one_message(suffix, tmp_path):
    path = save_table(TABLE, tmp_path / f"table.{suffix}")
    whole = path.read_bytes()
    rng = random.Random(suffix)
    refused = 0
    for _ in range(12):
        at = rng.randrange(len(whole))
        path.write_bytes(whole[:at] + rng.choice([b"", b"\x07" + whole[at + 1 :]]))
        try:
            read_candidates(path, KEEP_GAPS)
        except InputError as error:
            assert str(path) in str(error)
            refused += 1
    assert refused


@pytest.mark.parametrize("orient", ["records", "columns", "split", "index", "table"])
def test_json_in_each_shape_that_pandas_writes(orient, save):
    table = TABLE.set_index("id") if orient in ("index", "table") else TABLE
    assert scores_of(save(table.to_json(orient=orient))).equals(TABLE[["m1", "m2"]].astype(float))


def test_json_as_people_write_it(save):
    lists = TABLE.to_dict("list")
    records = TABLE.to_dict("records")
    rows = [list(TABLE), *TABLE.to_numpy().tolist()]
    documents = [
        lists | {"classes": ["no", "yes"], "seed": 1},
        {"run": {"seed": 1}, "results": records},
        rows,
    ]
    for document in documents:
        for encoding in ("utf-8-sig", "utf-16"):
            path = save(json.dumps(document).encode(encoding), "table.json")
            assert scores_of(path).equals(TABLE[["m1", "m2"]].astype(float))


def test_nested_fields_and_fields_that_come_late(save):
    records = [{"label": n % 2, "meta": {"a": {"p": n / 3}}, "tokens": [n, 2]} for n in range(1500)]
    records[-1]["late"] = 2.5
    path = save("\n".join(map(json.dumps, records)))
    assert list(peek(path).scores) == ["late", "meta.a.p"]
    assert scores_of(path)["meta.a.p"].tolist() == [n / 3 for n in range(1500)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"label": 1, "s": 2}\n\n{"label": 0, "s": 1\n', r"line 4, character 1: this is not valid JSON"),
        ('{"label": 1, "s": 2}\n\n{"label": 0, "s": "high"}\n', r"line 3, column 's': found 'high'"),
        ('{"label": [1, 0, 1, 0], "s": [1, 2, 3]}', "'s' has 3 values, but 'label' has 4"),
        ('{"dev": [{"s": 1}], "test": [{"s": 2}]}', "'dev', 'test' each hold a table"),
        ('[{"s": 1}, 2]', "item 2 is a single value"),
        ('{"s": ' * 5000, "nested too deeply"),
        ("[]", "holds no table"),
    ],
    ids=range(7),
)
def test_json_that_is_no_table(text, message, save):
    with pytest.raises(InputError, match=message):
        read_candidates(save(text, "table.json"))


def test_a_plain_array_names_its_label_and_its_classes(tmp_path):
    path = tmp_path / "array.npy"
    np.save(path, TABLE[["m2", "label", "m1"]].to_numpy(">f8"))
    assert scores_of(path).columns.tolist() == ["column 1", "column 3"]
    assert scores_of(path, columns={"label": 2}, scores=[1])["column 1"].tolist() == TABLE["m2"].tolist()
    positive = np.array([0.9, 0.2, 0.6, 0.4, 0.7, 0.1], np.float32)
    np.save(path, np.column_stack([TABLE["label"].astype(np.float32), 1 - positive, positive]))
    assert scores_of(path).to_dict("list") == {"class_1": [0.9, 0.2, 0.6, 0.4, 0.7, 0.1]}


def test_a_pickle_is_never_loaded(save, tmp_path):
    class Marker:
        def __reduce__(self):
            return open, (str(tmp_path / "loaded"), "w")

    np.save(tmp_path / "objects.npy", np.array([Marker()], object))
    for path in (tmp_path / "objects.npy", save(pickle.dumps(Marker()))):
        with pytest.raises(InputError, match="pickle, which is never loaded"):
            read_candidates(path)
    assert not (tmp_path / "loaded").exists()


def test_other_binary_files_are_refused_by_name(save):
    arrays = io.BytesIO()
    np.savez(arrays, x=[1])
    feather = io.BytesIO()
    TABLE.to_feather(feather)
    for content, message in [
        (gzip.compress(b"X\n\0\0\0\x03\0\x04"), r"R object \(\.rds\).*write\.csv"),
        (gzip.compress(b"RDX3\nX\n\0\0"), r"R workspace.*write\.csv"),
        (arrays.getvalue(), r"\.npz.*numpy\.save"),
        (feather.getvalue(), "Feather.*to_csv"),
        (b"SQLite format 3\0", "SQLite"),
    ]:
        with pytest.raises(InputError, match=message):
            read_candidates(save(content))
        assert stored_shape(save(content)) is None


@pytest.mark.parametrize("suffix", ["dta", "sav"])
def test_codes_are_read_as_their_labels_where_all_have_one(suffix, tmp_path):
    frame = pd.DataFrame({"outcome": [2, 1, 2, 1], "risk": [3, 1, 2, 1], "age": [70, 31, 99, 48]})
    labels = {
        "outcome": {1: "well", 2: "ill"},
        "risk": {1: "low", 2: "fair", 3: "high"},
        "age": {99: "oldest"},
    }
    path = tmp_path / f"table.{suffix}"
    if suffix == "dta":
        frame.to_stata(path, write_index=False, value_labels=labels)
    else:
        pyreadstat.write_sav(frame, path, variable_value_labels=labels)
    assert scores_of(path, positive="ill").to_dict("list") == {"age": [70, 31, 99, 48]}
    assert Table.open(path, TableOptions(scores=["risk"])).levels(1) == ["low", "fair", "high"]


def test_stata_floats_are_the_decimals_that_they_print_as(tmp_path):
    table = TABLE.astype({"m1": np.float32})
    assert scores_of(save_table(table, tmp_path / "table.dta"))["m1"].equals(TABLE["m1"])


@pytest.mark.parametrize(
    ("suffix", "module", "extra"), [("ods", "python_calamine", "spreadsheets"), ("sav", "pyreadstat", "spss")]
)
def test_a_missing_library_names_its_extra(suffix, module, extra, tmp_path, monkeypatch):
    path = save_table(TABLE, tmp_path / f"table.{suffix}")
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(InputError, match=rf"\[{extra}\]"):
        read_candidates(path)
