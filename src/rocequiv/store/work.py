"""The files under work/ and in the cache: where they lie, and how a damaged one is known.

A file that may go to the cache ends in its own checksum, since nothing can lie beside it there. Any other
has its checksum in a hidden file.
"""

import hashlib
import os
import re
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from rocequiv._base.files import PARTIAL_SUFFIX, atomic, checksum, write_text

_STAGE = r"[a-z]+-[0-9a-f]{16}"
_IN_WORK = re.compile(rf"(.*?)/?work/{_STAGE}/((?!.*work/{_STAGE}/).*)", re.DOTALL)
SEAL_BYTES = 64
REFUSAL = "work/refused"  # left by a job that met bad input, wherever it ran


def published_name(path: str | Path) -> str:
    """The name, in the results folder, of a file that lies in a stage's folder."""
    return _split(path)[2]


def root_of(path: str | Path) -> str:
    return _split(path)[1] or "."


def _split(path: str | Path) -> re.Match[str]:
    if not (match := _IN_WORK.fullmatch(str(path))):
        raise ValueError(f"{path} does not lie in a stage's folder")
    return match


@contextmanager
def sealed(path: Path) -> Iterator[BinaryIO]:
    """Write a file that ends in the checksum of the rest. NumPy's readers pass over it."""
    with atomic(path) as partial, partial.open("w+b") as file:
        yield file
        file.seek(0)
        file.write(hashlib.file_digest(file, "sha256").hexdigest().encode())


def seal(path: Path) -> None:
    if _ends_in_its_checksum(path):
        _beside(path).unlink(missing_ok=True)
    else:
        write_text(_beside(path), checksum(path))


def is_intact(path: Path) -> bool:
    try:
        if _beside(path).exists():
            return _beside(path).read_bytes() == checksum(path).encode()
        return _ends_in_its_checksum(path)
    except (OSError, ValueError):  # such as a link into a cache that was emptied
        return False


def _beside(path: Path) -> Path:
    return path.with_name(f".{path.name}.sha256")


def _ends_in_its_checksum(path: Path) -> bool:
    found, left = hashlib.sha256(), path.stat().st_size - SEAL_BYTES
    with path.open("rb") as file:
        while left > 0 and (block := file.read(min(left, 1 << 20))):
            found.update(block)
            left -= len(block)
        return file.read() == found.hexdigest().encode()


class Work:
    def __init__(self, path: Path) -> None:
        self.path = path

    def stages(self) -> set[str]:
        return {path.name for path in self.path.glob("*") if re.fullmatch(_STAGE, path.name)}

    def files(self, stages: Collection[str]) -> Iterator[Path]:
        for stage in stages:
            for parent, _, names in os.walk(self.path / stage):
                yield from (Path(parent, name) for name in names if not name.endswith(".sha256"))

    def discard_damaged(self, stages: Collection[str]) -> int:
        """Remove what is not as its job left it, so that Snakemake makes it again. Return how many."""
        damaged = [file for file in self.files(stages) if not is_intact(file)]
        # What an interruption or an emptied cache left behind is no news.
        count = sum(file.exists() and file.suffix != PARTIAL_SUFFIX for file in damaged)
        for file in damaged:
            file.unlink(missing_ok=True)
        return count

    def sweep(self, kept: Collection[str]) -> None:
        """Remove the folders of all other stages, and their logs."""
        for path in (*(self.path / stage for stage in self.stages()), *self.path.glob("logs/*")):
            if path.name not in kept:
                with suppress(OSError):
                    shutil.rmtree(path) if path.is_dir() else path.unlink()
