"""The published results: which files are ours, whether they are up to date, and replacing them as a set.

A new set is first copied into the hidden folder, which may fail at no cost. A journal then commits it. What
follows only renames files, and whoever next locks the folder completes it after a kill.
"""

import json
import os
import shutil
import tempfile
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from rocequiv._base.files import checksum, read_json, write_text
from rocequiv.store import provenance

SET_ASIDE = "set_aside"
# These are there to be edited, so an edit leaves them in place until another sheet needs the name.
_SHEETS = ("to_annotate.tsv", "to_annotate.xlsx")


class Published:
    def __init__(self, root: Path, state: Path) -> None:
        self._root, self._ledger, self._swap = root, state / "published.json", state / "swap"
        self._journal = self._swap / "journal.json"

    def answers(self, question: Mapping[str, Any]) -> bool:
        """Whether the results are up to date: made for this question, all there, and unedited."""
        record = provenance.unedited(self._root / provenance.NAME)
        if (
            not record
            or self._journal.exists()
            or not question["versions"].items() <= record["versions"].items()
        ):
            return False
        if any(record.get(key) != question[key] for key in question.keys() - {"versions"}):
            return False
        return all(self._stands(name, {sha256}) for name, sha256 in record["checksums"].items())

    def known(self) -> dict[str, set[str]]:
        """The names that runs published here, each with the checksums, if any, by which it is known."""
        file = self._root / provenance.NAME
        listed, record = read_json(file), provenance.unedited(file)
        names = listed.get("files") if provenance.is_provenance(listed) else None
        known: dict[str, set[str]] = {str(name): set() for name in (names if isinstance(names, list) else ())}
        own = record["checksums"] | {provenance.NAME: checksum(file)} if record else {}
        for name, sha256 in (*own.items(), *read_json(self._ledger).items()):
            known.setdefault(name, set()).add(str(sha256))
        return {
            name: sums for name, sums in known.items() if name and not {"..", "/"} & set(Path(name).parts)
        }

    def replace(
        self, files: Mapping[str, Path], question: Mapping[str, Any], inputs: Iterable[str]
    ) -> list[str]:
        """Publish the files under these names, and withdraw all others. Return what to tell the user."""
        told = self.complete()
        known, sums = self.known(), {name: checksum(path) for name, path in files.items()}
        try:
            write_text(self._swap / "new" / provenance.NAME, provenance.as_text(question, sums))
            arriving = [name for name in files if not self._needs_no_copy(name, sums[name], known)]
            for name in arriving:
                for folder in (self._swap / "new", self._root):
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                if not os.access((self._root / name).parent, os.W_OK):
                    raise PermissionError(f"{(self._root / name).parent} is not writable")
                shutil.copyfile(files[name], self._swap / "new" / name)
            sums[provenance.NAME] = checksum(self._swap / "new" / provenance.NAME)
            in_use, stale = {Path(path).resolve() for path in inputs}, sorted(known.keys() - sums.keys())
            staying = [
                name
                for name in stale
                if (self._root / name).resolve() in in_use
                or (self._stands(name, set()) and not _matches(self._root / name, known[name]))
            ]
            journal = {
                "arriving": [*arriving, provenance.NAME],
                "withdrawn": [name for name in stale if name not in staying],
                "known": {name: sorted(values) for name, values in known.items()},
            }
            ledger = {name: min(known[name], default=None) for name in staying} | sums
            write_text(self._swap / "ledger.json", json.dumps(ledger, indent=1))
            write_text(self._journal, json.dumps(journal))
        finally:
            told += self.complete()
        return told

    def complete(self) -> list[str]:
        """Carry out a committed replacement, or drop one that was not committed."""
        journal, told = read_json(self._journal), []
        if journal:
            arriving = [name for name in journal["arriving"] if (self._swap / "new" / name).exists()]
            old = Path(tempfile.mkdtemp(prefix="old", dir=self._swap))
            # provenance.json leaves first and arrives last, so it never describes a mixed set.
            for name in (*arriving[::-1], *journal["withdrawn"]):
                if os.path.lexists(self._root / name):
                    _move(self._root / name, old / name)
            for name in arriving:
                _move(self._swap / "new" / name, self._root / name)
            with suppress(FileNotFoundError):
                (self._swap / "ledger.json").replace(self._ledger)
            told = self._set_aside(journal)
            for parent in sorted(
                {p for name in journal["withdrawn"] for p in Path(name).parents[:-1]}, reverse=True
            ):
                with suppress(OSError):
                    (self._root / parent).rmdir()
        shutil.rmtree(self._swap, ignore_errors=True)
        return told

    def _set_aside(self, journal: Mapping[str, Any]) -> list[str]:
        """Files are judged only once they have left their places, so that no late edit can be missed."""
        told, home = [], None
        for old in sorted(self._swap.glob("old*")):
            for name in (*journal["arriving"], *journal["withdrawn"]):
                sums = journal["known"].get(name, ())
                if os.path.lexists(old / name) and not _matches(old / name, sums):
                    if home is None or os.path.lexists(home / name):
                        home = self._new_place()
                    _move(old / name, home / name)
                    was = "was" if sums else "may have been"
                    told.append(f"{name} {was} edited, and is set aside as {home / name}")
        return told

    def _new_place(self) -> Path:
        now = time.strftime("%Y-%m-%d_%H%M%S")
        taken = len(list((self._root / SET_ASIDE).glob(f"{now}*")))
        return self._root / SET_ASIDE / (f"{now}_{taken}" if taken else now)

    def _stands(self, name: str, sums: Iterable[str]) -> bool:
        return (
            (self._root / name).is_file() if Path(name).name in _SHEETS else _matches(self._root / name, sums)
        )

    def _needs_no_copy(self, name: str, sha256: str, known: Mapping[str, set[str]]) -> bool:
        return sha256 in known.get(name, ()) and self._stands(name, {sha256})


def _matches(file: Path, sums: Iterable[str]) -> bool:
    return bool(sums) and file.is_file() and checksum(file) in sums


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(source, target)
