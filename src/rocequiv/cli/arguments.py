"""The command line, and the settings that it gives."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rocequiv import __version__


def _cores(text: str) -> str:
    if text != "all" and not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError(f"expected a positive number or all, not {text!r}")
    return text


def _add_settings(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--config",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="settings in YAML, or a provenance.json; of several files, later ones win",
    )
    command.add_argument(
        "--preset",
        action="append",
        default=[],
        metavar="NAME",
        help="paper: all figures, LaTeX and the classifier; annotate: a blind sample to label; "
        "study: a study on the example",
    )
    command.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="one setting, such as input.positive=Poor",
    )


def _add_cores(command: argparse.ArgumentParser) -> None:
    command.add_argument("-c", "--cores", type=_cores, default="all", help="default: all")


def _add_results(command: argparse.ArgumentParser) -> None:
    command.add_argument("results", type=Path, metavar="DIR", help="the results of a run or a study")


def _run(command: argparse.ArgumentParser) -> None:
    command.epilog = "Arguments after -- go to Snakemake."
    command.add_argument(
        "tables",
        nargs="*",
        metavar="TABLE",
        help="labelled counts or scores, or a corpus; or several of them (default: the example)",
    )
    command.add_argument(
        "-o", "--output", type=Path, default=Path("results"), metavar="DIR", help="default: results"
    )
    _add_cores(command)
    _add_settings(command)
    command.add_argument(
        "-n", "--dry-run", action="store_true", help="show the jobs and their estimated cost, and run nothing"
    )
    command.add_argument("-v", "--verbose", action="store_true", help="also show Snakemake's table of jobs")
    command.add_argument(
        "--cache", type=Path, metavar="DIR", help="share scores, curves and pairs through this folder"
    )
    command.add_argument(
        "--executor", metavar="NAME", help="slurm, cluster-generic or another Snakemake executor"
    )


def _check(command: argparse.ArgumentParser) -> None:
    command.add_argument("tables", nargs="*", metavar="TABLE", help="as for run")
    _add_settings(command)


def _compare(command: argparse.ArgumentParser) -> None:
    command.add_argument("runs", nargs="+", type=Path, metavar="DIR", help="the results of a run or a study")
    command.add_argument(
        "-o", "--output", type=Path, default=Path("study"), metavar="DIR", help="default: study"
    )
    _add_settings(command)


def _apply(command: argparse.ArgumentParser) -> None:
    _add_results(command)
    command.add_argument(
        "tables", nargs=1, metavar="TABLE", help="new candidates or a corpus, without labels"
    )
    command.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: standard output")
    command.add_argument(
        "--measure", metavar="ID", help="default: the classifier, or else the recommended one"
    )
    command.add_argument("--contexts", type=Path, metavar="FILE", help="the new candidates' contexts.npz")
    _add_settings(command)


def _draw(command: argparse.ArgumentParser) -> None:
    _add_results(command)
    command.add_argument("-o", "--output", type=Path, metavar="OTHER", help="default: DIR itself")
    _add_cores(command)
    _add_settings(command)


def _verify(command: argparse.ArgumentParser) -> None:
    command.epilog = "The exit status is 0 if all agrees, and 1 if not. Arguments after -- go to Snakemake."
    _add_results(command)
    command.add_argument("other", nargs="?", type=Path, metavar="OTHER", help="results to compare them with")
    command.add_argument(
        "--rerun",
        action="store_true",
        help="repeat the run and compare; the repeat is kept if OTHER is given",
    )
    _add_cores(command)


def _pack(command: argparse.ArgumentParser) -> None:
    _add_results(command)
    command.add_argument("-o", "--output", type=Path, required=True, metavar="FILE.zip")
    command.add_argument("--no-inputs", action="store_true", help="leave out every file with rows of data")
    command.add_argument(
        "--license", default="not specified", help="of your data and results, such as CC-BY-4.0"
    )


# Each command's help, and the function that adds its arguments. Its work is in the module of its name.
_COMMANDS = {
    "run": ("run the whole analysis", _run),
    "check": ("show what is understood of the input, without a run", _check),
    "compare": ("pool finished runs into a study", _compare),
    "apply": ("rank new candidates by the recommended measure, or by a run's classifier", _apply),
    "draw": ("draw the figures, LaTeX and the report again from finished results", _draw),
    "verify": ("check a results folder, or compare two", _verify),
    "pack": ("write a deposit from which others can repeat the run", _pack),
    "clean": ("remove the working files of a run", _add_results),
    "measures": ("list the association measures", None),
}


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="rocequiv", description="Compare many scorers by their ROC curves.")
    parser.add_argument("--version", action="version", version=f"rocequiv {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, (summary, add_arguments) in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if add_arguments:
            add_arguments(command)

    own = list(argv)
    starts_snakemake = own[:1] in (["run"], ["verify"])
    split = own.index("--") if starts_snakemake and "--" in own else len(own)
    return parser.parse_args(own[:split], argparse.Namespace(snakemake=own[split + 1 :], tables=[]))


def given_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    """The files, then the presets, then each --set, then TABLE; later ones win. Paths become absolute."""
    from rocequiv.plan.datasets import settled
    from rocequiv.settings import from_assignment, from_preset, merged
    from rocequiv.settings.layers import read_configuration

    files = [read_configuration(path) for path in arguments.config]
    stored = merged({}, *(settings for settings, _ in files))
    if len(arguments.tables) > 1:  # they take the place of any others
        stored.get("study", {}).pop("datasets", None)
        if any(record for _, record in files):  # it lists the files of further models as score files
            stored.get("input", {}).pop("score_files", None)
    settings = merged(stored, *map(from_preset, arguments.preset), *map(from_assignment, arguments.set))
    settings = settled(merged(settings, _of_tables(arguments, settings)), Path.cwd())
    for _, record in files:
        if record and arguments.command == "run":
            record.require_same_inputs(settings)
    return settings


def _of_tables(arguments: argparse.Namespace, settings: dict[str, Any]) -> dict[str, Any]:
    from rocequiv.plan.datasets import source_of
    from rocequiv.plan.several_files import settings_for_files

    paths = arguments.tables
    if not paths or arguments.command == "apply":
        return {}
    if len(paths) == 1:
        return source_of(paths[0])
    found = settings_for_files(paths, settings)
    kind = "data sets" if "study" in found else "models of the same cases"
    print(f"The {len(paths):,} files are taken for {kind} (input.files_are).", file=sys.stderr)
    return found
