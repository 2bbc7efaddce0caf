"""`rocequiv draw`: the figures, the LaTeX tables and the report, made again from published results."""

import argparse
import sys
from pathlib import Path

from loky import cpu_count

from rocequiv._base.errors import InputError
from rocequiv._base.text import counted
from rocequiv.cli.draw.folder import FolderDrawing
from rocequiv.cli.draw.record import Finished
from rocequiv.cli.draw.settings import requested_presentation
from rocequiv.store import provenance
from rocequiv.store.access import ResultsFolder


def main(arguments: argparse.Namespace) -> int:
    source = Finished(arguments.results)
    if "pairs.tsv" not in source.checksums and "study.json" not in source.checksums:
        raise InputError(f"{source.folder}: there is nothing to draw, as this run compared no two scores.")
    presentation, messages = requested_presentation(arguments, source.record)
    output = arguments.output or source.folder
    cores = cpu_count() if arguments.cores == "all" else int(arguments.cores)
    folder = ResultsFolder(output)
    folder.require_ours_or_empty()
    _require_no_part_of_a_study(folder.root)
    with folder.locked(), folder.scratch() as scratch:
        source = Finished(source.folder)  # taking the lock may have finished an interrupted publication
        drawing = FolderDrawing(source, presentation, scratch)
        is_in_place = folder.root.samefile(source.folder)
        if not is_in_place:
            _require_no_other_results(folder, source)
        messages += drawing.draw(cores)
        messages += drawing.publish(folder, is_in_place=is_in_place)
    for message in dict.fromkeys(messages):
        print(message, file=sys.stderr)
    figures = [name for name in drawing.files if name.endswith(".tsv")]
    tables = [name for name in drawing.files if name.endswith(".tex")]
    print(f"Drew {counted(len(figures), 'figure')} and {counted(len(tables), 'LaTeX table')}.")
    print(f"Report: {folder.root / 'report.html'}")
    return 0


def _require_no_part_of_a_study(output: Path) -> None:
    output = output.resolve()
    for parent in output.parents:
        listed = ResultsFolder(parent).published.known()
        if (output / provenance.NAME).relative_to(parent).as_posix() in listed:
            raise InputError(
                f"{output}: this is one analysis of the study in {parent}, whose record lists its files. "
                "Draw the whole study, or choose another folder with -o."
            )


def _require_no_other_results(folder: ResultsFolder, source: Finished) -> None:
    """Only an earlier drawing of the same numbers may be replaced."""

    def numbers(finished: Finished) -> dict[str, str]:
        return {name: sha256 for name, sha256 in finished.tables.items() if not _follows_settings(name)}

    if (folder.root / provenance.NAME).exists() and numbers(Finished(folder.root)) != numbers(source):
        raise InputError(f"{folder.root}: this folder holds other results. Choose another with -o.")


def _follows_settings(name: str) -> bool:
    """Within a study, the files that change with the presentation."""
    parts = Path(name).parts
    is_drawn = parts[-1] in ("report.html", provenance.NAME) or parts[-2:-1] in (("figures",), ("tables",))
    return is_drawn or name == "study.json"
