"""`rocequiv run`"""

import argparse
import json
import sys

from rocequiv._base.files import write_text
from rocequiv.cli.arguments import given_settings
from rocequiv.cli.conclusion import conclusion
from rocequiv.cli.executors import is_cluster, run_snakemake, where
from rocequiv.locations import SNAKEFILE
from rocequiv.plan import plan_of
from rocequiv.store.access import ResultsFolder

_THEIR_REPORT = "snakemake-report.html"


def main(arguments: argparse.Namespace) -> int:
    settings = given_settings(arguments)
    on_cluster = is_cluster(arguments.executor)
    folder = ResultsFolder(arguments.output)
    plan = plan_of(settings, checksum=folder.checksum)
    was_current = folder.published.answers(plan.question())
    if was_current and not arguments.snakemake:
        print("Nothing to be done: the results are up to date.", file=sys.stderr)
    else:
        folder.require_ours_or_empty()
        with folder.locked():
            folder.refusal.unlink(missing_ok=True)
            configuration = folder.state / "config.json"
            write_text(configuration, json.dumps(settings | {"pathvars": {"results": "."}}))
            command = [
                *where(arguments, plan.settings["hpc"], on_cluster),
                "--configfile",
                str(configuration),
            ]
            command += ["--snakefile", str(SNAKEFILE), "--directory", str(folder.root)]
            if not run_snakemake(
                [*command, *_sparing_our_report(arguments.snakemake, folder)], arguments.cache
            ):
                return 2 if folder.refusal.exists() else _failed()
    if (was_current and not arguments.snakemake) or folder.published.answers(plan.question()):
        # What Snakemake was asked to print about a finished run, such as its graph, stands alone.
        print(
            conclusion(plan, arguments.output),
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


def _failed() -> int:
    print("Stopped early; finished work is kept. The same command finishes the run.", file=sys.stderr)
    return 1
