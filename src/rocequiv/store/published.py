"""The published results: which files are ours, whether they are up to date, and replacing them as a set.

A new set is first copied into the hidden folder. If that fails, nothing has changed. A journal then commits
the new set, and all later steps only rename files. After a kill, whoever next locks the folder does the rest.
"""

import json
import os
import shutil
import time
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from rocequiv._base.files import checksum, read_json, write_text
from rocequiv.store import paths, provenance
from rocequiv.store.work import remove_empty_folders

SET_ASIDE = "set_aside"
# These are meant to be edited, so they stay in place until another sheet needs the name.
SHEETS = ("to_annotate.tsv", "to_annotate.xlsx")
# A working file of this size is published as a hard link, and so takes no further space.
_LINKED_FROM_BYTES = 1_000_000


class Published:
    def __init__(self, root: Path, state: Path) -> None:
        self._root = root
        self._state = state
        self._ledger = state / "published.json"
        self._swap = state / "swap"
        self._new = self._swap / "new"
        self._journal = self._swap / "journal.json"

    def is_up_to_date(self, description: Mapping[str, Any]) -> bool:
        """Whether the results were made with these settings, inputs and software, and are all unedited."""
        record = provenance.unedited(self._root / provenance.NAME)
        if not record or self._journal.exists():
            return False
        if "drawn_with" in record or not provenance.matches(record, description):
            return False
        return all(self._is_in_place(name, {sha256}) for name, sha256 in record["checksums"].items())

    def known(self) -> dict[str, set[str]]:
        """The names that runs published here. Each comes with its checksums, where those were recorded."""
        file = self._root / provenance.NAME
        known: dict[str, set[str]] = {}
        document = read_json(file)
        if provenance.is_provenance(document) and isinstance(document.get("files"), list):
            known = {str(name): set() for name in document["files"]}
        recorded = list(read_json(self._ledger).items())
        if record := provenance.unedited(file):
            recorded += [*record["checksums"].items(), (provenance.NAME, checksum(file))]
        for name, sha256 in recorded:
            known.setdefault(name, set()).add(str(sha256))
        return {name: checksums for name, checksums in known.items() if _is_inside(name)}

    def replace(
        self,
        files: Mapping[str, Path],
        description: Mapping[str, Any],
        inputs: Iterable[str],
        kept: Mapping[str, str] | None = None,
        checksum_of: Callable[[Path], str] = checksum,
    ) -> list[str]:
        """Publish the files under these names, and withdraw all others. Return messages for the user.

        `kept` gives the checksums of results that stay as they are. No file among `inputs` is withdrawn.
        """
        messages = self.complete()
        checksums = dict(kept or {}) | {name: checksum_of(path) for name, path in files.items()}
        checksums = dict(sorted(checksums.items()))
        try:
            write_text(self._new / provenance.NAME, provenance.as_text(description, checksums))
            checksums[provenance.NAME] = checksum(self._new / provenance.NAME)
            paths.remember(self._state, description["inputs"])
            self._commit(files, checksums, {Path(path).resolve() for path in inputs})
        finally:
            messages += self.complete()
        return messages

    def _commit(self, files: Mapping[str, Path], checksums: dict[str, str], inputs: set[Path]) -> None:
        known = self.known()
        arriving = [provenance.NAME]
        for name, file in files.items():
            is_there = checksums[name] in known.get(name, ()) and self._is_in_place(name, {checksums[name]})
            if not is_there or self._may_link(name, file):
                self._prepare(name, file)
                arriving.append(name)
        ledger: dict[str, str | None] = dict(checksums)
        withdrawn = []
        for name in sorted(known.keys() - checksums.keys()):
            file = self._root / name
            is_filled_sheet = file.name in SHEETS and file.is_file() and not _has(file, known[name])
            if is_filled_sheet or file.resolve() in inputs:
                ledger[name] = min(known[name], default=None)
            else:
                withdrawn.append(name)
        journal = {
            "arriving": arriving,
            "withdrawn": withdrawn,
            "known": {name: sorted(values) for name, values in known.items()},
        }
        write_text(self._swap / "ledger.json", json.dumps(ledger, indent=1))
        write_text(self._journal, json.dumps(journal))

    def _prepare(self, name: str, file: Path) -> None:
        """Put a new result into the hidden folder, and make sure that it can be moved from there."""
        target = self._root / name
        target.parent.mkdir(parents=True, exist_ok=True)
        if not os.access(target.parent, os.W_OK):
            raise PermissionError(f"{target.parent} is not writable")
        (self._new / name).parent.mkdir(parents=True, exist_ok=True)
        if self._may_link(name, file):
            with suppress(OSError):  # not every file system has hard links
                (self._new / name).hardlink_to(file)
                return
        shutil.copyfile(file, self._new / name)

    def _may_link(self, name: str, file: Path) -> bool:
        """Only one result may share a working file, or an edit of one result would change another."""
        status = file.lstat()
        return (
            status.st_size >= _LINKED_FROM_BYTES
            and status.st_nlink == 1
            and file.absolute().is_relative_to(self._root / "work")
            and Path(name).name not in SHEETS
        )

    def complete(self) -> list[str]:
        """Carry out a committed replacement, or drop one that was not committed. Return messages."""
        journal = read_json(self._journal)
        messages = self._swap_files(journal) if journal else []
        self._journal.unlink(missing_ok=True)
        shutil.rmtree(self._swap, ignore_errors=True)
        return messages

    def _swap_files(self, journal: dict[str, Any]) -> list[str]:
        """Every old file first goes to set_aside/, so that an edit is safe there whenever a kill comes."""
        aside = self._new_folder_name()
        journal["aside"] = [*journal.get("aside", ()), aside]
        write_text(self._journal, json.dumps(journal))
        arriving = [name for name in journal["arriving"] if (self._new / name).exists()]
        # provenance.json leaves last and arrives first, so it always lists the results that are there.
        for name in [*journal["withdrawn"], *reversed(arriving)]:
            if os.path.lexists(self._root / name):
                _move(self._root / name, self._root / aside / name)
        for name in arriving:
            _move(self._new / name, self._root / name)
        with suppress(FileNotFoundError):
            (self._swap / "ledger.json").replace(self._ledger)
        emptied = {parent for name in journal["withdrawn"] for parent in Path(name).parents[:-1]}
        for parent in sorted(emptied, reverse=True):
            with suppress(OSError):
                (self._root / parent).rmdir()
        return self._keep_only_edits(journal)

    def _keep_only_edits(self, journal: Mapping[str, Any]) -> list[str]:
        """Files are checked only after they have left their places, so no late edit can be missed."""
        messages = []
        for aside in journal["aside"]:
            for name in [*journal["arriving"], *journal["withdrawn"]]:
                file = self._root / aside / name
                checksums = journal["known"].get(name, ())
                if _has(file, checksums):
                    file.unlink()
                elif os.path.lexists(file):
                    was = "was" if checksums else "may have been"
                    messages.append(f"{name} {was} edited, and is set aside as {file}")
            remove_empty_folders(self._root / aside)
        with suppress(OSError):
            (self._root / SET_ASIDE).rmdir()
        return messages

    def _new_folder_name(self) -> str:
        now = time.strftime("%Y-%m-%d_%H%M%S")
        name = f"{SET_ASIDE}/{now}"
        number = 0
        while os.path.lexists(self._root / name):
            number += 1
            name = f"{SET_ASIDE}/{now}_{number}"
        return name

    def _is_in_place(self, name: str, checksums: Collection[str]) -> bool:
        file = self._root / name
        return file.is_file() if file.name in SHEETS else _has(file, checksums)


def _is_inside(name: str) -> bool:
    """Whether a recorded name points into the results folder."""
    return bool(name) and not {"..", "/"} & set(Path(name).parts)


def _has(file: Path, checksums: Collection[str]) -> bool:
    return bool(checksums) and file.is_file() and checksum(file) in checksums


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(source, target)
