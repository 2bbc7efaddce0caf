"""Starting Snakemake, on this machine or with a cluster's executor."""

import argparse
import importlib.util
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rocequiv._base.errors import BAD_INPUT, InputError
from rocequiv.locations import CACHE_VARIABLE, PROFILES

_EXTRAS = {"slurm": "slurm", "cluster-generic": "cluster"}


def is_cluster(executor: str | None) -> bool:
    if executor in (None, "local", "dryrun", "touch"):
        return False
    module = f"snakemake_executor_plugin_{executor}".replace("-", "_")
    if not module.isidentifier() or importlib.util.find_spec(module) is None:
        package = f'".[{_EXTRAS[executor]}]" in a clone' if executor in _EXTRAS else "its Snakemake plugin"
        raise InputError(f"The executor {executor!r} is not installed. Install {package} with pip.")
    return True


def where(arguments: argparse.Namespace, hpc: Mapping[str, Any], on_cluster: bool) -> list[str]:
    executor = ["--executor", arguments.executor] if arguments.executor else []
    if not on_cluster:
        return [*executor, "--workflow-profile", str(PROFILES / "default"), "--cores", arguments.cores]
    profile = PROFILES / (arguments.executor if arguments.executor in _EXTRAS else "default")
    cores = [] if arguments.cores == "all" else ["--local-cores", arguments.cores]
    return [
        *executor,
        "--workflow-profile",
        str(profile),
        "--jobs",
        str(hpc["jobs"]),
        *cores,
    ]


def run_snakemake(command: list[str], cache: Path | None) -> bool:
    """Snakemake runs in this process, so that nothing outlives a kill to keep the folder locked."""
    from snakemake.cli import main as snakemake

    if cache:
        try:
            cache.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{cache}: cannot make the cache folder: {error.strerror}.") from None
        os.environ[CACHE_VARIABLE] = str(cache.resolve())
        command = ["--cache", "score", "curve", "pair", *command]
    here = Path.cwd()
    try:
        snakemake(command)
    except SystemExit as outcome:
        if isinstance(outcome.code, str):
            raise InputError(outcome.code.removeprefix(BAD_INPUT)) from None
        if outcome.code == 2:  # it has said which of its arguments is wrong
            raise
        return not outcome.code
    finally:
        os.chdir(here)
    return True
