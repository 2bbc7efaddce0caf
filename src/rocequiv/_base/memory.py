"""How much memory there is, refusing at once what cannot fit, and arrays that need not fit."""

import json
import math
import os
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import DTypeLike, NDArray

from rocequiv._base.errors import InputError
from rocequiv._base.files import write_text

_ALWAYS_FITS = 1e8
MAPPED_FROM_BYTES = 2.5e8
_CONTROL_GROUPS = Path("/sys/fs/cgroup")


def available_bytes() -> float:
    """This machine's memory, or a lower limit that is set on this process, its container or its job."""
    import psutil

    limits = [psutil.virtual_memory().total, *_control_group_limits()]
    with suppress(AttributeError):  # not every system has such limits
        limits += [psutil.Process().rlimit(kind)[0] for kind in (psutil.RLIMIT_AS, psutil.RLIMIT_DATA)]
    return min(limit for limit in limits if limit > 0)


def _control_group_limits(membership: Path = Path("/proc/self/cgroup")) -> list[int]:
    limits = []
    lines = membership.read_text().splitlines() if membership.exists() else []
    for line in lines:
        _, kinds, group = line.split(":", 2)
        if kinds in ("", "memory"):  # version 2, and version 1
            own = Path(group.lstrip("/"))
            for level in (own, *own.parents):
                file = _CONTROL_GROUPS / kinds / level / ("memory.limit_in_bytes" if kinds else "memory.max")
                with suppress(OSError, ValueError):  # no limit at this level
                    limits.append(int(file.read_text()))
    return limits


def require_memory(needed: float, what: str, advice: str) -> None:
    if needed > _ALWAYS_FITS and needed > (available := available_bytes()):
        sizes = f"about {needed / 1e9:,.1f} GB of memory, and there are {available / 1e9:,.1f}"
        raise InputError(f"{what} would need {sizes}. {advice}")


def scratch(shape: tuple[int, ...], dtype: DTypeLike = np.float64) -> NDArray:
    """As `np.empty`, but a large array lies in a temporary file, which the system pages in and out."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    if size < MAPPED_FROM_BYTES:
        return np.empty(shape, dtype)
    with tempfile.TemporaryFile() as file:
        if hasattr(os, "posix_fallocate"):  # a full disk is then an error here, and no crash later
            os.posix_fallocate(file.fileno(), 0, size)
        return np.asarray(np.memmap(file, dtype, "r+", shape=shape))


@dataclass(frozen=True)
class StoredColumns:
    """Columns of numbers in .npy files, of which only what is asked for is read.

    The file at `path` holds no copy of them. It says where each column lies.
    """

    path: Path
    names: list[str]
    rows: int

    @staticmethod
    def write(path: Path, files: list[Path]) -> None:
        places = []
        for file in files:
            column = np.load(file, mmap_mode="r")
            places.append([os.path.relpath(file, path.parent), column.offset, column.dtype.str])
        write_text(path, json.dumps(places))

    @cached_property
    def _places(self) -> list[tuple[str, int, str]]:
        return json.loads(self.path.read_bytes())

    def _read(self, number: int, start: int, stop: int) -> np.ndarray:
        file, offset, dtype = self._places[number]
        offset += start * np.dtype(dtype).itemsize
        values = np.fromfile(self.path.parent / file, dtype, min(stop, self.rows) - start, offset=offset)
        return values.astype(np.float64, copy=False)

    def column(self, name: str) -> np.ndarray:
        return self._read(self.names.index(name), 0, self.rows)

    def between(self, start: int, stop: int) -> list[np.ndarray]:
        """These rows of every column."""
        return [self._read(number, start, stop) for number in range(len(self.names))]
