"""NumPy's .npy files, and names for the columns of a plain array."""

import math
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.lib import format as npy

from rocequiv._base.errors import InputError
from rocequiv.tables import limits
from rocequiv.tables.formats.source import Content, Request, Source
from rocequiv.tables.formats.streams import open_binary
from rocequiv.tables.formats.typed import from_frame, parsing
from rocequiv.tables.options import TableOptions

_SUM_TOLERANCE = 0.011  # probabilities may have been rounded to two decimals


def npy_shape(path: str | Path) -> tuple[int, int]:
    """The numbers of rows and columns, from the header. Raises InputError unless the array is a table."""
    with open_binary(path) as stream, parsing(Source(str(path), "npy")):
        is_first_version = npy.read_magic(stream) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
        shape, _, dtype = read_header(stream)
    if dtype.hasobject:
        raise InputError(
            f"{path}: the array holds Python objects. They are stored as a pickle, which is never loaded "
            "because it can run code. Save an array of numbers, or save the table as CSV."
        )
    if len(shape) not in ((1,) if dtype.names else (1, 2)):
        raise InputError(f"{path}: the array has the shape {shape}; expected one row for each case.")
    columns = len(dtype.names) if dtype.names else math.prod(shape[1:])
    limits.check_size(path, shape[0], columns)
    if dtype.kind in "SUV":
        limits.check_bytes(path, math.prod(shape) * dtype.itemsize, limits.MAX_TABLE_BYTES)
    return shape[0], columns


def read_npy(request: Request) -> Content:
    source = Source(str(request.path), "npy")
    npy_shape(request.path)
    with open_binary(request.path) as stream, parsing(source):
        array = npy.read_array(stream, allow_pickle=False)
        frame = pd.DataFrame(array.astype(array.dtype.newbyteorder("="), copy=False), copy=False)
    if not array.dtype.names:
        frame.columns = array_names(frame, request.options)
    return from_frame(source, frame)


def array_names(frame: pd.DataFrame, options: TableOptions) -> list[str]:
    """Names for columns that have none.

    The only column of 0 and 1 is the label, unless the settings name another. Columns that add up to 1
    are the probabilities of the classes 0, 1 and so on. Any other column is called by its number from 1.
    """
    columns = range(frame.shape[1])
    names = [f"column {column + 1}" for column in columns]
    if len(names) < 2:
        return names
    labels = [column for column in columns if _is_binary(frame.iloc[:, column])]
    if len(labels) == 1 and options.column("label") is None:
        names[labels[0]] = "label"
    others = [column for column in columns if column not in labels]
    if len(others) > 1 and _add_up_to_one(frame.iloc[:1000, others].infer_objects()):
        for number, column in enumerate(others):
            names[column] = f"class_{number}"
    return names


def _is_binary(values: pd.Series) -> bool:
    filled = values.dropna()
    return len(filled) > 0 and bool(filled.isin([0, 1]).all() or filled.isin([-1, 1]).all())


def _add_up_to_one(frame: pd.DataFrame) -> bool:
    if any(dtype.kind != "f" for dtype in frame.dtypes):
        return False
    with np.errstate(all="ignore"):
        return bool(np.allclose(frame.dropna().sum(axis=1), 1, rtol=0, atol=_SUM_TOLERANCE))
