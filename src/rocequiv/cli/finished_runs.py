"""Finished runs as the analyses of a study: their names, their data sets, and the settings they share."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from rocequiv._base.errors import InputError
from rocequiv._base.files import digest, read_json
from rocequiv._base.maps import flattened
from rocequiv._base.text import joined
from rocequiv.plan.study_names import value_texts
from rocequiv.results import Results
from rocequiv.settings import Settings, defaults, merged, resolve
from rocequiv.store import provenance
from rocequiv.study.comparable import check_directions, join_same_data
from rocequiv.study.members import Member
from rocequiv.study.reanalysis import has_lost_units, reanalysed
from rocequiv.study.results import Study

# These decide the advice. Runs that differ in one are all judged under its default.
_DECIDING = ("criteria", "confidence", "alpha", "margin", "prefer", "curves.partial_fpr")
# These are kept as well where the runs agree.
_ALSO_SHARED = ("seed", "figures", "report")
# The sections that can change the candidates or their scores, and so tell a data set's analyses apart.
_SHAPING = ("input", "extract", "contexts")
# These keys of `input` only say where the data lie, how their file is written, and which scorers to take.
_NOT_SHAPING = (
    "candidates",
    "corpus",
    "contexts",
    "encoding",
    "separator",
    "decimal",
    "sheet",
    "header",
    "scores",
    "score_files",
    "directions",
    "inspect",
)


@dataclass
class Run:
    """`study` is the finished study that this run is an analysis of, if it was given as part of one."""

    folder: Path
    results: Results
    member: Member
    study: Study | None = None


class FinishedRuns:
    """The `runs` in these folders, as the `members` of a study with these `settings`."""

    def __init__(self, folders: Sequence[Path], given: Mapping[str, Any]) -> None:
        self.runs = _runs_in(list(dict.fromkeys(folder.resolve() for folder in folders)))
        self.members = [run.member for run in self.runs]
        self.notes: list[str] = []
        self.settings = resolve(merged(self._shared_settings(given), given))
        first = self.runs[0].study
        is_one_study = first is not None and all(run.study is first for run in self.runs)
        for run in self.runs:
            # A study may vary these settings, so its analyses keep theirs.
            imposed = given if is_one_study else merged(_picked(self.settings, [*_DECIDING, "seed"]), given)
            settings = merged(defaults(), run.results.settings, imposed)
            run.member.open = partial(reanalysed, run.folder, settings)
            if has_lost_units(run.member.open()):
                self.notes.append(
                    f"{run.member.name}: its units were not stored, so its rows are taken as independent. "
                    "If some share a unit, run it again with that column under dependence."
                )
        self.notes += join_same_data(self.members)
        self.notes += check_directions(self.members, may_differ_if_declared=is_one_study)
        if not is_one_study:
            _find_varied(self.runs)

    def _shared_settings(self, given: Mapping[str, Any]) -> Settings:
        """Those on which all runs agree. A run of an earlier release has no say on a key that it lacks."""
        recorded = [(run.study or run.results).settings for run in self.runs]
        values: dict[str, list[Any]] = {}
        for settings in recorded:
            for key, value in flattened(_picked(settings, [*_DECIDING, *_ALSO_SHARED])):
                values.setdefault(key, []).append(value)
        known = dict(flattened(defaults()))
        agreed = {
            key: own[0] for key, own in values.items() if key in known and own.count(own[0]) == len(own)
        }
        decided = agreed.keys() | dict(flattened(given)).keys()
        if disputed := [key for key in _DECIDING if key in values and key not in decided]:
            self.notes.append(
                f"The runs differ in {joined(disputed)}, so all are judged under the default. "
                "Give another value with --set."
            )
        names = merged({}, *(settings.get("names") or {} for settings in reversed(recorded)))
        return merged({"names": names}, *(_nested(key, value) for key, value in agreed.items()))


def _nested(key: str, value: Any) -> Settings:
    section, _, inner = key.partition(".")
    return {section: {inner: value} if inner else value}


def _picked(settings: Mapping[str, Any], keys: Sequence[str]) -> Settings:
    picked: Settings = {}
    for key in keys:
        section, _, inner = key.partition(".")
        if section in settings and (not inner or inner in settings[section]):
            picked = merged(picked, _nested(key, settings[section][inner] if inner else settings[section]))
    return picked


def _runs_in(folders: Sequence[Path]) -> list[Run]:
    """A study's folder stands for its analyses, which keep their names and data sets if those are free."""
    runs: dict[Path, Run] = {}
    names = _folder_names(folders)
    analyses_taken: set[str] = set()
    datasets_taken: set[str] = set()
    for folder in folders:
        own = [run for run in _runs_of(folder, names[folder]) if run.folder not in runs]
        for run in own:
            member = run.member
            while member.name.casefold() in analyses_taken:
                member.name = f"{names[folder]}/{member.name}"
            while member.dataset in datasets_taken:
                member.dataset = f"{names[folder]}/{member.dataset}"
            if "report.html" in run.results.files:
                member.report = f"analyses/{member.name}/report.html"
            runs[run.folder] = run
        analyses_taken |= {run.member.name.casefold() for run in own}
        datasets_taken |= {run.member.dataset for run in own}
    return list(runs.values())


