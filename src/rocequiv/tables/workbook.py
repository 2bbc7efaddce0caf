"""Excel workbooks: reading a sheet as rows of text, and writing a sheet to annotate."""

import datetime
import io
import math
import re
import warnings
import zipfile
from collections.abc import Container, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rocequiv.errors import InputError, did_you_mean
from rocequiv.files import atomic
from rocequiv.tables import limits
from rocequiv.tables.options import TableOptions
from rocequiv.tables.problems import show
from rocequiv.tables.streams import open_binary
from rocequiv.wording import listing

MAX_SHEET_ROWS = 1_048_576  # Excel's own limit

# Excel spells a character that XML cannot hold as _xHHHH_, and such a run itself with an escaped "_".
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_ESCAPE = re.compile(r"_x(00[0-1][0-9A-Fa-f]|005[Ff]|[Ff]{3}[EFef])_")
_WIDTHS = {"w": 22, "example_": 80}  # by a column's name without its number
_EPOCH = (1980, 1, 1, 0, 0, 0)


class Workbook:
    """An .xlsx file, open for reading its cells as text."""

    def __init__(self, path: str | Path) -> None:
        self.path = path
        with open_binary(path) as stream:
            self._packed = stream.read(limits.MAX_WORKBOOK_BYTES + 1)
        too_large = len(self._packed) > limits.MAX_WORKBOOK_BYTES
        try:
            members = [] if too_large else zipfile.ZipFile(io.BytesIO(self._packed)).infolist()
        except Exception as error:
            raise self._damaged(error) from None
        if too_large or sum(member.file_size for member in members) > limits.MAX_WORKBOOK_BYTES:
            most = f"the limit of {limits.MAX_WORKBOOK_BYTES >> 20} MB"
            raise InputError(f"{path}: the workbook unpacks to more than {most}. Save the sheet as CSV.")
        if not any(re.search(r"workbook\d*\.xml$", member.filename) for member in members):
            raise InputError(f"{path}: this zip archive is no Excel workbook. Unpack it, or save it as CSV.")
        self._book = self._load(values=False)

    def names(self, options: TableOptions) -> list[str]:
        """The sheet that the options ask for, or else every visible one."""
        sheets = self._book.worksheets
        titles, wanted = [sheet.title for sheet in sheets], options.sheet
        if wanted is None:
            return [sheet.title for sheet in sheets if sheet.sheet_state == "visible"]
        if isinstance(wanted, int) and wanted <= len(titles):
            return [titles[wanted - 1]]
        if named := [title for title in titles if title.strip().casefold() == str(wanted).strip().casefold()]:
            return named[:1]
        raise InputError(
            f"{self.path}: no sheet {wanted!r} ({options.key('sheet')}). The sheets are "
            f"{listing(map(show, titles))}.{did_you_mean(str(wanted), titles)}"
        )

    def rows(self, name: str) -> Iterator[list[str]]:
        """Every row from the first on, without its trailing empty cells."""
        results = None
        try:
            for number, cells in enumerate(_cells(self._book, name)):
                if number >= MAX_SHEET_ROWS:
                    raise ValueError("too many rows")
                if results is None and any(cell.data_type == "f" for cell in cells):
                    results = islice(_cells(self._load(values=True), name), number, None)
                row = list(map(_text, cells, cells if results is None else next(results)))
                while row and not row[-1]:
                    row.pop()
                yield row
        except Exception as error:
            raise self._damaged(error) from None

    def _load(self, *, values: bool) -> Any:
        from openpyxl import load_workbook

        # The warnings are about styles and extensions, which are not read.
        warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")
        try:
            return load_workbook(io.BytesIO(self._packed), read_only=True, data_only=values, keep_links=False)
        except Exception as error:  # openpyxl raises whatever its parsers do
            raise self._damaged(error) from None

    def _damaged(self, error: Exception) -> InputError:
        return InputError(f"{self.path}: the workbook is damaged or truncated ({show(str(error))}).")


def _cells(book: Any, name: str) -> Iterator[Any]:
    sheet = book[name]
    sheet.reset_dimensions()  # some programs state a wrong size, which would cut the table short
    return sheet.iter_rows()


def _text(cell: Any, result: Any) -> str:
    value = result.value
    if value is None and cell.data_type == "f" and result.data_type == "n":
        value = getattr(cell.value, "text", cell.value)  # a formula never computed is not an empty cell
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):
        text = str(int(value)) if value.is_integer() and abs(value) < 1e16 else repr(value)
        return text + "0" * bool(re.fullmatch(r"-?\d+\.\d{3}", text))  # so that it cannot pass for thousands
    if isinstance(value, datetime.datetime):
        return value.isoformat().removesuffix("T00:00:00")
    text = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), "" if value is None else str(value))
    return re.sub(r"[\r\n\0]+", " ", text)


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
