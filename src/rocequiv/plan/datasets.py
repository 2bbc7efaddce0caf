"""The section `study` of the settings, as data sets and the analyses of each."""

import json
import math
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import reduce
from itertools import product
from operator import getitem
from pathlib import Path
from typing import Any

from rocequiv._base.errors import InputError
from rocequiv.plan.inputs import FILE_KEYS, with_absolute_paths
from rocequiv.plan.records import read_records
from rocequiv.settings import Settings, defaults, merged
from rocequiv.settings.layers import at_key, typed_value

MAX_ANALYSES = 10_000
_LONGEST_NAME, _LONGEST_VALUE, _LONGEST_FOLDER = 100, 30, 240
_PATH_KEYS = {*(f"input.{key}" for key in FILE_KEYS), "extract.stop_list"}
_SIGNS = {">=": "ge", "<=": "le", ">": "gt", "<": "lt"}


@dataclass(frozen=True)
class Analysis:
    """`varied` has each varied key's value as text, and `settings` are those of the same run made alone."""

    name: str
    dataset: str
    varied: dict[str, str]
    settings: Settings


def is_study(settings: Mapping[str, Any]) -> bool:
    section = settings.get("study", {})
    return section.get("datasets") is not None or bool(section.get("vary"))


@contextmanager
def blaming(what: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{what}: {error}") from None


def source_of(path: str) -> Settings:
    """The settings that make this file the input."""
    from rocequiv.corpus import looks_like_corpus

    return {"input": {"corpus": [path]} if looks_like_corpus(path) else {"candidates": path}}


def datasets_of(paths: Sequence[str]) -> dict[str, Settings]:
    names = [name_of(path) for path in paths]
    check_names(names, "the files' names")
    return dict(zip(names, map(source_of, paths), strict=True))


def name_of(path: str) -> str:
    return Path(re.sub(r"\.(gz|bz2|xz|zip)$", "", path, flags=re.IGNORECASE)).stem


def check_names(names: Sequence[str], source: str) -> None:
    """A data set's name becomes a folder's, also where letter case is ignored."""
    seen = set()
    for name in names:
        is_plain = name.isprintable() and name == name.strip() and not re.search(r"^\.|[/\\]", name)
        if not (is_plain and 0 < len(name.encode()) <= _LONGEST_NAME):
            raise InputError(
                f"{source}: {name[:_LONGEST_NAME]!r} cannot name a data set's folder. A name has 1 to "
                f"{_LONGEST_NAME} bytes, no slash, no space at its ends and no dot at its start."
            )
        if (folded := _folded(name)) in seen:
            raise InputError(f"{source}: two data sets are named {name!r}. Name them under study.datasets.")
        seen.add(folded)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def settled(settings: Mapping[str, Any], base: Path) -> Settings:
    """With absolute paths, any sheet read and the varied keys dotted, so that these alone repeat the run."""
    result = with_absolute_paths(settings, base)
    section = result.get("study", {})
    if section.get("datasets") is not None:
        section["datasets"] = _datasets(section["datasets"], base)
    if section.get("vary"):
        section["vary"] = {key: _values(key, values, base) for key, values in _flattened(section["vary"])}
    return result


def _datasets(given: Any, base: Path) -> dict[str, Settings]:
    source = "study.datasets"
    if isinstance(given, str):
        source = str(base / Path(given).expanduser())
        given = _sheet(source)
    if not given:
        raise InputError(f"{source}: there is no data set.")
    _require_few(len(given))
    check_names(list(given), source)
    found = {}
    for name, own in given.items():
        with blaming(f"{source}, data set {name!r}"):
            entries = (source_of(own) if isinstance(own, str) else own or {}).items()
            found[name] = with_absolute_paths(merged({}, *(_layer(*entry) for entry in entries)), base)
    return found


def _sheet(path: str) -> dict[str, dict[str, Any]]:
    header, rows = read_records(path)
    if "name" not in header:
        raise InputError(f"{path}: a sheet of data sets needs a column 'name', and one for each setting.")
    _require_few(len(rows))
    check_names([row["name"] for row in rows], path)
    with blaming(path):
        for key in header:
            if key != "name" and not any(row[key] for row in rows):
                _require_known(key)
        return {
            row["name"]: {key: _cell(key, text) for key, text in row.items() if text and key != "name"}
            for row in rows
        }


def _require_known(key: str) -> None:
    section, _, inner = key.partition(".")
    if section not in defaults() or (inner and inner.split(".")[0] not in defaults()[section]):
        at_key(key, None, "its header")


def _cell(key: str, text: str) -> Any:
    return text if key in _PATH_KEYS and not text.startswith("[") else typed_value(text, f"column {key}")


def _layer(key: str, value: Any) -> Settings:
    if key.split(".")[0] in ("study", "hpc", "pathvars"):
        raise InputError(f"{key} holds for the whole study, so set it at the top.")
    return at_key(key, value, key)


def _flattened(vary: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in vary.items():
        yield from (
            _flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]
        )


def _values(key: str, values: Any, base: Path) -> list[Any]:
    with blaming("study.vary"):
        if not (isinstance(values, list) and values):
            raise InputError(f"{key} needs a list of values, such as [2, 4].")
        _require_few(len(values))
        layers = (with_absolute_paths(_layer(key, value), base) for value in values)
        found = [reduce(getitem, key.split("."), layer) for layer in layers]
        if len({json.dumps(value, sort_keys=True) for value in found}) < len(found):
            raise InputError(f"{key} has one value twice.")
    return found


def _require_few(count: int) -> None:
    if count > MAX_ANALYSES:
        raise InputError(
            f"A study has at most {MAX_ANALYSES:,} analyses, and this one has {count:,} or more."
        )


def analyses(settings: Settings) -> list[Analysis]:
    """Of settings that are complete and `settled`."""
    vary, shared = settings["study"]["vary"], {k: v for k, v in settings.items() if k != "study"}
    source = settings["input"]["candidates"] or (settings["input"]["corpus"] or ["example"])[0]
    datasets = settings["study"]["datasets"] or {name_of(source).lstrip(".") or "data": {}}
    _require_few(len(datasets) * math.prod(map(len, vary.values())))
    choices = [
        zip([_layer(key, value) for value in values], value_texts(key, values), labels, strict=True)
        for (key, values), labels in zip(vary.items(), _labels(vary), strict=True)
    ]
    found = []
    for number, choice in enumerate(product(*choices), start=1):
        layers, texts, labels = zip(*choice, strict=True) if choice else ((), (), ())
        for dataset, own in datasets.items():
            name = ",".join([dataset, *labels])
            name = name if len(name.encode()) <= _LONGEST_FOLDER else f"{dataset},{number}"
            laid = merged(_without_source(shared, own), own, *layers)
            found.append(Analysis(name, dataset, dict(zip(vary, texts, strict=True)), laid))
    order = {name: place for place, name in enumerate(datasets)}
    return sorted(found, key=lambda analysis: order[analysis.dataset])


def _without_source(shared: Settings, own: Settings) -> Settings:
    """A data set's table or corpus replaces the shared one of either kind, and that one's contexts."""
    given, usual = own.get("input", {}), shared["input"]
    if not (given.get("candidates") or given.get("corpus")):
        return shared
    stale = given.get("corpus") or usual["candidates"]
    return shared | {"input": usual | dict.fromkeys(["candidates", "corpus", *["contexts"] * bool(stale)])}


def value_texts(key: str, values: Sequence[Any]) -> list[str]:
    """As tables and figures show them. A file goes by its name, unless two have the same."""

    def text(value: Any, shorten: bool) -> str:
        if isinstance(value, dict):
            return " ".join(f"{inner} {text(each, shorten)}" for inner, each in value.items()) or "none"
        if isinstance(value, list):
            return "+".join(text(each, shorten) for each in value) or "none"
        if isinstance(value, str):
            return Path(value).name if shorten else value
        return "none" if value is None else json.dumps(value)

    short = [text(value, key in _PATH_KEYS) for value in values]
    return short if len(set(short)) == len(short) else [json.dumps(value) for value in values]


def _labels(vary: Mapping[str, Sequence[Any]]) -> Iterator[list[str]]:
    """For each key, its values as parts of a folder's name."""
    ends = [key.rpartition(".")[2] for key in vary]
    for (key, values), end in zip(vary.items(), ends, strict=True):
        texts = [_fit_for_a_path(text) for text in value_texts(key, values)]
        if len(set(map(_folded, texts))) < len(texts) or max(map(len, texts)) > _LONGEST_VALUE:
            texts = [str(number) for number in range(1, len(texts) + 1)]
        yield [f"{_fit_for_a_path(end if ends.count(end) == 1 else key)}={text}" for text in texts]


def _fit_for_a_path(text: str) -> str:
    return re.sub(r"[^\w.+-]+", "_", re.sub("[<>]=?", lambda sign: _SIGNS[sign[0]], text))
