"""Starting Snakemake, on this machine or with a cluster's executor."""

import argparse
import importlib.util
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rocequiv._base.errors import InputError
from rocequiv.jobs import engine
from rocequiv.locations import CACHE_VARIABLE, PROFILES, SNAKEFILE

# The executors that have a profile of their own, with the extra that installs each.
_EXTRAS = {"slurm": "slurm", "cluster-generic": "cluster"}


def is_cluster(executor: str | None) -> bool:
    if executor in (None, "local", "dryrun", "touch"):
        return False
    module = f"snakemake_executor_plugin_{executor}".replace("-", "_")
    if not module.isidentifier() or importlib.util.find_spec(module) is None:
        package = f'".[{_EXTRAS[executor]}]" in a clone' if executor in _EXTRAS else "its Snakemake plugin"
        raise InputError(f"The executor {executor!r} is not installed. Install {package} with pip.")
    return True


def executor_options(arguments: argparse.Namespace, hpc: Mapping[str, Any]) -> list[str]:
    """Snakemake's options that say where the jobs run."""
    options = ["--executor", arguments.executor] if arguments.executor else []
    if not is_cluster(arguments.executor):
        return [*options, "--workflow-profile", str(PROFILES / "default"), "--cores", arguments.cores]
    profile = arguments.executor if arguments.executor in _EXTRAS else "cluster"
    options += ["--workflow-profile", str(PROFILES / profile), "--jobs", str(hpc["jobs"])]
    if any(word.startswith("--cluster-generic-submit") for word in arguments.snakemake):
        options += ["--cluster-generic-cancel-cmd", ""]  # the profile's command is only right for Slurm
    if arguments.cores != "all":
        options += ["--local-cores", arguments.cores]
    return options


def cache_options(cache: Path | None) -> list[str]:
    if cache is None:
        return []
    try:
        cache.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{cache}: cannot make the cache folder: {error.strerror}.") from None
    os.environ[CACHE_VARIABLE] = str(cache.resolve())
    return ["--cache", "score", "curve", "pair"]


def run_workflow(folder: Path, configuration: Path, options: list[str], users_options: list[str]) -> bool:
    """Snakemake runs in this process, so that nothing outlives a kill to keep the folder locked."""
    command = [*options, "--configfile", str(configuration), "--logger-rocequiv-hide-bad-input"]
    command += ["--snakefile", str(SNAKEFILE), "--directory", str(folder)]
    here = Path.cwd()
    try:
        return engine.run_snakemake([*command, *users_options])
    except SystemExit as outcome:
        if isinstance(outcome.__cause__, InputError):
            raise outcome.__cause__ from None
        raise
    finally:
        os.chdir(here)
