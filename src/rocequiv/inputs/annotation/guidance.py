"""What a run that ends in a sheet tells the user to do next."""

import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rocequiv.inputs.annotation.options import AnnotationOptions


def next_steps(settings: Mapping[str, Any], folder: Path) -> str:
    options, given = AnnotationOptions.from_config(settings["annotation"]), settings["input"]
    sheet = str(folder / "to_annotate.xlsx")
    if given["corpus"]:
        command = ["rocequiv", "run", sheet, "--set", f"input.contexts={folder / 'contexts.npz'}"]
    else:
        command = ["rocequiv", "run", given["candidates"], "--set", f"input.gold={sheet}"]
    columns = f"column{'s' * (options.annotators > 1)} {', '.join(options.label_columns)}"
    lines = [
        f"There are no labels to compare by. Fill the {columns} of {shlex.quote(sheet)} with 1 and 0, then:",
        f"  {shlex.join(command)} -o annotated",
    ]
    if not (options.blind or options.sample):
        lines.append("With --preset annotate the sheet is a random sample, and no score can sway the labels.")
    return "\n".join(lines)
