"""The files of a finished run, each checked against the run's record when it is read."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

import pandas as pd

from rocequiv._base.errors import InputError
from rocequiv._base.files import checksum
from rocequiv.tables import read_tsv


class ResultFiles:
    """`files` maps names such as "pairs.tsv" to paths, and `settings` holds the run's settings. A file that
    does not have its entry in `checksums` was edited, and reading it is an InputError.
    """

    def __init__(
        self,
        files: Mapping[str, str | Path],
        settings: Mapping[str, Any],
        checksums: Mapping[str, str] | None = None,
    ) -> None:
        self._checksums = dict(checksums or {})
        self.files = {name: Path(path) for name, path in files.items()}
        self.settings = settings

    @classmethod
    def open(cls, folder: str | Path) -> Self:
        try:
            record = json.loads(Path(folder, "provenance.json").read_bytes())
            return cls(
                {name: Path(folder, name) for name in record["files"]},
                record["settings"],
                record.get("checksums"),
            )
        except (OSError, ValueError, KeyError, TypeError):
            raise InputError(
                f"{folder}: there is no finished run here (no readable provenance.json)."
            ) from None

    def table(self, name: str, *text_columns: str) -> pd.DataFrame:
        return read_tsv(self.file(name), text_columns)

    def file(self, name: str) -> Path:
        """The path of one result."""
        if name not in self.files:
            message = f"This run did not produce {name}."
            if "study.json" in self.files:
                message += " It is a study: its analyses are in the folder analyses."
            raise InputError(message)
        if name in self._checksums and checksum(self.files[name]) != self._checksums[name]:
            raise InputError(
                f"{self.files[name]}: this result was edited. Repeat the run, which sets yours aside."
            )
        return self.files[name]
