"""`rocequiv apply`"""

import argparse
import sys
import tempfile
from pathlib import Path

from rocequiv.applying import MODEL, rank_candidates
from rocequiv.cli.arguments import given_settings
from rocequiv.errors import InputError
from rocequiv.settings import resolve
from rocequiv.tables import write_tsv


def main(arguments: argparse.Namespace) -> int:
    reading, table, output = (
        resolve(given_settings(arguments))["input"],
        Path(arguments.table),
        arguments.output,
    )
    contexts = arguments.contexts or (reading["contexts"] and Path(reading["contexts"]))
    inputs = filter(None, (table, contexts, arguments.results / MODEL))
    if output and (output.is_dir() or output.resolve() in {path.resolve() for path in inputs}):
        raise InputError(f"{output}: the output cannot be a folder, or one of the inputs.")
    ranked = rank_candidates(arguments.results, table, reading, contexts)
    if output and (output.is_file() or not output.exists()):
        write_tsv(ranked, output.resolve())
        return 0
    with tempfile.TemporaryDirectory() as folder:
        write_tsv(ranked, Path(folder, "ranked.tsv"))
        content = Path(folder, "ranked.tsv").read_bytes()
    (output.write_bytes if output else sys.stdout.buffer.write)(content)  # a pipe cannot be replaced whole
    return 0
