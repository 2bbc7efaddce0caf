"""The files under work/: where they lie, which of them are ours, and whether they are intact.

Each stage's folder has one list of checksums. A run lists its files there before it starts, and each job
adds the checksums of what it wrote. A file that is not listed is the user's, and is never removed.
"""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rocequiv._base.files import PARTIAL_SUFFIX, checksum
from rocequiv.store.checksum_list import ChecksumList

_STAGE = r"[a-z]+-[0-9a-f]{16}"
_IN_WORK = re.compile(rf"(.*?)/?work/({_STAGE})/((?!.*work/{_STAGE}/).*)", re.DOTALL)
_LIST = ".checksums"
_NOT_YET_WRITTEN = "-"

# Left by a job that met bad input, wherever it ran.
REFUSAL = "work/refused"
# Rewritten while the results are out of date, so that it is newer than all of them.
OUTDATED = "work/outdated"

# What this process has checked: for each path, the file's state at that time and its checksum.
_checked: dict[Path, tuple[tuple[int, ...], str]] = {}


class Place(NamedTuple):
    """The parts of ROOT/work/STAGE/NAME."""

    root: str
    stage: str
    name: str


def place_of(path: str | Path) -> Place:
    match = _IN_WORK.fullmatch(str(path))
    if not match:
        raise ValueError(f"{path} does not lie in a stage's folder")
    return Place(match[1] or ".", match[2], match[3])


def published_name(path: str | Path) -> str:
    """The name, in the results folder, of a file that lies in a stage's folder."""
    return place_of(path).name


def announce(paths: Iterable[str | Path]) -> None:
    """List files as ours before they are written, so that a kill cannot leave an unknown one behind."""
    for checksums, files in _by_list(paths):
        checksums.add(dict.fromkeys(files.keys() - checksums.read().keys(), _NOT_YET_WRITTEN))


def record(paths: Iterable[str | Path]) -> None:
    """Note the checksums of finished files."""
    for checksums, files in _by_list(paths):
        checksums.add({name: checksum(path) for name, path in files.items()})


def require_intact(paths: Iterable[Path]) -> dict[Path, str]:
    """Return the checksum of each file. A damaged file is removed, and is an OSError."""
    states = {path: file_state(path) for path in paths}
    unchecked = [path for path in states if path not in _checked or _checked[path][0] != states[path]]
    for checksums, files in _by_list(unchecked):
        listed = checksums.read()
        for name, path in files.items():
            sha256 = checksum(path)
            if sha256 not in listed.get(name, ()):
                path.unlink(missing_ok=True)
                raise OSError(f"{path} changed during the run. The same command computes it again.")
            _checked[path] = states[path], sha256
    return {path: _checked[path][1] for path in states}


def file_state(path: Path) -> tuple[int, ...]:
    """Numbers that change whenever the file does. The time of the last change cannot be set back."""
    status = path.stat()
    return status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns


def _by_list(paths: Iterable[str | Path]) -> Iterator[tuple[ChecksumList, dict[str, Path]]]:
    """The files by name, with the list of the stage in whose folder they lie."""
    stages: dict[tuple[str, str], dict[str, Path]] = {}
    for path in paths:
        place = place_of(path)
        stages.setdefault((place.root, place.stage), {})[place.name] = Path(path)
    for (root, stage), files in stages.items():
        yield ChecksumList(Path(root, "work", stage, _LIST)), files


class Work:
    """The folder work/ of one results folder."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def stages(self) -> set[str]:
        return _stages_in(self.path)

    def files(self, stage: str) -> list[Path]:
        """Our files in a stage's folder. Earlier releases kept no list, so there all files count as ours."""
        folder = self.path / stage
        found = [path for path in _files_under(folder) if path.name != _LIST]
        if not (folder / _LIST).exists():
            return found
        ours = {folder / name for name in ChecksumList(folder / _LIST).read()}
        return [path for path in found if path in ours]

    def logs(self) -> list[Path]:
        folder = self.path / "logs"
        return [log for stage in _stages_in(folder) for log in (folder / stage).glob("*.log")]

    def discard_damaged(self, stages: Collection[str]) -> int:
        """Remove each file that is not as its job left it, so that it is made again. Return how many."""
        damaged = 0
        for stage in stages:
            listed = ChecksumList(self.path / stage / _LIST).read()
            for file in self.files(stage):
                checksums = listed.get(published_name(file), set()) - {_NOT_YET_WRITTEN}
                if not checksums or not file.exists():  # an interrupted job, or a link into an emptied cache
                    file.unlink()
                elif checksum(file) not in checksums:
                    file.unlink()
                    damaged += 1
        return damaged

    def sweep(self, kept: Collection[str]) -> None:
        """Remove the files and logs of all other stages, and what interrupted jobs left behind."""
        unwanted = [log for log in self.logs() if log.parent.name not in kept]
        for stage in self.stages():
            unwanted += (self.path / stage).rglob(f".*{PARTIAL_SUFFIX}")
            if stage not in kept:
                unwanted += [*self.files(stage), self.path / stage / _LIST]
        for file in unwanted:
            with suppress(OSError):
                file.unlink()
        for parent in (self.path, self.path / "logs"):
            for stage in _stages_in(parent):
                remove_empty_folders(parent / stage)
        with suppress(OSError):
            (self.path / "logs").rmdir()


def remove_empty_folders(top: Path) -> None:
    for folder, _, _ in os.walk(top, topdown=False):
        with suppress(OSError):
            Path(folder).rmdir()


def _stages_in(folder: Path) -> set[str]:
    return {path.name for path in folder.glob("*") if re.fullmatch(_STAGE, path.name)}


def _files_under(top: Path) -> list[Path]:
    return [Path(folder, name) for folder, _, names in os.walk(top) for name in names]
