"""`rocequiv apply`"""

import argparse
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from rocequiv._base.errors import InputError
from rocequiv.cli.arguments import given_settings
from rocequiv.results.applying import NewCandidates
from rocequiv.settings import resolve
from rocequiv.tables import write_tsv

# How the header of an output ends, by a model and by a measure. It begins with `rank`.
_LAST_COLUMNS = (b"\tline\tprobability\tlog_odds\n", b"\tline\tscore\tselected\tprecision\trecall\n")
_LONGEST_HEADER = 1_000_000


def main(arguments: argparse.Namespace) -> int:
    reading = resolve(given_settings(arguments))["input"]
    table = Path(arguments.tables[0])
    contexts = arguments.contexts or reading["contexts"]
    output = arguments.output
    if output:
        _require_replaceable(output, [table, *map(Path, reading["score_files"] or ())])

    new = NewCandidates(arguments.results, table, reading, Path(contexts) if contexts else None)
    applied = new.by_model() if arguments.measure is None else new.by_measure(arguments.measure)
    sys.stderr.writelines(f"{line}\n" for line in applied.lines)

    if output and (output.is_file() or not output.exists()):
        write_tsv(applied.table, output.resolve())
        return 0
    # A pipe or a device cannot be replaced as a whole, as a file is.
    with tempfile.TemporaryDirectory() as folder:
        write_tsv(applied.table, Path(folder, "ranked.tsv"))
        content = Path(folder, "ranked.tsv").read_bytes()
    if output:
        output.write_bytes(content)
    else:
        sys.stdout.buffer.write(content)
    return 0


def _require_replaceable(output: Path, inputs: Iterable[Path]) -> None:
    if output.is_dir() or output.resolve() in {path.resolve() for path in inputs}:
        raise InputError(f"{output}: the output cannot be a folder, or one of the inputs.")
    if not output.is_file():
        return
    with output.open("rb") as file:
        header = file.readline(_LONGEST_HEADER)
    if header and not (header.startswith(b"rank\t") and header.endswith(_LAST_COLUMNS)):
        raise InputError(
            f"{output}: this file exists, and is not an output of `rocequiv apply`. Choose another -o."
        )
