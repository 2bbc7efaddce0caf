"""One results folder, checked against the checksums in its record."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rocequiv._base.errors import InputError
from rocequiv._base.files import checksum, read_json
from rocequiv._base.text import counted, listing
from rocequiv.store import provenance
from rocequiv.store.published import SHEETS

# A deposit without inputs lists here the results that it lacks because they hold rows of data.
WITHHELD = "withheld.json"


@dataclass(frozen=True)
class CheckedFolder:
    """`checksums` has the present checksum of each result that is there."""

    path: Path
    record: dict[str, Any]
    checksums: dict[str, str]
    edited: list[str]
    missing: list[str]
    withheld: list[str]

    @classmethod
    def of(cls, path: Path) -> "CheckedFolder":
        record = read_json(path / provenance.NAME)
        names = record.get("files")
        recorded = record.get("checksums", {})
        is_complete = all(key in record for key in ("settings", "inputs", "versions"))
        if not (is_complete and isinstance(names, list) and isinstance(recorded, dict)):
            raise InputError(f"{path}: there is no finished run here (no readable provenance.json).")
        names = [str(name) for name in names if name != provenance.NAME]
        if any(Path(name).is_absolute() or ".." in Path(name).parts for name in names):
            raise InputError(f"{path / provenance.NAME}: this record names a file outside its folder.")

        present = {name: checksum(path / name) for name in names if (path / name).is_file()}
        edited = [
            name
            for name in present
            if recorded.get(name, present[name]) != present[name] and name not in SHEETS
        ]
        has_checksums = "checksums" in record or "digest" in record or record["rocequiv_provenance"] != 1
        if has_checksums and not provenance.unedited(path / provenance.NAME):
            edited.insert(0, provenance.NAME)
        absent = [name for name in names if name not in present]
        left_out = read_json(path / WITHHELD).get("files", ())
        return cls(
            path=path,
            record=record,
            checksums=present,
            edited=edited,
            missing=[name for name in absent if name not in left_out],
            withheld=[name for name in absent if name in left_out],
        )

    @property
    def is_intact(self) -> bool:
        return not (self.edited or self.missing)

    @property
    def has_checksums(self) -> bool:
        """The first release recorded none."""
        return "checksums" in self.record

    def lines(self) -> list[str]:
        lines = []
        if self.edited:
            lines.append(f"{self.path}: edited since the run: {listing(self.edited)}.")
        if self.missing:
            lines.append(f"{self.path}: missing: {listing(self.missing)}.")
        if not self.has_checksums:
            lines.append(f"{self.path}: this run is too old to have checksums, so an edit would not show.")
        elif self.is_intact:
            lines.append(f"{self.path}: all {counted(len(self.checksums), 'file')} match their checksums.")
        if self.withheld:
            lines.append(
                f"{self.path}: left out of the deposit, and not checked: {listing(self.withheld, 4)}."
            )
        return lines
