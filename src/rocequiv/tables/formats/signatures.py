"""Telling a file's format by its first bytes, and refusing by name the formats that are not read."""

import io
import re
import zipfile
from pathlib import Path

from rocequiv._base.errors import InputError
from rocequiv.tables import limits

START_BYTES = 4096
ZIP = b"PK\x03\x04"
PARQUET = b"PAR1"

_READ = {
    "parquet": rb"PAR1\x15",
    "npy": rb"\x93NUMPY",
    "stata": rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\x00",
    "spss": rb"\$FL[23]@\(#\)",
    "xls": rb"\xd0\xcf\x11\xe0",
}
_AS_CSV = "Save the table as CSV."
_FROM_R = 'In R, export the table with write.csv({}, "table.csv").'
_FROM_PANDAS = 'In Python, export the table with pandas.{}(FILE).to_csv("table.csv").'
# The first bytes, the format's name, and how to export a table from it.
_REFUSED = [
    (rb"X\n\0\0\0[\x02\x03]|B\n[\x02\x03]\0\0\0", "an R object (.rds)", _FROM_R.format("readRDS(FILE)")),
    (rb"RD[XAB][23]\n[XAB]\n", "an R workspace (.RData)", _FROM_R.format("get(load(FILE))")),
    (
        rb"\x80[\x02-\x05]",
        "a Python pickle, which is never loaded because it can run code",
        'If you trust it, export the table in Python with pandas.read_pickle(FILE).to_csv("table.csv").',
    ),
    (rb"ARROW1\0|FEA1\0", "an Arrow or Feather file", _FROM_PANDAS.format("read_feather")),
    (rb"ORC[\x00-\x08\x0a-\x1f]", "an ORC file", _FROM_PANDAS.format("read_orc")),
    (rb"\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB", "a SAS data set", "In SAS, use PROC EXPORT."),
    (rb"MATLAB \d\.\d MAT-file", "a MATLAB file", 'In MATLAB, use writetable(T, "table.csv").'),
    (rb"\x89HDF\r\n", "an HDF5 file", _FROM_PANDAS.format("read_hdf")),
    (rb"SQLite format 3\0", "an SQLite database", 'Export a table with sqlite3 -csv -header FILE "QUERY".'),
    (rb"Obj\x01", "an Avro file", _AS_CSV),
    (rb"%PDF-", "a PDF document", _AS_CSV),
    (rb"\x89PNG|\xff\xd8\xff", "a picture", _AS_CSV),
    (rb"7z\xbc\xaf", "a 7-Zip archive", "Unpack it."),
    (rb"Rar!\x1a", "a RAR archive", "Unpack it."),
    (rb"[^\0].{256}ustar(\x0000|  \0)", "a tar archive", "Unpack it."),
]
_REFUSED_ZIP_MEMBERS = [
    (r".*\.npy", "an archive of NumPy arrays (.npz)", "Save one array with numpy.save."),
    (r".*data\.pkl", "a PyTorch file", "Save the scores with numpy.save."),
    (r".*workbook\.bin", "a binary Excel workbook (.xlsb)", "Save it as .xlsx or CSV."),
    (r"word/document\.xml", "a Word document", _AS_CSV),
]
_OPENS_A_JSON_OBJECT = re.compile(r'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:')
_JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}


def format_by_start(path: str | Path, start: bytes) -> str:
    """The format of a file that begins with these bytes and is no zip archive."""
    if binary := _binary_format(path, start):
        return binary
    text = start.replace(b"\0", b"").decode("ascii", errors="ignore")  # enough for any encoding
    is_named_json = not _JSON_SUFFIXES.isdisjoint(map(str.lower, Path(path).suffixes))
    # Beside such a name, a comment or a code fence is a fault in the JSON, and should be reported so.
    may_be_json = text.lstrip().startswith(("[", "{", "//", "/*", "```"))
    return "json" if _OPENS_A_JSON_OBJECT.match(text) or (is_named_json and may_be_json) else "text"


def format_of_zip(path: str | Path, content: bytes) -> str:
    """The format of a workbook that is stored as a zip archive."""
    limits.check_bytes(path, len(content), limits.MAX_WORKBOOK_BYTES)
    try:
        members = zipfile.ZipFile(io.BytesIO(content)).infolist()
    except Exception:  # zipfile raises whatever its parser does
        raise InputError(f"{path}: the workbook or zip archive is damaged or truncated.") from None
    names = [member.filename for member in members]
    if any(re.search(r"workbook\d*\.xml$", name) for name in names):
        found = "xlsx"
    elif "content.xml" in names:
        found = "ods"
    else:
        for pattern, kind, advice in _REFUSED_ZIP_MEMBERS:
            if any(re.fullmatch(pattern, name) for name in names):
                raise _refusal(path, kind, advice)
        raise InputError(f"{path}: this zip archive is no Excel workbook. Unpack it, or save it as CSV.")
    limits.check_bytes(path, sum(member.file_size for member in members), limits.MAX_WORKBOOK_BYTES)
    return found


def require_text(path: str | Path, start: bytes) -> None:
    """Raise InputError if the bytes begin a binary file that is known."""
    if start.startswith(ZIP):
        raise InputError(
            f"{path}: this is a zip archive or a workbook, not text. Unpack it or save it as text."
        )
    if found := _binary_format(path, start):
        raise InputError(f"{path}: this is a binary table ({found}), not text. Save it as text.")


def _binary_format(path: str | Path, start: bytes) -> str | None:
    for pattern, kind, advice in _REFUSED:
        if re.match(pattern, start, re.DOTALL):
            raise _refusal(path, kind, advice)
    return next((name for name, pattern in _READ.items() if re.match(pattern, start)), None)


def _refusal(path: str | Path, kind: str, advice: str) -> InputError:
    return InputError(f"{path}: this is {kind}. rocequiv does not read that format. {advice}")
