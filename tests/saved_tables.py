"""One data frame, saved in each format that rocequiv reads."""

import json
import zipfile
from xml.sax.saxutils import escape

import numpy as np
import pandas as pd


def _rows(frame):
    cells = frame.astype(object).where(frame.notna(), None)
    return [list(frame.columns), *cells.to_numpy().tolist()]


def _records(frame):
    header, *rows = _rows(frame)
    return [dict(zip(header, row, strict=True)) for row in rows]


def _xls(frame, path):
    import xlwt

    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for row, values in enumerate(_rows(frame)):
        for column, value in enumerate(values):
            sheet.write(row, column, value)
    book.save(path)


def _ods_cell(value):
    if value is None:
        return "<table:table-cell/>"
    if isinstance(value, str):
        paragraph = f"<text:p>{escape(value)}</text:p>"
        return f'<table:table-cell office:value-type="string">{paragraph}</table:table-cell>'
    return f'<table:table-cell office:value-type="float" office:value="{value!r}"/>'


def _ods(frame, path):
    body = "".join(
        f"<table:table-row>{''.join(map(_ods_cell, row))}</table:table-row>" for row in _rows(frame)
    )
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Data">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )


def _npy(frame, path):
    columns = [values.to_numpy(str if values.dtype.kind == "O" else None) for _, values in frame.items()]
    np.save(path, np.rec.fromarrays(columns, names=list(frame.columns)))


def _sav(frame, path):
    import pyreadstat

    pyreadstat.write_sav(frame, path)


WRITERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "xls": _xls,
    "ods": _ods,
    "parquet": pd.DataFrame.to_parquet,
    "json": lambda frame, path: path.write_text(json.dumps(_records(frame), indent=1)),
    "jsonl": lambda frame, path: path.write_text("".join(json.dumps(row) + "\n" for row in _records(frame))),
    "npy": _npy,
    "dta": lambda frame, path: frame.to_stata(path, write_index=False, version=118),
    "sav": _sav,
}


def save_table(frame, path):
    """Save the frame in the format that the path's suffix names."""
    path.parent.mkdir(parents=True, exist_ok=True)
    WRITERS[path.suffix[1:]](frame.reset_index(drop=True), path)
    return path
