"""A Parquet table gives what the same data frame gives as CSV."""

import sys

import numpy as np
import pandas as pd
import pytest

from rocequiv._base.errors import InputError
from rocequiv.tables import TableOptions, read_candidates
from rocequiv.tables.table import Table


@pytest.fixture
def table():
    rng = np.random.default_rng(0)
    return pd.DataFrame({"label": np.arange(300) % 2, "x": rng.normal(size=300), "site": list("ABC") * 100})


@pytest.fixture
def like_csv(tmp_path):
    """Read a frame from Parquet, and check it against the CSV file of that frame or of a plainer one."""

    def check(frame, plain=None, **settings):
        frame.to_parquet(tmp_path / "table.parquet")
        (frame if plain is None else plain).to_csv(tmp_path / "table.csv")
        found = read_candidates(tmp_path / "table.parquet", TableOptions(**settings))
        expected = read_candidates(tmp_path / "table.csv", TableOptions(**settings))
        pd.testing.assert_frame_equal(found.frame, expected.frame)
        pd.testing.assert_frame_equal(found.scores, expected.scores, check_exact=True)
        return found

    return check


def test_missing_categories_stay_missing(table, like_csv):
    found = like_csv(table.assign(label=pd.Categorical(["no", "yes", None] * 100)))
    assert (found.summary.positives, found.summary.negatives, found.summary.unlabelled) == (100, 100, 100)


def test_the_index_of_a_filtered_frame_is_no_scorer(table, like_csv):
    assert list(like_csv(table.sort_values("label").query("x > -1")).scores) == ["x"]


def test_a_named_index_is_a_column(table, like_csv):
    assert "id" in like_csv(table.set_axis([f"c{row}" for row in range(300)]).rename_axis("id")).frame


def test_lists_dates_and_nullable_columns(table, like_csv):
    table["tokens"] = [[row, row + 1] for row in range(300)]
    table["seen"] = pd.to_datetime(["2024-01-01", "2024-01-02", None] * 100)
    table["label"] = pd.array([True, False, None, False, True] * 60, "boolean")
    table["grade"] = pd.array([1, 7, 3, None] * 75, "Int64")
    found = like_csv(table, where={"seen": "2024-01-02"}, missing="lowest")
    assert list(found.scores) == ["grade", "x"] and len(found.frame) == 80


def test_binary_strings_are_text(table, like_csv):
    table["label"] = ["žádný", "ill"] * 150
    assert like_csv(table.assign(label=table["label"].str.encode("utf-8")), table, positive="ill")


def test_single_precision_numbers_are_the_decimals_that_they_print_as(table, like_csv):
    table["x"] = np.where(np.arange(300) % 10 == 0, -99.9, table["x"]).astype(np.float32)
    table["dose"] = np.array([0.1, 0.125, 0.3] * 100, np.float32)
    found = like_csv(
        table, scores=["x"], missing_values=-99.9, where={"dose": [0.1, 0.125]}, missing="lowest"
    )
    assert len(found.frame) == 200 and found.scores["x"].isna().sum() == 20


def test_a_folder_of_parts_is_one_table(table, like_csv, tmp_path):
    table["site"] = ["A/1", "C", "a b"] * 100
    expected = like_csv(table, where={"site": ["A/1", "a b"]})
    table.to_parquet(tmp_path / "parts", partition_cols=["site"], index=False)
    (tmp_path / "parts" / "_SUCCESS").touch()
    found = read_candidates(tmp_path / "parts", TableOptions(where={"site": ["A/1", "a b"]}))
    assert found.frame.equals(expected.frame) and found.scores.equals(expected.scores)

    table.rename(columns={"x": "z"}).to_parquet(tmp_path / "parts" / "other.parquet")
    with pytest.raises(InputError, match="are not parts of one table"):
        read_candidates(tmp_path / "parts")


def test_structs_are_flattened_and_ordered_categories_keep_their_order(table, tmp_path):
    table["meta"] = [{"model": {"p": row / 7}} for row in range(300)]
    table["site"] = pd.Categorical(table["site"], ["C", "A", "B"], ordered=True)
    table.to_parquet(tmp_path / "table.parquet")
    opened = Table.open(tmp_path / "table.parquet", TableOptions())
    assert opened.names == ["label", "x", "site", "meta.model.p"] and opened.levels(2) == ["C", "A", "B"]
    assert opened.read([], scores=[3]).columns[3].tolist() == [row / 7 for row in range(300)]


def test_parquet_reads_as_its_text_does(read, tmp_path):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"w1": ["NA", "007", "čaj", "a b"] * 75, "w2": list(map(str, range(300)))})
    table = table.assign(label=rng.random(300) < 0.4, x=rng.normal(size=300), z=rng.integers(0, 9, 300))
    table.loc[::7, "x"] = np.nan
    table.to_parquet(tmp_path / "table.parquet")
    found, expected = read_candidates(tmp_path / "table.parquet"), read(table.to_csv(index=False))
    assert found.frame.equals(expected.frame) and found.scores.equals(expected.scores)


def test_parquet_without_its_library_names_the_extra(tmp_path, monkeypatch):
    pd.DataFrame({"label": [0, 1], "s": [1, 2]}).to_parquet(tmp_path / "table.parquet")
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(InputError, match=r"\[parquet\]"):
        read_candidates(tmp_path / "table.parquet")


def test_a_damaged_parquet_file_is_bad_input(tmp_path):
    pd.DataFrame({"label": [0, 1] * 50, "s": range(100)}).to_parquet(path := tmp_path / "table.parquet")
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(InputError, match="damaged"):
        read_candidates(path)
