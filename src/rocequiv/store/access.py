"""Who may write to a results folder."""

import errno
import json
import os
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from rocequiv._base.errors import InputError
from rocequiv._base.files import checksum, read_json, write_text
from rocequiv.store.published import Published
from rocequiv.store.work import REFUSAL, Work, root_of

_README = b"# Results of rocequiv"
_REMEMBERED_FROM = 32 * 1024**2  # bytes; a smaller input is checksummed every time


class ResultsFolder:
    def __init__(self, root: str | Path) -> None:
        self.root = Path(root).absolute()
        self.state = self.root / ".rocequiv"
        self.work, self.published = Work(self.root / "work"), Published(self.root, self.state)
        self.refusal = self.root / REFUSAL
        self._checksums = read_json(self.state / "checksums.json")

    @cached_property
    def _lock(self) -> Any:
        """One lock for the whole process. The system frees it when we die."""
        from filelock import FileLock

        return FileLock(self.state.resolve() / "lock", timeout=0, thread_local=False, is_singleton=True)

    @classmethod
    def holding(cls, work_file: str | Path) -> "ResultsFolder":
        return cls(root_of(work_file))

    def checksum(self, path: Path) -> str:
        """An input's checksum. A large file's is remembered, since every cluster job plans anew."""
        status = path.stat()
        if status.st_size < _REMEMBERED_FROM:
            return checksum(path)
        # Unlike the modification time, the time of the last change cannot be set back.
        signature = [status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns]
        if self._checksums.get(str(path), [])[1:] != signature:
            self._checksums[str(path)] = [checksum(path), *signature]
        return self._checksums[str(path)][0]

    def require_ours_or_empty(self) -> None:
        if self.root.exists() and not self.root.is_dir():
            raise InputError(f"{self.root}: the results folder cannot be made, as a file has that name.")
        if not self.root.exists() or self.state.is_dir() or self.published.known():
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
            if (real := Path(path).resolve()) in outputs or real.is_relative_to(self.work.path.resolve()):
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
        """Keep other runs out until this process ends."""
        try:
            self.state.mkdir(parents=True, exist_ok=True)
            self._lock.acquire()
        except TimeoutError:
            raise InputError(
                f"{self.root}: another run is using this folder. Wait, or choose another."
            ) from None
        except NotImplementedError:  # a file system without locks
            pass
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise
            if error.errno not in (errno.ENOLCK, errno.EOPNOTSUPP):
                raise InputError(
                    f"{self.root}: cannot write to the results folder: {error.strerror}."
                ) from None
        if self._checksums:
            write_text(self.state / "checksums.json", json.dumps(self._checksums))

    @contextmanager
    def locked(self) -> Iterator[None]:
        outermost = not self._lock.is_locked
        self.lock()
        try:
            yield
        finally:
            self._lock.release(force=outermost)
