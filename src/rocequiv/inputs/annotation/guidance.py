"""The commands that lead from a sheet to its analysis, and from an open answer to a further sheet."""

import shlex
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

from rocequiv._base.files import read_json
from rocequiv._base.questions import as_options


def next_steps(settings: Mapping[str, Any], folder: Path) -> str:
    """What a run that ends in a sheet tells the user."""
    sheet = folder / "to_annotate.xlsx"
    arguments = _same_settings(folder) + as_options({"input.gold": str(sheet)})
    if settings["annotation"]["further"]:
        arguments += as_options({"annotation.further": False})
    if settings["input"]["unlabelled"]:  # it was the answer for other labels, and would hide gaps in these
        arguments += as_options({"input.unlabelled": None})
    lines = [
        f"Fill in the empty labels of {shlex.quote(str(sheet))} with 1 and 0, from the top down. Then run:",
        f"  {shlex.join(['rocequiv', 'run', *arguments, '-o', _beside(folder, 'annotated')])}",
    ]
    if not (settings["annotation"]["blind"] or settings["annotation"]["sample"]):
        lines.append("With --preset annotate the sheet is a random sample, and no score can sway the labels.")
    return "\n".join(lines)


def command_for_more(settings: Mapping[str, Any], folder: Path, labels: int) -> str | None:
    """The command that draws this many further rows, for the analysis in `folder` with these settings.

    None if the analysis read a sheet alone, and the run that drew it cannot be found.
    """
    given = settings["input"]
    arguments = _same_settings(folder)
    if read_json(folder / "summary.json").get("sample") and not given["gold"]:
        drawn_in = Path(given["contexts"] or given["candidates"]).parent
        if "to_annotate.tsv" not in read_json(drawn_in / "provenance.json").get("files", ()):
            return None
        arguments = _same_settings(drawn_in) + as_options({"input.gold": given["candidates"]})
    arguments += ["--preset", "annotate", *as_options({"annotation.sample": labels})]
    return shlex.join(["rocequiv", "run", *arguments, "-o", _beside(folder, "more")])


def _same_settings(folder: Path) -> list[str]:
    return ["--config", str(folder / "provenance.json")]


def _beside(folder: Path, purpose: str) -> str:
    """The first of annotated, annotated-2, … that is free, so that no earlier round is replaced."""
    names = (purpose if number == 1 else f"{purpose}-{number}" for number in count(1))
    return str(next(path for name in names if not (path := folder.parent / name).exists()))
