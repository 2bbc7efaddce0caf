"""Spreadsheets. A sheet is turned into tab-separated lines, so its header is found as in a text file."""

import datetime
import io
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from rocequiv._base.errors import InputError, did_you_mean
from rocequiv._base.text import listing
from rocequiv.tables import limits, numbers
from rocequiv.tables.formats.dialect import find_dialect
from rocequiv.tables.formats.lines import Lines, load_lines
from rocequiv.tables.formats.source import Content, Request, Source, missing_extra
from rocequiv.tables.formats.streams import read_bytes
from rocequiv.tables.formats.text import TextContent
from rocequiv.tables.problems import show
from rocequiv.tables.tsv import field

MAX_SHEET_ROWS = 1_048_576  # Excel's own limit
_HEAD_ROWS = 200
_ROWS_PER_BLOCK = 50
# Excel spells a character that XML cannot hold as _xHHHH_.
_ESCAPE = re.compile(r"_x(00[0-1][0-9A-Fa-f]|005[Ff]|[Ff]{3}[EFef])_")


@dataclass(frozen=True)
class _Book:
    format: str
    sheets: list[str]
    visible: list[str]
    rows: Callable[[str], Iterator[list[Any]]]  # the values in a sheet, from its first row on


def read_xlsx(request: Request) -> Content:
    from openpyxl import load_workbook

    packed = read_bytes(request.path, limits.MAX_WORKBOOK_BYTES)
    # The warnings are about styles and extensions, which are not read.
    warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")

    def load(*, stored_results: bool) -> Any:
        return load_workbook(io.BytesIO(packed), read_only=True, data_only=stored_results, keep_links=False)

    def rows(sheet: str) -> Iterator[list[Any]]:
        results = None  # loaded only if the sheet has a formula
        for number, cells in enumerate(_xlsx_cells(book, sheet)):
            if results is None and any(cell.data_type == "f" for cell in cells):
                results = islice(_xlsx_cells(load(stored_results=True), sheet), number, None)
            yield list(map(_xlsx_value, cells, cells if results is None else next(results)))

    with _reading(request.path):
        book = load(stored_results=False)
    sheets = [sheet.title for sheet in book.worksheets]
    visible = [sheet.title for sheet in book.worksheets if sheet.sheet_state == "visible"]
    return _read_book(request, _Book("xlsx", sheets, visible, rows))


def _xlsx_cells(book: Any, name: str) -> Iterator[Any]:
    sheet = book[name]
    sheet.reset_dimensions()  # some programs state a wrong size, which would cut the table short
    return sheet.iter_rows()


def _xlsx_value(cell: Any, result: Any) -> Any:
    value = result.value
    if value is None and cell.data_type == "f" and result.data_type == "n":
        value = getattr(cell.value, "text", cell.value)  # a formula never computed is not an empty cell
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), value) if isinstance(value, str) else value


def read_xls(request: Request) -> Content:
    return _read_with_calamine(request, "xls")


def read_ods(request: Request) -> Content:
    return _read_with_calamine(request, "ods")


def _read_with_calamine(request: Request, format_name: str) -> Content:
    try:
        from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum
    except ImportError:
        raise missing_extra(request.path, f".{format_name}", "spreadsheets") from None

    def rows(sheet: str) -> Iterator[list[Any]]:
        cells = book.get_sheet_by_name(sheet)
        limits.check_size(request.path, cells.height, cells.width)
        return iter(cells.to_python(skip_empty_area=False))

    packed = read_bytes(request.path, limits.MAX_WORKBOOK_BYTES)
    with _reading(request.path):
        book = CalamineWorkbook.from_filelike(io.BytesIO(packed))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    return _read_book(request, _Book(format_name, [sheet.name for sheet in sheets], visible, rows))


@contextmanager
def _reading(path: str | Path) -> Iterator[None]:
    try:
        yield
    except (MemoryError, InputError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # whatever the parsers raise; calamine's panics are no Exception
        cause = f"the workbook is damaged or truncated, too large, or has a password ({show(str(error))})"
        raise InputError(f"{path}: {cause}.") from None


def _read_book(request: Request, book: _Book) -> Content:
    if request.options.sheet is not None:
        return _read_sheet(request, book, _sheet_in_settings(request, book))
    setting = request.options.key("sheet")
    if not book.visible:
        raise InputError(f"{request.path}: the workbook has no visible sheet. Name one in {setting}.")
    if len(book.visible) == 1:
        return _read_sheet(request, book, book.visible[0])

    peek = replace(request, head_only=True)
    heads = {sheet: _lines(peek, book, sheet).head for sheet in book.visible}
    filled = [sheet for sheet in book.visible if any(heads[sheet])]
    fitting = [sheet for sheet in filled if _fits(peek, book, sheet)]
    if len(fitting) > 1:
        raise InputError(
            f"{request.path}: the sheets {listing(map(show, fitting))} each hold a table. "
            f"Choose one with {setting}."
        )
    # If no sheet fits, the likeliest one is read, so that the error says what it lacks.
    longer = [sheet for sheet in filled if len(heads[sheet]) > 3]
    chosen = (fitting or longer or filled or book.visible)[0]
    content = _read_sheet(request, book, chosen)
    if others := listing(show(sheet) for sheet in filled if sheet != chosen):
        content.warnings = [
            f"The sheet {show(chosen)} is read, not {others}. To choose another, set {setting}."
        ]
    return content


def _sheet_in_settings(request: Request, book: _Book) -> str:
    wanted = request.options.sheet
    if isinstance(wanted, int) and wanted <= len(book.sheets):
        return book.sheets[wanted - 1]
    for sheet in book.sheets:
        if sheet.strip().casefold() == str(wanted).strip().casefold():
            return sheet
    raise InputError(
        f"{request.path}: no sheet {wanted!r} ({request.options.key('sheet')}). The sheets are "
        f"{listing(map(show, book.sheets))}.{did_you_mean(str(wanted), book.sheets)}"
    )


def _fits(request: Request, book: _Book, sheet: str) -> bool:
    try:
        return request.fits is None or request.fits(_read_sheet(request, book, sheet))
    except InputError:
        return False


def _read_sheet(request: Request, book: _Book, sheet: str) -> Content:
    source = Source(_place(request, sheet), book.format, sheet=sheet)
    lines = _lines(request, book, sheet)
    return TextContent(request, source, lines, find_dialect(request, source, lines.head, separator="\t"))


def _place(request: Request, sheet: str) -> str:
    return f"{request.path}, sheet {show(sheet)}"


def _lines(request: Request, book: _Book, sheet: str) -> Lines:
    def blocks() -> Iterator[str]:
        with _reading(request.path):
            rows = book.rows(sheet)
            count = 0
            while some := list(islice(rows, _ROWS_PER_BLOCK)):
                count += len(some)
                if count > MAX_SHEET_ROWS:
                    raise ValueError("too many rows")
                yield "".join(map(_line, some)).encode(errors="replace").decode()

    place = _place(request, sheet)
    return load_lines(place, blocks(), head_only=request.head_only, read_again=blocks, head_lines=_HEAD_ROWS)


def _line(values: list[Any]) -> str:
    return "\t".join(field(_text(value)) for value in values).rstrip("\t") + "\n"


def _text(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):
        return numbers.unambiguous_text(value)
    if isinstance(value, datetime.datetime):
        return value.isoformat().removesuffix("T00:00:00")
    return re.sub(r"[\r\n\0]+", " ", str(value))
