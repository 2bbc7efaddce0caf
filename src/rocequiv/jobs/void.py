"""An analysis of a study that has too little to compare. Its files hold the reason in place of results,
so that Snakemake's graph stays whole and the other analyses finish."""

from collections.abc import Iterable
from pathlib import Path

from rocequiv.store.work import SEAL_BYTES, sealed

_MARK = b"rocequiv left this analysis out: "


def write(path: Path, reason: str) -> None:
    with sealed(path) as file:
        file.write(_MARK + reason.encode(errors="backslashreplace"))


def reason_in(paths: Iterable[Path]) -> str | None:
    for path in paths:
        with path.open("rb", buffering=0) as file:
            if file.read(len(_MARK)) == _MARK:
                return file.read()[:-SEAL_BYTES].decode()
    return None
