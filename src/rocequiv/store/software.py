"""The code and the libraries that results depend on: all of them, or those of one step."""

import hashlib
import json
import platform
import subprocess
from contextlib import suppress
from functools import cache
from importlib.metadata import PackageNotFoundError, distribution, metadata
from typing import Any

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from rocequiv import __version__
from rocequiv._base.files import checksum, digest
from rocequiv.locations import CONDA_ENVIRONMENT, PIPELINE
from rocequiv.store.source import content_digest, files_of, page_files_in, reach, source_files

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
_WITH_EXTRAS = "rocequiv[parquet,spreadsheets,spss,slurm,cluster]"

_metadata = cache(metadata)


@cache
def versions() -> dict[str, str]:
    """`source` is one digest of all our code, the same in a clone and in a wheel."""
    contents = {name: content_digest(file) for name, file in source_files().items()}
    return {
        "rocequiv": __version__,
        "source": hashlib.sha256(json.dumps(contents).encode()).hexdigest(),
        "python": platform.python_version(),
        **{name: _metadata(name)["Version"] for name in (*_LIBRARIES.values(), "snakemake")},
    }


def versions_in_brief() -> dict[str, str]:
    """For a page, which a cluster's node must plan just as the submitting host does."""
    return versions() | {"python": ".".join(platform.python_version_tuple()[:2])}


def environment(in_conda: bool) -> dict[str, str]:
    return {"conda_environment": checksum(CONDA_ENVIRONMENT)} if in_conda else {}


@cache
def installed() -> dict[str, Any]:
    """What it takes to build this environment again. It names no user, host or path."""
    import scipy.linalg  # noqa: F401  (it loads the linear algebra library, which is looked for below)
    from threadpoolctl import threadpool_info

    libraries = {
        " ".join(str(found[key]) for key in ("internal_api", "version", "architecture") if found.get(key))
        for found in threadpool_info()
        if found["user_api"] == "blas"
    }
    return {
        "python": f"{platform.python_implementation()} {platform.python_version()}",
        "platform": " ".join([platform.system(), platform.machine(), *platform.libc_ver()]).strip(),
        "linear_algebra": sorted(libraries),
        "packages": _dependencies(),
    }


def _dependencies() -> dict[str, str]:
    """The version of every installed package that rocequiv needs or can use, however indirectly."""
    found: dict[str, str] = {}
    seen = set()
    # Under conda, rocequiv itself is no installed package, so its main libraries are named too.
    pending = [Requirement(name) for name in (_WITH_EXTRAS, "snakemake", *_LIBRARIES.values())]
    while pending:
        requirement = pending.pop()
        name = canonicalize_name(requirement.name)
        if (name, frozenset(requirement.extras)) in seen:
            continue
        seen.add((name, frozenset(requirement.extras)))
        with suppress(PackageNotFoundError):
            package = _metadata(name)
            found[name] = package["Version"]
            for needed in map(Requirement, package.get_all("Requires-Dist", ())):
                extras = requirement.extras or {""}
                if not needed.marker or any(needed.marker.evaluate({"extra": extra}) for extra in extras):
                    pending.append(needed)
    found.pop("rocequiv", None)
    return dict(sorted(found.items()))


@cache
def commit() -> dict[str, str]:
    """The commit of rocequiv, if it runs in a clone or was installed from a repository."""
    with suppress(OSError, subprocess.CalledProcessError):
        if (PIPELINE / ".git").exists():
            describe = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
            done = subprocess.run(describe, cwd=PIPELINE, capture_output=True, text=True, check=True)
            return {"commit": done.stdout.strip()}
    with suppress(PackageNotFoundError, KeyError):
        origin = json.loads(distribution("rocequiv").read_text("direct_url.json") or "{}")
        return {"commit": origin["vcs_info"]["commit_id"]}
    return {}


@cache
def code_of(module: str) -> str:
    """A digest of all that a module can run, and of the versions of the libraries among it."""
    modules = reach(module)
    files = {file for name in modules for file in files_of(name)}
    files |= {page_file for folder in {file.parent for file in files} for page_file in page_files_in(folder)}
    libraries = {_LIBRARIES[name] for name in modules & _LIBRARIES.keys()}
    return digest(
        [
            sorted(content_digest(file) for file in files),
            {name: versions()[name] for name in libraries},
            platform.python_version_tuple()[:2],  # the nodes of one cluster may differ in the third part
        ]
    )
