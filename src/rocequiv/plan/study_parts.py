"""Data sets that are parts of one table: its folds, tasks or sites, or each class against the rest."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from rocequiv._base.errors import InputError, did_you_mean
from rocequiv._base.text import joined
from rocequiv.plan.contents import contents_of, parts_of
from rocequiv.plan.datasets import Dataset, blaming, given_datasets, require_few
from rocequiv.plan.inputs import Inputs
from rocequiv.settings import Settings, merged

_FEWEST_ROWS = 4  # two of each class
_FEW_PARTS = 20  # so few are quickly tried, and then named one by one if they are too small


def all_datasets(settings: Settings, checksum: Callable[[Path], str]) -> list[Dataset]:
    """The study's data sets, after each table is divided by `study.split` and by its classes."""
    section = settings["study"]
    _require_not_varied(section["split"], section["vary"])
    tables = given_datasets(settings)
    datasets = []
    for table in tables:
        with blaming(f"Data set {table.name!r}", table.name):
            places = _places(table.settings, section["split"], checksum)
            classes = [] if "input.positive" in section["vary"] else _classes(table.settings, checksum)
        if not (section["split"] or classes):
            datasets.append(table)
            continue
        require_few(len(datasets) + len(places) * max(len(classes), 1))
        prefix = [table.name] if len(tables) > 1 else []
        positives: Sequence[str | None] = classes or (None,)
        for where in places:
            for positive in positives:
                datasets.append(_part(table, prefix, where, positive, section["overrides"]))
    _check_names([dataset.name for dataset in datasets], tables, section["overrides"])
    return datasets


def _require_not_varied(columns: Sequence[str], vary: Mapping[str, Any]) -> None:
    for column in columns:
        if f"input.where.{column}" in vary:
            raise InputError(f"study.split and study.vary both choose rows by {column!r}. Keep one of them.")


def _places(
    settings: Settings, columns: Sequence[str], checksum: Callable[[Path], str]
) -> list[dict[str, str]]:
    """Each combination of the columns' values that occurs. Without columns, the whole table is one place."""
    if not columns:
        return [{}]
    if settings["input"]["corpus"]:
        raise InputError(
            "study.split needs a table. For parts of a corpus, set input.where under study.datasets."
        )
    places = parts_of(settings, list(columns))
    if len(places) > _FEW_PARTS and _FEWEST_ROWS * len(places) > Inputs(settings, checksum).estimated_rows():
        raise InputError(
            f"study.split: {joined(columns)} would make {len(places):,} parts of only a few rows each. "
            "Split by a column such as the fold or the site. For rows that share a patient, see dependence."
        )
    return sorted(places, key=lambda place: list(map(_natural, place.values())))


def _natural(value: str) -> list[str | int]:
    """A key that sorts fold 2 before fold 10."""
    pieces = re.split(r"([0-9]{1,18})", value)
    return [int(piece) if position % 2 else piece for position, piece in enumerate(pieces)]


def _classes(settings: Settings, checksum: Callable[[Path], str]) -> list[str]:
    if settings["input"]["corpus"] or settings["input"]["positive"] is not None:
        return []
    layout, _ = contents_of(settings, Inputs(settings, checksum))
    return list(layout.classes)


def _part(
    table: Dataset,
    prefix: list[str],
    where: dict[str, str],
    positive: str | None,
    overrides: Mapping[str, Settings],
) -> Dataset:
    values = [*prefix, *(value or "(empty)" for value in where.values())]
    chosen: dict[str, Any] = {"where": where}
    if positive is not None:
        values.append(positive)
        chosen["positive"] = positive
    name = ",".join(values)
    settings = merged(table.settings, overrides.get(name, {}), {"input": chosen})
    return Dataset(name, settings, {"table": table.name, "where": where, "class": positive})


def _check_names(names: list[str], tables: Sequence[Dataset], overrides: Mapping[str, Any]) -> None:
    if len(set(names)) < len(names):
        raise InputError("study.split: two parts get the same name, since their values hold commas.")
    known = [*names, *(table.name for table in tables)]
    for name in overrides:
        if name not in known:
            raise InputError(f"study.overrides: there is no data set {name!r}.{did_you_mean(name, known)}")
