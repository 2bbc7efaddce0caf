"""The section `study` of the settings, as data sets and the analyses of each."""

import json
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import reduce
from itertools import product
from operator import getitem
from pathlib import Path
from typing import Any

from rocequiv._base.errors import InputError
from rocequiv._base.maps import flattened
from rocequiv._base.questions import Ambiguous
from rocequiv.plan.inputs import with_absolute_paths
from rocequiv.plan.study_names import (
    analysis_name,
    check_names,
    folder_labels,
    folder_names,
    name_of,
    names_of,
    value_texts,
)
from rocequiv.plan.study_sheet import read_sheet
from rocequiv.settings import Settings, merged
from rocequiv.settings.layers import at_key
from rocequiv.store.paths import paths_in

MAX_ANALYSES = 10_000


@dataclass(frozen=True)
class Analysis:
    """`varied` has each varied key's value as text, and `settings` are those of the same run made alone.

    `part` says where its data set lies in a table, if it is a fold, a class or the like.
    """

    name: str
    dataset: str
    varied: dict[str, str]
    settings: Settings
    part: dict[str, Any] | None = None

    def in_study(self) -> dict[str, Any]:
        """What its own page says of its place in the study."""
        return {
            "dataset": self.dataset,
            "analysis": self.name,
            "varied": [list(pair) for pair in self.varied.items()],
            "report": "../../report.html",
        }


@dataclass(frozen=True)
class Dataset:
    """A data set with its complete settings, before any is varied."""

    name: str
    settings: Settings
    part: dict[str, Any] | None = None


@dataclass(frozen=True)
class _Choice:
    """One value of a varied key: its settings, its text, and its part of a folder's name."""

    settings: Settings
    text: str
    label: str


def is_study(settings: Mapping[str, Any]) -> bool:
    section = settings.get("study", {})
    return section.get("datasets") is not None or bool(section.get("vary") or section.get("split"))


@contextmanager
def blaming(what: str, dataset: str | None = None) -> Iterator[None]:
    """Begin the message of any error with what it is about. A question is marked with its data set."""
    try:
        yield
    except Ambiguous as error:
        if dataset is None:
            raise
        raise error.in_dataset(dataset) from None
    except InputError as error:
        raise InputError(f"{what}: {error}") from None


def source_of(path: str) -> Settings:
    """The settings that make this file the input."""
    from rocequiv.corpus import looks_like_corpus

    return {"input": {"corpus": [path]} if looks_like_corpus(path) else {"candidates": path}}


def datasets_of(paths: Sequence[str]) -> dict[str, Settings]:
    """One data set for each file, named after it."""
    names = names_of(paths)
    check_names(names, "the files' names")
    return dict(zip(names, map(source_of, paths), strict=True))


def settled(settings: Mapping[str, Any], base: Path) -> Settings:
    """The settings with absolute paths, any sheet read, and dotted keys under `vary`.

    In this form they alone repeat the run.
    """
    result = with_absolute_paths(settings, base)
    section = result.get("study", {})
    if section.get("datasets") is not None:
        section["datasets"] = _datasets(section["datasets"], base)
    if section.get("overrides"):
        section["overrides"] = {name: _override(name, own) for name, own in section["overrides"].items()}
    if section.get("vary"):
        section["vary"] = {key: _values(key, values, base) for key, values in flattened(section["vary"])}
    return result


def _datasets(given: Any, base: Path) -> dict[str, Settings]:
    source = "study.datasets"
    if isinstance(given, str):
        source = with_absolute_paths({"input": {"candidates": given}}, base)["input"]["candidates"]
        given = read_sheet(source)
    if not given:
        raise InputError(f"{source}: there is no data set.")
    require_few(len(given))
    check_names(list(given), source)
    found = {}
    for name, own in given.items():
        with blaming(f"{source}, data set {name!r}"):
            entries = source_of(own) if isinstance(own, str) else own or {}
            found[name] = with_absolute_paths(_nested(entries), base)
    return found


def _override(name: str, entries: Mapping[str, Any]) -> Settings:
    with blaming(f"study.overrides, data set {name!r}"):
        settings = _nested(entries)
        if paths_in(settings):
            raise InputError("a data set's files are named under study.datasets.")
    return settings


def _nested(entries: Mapping[str, Any]) -> Settings:
    """Checked settings, from keys that may be dotted."""
    return merged({}, *(_layer(key, value) for key, value in entries.items()))


def _layer(key: str, value: Any) -> Settings:
    if key.split(".")[0] in ("study", "hpc", "pathvars"):
        raise InputError(f"{key} holds for the whole study, so set it at the top.")
    return at_key(key, value, key)


def _values(key: str, values: Any, base: Path) -> list[Any]:
    with blaming("study.vary"):
        if not (isinstance(values, list) and values):
            raise InputError(f"{key} needs a list of values, such as [2, 4].")
        require_few(len(values))
        layers = [with_absolute_paths(_layer(key, value), base) for value in values]
        found = [reduce(getitem, key.split("."), layer) for layer in layers]
        if len({json.dumps(value, sort_keys=True) for value in found}) < len(found):
            raise InputError(f"{key} has one value twice.")
    return found


def require_few(count: int) -> None:
    if count > MAX_ANALYSES:
        raise InputError(
            f"A study has at most {MAX_ANALYSES:,} analyses, and this one has {count:,} or more."
        )


def given_datasets(settings: Settings) -> list[Dataset]:
    """The data sets that the settings name, or else the one input. The settings are complete and settled."""
    section = settings["study"]
    shared = {key: value for key, value in settings.items() if key != "study"}
    source = settings["input"]["candidates"] or (settings["input"]["corpus"] or ["example"])[0]
    datasets = section["datasets"] or {name_of(source).lstrip(".") or "data": {}}
    return [
        Dataset(name, merged(_without_source(shared, own), own, section["overrides"].get(name, {})))
        for name, own in datasets.items()
    ]


def analyses(datasets: Sequence[Dataset], vary: Mapping[str, Sequence[Any]]) -> list[Analysis]:
    """Every combination of the varied values on every data set."""
    require_few(len(datasets) * math.prod(map(len, vary.values())))
    combinations = list(product(*_choices(vary)))
    folders = folder_names([dataset.name for dataset in datasets])
    found = []
    for dataset, folder in zip(datasets, folders, strict=True):
        for number, chosen in enumerate(combinations, start=1):
            analysis = Analysis(
                name=analysis_name(folder, [choice.label for choice in chosen], number),
                dataset=dataset.name,
                varied={key: choice.text for key, choice in zip(vary, chosen, strict=True)},
                settings=merged(dataset.settings, *(choice.settings for choice in chosen)),
                part=dataset.part,
            )
            found.append(analysis)
    return found


def _choices(vary: Mapping[str, Sequence[Any]]) -> Iterator[list[_Choice]]:
    for (key, values), labels in zip(vary.items(), folder_labels(vary), strict=True):
        layers = [_layer(key, value) for value in values]
        yield list(map(_Choice, layers, value_texts(key, values), labels))


def _without_source(shared: Settings, own: Settings) -> Settings:
    """A data set's table or corpus replaces the shared one of either kind, and that one's contexts."""
    given = own.get("input", {})
    if not (given.get("candidates") or given.get("corpus")):
        return shared
    replaced = {"candidates": None, "corpus": None}
    if given.get("corpus") or shared["input"]["candidates"]:
        replaced["contexts"] = None
    return shared | {"input": shared["input"] | replaced}
