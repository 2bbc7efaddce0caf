"""A finished run's provenance.json, as `rocequiv draw` reads it and writes it anew."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rocequiv._base.errors import InputError
from rocequiv._base.files import checksum, read_json
from rocequiv.cli.draw.settings import presentation_in
from rocequiv.settings import Settings, merged, resolve
from rocequiv.store import migrations, provenance, software
from rocequiv.store.access import ResultsFolder


class Finished:
    """A results folder. `checksums` has the recorded checksum of each file but provenance.json."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        file = folder / provenance.NAME
        self.record = read_json(file)
        if not (provenance.is_provenance(self.record) and "files" in self.record):
            raise InputError(f"{folder}: there is no finished run here (no readable provenance.json).")
        if self.record["rocequiv_provenance"] not in range(1, provenance.FORMAT + 1):
            raise InputError(
                f"{file}: this record was written by a later release of rocequiv. Please upgrade."
            )
        if "digest" in self.record or self.record["rocequiv_provenance"] > 1:
            if not provenance.unedited(file):
                raise InputError(
                    f"{file}: this record was edited, so it may not describe the results. Restore it, and "
                    "give new settings with --set or --config."
                )
            self.checksums: dict[str, str] = self.record["checksums"]
        else:
            self.checksums = self._checksums_of_the_first_release()
        for name in self.checksums:
            if Path(name).is_absolute() or ".." in Path(name).parts:
                raise InputError(f"{file}: this record lists {name}, which lies outside the folder.")

    def _checksums_of_the_first_release(self) -> dict[str, str]:
        """It kept them in the hidden folder. Without that, the files are taken as they are."""
        checksums = {}
        for name, known in ResultsFolder(self.folder).published.known().items():
            if name in self.record["files"] and name != provenance.NAME:
                if known:
                    checksums[name] = min(known)
                elif (self.folder / name).is_file():
                    checksums[name] = checksum(self.folder / name)
        return checksums

    @property
    def tables(self) -> dict[str, str]:
        """The checksums of all files that `draw` does not make."""
        return {name: sha256 for name, sha256 in self.checksums.items() if not _is_drawn(name)}

    def settings_with(self, presentation: Mapping[str, Any]) -> Settings:
        return resolve(merged(migrations.current_settings(self.record), presentation))

    def description(self, settings: Settings) -> dict[str, Any]:
        """The record with the presentation of these settings. What it says about the numbers stays."""
        replaced = ("files", "checksums", "digest", "drawn_with")
        description = {key: value for key, value in self.record.items() if key not in replaced}
        presentation = presentation_in(settings)
        if "study" not in self.record["settings"]:  # the analysis of a study has no such section
            del presentation["study"]
        description["settings"] = merged(self.record["settings"], presentation)
        today = software.versions()
        if "job_environment" in self.record or not today.items() <= self.record["versions"].items():
            description["drawn_with"] = today
        return description


def _is_drawn(name: str) -> bool:
    return name == "report.html" or name.startswith(("figures/", "tables/"))
