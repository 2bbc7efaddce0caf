import io
import math
import time
import zipfile

import openpyxl
import pandas as pd
import pytest

from rocequiv._base.errors import InputError
from rocequiv.inputs.annotation.workbook import write_sheet
from rocequiv.tables import TableOptions, limits, read_candidates, write_tsv


def sheet_frame():
    words = sorted(["=A1", "007", '"', "TRUE", "1e5", "#N/A", "_x000A_", "a\x01b", "příliš"])
    frame = pd.DataFrame({"w1": words, "w2": "x", "label": None, "f": 1, "f1": 20, "f2": 30, "N": 10**12})
    return frame.assign(pos="A N", relation="amod", pmi=[1.234, 0.1 + 0.2, math.inf, math.nan, *range(5)])


def test_a_sheet_has_text_cells_and_the_same_bytes_every_time(tmp_path, monkeypatch):
    write_sheet(sheet_frame(), tmp_path / "one.xlsx")
    later = time.time() + 86400
    monkeypatch.setattr(time, "time", lambda: later)
    write_sheet(sheet_frame(), tmp_path / "two.xlsx")
    assert (tmp_path / "one.xlsx").read_bytes() == (tmp_path / "two.xlsx").read_bytes()
    book = openpyxl.load_workbook(tmp_path / "one.xlsx")
    assert {cell.data_type for cell in book.active["A"]} == {"s"} and book.properties.modified.year == 1980


@pytest.mark.parametrize("write", [write_sheet, write_tsv])
def test_a_sheet_filled_in_is_valid_input(write, tmp_path):
    frame = sheet_frame()
    path = tmp_path / "sheet"
    write(frame, path)
    with pytest.raises(InputError, match="column 'label' is empty"):
        read_candidates(path)
    frame["label"] = [1, 0] * 4 + [None]
    write(frame, path)
    found = read_candidates(path, TableOptions(scores=["pmi"], missing="lowest"))
    assert found.frame.to_dict("list") == frame[:8].drop(columns="pmi").to_dict("list")
    assert found.scores["pmi"].equals(frame["pmi"][:8]) and found.summary.unlabelled == 1


def workbook(**sheets):
    book = openpyxl.Workbook()
    data = io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def edited(content, old, new):
    data = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(data, "w") as out:
        for name in source.namelist():
            out.writestr(name, source.read(name).replace(old, new))
    assert new in data.getvalue()
    return data.getvalue()


DATA = [["label", "s"], [True, 1.5], [False, "2,5"], [1, 3], [0, 4]]


def test_choosing_the_sheet(read, refusal):
    found = read(workbook(About=[["Made in spring"]], Data=DATA))
    assert (found.summary.sheet, sorted(found.scores["s"])) == ("Data", [1.5, 2.5, 3, 4])
    two = workbook(One=DATA, Two=DATA[:3])
    assert "'One', 'Two' each hold a table. Choose one with input.sheet" in refusal(two)
    assert len(read(two, sheet="two").frame) == len(read(two, sheet=3).frame) == 2
    assert "Did you mean 'Two'?" in refusal(two, sheet="Tow")


def test_a_formula_gives_its_stored_result_and_is_never_taken_for_empty(read, refusal):
    content = workbook(Data=[[], *DATA, [1, "=4+5"]])
    assert "sheet 'Data', row 7, column 's': found '=4+5'" in refusal(content)
    assert read(edited(content, b"<f>4+5</f><v />", b"<f>4+5</f><v>9</v>")).scores["s"].max() == 9


def test_a_note_beside_the_table(read):
    assert len(read(workbook(Data=[*DATA, [1, 5, None, None, "check this"]])).frame) == 5


def test_a_wrong_stated_size_loses_no_rows(read):
    assert len(read(edited(workbook(Data=DATA), b'ref="A1:B5"', b'ref="A1:B2"')).frame) == 4


def test_workbooks_that_cannot_be_read(refusal, monkeypatch):
    content = workbook(Data=DATA)
    assert "damaged or truncated" in refusal(content[:-100])
    assert "damaged or truncated" in refusal(edited(content, b"</sheetData>", b"</broken>"))
    monkeypatch.setattr(limits, "MAX_WORKBOOK_BYTES", len(content) + 1)
    assert "more than the limit" in refusal(content)
    monkeypatch.setattr(limits, "MAX_WORKBOOK_BYTES", 100)
    assert "more than the limit" in refusal(content)
