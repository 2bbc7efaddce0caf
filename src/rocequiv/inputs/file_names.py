"""Short names for files, which tell them apart."""

import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from rocequiv._base.errors import InputError

_SUFFIXES = re.compile(r"(\.[A-Za-z]{2,7})?(\.(gz|bz2|xz|zst))?$")


def file_names(paths: Sequence[str | Path]) -> list[str]:
    """Each file's name without its suffixes; or, where those are equal, the folders that differ.

    >>> file_names(["svm.csv.gz", "runs/tree/test/p.csv", "runs/net/test/p.csv"])
    ['svm', 'tree', 'net']
    """
    found = [stem(Path(path)) for path in paths]
    namesakes = defaultdict(list)
    for at, name in enumerate(found):
        namesakes[name.casefold()].append(at)
    for group in namesakes.values():
        if len(group) > 1:
            for at, name in zip(
                group, _told_apart([Path(paths[at]).absolute() for at in group]), strict=True
            ):
                found[at] = name
    return found


def stem(path: Path) -> str:
    return _SUFFIXES.sub("", path.name, count=1) or path.name


def _told_apart(paths: list[Path]) -> list[str]:
    if len({path.resolve() for path in paths}) < len(paths):
        twice = next(path for path in paths if [each.resolve() for each in paths].count(path.resolve()) > 1)
        raise InputError(f"{twice}: the file is given twice.")
    if len({path.parent for path in paths}) < len(paths):  # they differ in their suffixes
        parts = [path.parts[::-1] for path in paths]
    else:
        parts = [path.parent.parts[::-1] for path in paths]
    # Go up from the files, and keep each level that tells some of them apart.
    kept: list[tuple[str, ...]] = [()] * len(paths)
    for level in range(max(map(len, parts))):
        longer = [(*own[level : level + 1], *name) for own, name in zip(parts, kept, strict=True)]
        if len(set(longer)) > len(set(kept)):
            kept = longer
    return ["-".join(name).strip("/") or stem(path) for name, path in zip(kept, paths, strict=True)]
