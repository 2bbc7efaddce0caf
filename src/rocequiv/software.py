"""The code and the libraries that results depend on: all of them, or those of one step."""

import hashlib
import platform
import re
from functools import cache
from importlib.metadata import version
from pathlib import Path

from rocequiv import __version__
from rocequiv.files import checksum, digest
from rocequiv.locations import CONDA_ENVIRONMENT, PACKAGE, PIPELINE

# Those that can change a result, by the name under which each is imported.
_LIBRARIES = {
    **{
        name: name
        for name in ("numpy", "scipy", "pandas", "matplotlib", "openpyxl", "jinja2", "chardet", "clevercsv")
    },
    "sklearn": "scikit-learn",
}
_CODE = (".py", ".smk", ".html", ".css", ".js")
_IMPORT = re.compile(
    r'^ *from ([\w.]+) import (\([^)]*\)|.*)|^ *import ([\w.]+)|"(rocequiv\.[\w.]+)', re.MULTILINE
)


@cache
def versions() -> dict[str, str]:
    """`source` is one digest of all our code, the same in a clone and in a wheel."""
    source = hashlib.sha256()
    for root in (PACKAGE, PIPELINE / "workflow" / "rules", PIPELINE / "scripts"):
        for path in sorted(root.rglob("*")):
            name = path.relative_to(root)
            if name.parts[0] != "pipeline" and path.suffix in _CODE:
                source.update(name.as_posix().encode() + _content(path).encode())
    libraries = {name: version(name) for name in (*_LIBRARIES.values(), "snakemake")}
    return {
        "rocequiv": __version__,
        "source": source.hexdigest(),
        "python": platform.python_version(),
        **libraries,
    }


def versions_in_brief() -> dict[str, str]:
    """For a page, which a cluster's node must plan just as the submitting host does."""
    return versions() | {"python": ".".join(platform.python_version_tuple()[:2])}


def environment(in_conda: bool) -> dict[str, str]:
    return {"conda_environment": checksum(CONDA_ENVIRONMENT)} if in_conda else {}


@cache
def code_of(module: str) -> str:
    """A digest of all that a module can run, and of the versions of the libraries among it."""
    modules = reach(module)
    files = {file for name in modules if (file := _file_of(name))}
    for folder in {file.parent for file in files}:
        files |= {*folder.glob("assets/*"), *folder.glob("templates/*")}
    libraries = {_LIBRARIES[name] for name in modules & _LIBRARIES.keys()}
    return digest(
        [
            sorted(_content(file) for file in files if file.suffix in _CODE),
            {name: versions()[name] for name in libraries},
            platform.python_version_tuple()[:2],  # the nodes of one cluster may differ in the third part
        ]
    )


def reach(module: str) -> set[str]:
    """The modules that this one imports or names in a string, however late or indirectly."""
    found, pending = set(), [module]
    while pending:
        if (name := pending.pop()) not in found:
            found.add(name)
            pending += imports_of(name)
    return found


@cache
def imports_of(module: str) -> list[str]:
    file, found = _file_of(module), []
    for package, names, plain, quoted in _IMPORT.findall(file.read_text(encoding="utf-8") if file else ""):
        for name in [f"{package}.{n}" for n in re.findall(r"\w+", names.partition("#")[0])] or [
            plain or quoted
        ]:
            while "." in name and not _file_of(name):
                name = name.rpartition(".")[0]
            found.append(name)
    return found


@cache
def _file_of(module: str) -> Path | None:
    top, *parts = module.split(".")
    path = PACKAGE.joinpath(*parts)
    # Some file systems ignore letter case, where the class Results would be found as results.py.
    ours = top == __package__ and module.islower()
    return next(
        (file for file in (path / "__init__.py", path.with_suffix(".py")) if ours and file.is_file()), None
    )


@cache
def _content(file: Path) -> str:
    return checksum(file)
