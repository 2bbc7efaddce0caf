"""A study's tables and study.json, from its analyses. The workflow and `rocequiv compare` both call this."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import pandas as pd

from rocequiv._base.errors import InputError, TooFew
from rocequiv._base.files import write_json
from rocequiv.study.chance import beats_chance
from rocequiv.study.comparable import spellings
from rocequiv.study.conclusions import Gathered, measures_table, pairs_table
from rocequiv.study.gathering import Dataset, public_reason
from rocequiv.study.members import LeftOut, Member
from rocequiv.study.overlap import Overlap
from rocequiv.study.pooling import Design
from rocequiv.tables import write_tsv


def write_study(
    members: Sequence[Member],
    settings: Mapping[str, Any],
    path_of: Callable[[str], Path],
    *,
    left_out: Sequence[LeftOut] = (),
    notes: Sequence[str] = (),
) -> None:
    """Write `STUDY_TABLES`. `notes` say what was decided about the study as a whole."""
    spelling = spellings(members)
    datasets, too_small = _gather(members, spelling)
    left_out = [*left_out, *too_small]
    if not datasets:
        raise InputError(f"No analysis has enough to compare. {left_out[0].name}: {left_out[0].reason}")

    ranks = _stacked([table for dataset in datasets for table in dataset.ranks])
    criteria = _criteria(ranks, settings["criteria"])
    differences = _in_order(_stacked([dataset.differences for dataset in datasets]), criteria)
    analyses = [analysis for dataset in datasets for analysis in dataset.analyses]
    parts = _parts(members)
    design = Design.of(analyses, Overlap.of([dataset.keys for dataset in datasets]), is_sample=not parts)
    facts = {
        "criteria": criteria,
        "analyses": analyses,
        "left_out": [asdict(each) | {"reason": public_reason(each.reason)} for each in left_out],
        "notes": [*notes, *_notes_on_spelling(spelling)],
        "measures": _measures(datasets),
        "parts": parts,
        "shared": design.overlap.largest_shares(design.datasets),
        "has_shared_cases": design.overlap.has_shared_cases,
        "beats_chance": beats_chance(
            _stacked([table for dataset in datasets for table in dataset.aurocs]),
            design,
            alpha=1 - settings["confidence"],
            on_both_sides=any(dataset.has_fitted_directions for dataset in datasets),
        ),
    }
    gathered = Gathered(ranks, differences, facts, design, settings)
    pairs = pairs_table(gathered)
    measures, conclusions = measures_table(gathered, pairs)
    shares = _stacked([dataset.together for dataset in datasets]).groupby(["a", "b"])["share"]
    tables = {
        "study.tsv": ranks,
        "study_measures.tsv": measures,
        "study_pairs.tsv": pairs,
        "study_differences.tsv": differences,
        "study_bundles.tsv": shares.agg(datasets="size", together="mean").reset_index(),
        "study_breakdown.tsv": _stacked([table for dataset in datasets for table in dataset.breakdowns]),
    }
    for name, table in tables.items():
        write_tsv(table, path_of(name))
    write_json(path_of("study.json"), facts | conclusions)


def _gather(members: Sequence[Member], spelling: Mapping[str, str]) -> tuple[list[Dataset], list[LeftOut]]:
    grouped: dict[str, list[Member]] = {}
    for member in members:
        grouped.setdefault(member.dataset, []).append(member)
    datasets = []
    too_small = []
    for name, own in grouped.items():
        dataset = Dataset(name, spelling)
        for member in own:
            try:
                dataset.add(member)
            except TooFew as error:
                too_small.append(LeftOut(member.name, name, str(error)))
        if dataset.analyses:
            dataset.average()
            datasets.append(dataset)
    return datasets, too_small


def _stacked(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """An empty table has no types, and would turn the others' whole numbers into objects."""
    return pd.concat([table for table in tables if len(table)] or tables[:1], ignore_index=True)


def _criteria(ranks: pd.DataFrame, wanted: Sequence[str]) -> list[str]:
    """Those that some analysis has, in the order of the study's settings."""
    found = list(ranks["criterion"].unique())
    leading = [name for name in wanted if name in found]
    return list(dict.fromkeys(leading + found))


def _in_order(differences: pd.DataFrame, criteria: list[str]) -> pd.DataFrame:
    """By criterion and pair, and then in the order of the data sets."""
    placed = differences.assign(place=differences["criterion"].map(criteria.index))
    return placed.sort_values(["place", "a", "b"], kind="stable").drop(columns="place")


def _parts(members: Sequence[Member]) -> dict[str, Any] | None:
    """If data sets are parts of a table: the `columns` that split it, and whether some are its `classes`."""
    parts = [member.part for member in members if member.part]
    if not parts:
        return None
    columns = dict.fromkeys(column for part in parts for column in part["where"])
    return {"columns": list(columns), "classes": any(part["class"] is not None for part in parts)}


def _measures(datasets: Sequence[Dataset]) -> dict[str, Any]:
    measures: dict[str, Any] = {}
    for dataset in datasets:
        measures = dataset.measures | measures
    return dict(sorted(measures.items()))


def _notes_on_spelling(spelling: Mapping[str, str]) -> list[str]:
    return [
        f"{other} is taken to be {name}, since the names differ only in letter case."
        for other, name in spelling.items()
        if other != name
    ]
