"""A finished run under other settings, worked out from its published candidates and scores."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from rocequiv.choice.analysis import breakdown_of
from rocequiv.inputs import dependence
from rocequiv.results import Results

# `Results` works these out for a run that lacks them.
_DEPEND_ON_SETTINGS = ("ranks.tsv", "ranks.json", "differences.tsv", "bundles.tsv")


class _Reanalysed(Results):
    @cached_property
    def breakdown(self) -> pd.DataFrame:
        return breakdown_of(self.rows, list(self.directions), self.ranking, self.units, self.settings).table


def reanalysed(folder: Path, settings: Mapping[str, Any]) -> Results:
    """The run's results, with its units found and its measures ranked anew. `settings` are complete."""
    results = _Reanalysed.open(folder)
    results.settings = settings
    for name in _DEPEND_ON_SETTINGS:
        results.files.pop(name, None)
    setting = settings["dependence"]
    if not _has_columns(results, dependence.named_columns(setting)):
        setting = "none"
    found = dependence.found_columns(results.summary["table"])
    results.dependence = dependence.describe(results.rows, setting, found)
    return results


def _has_columns(results: Results, names: list[str]) -> bool:
    words = ("w1", "w2", "first word", "last word") if "expression" in results.rows else ()
    return all(name in results.rows or name in words for name in names)


def has_lost_units(results: Results) -> bool:
    """Whether its rows may share units that its candidates.tsv does not hold."""
    setting = results.settings["dependence"]
    if results.dependence["columns"] or setting == "none":
        return False
    is_from_first_release = "dependence.json" not in results.files
    return is_from_first_release or bool(dependence.named_columns(setting))
