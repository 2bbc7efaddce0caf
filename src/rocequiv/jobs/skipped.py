"""An analysis of a study that is skipped, because it has too little to compare.

Its files hold the reason in place of results. Snakemake's graph thus stays whole, and the others finish.
"""

from collections.abc import Iterable
from pathlib import Path

from rocequiv._base.files import atomic

_MARK = b"rocequiv left this analysis out: "


def write(path: Path, reason: str) -> None:
    with atomic(path) as partial:
        partial.write_bytes(_MARK + reason.encode(errors="backslashreplace"))


def reason_in(paths: Iterable[Path]) -> str | None:
    for path in paths:
        with path.open("rb", buffering=0) as file:
            if file.read(len(_MARK)) == _MARK:
                return file.read().decode()
    return None
