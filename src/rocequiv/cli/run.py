"""`rocequiv run`"""

import argparse
import json
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from rocequiv._base.files import write_text
from rocequiv.cli.arguments import given_settings
from rocequiv.cli.conclusion import conclusion
from rocequiv.cli.executors import cache_options, executor_options, run_workflow
from rocequiv.jobs import engine, refusal
from rocequiv.plan import plan_of
from rocequiv.plan.questions import ask
from rocequiv.plan.session import require_supported_system
from rocequiv.store.access import ResultsFolder

_SNAKEMAKES_REPORT = "snakemake-report.html"


def main(arguments: argparse.Namespace) -> int:
    # Snakemake would first ask for the provider's plugin to be installed, which would not help.
    uses_storage = any(word.startswith("--default-storage-provider") for word in arguments.snakemake)
    require_supported_system(uses_storage=uses_storage)
    settings = given_settings(arguments)
    folder = ResultsFolder(arguments.output)
    plan = plan_of(settings, checksum=folder.checksum)
    options = executor_options(arguments, plan.settings["hpc"])
    was_up_to_date = folder.published.is_up_to_date(plan.record())
    if was_up_to_date and not arguments.snakemake:
        print("Nothing to be done: the results are up to date.", file=sys.stderr)
        print(conclusion(plan, arguments.output))
        return 0

    folder.require_ours_or_empty()
    if not was_up_to_date:
        ask(plan)
    if arguments.dry_run:
        return _dry_run(arguments, folder, settings, options)
    options += cache_options(arguments.cache)
    if arguments.verbose:
        options.append("--logger-rocequiv-table")
    if not _run(folder, settings, options, arguments.snakemake):
        print("Stopped early; finished work is kept. The same command finishes the run.", file=sys.stderr)
        return 1
    if folder.published.is_up_to_date(plan.record()):
        # What Snakemake was asked to print about a finished run, such as its graph, stands alone.
        print(conclusion(plan, arguments.output), file=sys.stderr if was_up_to_date else sys.stdout)
    return 0


def _run(folder: ResultsFolder, settings: Mapping[str, Any], options: list[str], extra: list[str]) -> bool:
    """Return whether the workflow succeeded. Bad input that a job has found is raised here."""
    with folder.locked():
        folder.refusal.unlink(missing_ok=True)
        _write_configuration(settings, folder.configuration)
        if run_workflow(folder.root, folder.configuration, options, _sparing_our_report(extra, folder)):
            return True
        if error := refusal.load(folder.refusal):
            raise error
    return False


def _dry_run(
    arguments: argparse.Namespace, folder: ResultsFolder, settings: Mapping[str, Any], options: list[str]
) -> int:
    """It makes no results folder and no cache. It takes no lock, so it also works while a run is going on."""
    options = ["--dry-run", "--quiet", "rules", "progress", *options]
    if arguments.cache and arguments.cache.is_dir():
        options += cache_options(arguments.cache)
    with tempfile.TemporaryDirectory() as temporary:
        configuration = Path(temporary, "config.json")
        _write_configuration(settings, configuration)
        place = folder.root if folder.is_ours() else Path(temporary)
        return 0 if run_workflow(place, configuration, options, arguments.snakemake) else 1


def _write_configuration(settings: Mapping[str, Any], file: Path) -> None:
    write_text(file, json.dumps({**settings, "pathvars": {"results": "."}}))


def _sparing_our_report(extra: list[str], folder: ResultsFolder) -> list[str]:
    """Snakemake runs in the results folder, and would call its own report report.html too."""
    if any(argument.startswith("--report") for argument in extra):
        target = engine.report_target(extra)
        if target and (folder.root / target).resolve() == (folder.root / "report.html").resolve():
            print(f"Snakemake's report goes to {folder.root / _SNAKEMAKES_REPORT}.", file=sys.stderr)
            return [*extra, "--report", _SNAKEMAKES_REPORT]
    return extra
