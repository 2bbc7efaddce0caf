"""Lists of checksums, by which a damaged working file or cache entry is recognised."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from rocequiv.store.locks import lock_file


class ChecksumList:
    """A text file with a SHA-256 and a name on each line. Jobs on several hosts may add to it at once.

    A file is intact if it has any of the checksums that are listed for its name.
    """

    def __init__(self, path: Path) -> None:
        self.path = path

    def add(self, checksums: Mapping[str, str]) -> None:
        # The line break comes first, so that a line cut short by a full disk cannot spoil the next one.
        lines = "".join(f"\n{sha256} {name}" for name, sha256 in checksums.items())
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("ab") as file:
            lock_file(file, wait=True)  # appending is not atomic on NFS
            file.write(lines.encode())

    def read(self) -> dict[str, set[str]]:
        listed: dict[str, set[str]] = {}
        with suppress(FileNotFoundError):
            for line in self.path.read_text(encoding="utf-8", errors="replace").split("\n"):
                sha256, _, name = line.partition(" ")
                if name:
                    listed.setdefault(name, set()).add(sha256)
        return listed
