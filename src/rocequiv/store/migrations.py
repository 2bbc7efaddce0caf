"""What earlier releases stored, brought into today's form. All migrations of stored data are here."""

import json
import re
from collections.abc import Mapping
from copy import deepcopy
from typing import Any


def current_settings(record: Mapping[str, Any]) -> dict[str, Any]:
    """The settings of a provenance.json, stated so that they mean today what they meant then."""
    settings = deepcopy(record["settings"])
    if "dependence" not in settings:
        # The first release took all rows as independent, and recorded a local run's default as 1.
        settings["dependence"] = "none"
        if settings.get("pairs_per_job") == 1:
            settings["pairs_per_job"] = None
    if record["rocequiv_provenance"] == 1:
        _keep_the_first_formats_reading(settings)
    return settings


def _keep_the_first_formats_reading(settings: dict[str, Any]) -> None:
    """Up to version 0.1.0 a table was read by its column names and the settings, never by its values."""
    settings["input"]["inspect"] = False
    settings["input"].setdefault("missing", "lowest")
    datasets = (settings.get("study") or {}).get("datasets") or {}
    for own in datasets.values():
        if "dependence" in own or "weight" in own.get("input", {}):
            weight = own.get("input", {}).get("weight", settings["input"].get("weight"))
            own["dependence"] = _earlier_dependence(own.get("dependence", settings["dependence"]), weight)
    settings["dependence"] = _earlier_dependence(settings["dependence"], settings["input"].get("weight"))
    varied = (settings.get("study") or {}).get("vary") or {}
    if "dependence" in varied and not settings["input"].get("weight"):
        varied["dependence"] = [_earlier_dependence(value, None) for value in varied["dependence"]]


def _earlier_dependence(dependence: Any, weight: Any) -> Any:
    """`auto` held no word fixed, and took weighted rows as independent."""
    if dependence != "auto":
        return dependence
    return "none" if weight else "words_or_id"


def encodings_in(summary: Mapping[str, Any]) -> dict[str, Any]:
    """The encoding in which each input was read, from a run's summary.json."""
    if "encodings" in summary:
        return summary["encodings"]
    # The first release stored only the table's as such. The others are in its messages.
    corpus = re.findall(r"Encoding guessed to be ([\w-]+)", " ".join(summary.get("lines", ())))
    gold = re.findall(r"gold list's encoding is guessed to be ([\w-]+)", json.dumps(summary))
    found = {
        "candidates": (summary.get("table") or {}).get("encoding"),
        "corpus": ", ".join(corpus),
        "gold": gold[0] if gold else None,
    }
    return {role: name for role, name in found.items() if name}
