"""The code and the libraries that results depend on: all of them, or those of one step."""

import hashlib
import json
import platform
from functools import cache
from importlib.metadata import version

from rocequiv import __version__
from rocequiv._base.files import checksum, digest
from rocequiv.locations import CONDA_ENVIRONMENT
from rocequiv.store.source import content_digest, files_of, reach, source_files

# The libraries that can change a result, by the name under which each is imported.
_LIBRARIES = {
    "numpy": "numpy",
    "scipy": "scipy",
    "pandas": "pandas",
    "matplotlib": "matplotlib",
    "openpyxl": "openpyxl",
    "jinja2": "jinja2",
    "chardet": "chardet",
    "clevercsv": "clevercsv",
    "sklearn": "scikit-learn",
}


@cache
def versions() -> dict[str, str]:
    """`source` is one digest of all our code, the same in a clone and in a wheel."""
    contents = {name: content_digest(file) for name, file in source_files().items()}
    return {
        "rocequiv": __version__,
        "source": hashlib.sha256(json.dumps(contents).encode()).hexdigest(),
        "python": platform.python_version(),
        **{name: version(name) for name in (*_LIBRARIES.values(), "snakemake")},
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
    files = {file for name in modules for file in files_of(name)}
    page_folders = {file.parent / name for file in files for name in ("assets", "templates")}
    files |= {file for file in source_files().values() if file.parent in page_folders}
    libraries = {_LIBRARIES[name] for name in modules & _LIBRARIES.keys()}
    return digest(
        [
            sorted(content_digest(file) for file in files),
            {name: versions()[name] for name in libraries},
            platform.python_version_tuple()[:2],  # the nodes of one cluster may differ in the third part
        ]
    )
