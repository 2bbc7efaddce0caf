"""`rocequiv clean`"""

import argparse
import os
import shutil
from contextlib import suppress
from pathlib import Path

from rocequiv._base.errors import InputError
from rocequiv._base.text import counted
from rocequiv.store.access import ResultsFolder
from rocequiv.store.submissions import Submissions


def main(arguments: argparse.Namespace) -> int:
    folder = ResultsFolder(arguments.results)
    if not folder.is_ours():
        raise InputError(
            f"{arguments.results}: this folder holds no run of rocequiv, so nothing was removed."
        )
    if not folder.work.path.exists() and not (folder.root / ".snakemake").exists():
        print("There are no working files to remove.")
        return 0
    with folder.locked():
        submissions = Submissions(folder.state)
        if message := submissions.leftover_message():
            print(message)
        submissions.begin_run(submits_jobs=False)  # so that such jobs do not fill the folder again
        files_before, bytes_before = _usage(folder.root)
        _remove_working_files(folder)
        files_after, bytes_after = _usage(folder.root)
    removed = counted(files_before - files_after, "working file")
    print(f"Removed {removed}, which frees {(bytes_before - bytes_after) / 1e6:,.1f} MB. The results stay.")
    if any(folder.work.path.glob("*")):
        print(f"{folder.work.path} is kept, because it holds files that no run wrote.")
    return 0


def _remove_working_files(folder: ResultsFolder) -> None:
    """The hidden folder stays. It is small, and says which files are results and where the inputs lie."""
    folder.work.sweep(kept=())
    folder.refusal.unlink(missing_ok=True)
    folder.outdated.unlink(missing_ok=True)
    with suppress(OSError):  # it may hold the user's files
        folder.work.path.rmdir()
    # Only `rocequiv run` starts Snakemake inside the results folder. Otherwise .snakemake is not ours alone.
    if folder.configuration.exists():
        shutil.rmtree(folder.root / ".snakemake", ignore_errors=True)
    shutil.rmtree(folder.state / "scratch", ignore_errors=True)


def _usage(root: Path) -> tuple[int, int]:
    """The number of files, and their bytes. Two names of one file take space once."""
    found = [Path(parent, name).lstat() for parent, _, names in os.walk(root) for name in names]
    return len(found), sum({status.st_ino: status.st_size for status in found}.values())
