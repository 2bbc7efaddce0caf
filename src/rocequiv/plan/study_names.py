"""What a study's data sets, analyses and varied values are called."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from rocequiv._base.errors import InputError
from rocequiv.plan.inputs import FILE_KEYS

PATH_KEYS = {*(f"input.{key}" for key in FILE_KEYS), "extract.stop_list"}
_LONGEST_NAME = 100  # bytes
_LONGEST_VALUE = 30  # characters
_LONGEST_FOLDER = 240  # bytes
_SIGNS = {">=": "ge", "<=": "le", ">": "gt", "<": "lt"}


def name_of(path: str) -> str:
    """The file's name without its endings."""
    return Path(re.sub(r"\.(gz|bz2|xz|zip)$", "", path, flags=re.IGNORECASE)).stem


def names_of(paths: Sequence[str]) -> list[str]:
    """A name for each file. Files with the same name are told apart by their folders or endings."""
    stems = [name_of(path) for path in paths]
    folders = [Path(path).absolute().parent.parts[1:] for path in paths]
    candidates = [stems, [Path(path).name for path in paths]]
    for depth in range(1, max(map(len, folders)) + 1):
        places = ["-".join(folder[-depth:]) for folder in folders]
        if len(set(stems)) == 1:
            candidates.append(places)
        candidates.append([f"{place}-{stem}" for place, stem in zip(places, stems, strict=True)])
    for names in candidates:
        shortened = [_shortened(name) for name in names]
        if _are_distinct(shortened):
            return shortened
    return stems


def _shortened(name: str) -> str:
    """Long names mostly differ at their ends, so the middle goes."""
    encoded = name.encode()
    if len(encoded) <= _LONGEST_NAME:
        return name
    kept = (_LONGEST_NAME - 3) // 2
    return f"{encoded[:kept].decode(errors='ignore')}…{encoded[-kept:].decode(errors='ignore')}"


def check_names(names: Sequence[str], source: str) -> None:
    """A data set's name becomes a folder's name, also on systems that ignore letter case."""
    seen = set()
    for name in names:
        if not _can_name_a_folder(name):
            raise InputError(
                f"{source}: {name[:_LONGEST_NAME]!r} cannot name a data set's folder. A name has 1 to "
                f"{_LONGEST_NAME} bytes, no slash, no space at its ends and no dot at its start."
            )
        if _folded(name) in seen:
            raise InputError(f"{source}: two data sets are named {name!r}. Name them under study.datasets.")
        seen.add(_folded(name))


def _can_name_a_folder(name: str) -> bool:
    is_plain = name.isprintable() and name == name.strip() and not re.search(r"^\.|[/\\]", name)
    return is_plain and 0 < len(name.encode()) <= _LONGEST_NAME


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


def _are_distinct(names: Sequence[str]) -> bool:
    return len(set(map(_folded, names))) == len(names)


def folder_names(names: Sequence[str]) -> list[str]:
    """A folder's name for each data set. The name of a part comes from a cell, which may hold anything."""
    if all(map(_can_name_a_folder, names)) and _are_distinct(names):
        return list(names)
    return [
        f"{number}-{_fit_for_a_path(name)[:_LONGEST_VALUE]}" for number, name in enumerate(names, start=1)
    ]


def analysis_name(dataset: str, labels: Sequence[str], number: int) -> str:
    """Such as de,min_frequency=2. If that is too long for a folder, the combination's number stands in."""
    name = ",".join([dataset, *labels])
    return name if len(name.encode()) <= _LONGEST_FOLDER else f"{dataset},{number}"


def value_texts(key: str, values: Sequence[Any]) -> list[str]:
    """A setting's values as tables and figures show them. Of a path, only the file's name is shown."""
    texts = [_text(key, value) for value in values]
    uses = Counter(texts)
    return [f"{text} ({number})" if uses[text] > 1 else text for number, text in enumerate(texts, start=1)]


def _text(key: str, value: Any) -> str:
    if isinstance(value, dict):
        return " ".join(f"{inner} {_text(f'{key}.{inner}', each)}" for inner, each in value.items()) or "none"
    if isinstance(value, list):
        return "+".join(_text(key, each) for each in value) or "none"
    if isinstance(value, str):
        return Path(value).name if key in PATH_KEYS else value
    return "none" if value is None else json.dumps(value)


def folder_labels(vary: Mapping[str, Sequence[Any]]) -> Iterator[list[str]]:
    """For each varied key, its values as parts of a folder's name, such as f=ge5."""
    endings = Counter(key.rpartition(".")[2] for key in vary)
    for key, values in vary.items():
        ending = key.rpartition(".")[2]
        shown_key = _fit_for_a_path(ending if endings[ending] == 1 else key)
        texts = [_fit_for_a_path(text) for text in value_texts(key, values)]
        if not _are_distinct(texts) or max(map(len, texts)) > _LONGEST_VALUE:
            texts = [str(number) for number in range(1, len(texts) + 1)]
        yield [f"{shown_key}={text}" for text in texts]


def _fit_for_a_path(text: str) -> str:
    spelt_out = re.sub("[<>]=?", lambda sign: _SIGNS[sign[0]], text)
    return re.sub(r"[^\w.+-]+", "_", spelt_out)
