"""The running rocequiv as a wheel. An installed one has no pyproject.toml, so no build tool could do it."""

import base64
import hashlib
import zipfile
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path

import yaml

from rocequiv import __version__
from rocequiv.locations import DEFAULTS, PACKAGE, PIPELINE
from rocequiv.settings import defaults
from rocequiv.settings.definitions import defined_defaults
from rocequiv.store.paths import paths_in

WHEEL = f"rocequiv-{__version__}-py3-none-any.whl"
_INFO = f"rocequiv-{__version__}.dist-info"
_LOGGER = "snakemake_logger_plugin_rocequiv"
# By name, since a clone may also hold its user's data in these folders.
_WORKFLOW = (
    "Snakefile",
    "workflow/Snakefile",
    "workflow/*/*.smk",
    "workflow/*/*.yaml",
    "workflow/*/*.rst",
    "scripts/run_step.py",
    "envs/rocequiv.yaml",
    "profiles/default/*",
    "profiles/slurm/*",
    "profiles/cluster/*",
    "profiles/cluster-generic/*",
    "data/wordnet-glosses.*",
    "data/WORDNET-LICENSE",
)


def write_wheel(path: Path) -> None:
    record = []
    with zipfile.ZipFile(path, "w") as wheel:
        for name, content in _contents():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)
            sha256 = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
            record.append(f"{name},sha256={sha256},{len(content)}\n")
        wheel.writestr(f"{_INFO}/RECORD", "".join(record) + f"{_INFO}/RECORD,,\n")


def _contents() -> Iterator[tuple[str, bytes]]:
    for package in (PACKAGE, PACKAGE.with_name(_LOGGER)):
        for file in sorted(package.rglob("*")):
            name = file.relative_to(package.parent)
            if file.is_file() and not {"__pycache__", "pipeline"} & set(name.parts):
                yield name.as_posix(), file.read_bytes()
    for pattern in _WORKFLOW:
        for file in sorted(PIPELINE.glob(pattern)):
            yield f"rocequiv/pipeline/{file.relative_to(PIPELINE).as_posix()}", file.read_bytes()
    yield "rocequiv/pipeline/config.yaml", _default_settings()

    installed = distribution("rocequiv")
    for part in ("METADATA", "WHEEL", "entry_points.txt", "licenses/LICENSE"):
        yield f"{_INFO}/{part}", (installed.read_text(part) or "").encode()


def _default_settings() -> bytes:
    """In a clone, the user may have put their own paths or cluster account into config.yaml."""
    settings = defaults()
    if paths_in(settings) or settings["study"]["datasets"] or settings["hpc"]["account"]:
        return yaml.safe_dump(defined_defaults(), sort_keys=False).encode()
    return DEFAULTS.read_bytes()
