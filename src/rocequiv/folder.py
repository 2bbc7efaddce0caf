"""The results folder: who may write to it, what in it is ours, and how results get there.

Everything is made under work/ and copied out in one last step, so a failed run leaves the earlier
results whole. A record of what was copied tells our files from the user's.
"""

import errno
import fcntl
import json
import os
import re
import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from rocequiv import provenance
from rocequiv.errors import InputError
from rocequiv.files import PARTIAL_SUFFIX, atomic, write_text

_STAGE = r"[a-z]+-[0-9a-f]{16}"
_IN_WORK = re.compile(rf"(.*?)/?work/{_STAGE}/((?!.*work/{_STAGE}/).*)", re.DOTALL)
_README = "# Results of rocequiv"
_SHEETS = ("to_annotate.tsv", "to_annotate.xlsx")
_REMEMBERED_FROM = 32 * 1024**2  # bytes; a smaller input is checksummed every time
_locks: dict[Path, int] = {}


def published_name(path: str | Path) -> str:
    """The name, in the results folder, of a file that lies in a stage's folder."""
    return _split(path)[1]


def _split(path: str | Path) -> tuple[str, str]:
    if not (match := _IN_WORK.fullmatch(str(path))):
        raise ValueError(f"{path} does not lie in a stage's folder")
    return match[1] or ".", match[2]


