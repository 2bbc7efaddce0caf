"""provenance.json: what a run read, with which settings and software, so that it can be repeated."""

import hashlib
import platform
import sys
from collections.abc import Mapping
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from rocequiv import __version__
from rocequiv.errors import InputError
from rocequiv.locations import CONDA_ENVIRONMENT, PACKAGE, PIPELINE

FORMAT = 1
_LIBRARIES = ("numpy", "scipy", "pandas", "matplotlib", "scikit-learn", "openpyxl", "charset-normalizer")


def checksum(path: str | Path) -> str:
    try:
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(f"{path}: cannot read the file: {error.strerror}.") from None


@cache
def source_digest() -> str:
    """One digest of all code that a result can depend on, the same in a clone and in a wheel."""
    digest = hashlib.sha256()
    for root, skipped in (
        (PACKAGE, "pipeline"),
        (PIPELINE / "workflow" / "rules", ""),
        (PIPELINE / "scripts", ""),
    ):
        for path in sorted(root.rglob("*")):
            name = path.relative_to(root)
            if name.parts[0] != skipped and path.suffix in (".py", ".smk", ".html", ".css", ".js", ".tex"):
                digest.update(name.as_posix().encode() + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


@cache
def versions() -> dict[str, str]:
    libraries = {name: version(name) for name in (*_LIBRARIES, "snakemake")}
    return {
        "rocequiv": __version__,
        "source": source_digest(),
        "python": platform.python_version(),
        **libraries,
    }


def software(in_conda: bool) -> dict[str, str]:
    """The versions, and under conda the environment in which the `script:` rules run."""
    return versions() | ({"conda_environment": checksum(CONDA_ENVIRONMENT)} if in_conda else {})


def record(
    settings: Mapping[str, Any], inputs: list[dict[str, Any]], software: Mapping[str, str], files: list[str]
) -> dict[str, Any]:
    return {
        "rocequiv_provenance": FORMAT,
        "settings": settings,
        "inputs": inputs,
        "versions": software,
        "files": files,
    }


def is_provenance(document: Any) -> bool:
    return isinstance(document, Mapping) and "rocequiv_provenance" in document


def recorded_settings(document: Mapping[str, Any], source: str) -> Any:
    """The settings of an earlier run, provided that the files it read are unchanged."""
    if document["rocequiv_provenance"] != FORMAT:
        raise InputError(f"{source}: this record was written by a later release of rocequiv. Please upgrade.")
    try:
        inputs = [(Path(item["path"]), item["sha256"]) for item in document["inputs"]]
        differing = [f"{k} {v}" for k, v in document["versions"].items() if versions().get(k, v) != v]
        settings = document["settings"]
    except (KeyError, TypeError, AttributeError):
        raise InputError(f"{source}: this provenance record is damaged.") from None
    for path, recorded in inputs:
        # A file that has moved is left to the run, which the user can point to its new place.
        if path.is_file() and checksum(path) != recorded:
            raise InputError(f"{path}: the file has changed since the run that {source} records.")
    if differing:
        print(f"The recorded run used other software: {', '.join(differing)}.", file=sys.stderr)
    return settings
