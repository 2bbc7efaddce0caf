"""A results folder, and who may write to it."""

import errno
import json
import os
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from rocequiv._base.errors import InputError
from rocequiv._base.files import checksum, read_json, write_text
from rocequiv.store.locks import lock_file
from rocequiv.store.published import Published
from rocequiv.store.work import OUTDATED, REFUSAL, Work, file_state, place_of

_README = b"# Results of rocequiv"
_LARGE_INPUT_BYTES = 32 * 1024**2

# The locks that this process holds. The command and the workflow inside it share them.
_held: dict[Path, BinaryIO] = {}


class ResultsFolder:
    def __init__(self, root: str | Path) -> None:
        self.root = Path(root).absolute()
        self.state = self.root / ".rocequiv"
        self.work = Work(self.root / "work")
        self.published = Published(self.root, self.state)
        self.refusal = self.root / REFUSAL
        self.outdated = self.root / OUTDATED
        self.configuration = self.state / "config.json"  # what `rocequiv run` gave to Snakemake
        self._checksums = read_json(self.state / "checksums.json")

    @classmethod
    def holding(cls, work_file: str | Path) -> "ResultsFolder":
        return cls(place_of(work_file).root)

    def checksum(self, path: Path) -> str:
        """An input's checksum. That of a large file is remembered, because every cluster job needs it."""
        if path.stat().st_size < _LARGE_INPUT_BYTES:
            return checksum(path)
        state = list(file_state(path))
        if self._checksums.get(str(path), [])[1:] != state:
            self._checksums[str(path)] = [checksum(path), *state]
        return self._checksums[str(path)][0]

    def is_ours(self) -> bool:
        """Whether a run has used this folder."""
        return self.state.is_dir() or bool(self.published.known())

    def require_ours_or_empty(self) -> None:
        if self.root.exists() and not self.root.is_dir():
            raise InputError(f"{self.root}: the results folder cannot be made, as a file has that name.")
        if not self.root.exists() or self.is_ours():
            return
        for entry in self.root.iterdir():
            if not (entry.name == "README.md" and entry.read_bytes().startswith(_README)):
                raise InputError(
                    f"{self.root}: this folder is not empty and holds no earlier run. Choose another with -o."
                )

    def require_free(self, results: Collection[str], inputs: Iterable[str]) -> None:
        """Refuse if the results would take the place of an input, or of a file that no run wrote."""
        outputs = {(self.root / name).resolve() for name in results}
        for path in inputs:
            real = Path(path).resolve()
            if real in outputs or real.is_relative_to(self.work.path.resolve()):
                raise InputError(
                    f"{path}: this input is also an output of the run. Copy it, or choose another -o."
                )
        known = self.published.known()
        for name in results:
            if name not in known and os.path.lexists(self.root / name):
                raise InputError(
                    f"{self.root / name}: this file was not written by a run, and the run would replace it. "
                    "Move it away first."
                )

    def lock(self) -> None:
        """Keep other runs out until this process ends. Then finish any publishing that a kill stopped."""
        if self.state.resolve() in _held:
            return
        try:
            self.state.mkdir(parents=True, exist_ok=True)
            file = (self.state / "lock").open("ab")
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise
            raise InputError(f"{self.root}: cannot write to the results folder: {error.strerror}.") from None
        try:
            lock_file(file, wait=False)
        except BlockingIOError:
            file.close()
            raise InputError(
                f"{self.root}: another run is using this folder. Wait, or choose another."
            ) from None
        _held[self.state.resolve()] = file
        for message in self.published.complete():
            print(message, file=sys.stderr)
        if self._checksums:
            write_text(self.state / "checksums.json", json.dumps(self._checksums))

    @contextmanager
    def locked(self) -> Iterator[None]:
        """As `lock`, but only until the block ends."""
        key = self.state.resolve()
        is_outermost = key not in _held
        try:
            self.lock()
            yield
        finally:
            if is_outermost and key in _held:
                _held.pop(key).close()

    @contextmanager
    def scratch(self) -> Iterator[Path]:
        """An empty folder for temporary files, for whoever holds the lock."""
        path = self.state / "scratch"
        shutil.rmtree(path, ignore_errors=True)
        path.mkdir()
        try:
            yield path
        finally:
            shutil.rmtree(path, ignore_errors=True)
