"""A sheet of an Excel workbook as rows of text."""

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from rocequiv._base.errors import InputError, did_you_mean
from rocequiv._base.text import listing
from rocequiv.tables import limits
from rocequiv.tables.formats.streams import open_binary
from rocequiv.tables.options import TableOptions
from rocequiv.tables.problems import show

MAX_SHEET_ROWS = 1_048_576  # Excel's own limit

# Excel spells a character that XML cannot hold as _xHHHH_.
_ESCAPE = re.compile(r"_x(00[0-1][0-9A-Fa-f]|005[Ff]|[Ff]{3}[EFef])_")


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
