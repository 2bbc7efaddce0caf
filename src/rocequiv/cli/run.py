"""`rocequiv run`"""

import argparse
import importlib.util
import json
import os
import shlex
import sys
from pathlib import Path

from rocequiv.cli.arguments import given_settings
from rocequiv.errors import BAD_INPUT, InputError
from rocequiv.files import write_text
from rocequiv.folder.access import ResultsFolder
from rocequiv.locations import PROFILES, SNAKEFILE
from rocequiv.plan import Plan

_EXTRAS = {"slurm": "slurm", "cluster-generic": "cluster"}
_THEIR_REPORT = "snakemake-report.html"
_CACHE_VARIABLE = "SNAKEMAKE_OUTPUT_CACHE"


def main(arguments: argparse.Namespace) -> int:
    settings = given_settings(arguments)
    on_cluster = _is_cluster(arguments.executor)
    folder = ResultsFolder(arguments.output)
    plan = Plan(settings, on_cluster=on_cluster, checksum=folder.checksum)
    was_current = folder.published.answers(plan.question())
    if was_current and not arguments.snakemake:
        print("Nothing to be done: the results are up to date.", file=sys.stderr)
    else:
        folder.require_ours_or_empty()
        with folder.locked():
            folder.refusal.unlink(missing_ok=True)
            configuration = folder.state / "config.json"
            write_text(configuration, json.dumps(settings | {"pathvars": {"results": "."}}))
            command = [*_where(arguments, plan, on_cluster), "--configfile", str(configuration)]
            command += ["--snakefile", str(SNAKEFILE), "--directory", str(folder.root)]
            if not _snakemake([*command, *_sparing_our_report(arguments.snakemake, folder)], arguments.cache):
                return 2 if folder.refusal.exists() else _failed()
    if (was_current and not arguments.snakemake) or folder.published.answers(plan.question()):
        # What Snakemake was asked to print about a finished run, such as its graph, stands alone.
        print(
            _conclusion(plan, arguments.output),
            file=sys.stderr if was_current and arguments.snakemake else None,
        )
    return 0


def _sparing_our_report(extra: list[str], folder: ResultsFolder) -> list[str]:
    """Snakemake runs in the results folder, and would call its own report report.html too."""
    if any(argument.startswith("--report") for argument in extra):
        from snakemake.cli import get_argument_parser

        target = get_argument_parser().parse_args(extra).report
        if target and (folder.root / target).resolve() == (folder.root / "report.html").resolve():
            print(f"Snakemake's report goes to {folder.root / _THEIR_REPORT}.", file=sys.stderr)
            return [*extra, "--report", _THEIR_REPORT]
    return extra


def _is_cluster(executor: str | None) -> bool:
    if executor in (None, "local", "dryrun", "touch"):
        return False
    module = f"snakemake_executor_plugin_{executor}".replace("-", "_")
    if not module.isidentifier() or importlib.util.find_spec(module) is None:
        package = f'".[{_EXTRAS[executor]}]" in a clone' if executor in _EXTRAS else "its Snakemake plugin"
        raise InputError(f"The executor {executor!r} is not installed. Install {package} with pip.")
    return True


def _where(arguments: argparse.Namespace, plan: Plan, on_cluster: bool) -> list[str]:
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
        str(plan.settings["hpc"]["jobs"]),
        *cores,
    ]


def _snakemake(command: list[str], cache: Path | None) -> bool:
    """Snakemake runs in this process, so that nothing outlives a kill to keep the folder locked."""
    from snakemake.cli import main as snakemake

    if cache:
        try:
            cache.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{cache}: cannot make the cache folder: {error.strerror}.") from None
        os.environ[_CACHE_VARIABLE] = str(cache.resolve())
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


def _failed() -> int:
    print("Stopped early; finished work is kept. The same command finishes the run.", file=sys.stderr)
    return 1


def _conclusion(plan: Plan, folder: Path) -> str:
    if not plan.is_labelled:
        sheet, contexts = (shlex.quote(str(folder / name)) for name in ("to_annotate.xlsx", "contexts.npz"))
        return (
            f"There are no labels to compare by. Fill the column label of {sheet} with 1 and 0, then:\n"
            f"  rocequiv run {sheet} --set input.contexts={contexts} -o annotated"
        )
    from rocequiv.results import Results

    results = Results.open(folder)
    best = results.measures.iloc[0]
    if len(plan.scores) == 1:
        return (
            f"{best.name} is the only score, so there are no pairs, clusters or report. "
            f"Its AUROC is {best['auroc']:.3f}.\nTables: {folder.absolute()}"
        )
    classes = int(results.clustering().table["class"].max())
    return (
        f"{len(results.measures)} measures fall into {classes} class{'es' * (classes > 1)} under "
        f"{results.tests[0]}. The highest AUROC is {best['auroc']:.3f}, of {best.name}.\n"
        f"Report: {(folder / 'report.html').absolute()}"
    )