def _folder_names(folders: Sequence[Path]) -> dict[Path, str]:
    """Each folder's name, with as many of its parents as it takes to tell it from the others."""
    names = {folder: folder.name for folder in folders}
    for depth in range(2, max(len(folder.parts) for folder in folders)):
        uses = Counter(names.values())
        for folder in folders:
            if uses[names[folder]] > 1:
                names[folder] = "/".join(folder.parts[1:][-depth:])
    return names


def _runs_of(folder: Path, name: str) -> list[Run]:
    if "study.json" not in Results.open(folder).files:
        return [_run(folder, name, name)]
    if "compared" in read_json(folder / provenance.NAME):
        raise InputError(f"{folder}: this folder was made by `rocequiv compare`. Give the runs themselves.")
    study = Study.open(folder)
    runs = []
    for analysis in study.facts["analyses"]:
        run = _run(folder / "analyses" / analysis["name"], analysis["name"], analysis["dataset"])
        run.study = study
        run.member.varied = analysis["varied"]
        run.member.part = analysis.get("part")
        runs.append(run)
    # The study says which of its data sets differ, even if they come from one file.
    datasets = Counter(origin for origin, _ in {(run.member.origin, run.member.dataset) for run in runs})
    for run in runs:
        if datasets[run.member.origin] > 1:
            run.member.origin = None
    return runs


def _run(folder: Path, name: str, dataset: str) -> Run:
    results = Results.open(folder)
    if "measures.tsv" not in results.files:
        raise InputError(f"{folder}: these results hold no labelled candidates with scores.")
    try:
        inputs = read_json(folder / provenance.NAME)["inputs"]
        sources = sorted(file["sha256"] for file in inputs if file["role"] in ("candidates", "corpus"))
        where = results.settings["input"].get("where") or {}
    except (KeyError, TypeError, AttributeError):
        raise InputError(f"{folder / provenance.NAME}: this provenance record is damaged.") from None
    table = results.summary["table"]
    labels = [column["name"] for column in table["columns"] if column["role"] == "label"]
    origin = digest([sources, table.get("sheet"), where, labels, table["label_values"].get("positive")])
    member = Member(name, dataset, partial(Results.open, folder), sources=sources, origin=origin)
    return Run(folder, results, member)


def _find_varied(runs: Sequence[Run]) -> None:
    """Give each run its values of the settings in which the runs of some data set differ."""
    shaping = []
    for run in runs:
        settings = _picked(merged(defaults(), run.results.settings), _SHAPING)
        settings["input"] = {
            key: value for key, value in settings["input"].items() if key not in _NOT_SHAPING
        }
        shaping.append(dict(flattened(settings)))
        run.member.varied = []
    datasets = [run.member.dataset for run in runs]
    for key in dict.fromkeys(key for settings in shaping for key in settings):
        values = [settings.get(key) for settings in shaping]
        checksums = [digest(value) for value in values]
        if len(set(zip(datasets, checksums, strict=True))) == len(set(datasets)):
            continue
        distinct = dict(zip(checksums, values, strict=True))
        texts = dict(zip(distinct, value_texts(key, list(distinct.values())), strict=True))
        for run, checksum in zip(runs, checksums, strict=True):
            run.member.varied.append((key, texts[checksum]))