class ResultsFolder:
    def __init__(self, root: str | Path) -> None:
        self.root = Path(root).absolute()
        self.work = self.root / "work"
        self.state = self.root / ".rocequiv"
        self._checksums: dict[str, list[Any]] = self._read(self.state / "checksums.json")

    @classmethod
    def holding(cls, work_file: str | Path) -> "ResultsFolder":
        return cls(_split(work_file)[0])

    def checksum(self, path: Path) -> str:
        """An input's checksum. A large file's is remembered, since every cluster job plans anew."""
        status = path.stat()
        if status.st_size < _REMEMBERED_FROM:
            return provenance.checksum(path)
        # Unlike the modification time, the time of the last change cannot be set back.
        signature = [status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns]
        if self._checksums.get(str(path), [])[1:] != signature:
            self._checksums[str(path)] = [provenance.checksum(path), *signature]
        return self._checksums[str(path)][0]

    def require_ours_or_empty(self) -> None:
        if self.root.exists() and not self.root.is_dir():
            raise InputError(f"{self.root}: the results folder cannot be made, as a file has that name.")
        if not self.root.exists() or self.state.is_dir() or self._written():
            return
        for entry in self.root.iterdir():
            if not (entry.name == "README.md" and entry.read_text(errors="replace").startswith(_README)):
                raise InputError(
                    f"{self.root}: this folder is not empty and holds no earlier run. Choose another with -o."
                )

    def claim(self, results: Collection[str], inputs: Iterable[str], *, republishing: bool = True) -> None:
        """Lock the folder until this process ends, and refuse if the run would destroy a user's file."""
        outputs = {(self.root / name).resolve() for name in results}
        for path in inputs:
            if (real := Path(path).resolve()) in outputs or real.is_relative_to(self.work.resolve()):
                raise InputError(
                    f"{path}: this input is also an output of the run. Copy it, or choose another -o."
                )
        self._lock()
        written = self._written()
        for name in results if republishing else ():
            file = self.root / name
            edited = name in _SHEETS and file.exists() and not _is_unchanged(file, written.get(name))
            if edited or (os.path.lexists(file) and name not in written):
                what = "has been edited" if name in written else "was not written by a run"
                raise InputError(
                    f"{file}: this file {what}, and the run would replace it. Move it away first."
                )
        if self._checksums:
            write_text(self.state / "checksums.json", json.dumps(self._checksums))

    def _lock(self) -> None:
        lock = self.state.resolve() / "lock"
        if lock in _locks:
            return
        try:
            self.state.mkdir(parents=True, exist_ok=True)
            descriptor = os.open(lock, os.O_RDWR | os.O_CREAT, 0o666)
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise
            raise InputError(f"{self.root}: cannot write to the results folder: {error.strerror}.") from None
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)  # the system frees it when we die
        except BlockingIOError:
            os.close(descriptor)
            raise InputError(
                f"{self.root}: another run is using this folder. Wait, or choose another."
            ) from None
        except OSError as error:
            if error.errno not in (
                errno.ENOSYS,
                errno.ENOLCK,
                errno.EOPNOTSUPP,
            ):  # a file system without locks
                raise
        _locks[lock] = descriptor

    @contextmanager
    def released_afterwards(self) -> Iterator[None]:
        try:
            yield
        finally:
            if (descriptor := _locks.pop(self.state.resolve() / "lock", None)) is not None:
                os.close(descriptor)

    def forget_emptied_cache(self) -> None:
        """Remove links to cache files that are gone; Snakemake would stumble over them."""
        for file in self._work_files():
            if file.is_symlink() and not file.exists():
                file.unlink(missing_ok=True)

    def publish(self, files: Mapping[str, Path], *, stages: Collection[str], inputs: Iterable[str]) -> None:
        """Copy files out under the given names, then remove what earlier runs left behind."""
        for stamp in self._stages():
            if stamp.name.startswith("publish-") and stamp.name not in stages:
                shutil.rmtree(stamp)  # first: from here on the earlier results are not whole
        earlier = self._written()
        now = {name: provenance.checksum(path) for name, path in files.items()}
        self._record(earlier | now)
        for name, path in files.items():
            with atomic(self.root / name) as partial:
                shutil.copyfile(path, partial)
        in_use = {Path(path).resolve() for path in inputs}
        kept = {name: earlier[name] for name in earlier if (self.root / name).resolve() in in_use}
        for name in earlier.keys() - now.keys() - kept.keys():
            self._withdraw(name, earlier[name])
        self._record(kept | now)
        for stage in self._stages():
            if stage.name not in stages:
                shutil.rmtree(stage, ignore_errors=True)
        beside_results = (
            file for parent in {(self.root / n).parent for n in now} for file in parent.iterdir()
        )
        for file in (*self._work_files(), *beside_results):
            if re.fullmatch(rf"\.[0-9a-f]{{32}}{re.escape(PARTIAL_SUFFIX)}", file.name):
                file.unlink(missing_ok=True)

    def _withdraw(self, name: str, checksum: str | None) -> None:
        """Remove a published file, unless the user has since made it their own by editing it."""
        file = self.root / name
        if file.is_file() and _is_unchanged(file, checksum):
            file.unlink()
        with suppress(OSError):
            for parent in Path(name).parents[:-1]:
                (self.root / parent).rmdir()

    def _stages(self) -> list[Path]:
        return [path for path in self.work.glob("*") if re.fullmatch(_STAGE, path.name)]

    def _work_files(self) -> Iterator[Path]:
        for stage in self._stages():
            for parent, _, names in os.walk(stage):
                yield from (Path(parent, name) for name in names)

    def _written(self) -> dict[str, str | None]:
        """The files that runs published here, with their checksums where known."""
        written = self._read(self.state / "published.json")
        if not written and provenance.is_provenance(record := self._read(self.root / "provenance.json")):
            written = dict.fromkeys(record.get("files", ()))  # copied without its hidden folder
        return {name: value for name, value in written.items() if not {"..", "/"} & set(Path(name).parts)}

    def _record(self, written: Mapping[str, str | None]) -> None:
        write_text(self.state / "published.json", json.dumps(written, indent=1, sort_keys=True))

    @staticmethod
    def _read(path: Path) -> dict[str, Any]:
        with suppress(OSError, ValueError):
            if isinstance(content := json.loads(path.read_bytes()), dict):
                return content
        return {}


def _is_unchanged(file: Path, checksum: str | None) -> bool:
    return file.name not in _SHEETS if checksum is None else provenance.checksum(file) == checksum
