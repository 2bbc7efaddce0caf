"""The stated limits on input. All lie well above real use; past one, a file is refused at once."""

from rocequiv._base.errors import InputError

MAX_ROWS = 10_000_000
MAX_LINES = MAX_ROWS + 10_000  # room for a title, comments and the header
MAX_COLUMNS = 10_000
MAX_MEASURES = 2_000
MAX_LINE_LENGTH = 1_000_000  # bytes of UTF-8, in a table or a corpus
MAX_TABLE_BYTES = 2 * 1024**3  # unpacked
MAX_CELLS = 1_100_000_000  # of a file with typed columns, and of all scores together
MAX_WORKBOOK_BYTES = 512 * 1024**2  # unpacked
MAX_JSON_BYTES = 512 * 1024**2  # unpacked
MAX_COUNT = 10**15  # sums of a few counts stay exact as floats


def check_size(place: object, rows: float, columns: int = 0, cause: str = "") -> None:
    """Raise InputError if a table of this shape is too large. `cause` begins the message."""
    if rows > MAX_ROWS:
        limit = f"{MAX_ROWS:,} rows"
    elif columns > MAX_COLUMNS:
        limit = f"{MAX_COLUMNS:,} columns"
    elif rows * columns > MAX_CELLS:
        limit = f"{MAX_CELLS:,} cells (rows times columns)"
    else:
        return
    raise InputError(f"{place}: {cause}more than the limit of {limit}.")


def check_bytes(place: object, size: int, limit: int) -> None:
    """Raise InputError if a file's unpacked size is past the limit for its format."""
    if size > limit:
        amount = f"{limit >> 30} GB" if limit >> 30 else f"{limit >> 20} MB"
        raise InputError(f"{place}: more than the limit of {amount}, unpacked. Save the table as Parquet.")
