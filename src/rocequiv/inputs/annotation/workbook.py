"""The sheet to annotate as an Excel workbook."""

import datetime
import io
import math
import re
import zipfile
from collections.abc import Container
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rocequiv._base.errors import InputError
from rocequiv._base.files import atomic
from rocequiv.tables.formats.workbook import MAX_SHEET_ROWS

# Excel spells a character that XML cannot hold as _xHHHH_, and such a run itself with an escaped "_".
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_WIDTHS = {"w": 22, "example_": 80}  # by a column's name without its number
_EPOCH = (1980, 1, 1, 0, 0, 0)


def write_sheet(frame: pd.DataFrame, path: str | Path, *, labels: Container[str] = ()) -> None:
    """Write the frame as an .xlsx for annotators, the same bytes on every run.

    Text goes into text cells, so `=A1` and `007` stay as they are. Missing values are empty cells.
    The columns named in `labels` get a drop-down of 1 and 0.
    """
    from openpyxl import Workbook as Book
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation
    from openpyxl.writer.excel import ExcelWriter

    if len(frame) >= MAX_SHEET_ROWS:
        raise InputError(f"{len(frame):,} candidates do not fit in a sheet of {MAX_SHEET_ROWS:,} rows.")
    book = Book(write_only=True)
    book.properties.creator = "rocequiv"
    book.properties.created = book.properties.modified = datetime.datetime(*_EPOCH)
    sheet: Any = book.create_sheet("candidates")
    sheet.freeze_panes = "A2"
    for number, name in enumerate(frame.columns, 1):
        letter, width = get_column_letter(number), _WIDTHS.get(str(name).rstrip("0123456789"), 11)
        sheet.column_dimensions[letter].width = max(len(str(name)) + 2, width)
        if name in labels:
            cells = f"{letter}2:{letter}{len(frame) + 1}"
            sheet.data_validations.append(DataValidation("list", '"1,0"', allow_blank=True, sqref=cells))
    sheet.append([_sheet_cell(sheet, str(name)) for name in frame.columns])
    for row in frame.itertuples(index=False, name=None):
        sheet.append([_sheet_cell(sheet, value) for value in row])

    stamped = io.BytesIO()
    ExcelWriter(book, zipfile.ZipFile(stamped, "w")).save()  # Workbook.save would record the time
    with atomic(path) as partial, zipfile.ZipFile(stamped) as source, zipfile.ZipFile(partial, "w") as out:
        for name in source.namelist():
            out.writestr(zipfile.ZipInfo(name, _EPOCH), source.read(name), zipfile.ZIP_DEFLATED)


def _sheet_cell(sheet: Any, value: Any) -> Any:
    from openpyxl.cell import WriteOnlyCell

    if pd.isna(value) or value == "":
        return None
    if isinstance(value, float | np.floating) and math.isfinite(value):
        cell = WriteOnlyCell(sheet, repr(float(value)))  # openpyxl would round to 16 digits
        cell.data_type = "n"
    elif isinstance(value, str | float | np.floating):
        cell = WriteOnlyCell(sheet, _UNSAFE.sub(lambda match: f"_x{ord(match[0]):04X}_", str(value)))
        cell.data_type, cell.number_format = "s", "@"
    else:
        return value
    return cell
