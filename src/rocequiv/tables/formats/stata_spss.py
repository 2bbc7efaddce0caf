"""The data files of Stata (.dta) and SPSS (.sav).

Both store codes, and may give them labels. A column whose codes all have labels is read as those labels.
"""

import io
import warnings
from contextlib import suppress

import pandas as pd

from rocequiv.tables import limits, names
from rocequiv.tables.formats.source import Content, Request, Source, missing_extra
from rocequiv.tables.formats.streams import read_bytes
from rocequiv.tables.formats.typed import from_frame, parsing


def read_stata(request: Request) -> Content:
    source = Source(str(request.path), "stata")
    data = read_bytes(request.path, limits.MAX_TABLE_BYTES)
    with parsing(source), warnings.catch_warnings(action="ignore"):  # of old encodings, which pandas mends
        frame = pd.read_stata(io.BytesIO(data), convert_categoricals=False)
        limits.check_size(source.place, *frame.shape)
        with suppress(ValueError):  # two codes have the same label, so all codes are kept
            for name, values in pd.read_stata(io.BytesIO(data)).items():
                if isinstance(values.dtype, pd.CategoricalDtype) and _all_text(values.dropna().unique()):
                    frame[name] = values if _is_listed(name, request) else values.cat.as_unordered()
    return from_frame(source, frame)


def read_spss(request: Request) -> Content:
    try:
        from pyreadstat import read_sav
    except ImportError:
        raise missing_extra(request.path, "SPSS", "spss") from None
    source = Source(str(request.path), "spss")
    data = read_bytes(request.path, limits.MAX_TABLE_BYTES)
    with parsing(source):
        _, about = read_sav(io.BytesIO(data), metadataonly=True)
        limits.check_size(source.place, about.number_rows or 0, about.number_columns or 0)
        frame, about = read_sav(io.BytesIO(data), row_limit=limits.MAX_ROWS + 1)
    frame = pd.DataFrame(frame)
    for name, labels in about.variable_value_labels.items():
        if frame[name].notna().any() and frame[name].dropna().isin(labels).all():
            levels = dict.fromkeys(labels[code] for code in sorted(labels))
            ordered = about.variable_measure[name] == "ordinal" or _is_listed(name, request)
            frame[name] = pd.Categorical(frame[name].map(labels), list(levels), ordered=ordered)
    return from_frame(source, frame)


def _all_text(values: pd.Categorical) -> bool:
    return all(isinstance(value, str) for value in values)


def _is_listed(name: str, request: Request) -> bool:
    """Whether the settings make this column a score. Its codes then order its labels."""
    listed = [names.fold(str(score)) for score, _ in request.options.score_directions or []]
    return names.fold(name) in listed
