"""Bad input that a job has found, on its way to the command that started the run.

The job may run on another host, so the error travels in a file.
"""

from pathlib import Path

from rocequiv._base.errors import InputError
from rocequiv._base.files import read_json, write_json
from rocequiv._base.questions import Ambiguous


def save(error: InputError, file: Path) -> None:
    if isinstance(error, Ambiguous):
        write_json(file, {"questions": error.to_json()})
    else:
        write_json(file, {"message": str(error).encode(errors="backslashreplace").decode()})


def load(file: Path) -> InputError | None:
    saved = read_json(file)
    if "questions" in saved:
        return Ambiguous.from_json(saved["questions"])
    return InputError(saved["message"]) if "message" in saved else None
