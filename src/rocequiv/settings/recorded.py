"""Repeating a run: the settings in its provenance.json, and the check that its inputs are unchanged."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rocequiv._base.errors import InputError
from rocequiv._base.files import checksum, read_json
from rocequiv.store import migrations, paths, provenance, software

_ENCODING_SECTIONS = {"candidates": ("input",), "gold": ("input", "gold_format"), "corpus": ("extract",)}
_MAIN_INPUTS = ("candidates", "corpus")


class Record:
    """A provenance.json. `file` is where it was read, if that is known."""

    def __init__(self, document: Mapping[str, Any], file: Path | None = None) -> None:
        self._document = document
        self._file = file
        self._name = str(file or "the configuration")
        if document["rocequiv_provenance"] not in range(1, provenance.FORMAT + 1):
            raise InputError(
                f"{self._name}: this record was written by a later release of rocequiv. Please upgrade."
            )
        if "compared" in document:
            raise InputError(
                f"{self._name}: this records `rocequiv compare`. Repeat that command on the same runs."
            )
        try:
            self._checksums = {item["path"]: item["sha256"] for item in document["inputs"]}
            self._roles = {(item["role"], item["sha256"]) for item in document["inputs"]}
            self.settings = self._settings()
        except (KeyError, TypeError, AttributeError):
            raise InputError(f"{self._name}: this provenance record is damaged.") from None

    def _settings(self) -> dict[str, Any]:
        """The recorded settings, with each input where it lies now."""
        settings = provenance.ordered_settings(self._document)
        today = software.versions()
        recorded = self._document["versions"]
        other = [
            f"{name} {version}" for name, version in recorded.items() if today.get(name, version) != version
        ]
        if other:
            print(f"The recorded run used other software: {', '.join(other)}.", file=sys.stderr)
            self._keep_encodings(settings)
        return paths.with_paths(settings, paths.locate(self._document["inputs"], self._file))

    def _keep_encodings(self, settings: dict[str, Any]) -> None:
        """Other software may guess another code page for the same bytes, so the recorded one is set."""
        encodings = self._document.get("encodings")
        if not encodings:
            summary = read_json(self._file.with_name("summary.json")) if self._file else {}
            encodings = migrations.encodings_in(summary)
        if "order" not in self._document:
            _set_encodings(settings, encodings)
            return
        datasets = settings["study"]["datasets"]
        for name, own in encodings.items():
            # A part of a split table is named TABLE,PART, or PART alone if there is one table.
            tables = [table for table in datasets or () if f"{name},".startswith(f"{table},")]
            _set_encodings(datasets[max(tables, key=len)] if tables else settings, own)

    def require_same_inputs(self, settings: Mapping[str, Any]) -> None:
        """Refuse settings that put another file in the place of a recorded one, wherever it lies."""
        recorded = paths.paths_in(self._document["settings"])
        for place, files in paths.paths_in(settings).items():
            if place[1] == "gold" and "to_annotate.tsv" in self._document.get("files", ()):
                continue  # the sheet that this run drew replaces any earlier one
            expected = {self._checksums[path] for path in recorded.get(place, ()) if path in self._checksums}
            expected = expected or self._checksums_of_role(place[1])
            for file in map(Path, files):
                if expected and (file.is_file() or file.is_dir()) and checksum(file) not in expected:
                    raise InputError(
                        f"{file}: this is not the file that {self._name} records, or it has changed. "
                        'To analyse other data, copy the record\'s "settings" into a configuration file.'
                    )

    def _checksums_of_role(self, role: str) -> set[str]:
        alike = _MAIN_INPUTS if role in _MAIN_INPUTS else (role,)
        return {sha256 for recorded_role, sha256 in self._roles if recorded_role in alike}


def _set_encodings(settings: dict[str, Any], encodings: Mapping[str, Any]) -> None:
    for role, sections in _ENCODING_SECTIONS.items():
        name = encodings.get(role)
        # Unicode needs no guess, and a list of names is that of a corpus in several encodings.
        if name and "utf" not in name and "," not in name:
            holder = settings
            for section in sections:
                holder = holder.setdefault(section, {})
            holder["encoding"] = holder.get("encoding") or name
