"""`rocequiv apply`"""

import argparse
import sys
import tempfile
from pathlib import Path

from rocequiv._base.errors import InputError
from rocequiv.cli.arguments import given_settings
from rocequiv.results.applying import MODEL, NewCandidates
from rocequiv.settings import resolve
from rocequiv.tables import write_tsv


def main(arguments: argparse.Namespace) -> int:
    reading, table, output = (
        resolve(given_settings(arguments))["input"],
        Path(arguments.tables[0]),
        arguments.output,
    )
    contexts = arguments.contexts or (reading["contexts"] and Path(reading["contexts"]))
    inputs = filter(
        None, (table, contexts, arguments.results / MODEL, *map(Path, reading["score_files"] or ()))
    )
    if output and (output.is_dir() or output.resolve() in {path.resolve() for path in inputs}):
        raise InputError(f"{output}: the output cannot be a folder, or one of the inputs.")
    new = NewCandidates(arguments.results, table, reading, contexts)
    applied = new.by_model() if arguments.measure is None else new.by_measure(arguments.measure)
    ranked = applied.table
    sys.stderr.writelines(f"{line}\n" for line in applied.lines)
    if output and (output.is_file() or not output.exists()):
        write_tsv(ranked, output.resolve())
        return 0
    with tempfile.TemporaryDirectory() as folder:
        write_tsv(ranked, Path(folder, "ranked.tsv"))
        content = Path(folder, "ranked.tsv").read_bytes()
    (output.write_bytes if output else sys.stdout.buffer.write)(content)  # a pipe cannot be replaced whole
    return 0
