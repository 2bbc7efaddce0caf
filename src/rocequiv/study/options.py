"""The section `study` of the settings."""

from dataclasses import dataclass
from typing import Any

from rocequiv._base.options import Flag, Names, Text, setting


@dataclass
class StudyOptions:
    datasets: dict[str, dict[str, Any] | Text | None] | Text | None = setting(
        None, "Each data set's own settings or file, by name; or the path of a sheet of them."
    )
    split: Names = setting((), "One or more columns; each of their values becomes a data set.")
    overrides: dict[str, dict[str, Any]] = setting(
        dict, "Further settings for single data sets, by name, however those were given."
    )
    vary: dict[str, Any] = setting(dict, "Lists of values by dotted key; every combination is analysed.")
    reports: Flag = setting(True, "Whether each analysis gets figures and a report too.")
