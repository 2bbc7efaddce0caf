"""The command line, and the settings that it gives."""

import argparse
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


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="rocequiv", description="Compare many scorers by their ROC curves.")
    parser.add_argument("--version", action="version", version=f"rocequiv {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    run = commands.add_parser(
        "run", help="run the whole analysis", epilog="Arguments after -- go to Snakemake."
    )
    run.add_argument(
        "tables",
        nargs="*",
        metavar="TABLE",
        help="labelled counts or scores, or a corpus; several make a study (default: the example)",
    )
    run.add_argument(
        "-o", "--output", type=Path, default=Path("results"), metavar="DIR", help="default: results"
    )
    run.add_argument("-c", "--cores", type=_cores, default="all", help="default: all")
    _add_settings(run)
    run.add_argument(
        "--cache", type=Path, metavar="DIR", help="share scores, curves and pairs through this folder"
    )
    run.add_argument(
        "--executor", metavar="NAME", help="slurm, cluster-generic or another Snakemake executor"
    )

    compare = commands.add_parser("compare", help="pool finished runs into a study")
    compare.add_argument("runs", nargs="+", type=Path, metavar="DIR", help="the results of a run or a study")
    compare.add_argument(
        "-o", "--output", type=Path, default=Path("study"), metavar="DIR", help="default: study"
    )
    compare.set_defaults(tables=[])
    _add_settings(compare)

    check = commands.add_parser("check", help="show what is understood of a table or a corpus, without a run")
    check.add_argument("tables", nargs="*", metavar="TABLE")
    _add_settings(check)

    commands.add_parser("measures", help="list the association measures")

    apply = commands.add_parser(
        "apply", help="rank new candidates by a run's classifier, or by one of its measures"
    )
    apply.add_argument("results", type=Path, metavar="DIR", help="a finished run")
    apply.add_argument("tables", nargs=1, metavar="TABLE", help="the new candidates; they need no labels")
    apply.add_argument("-o", "--output", type=Path, metavar="FILE", help="default: standard output")
    apply.add_argument("--measure", metavar="ID", help="rank by this measure of the run alone")
    apply.add_argument("--contexts", type=Path, metavar="FILE", help="the new candidates' contexts.npz")
    _add_settings(apply)

    own = list(argv)
    split = own.index("--") if own[:1] == ["run"] and "--" in own else len(own)
    return parser.parse_args(own[:split], argparse.Namespace(snakemake=own[split + 1 :]))


def given_settings(arguments: argparse.Namespace) -> dict[str, Any]:
    """The files, then the presets, then each --set, then TABLE; later ones win. Paths become absolute."""
    from rocequiv.plan.datasets import settled
    from rocequiv.settings import from_assignment, from_preset, merged
    from rocequiv.settings.layers import read_configuration

    files = [read_configuration(path) for path in arguments.config]
    stored = merged({}, *(settings for settings, _ in files))
    if len(arguments.tables) > 1:  # they are the data sets, in place of any others
        stored.get("study", {}).pop("datasets", None)
    settings = merged(
        stored,
        *map(from_preset, arguments.preset),
        *map(from_assignment, arguments.set),
        _of_tables(arguments.tables, may_be_corpora=arguments.command != "apply"),
    )
    settings = settled(settings, Path.cwd())
    for _, record in files:
        if record and arguments.command == "run":
            record.require_same_inputs(settings)
    return settings


def _of_tables(paths: Sequence[str], *, may_be_corpora: bool) -> dict[str, Any]:
    from rocequiv.plan.datasets import datasets_of, source_of

    if len(paths) > 1:
        return {"study": {"datasets": datasets_of(paths)}}
    if not paths:
        return {}
    return source_of(paths[0]) if may_be_corpora else {"input": {"candidates": paths[0]}}
