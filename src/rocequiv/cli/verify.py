"""`rocequiv verify`"""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from rocequiv._base.errors import InputError
from rocequiv.store import provenance
from rocequiv.verification.agreement import Agreement
from rocequiv.verification.folder import CheckedFolder


def main(arguments: argparse.Namespace) -> int:
    folder = CheckedFolder.of(arguments.results)
    if arguments.rerun:
        return _repeat_and_compare(folder, arguments)
    if arguments.snakemake:
        raise InputError("The arguments after -- are for the run that --rerun makes. Add --rerun.")
    if arguments.other:
        return _compare(folder, arguments.other)
    if not folder.has_checksums:
        raise InputError(f"{folder.path}: this run is too old to have checksums. Add --rerun to check it.")
    print(*folder.lines(), sep="\n")
    return 0 if folder.is_intact else 1


def _repeat_and_compare(folder: CheckedFolder, arguments: argparse.Namespace) -> int:
    # A run into a folder with results would find them up to date, and so compute nothing.
    if arguments.other and arguments.other.is_dir() and any(arguments.other.iterdir()):
        raise InputError(f"{arguments.other}: --rerun needs a new or empty folder.")
    # Beside the user's files, because a cluster's nodes do not share the system's temporary folder.
    with tempfile.TemporaryDirectory(prefix="rocequiv-rerun-", dir=".") as temporary:
        repeat = arguments.other or Path(temporary, "repeat")
        command = [sys.executable, "-m", "rocequiv", "run", f"--config={folder.path / provenance.NAME}"]
        command += [f"--output={repeat}", f"--cores={arguments.cores}", "--", *arguments.snakemake]
        status = subprocess.run(command, stdout=subprocess.DEVNULL).returncode
        if status:
            return 2 if status == 2 else 1
        return _compare(folder, repeat)


def _compare(folder: CheckedFolder, other: Path) -> int:
    agreement = Agreement.of(folder, CheckedFolder.of(other))
    print(*agreement.lines(), sep="\n")
    return 0 if agreement.holds else 1
