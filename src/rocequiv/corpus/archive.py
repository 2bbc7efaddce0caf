"""Versioned .npz files of whole numbers and texts: no pickle, and the same bytes on every run.

Each member is a uint8 array. `header` and the lists of texts are JSON in UTF-8. A list of n numbers has
the shape (k, n), row i holding byte i of each number, lowest first, which compresses far better than
the bytes of each number side by side.
"""

import io
import json
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rocequiv._base.errors import InputError
from rocequiv._base.files import atomic

_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    LookupError,
    TypeError,
    ValueError,
)


def write_archive(
    path: str | Path,
    kind: str,
    version: int,
    header: Mapping[str, Any],
    members: Mapping[str, Any],
    level: int,
) -> None:
    """Write arrays of numbers >= 0 and lists of texts, deflated at `level`."""
    everything = {"header": {"format": f"rocequiv {kind}", "version": version, **header}, **members}
    with atomic(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        for name, value in everything.items():
            buffer = io.BytesIO()
            np.save(buffer, _encode(value), allow_pickle=False)
            entry = zipfile.ZipInfo(f"{name}.npy")  # dated 1980, not now
            entry.create_system, entry.external_attr = 3, 0o644 << 16
            archive.writestr(entry, buffer.getvalue(), zipfile.ZIP_DEFLATED, level)


def _encode(value: Any) -> NDArray[np.uint8]:
    if not isinstance(value, np.ndarray):
        return np.frombuffer(json.dumps(value, ensure_ascii=False, sort_keys=True).encode(), np.uint8)
    width = max(1, (int(value.max(initial=0)).bit_length() + 7) // 8)
    return np.stack([(value >> 8 * byte).astype(np.uint8) for byte in range(width)])


class Archive:
    """An open file. Its methods raise ValueError for a member of the wrong kind."""

    def __init__(self, file: zipfile.ZipFile) -> None:
        self._file = file
        self.header = json.loads(self._bytes("header", 1).tobytes())

    def _bytes(self, name: str, dimensions: int) -> NDArray[np.uint8]:
        # Read whole first, so that the checksum is verified before anything is believed.
        array = np.load(io.BytesIO(self._file.read(f"{name}.npy")), allow_pickle=False)
        if array.dtype != np.uint8 or array.ndim != dimensions:
            raise ValueError(f"{name} has the wrong type")
        return array

    def texts(self, name: str) -> tuple[str, ...]:
        texts = json.loads(self._bytes(name, 1).tobytes())
        if not isinstance(texts, list) or not all(isinstance(text, str) for text in texts):
            raise ValueError(f"{name} is no list of texts")
        return tuple(texts)

    def numbers(self, name: str) -> NDArray[np.int64]:
        planes = self._bytes(name, 2)
        if not 1 <= len(planes) <= 7:
            raise ValueError(f"{name} has the wrong shape")
        numbers = np.zeros(planes.shape[1], np.int64)
        for plane in planes[::-1]:
            numbers <<= 8
            numbers |= plane
        return numbers


@contextmanager
def open_archive(path: str | Path, kind: str, version: int, remedy: str) -> Iterator[Archive]:
    """Open a file of this kind and of at most this version. Damage found in the block is an InputError."""
    foreign = InputError(f"{path}: this is no {kind} file of rocequiv. {remedy}")
    try:
        stream = Path(path).open("rb")  # noqa: SIM115
    except OSError as error:
        raise InputError(f"{path}: cannot read the {kind} file: {error.strerror}.") from None
    with stream:
        if stream.read(2) != b"PK":
            raise foreign
        try:
            file = zipfile.ZipFile(stream)
            if "header.npy" not in file.namelist():
                raise foreign
            archive = Archive(file)
            if archive.header["format"] != f"rocequiv {kind}":
                raise foreign
            if archive.header["version"] > version:
                raise InputError(
                    f"{path}: this {kind} file has version {archive.header['version']}, and this release "
                    f"reads up to version {version}. Upgrade rocequiv."
                )
            yield archive
        except InputError:
            raise
        except _DAMAGE as error:
            raise InputError(f"{path}: the {kind} file is damaged or cut short ({error}). {remedy}") from None
