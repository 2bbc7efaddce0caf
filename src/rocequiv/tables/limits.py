"""The stated limits on input. All lie well above real use; past one, a file is refused at once."""

from rocequiv._base.errors import InputError

MAX_ROWS = 10_000_000
MAX_LINES = MAX_ROWS + 10_000  # room for a title, comments and the header
MAX_COLUMNS = 10_000
MAX_MEASURES = 2_000
MAX_LINE_LENGTH = 1_000_000  # bytes of UTF-8; a table's or a corpus's
MAX_TABLE_BYTES = 2 * 1024**3  # unpacked
MAX_CELLS = 1_100_000_000  # of a Parquet file, and of all scores together
MAX_WORKBOOK_BYTES = 512 * 1024**2  # unpacked
MAX_COUNT = 10**15  # sums of a few counts stay exact as floats


def check_size(place: object, rows: float, columns: int = 0, cause: str = "") -> None:
    if rows > MAX_ROWS or rows * columns > MAX_CELLS:
        most = f"{MAX_ROWS:,} rows" if rows > MAX_ROWS else f"{MAX_CELLS:,} cells (rows times columns)"
        raise InputError(f"{place}: {cause}more than the limit of {most}.")
