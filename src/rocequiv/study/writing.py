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
from rocequiv.study.gathering import Dataset, public_reason
from rocequiv.study.members import LeftOut, Member
from rocequiv.study.overlap import Overlap
from rocequiv.study.pooling import degrees_by_dataset
from rocequiv.study.tables import PAIR, by_criterion, measures_table, pairs_table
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
    left_out = list(left_out)
    spelling = spellings(members)
    datasets, differences, together = [], [], []
    for name, own in _by_dataset(members).items():
        dataset = Dataset(name, spelling)
        for member in own:
            try:
                dataset.add(member)
            except TooFew as error:
                left_out.append(LeftOut(member.name, name, str(error)))
        if dataset.analyses:
            own_differences, own_together = dataset.average()
            datasets.append(dataset)
            differences.append(own_differences)
            together.append(own_together)
    if not datasets:
        raise InputError(f"No analysis has enough to compare. {left_out[0].name}: {left_out[0].reason}")

    ranks = pd.concat([table for dataset in datasets for table in dataset.ranks], ignore_index=True)
    criteria = _criteria(ranks, settings["criteria"])
    by_pair = pd.concat(differences, ignore_index=True).sort_values(["a", "b"], kind="stable")
    by_pair = by_criterion(by_pair, criteria)
    bundles = pd.concat(together).groupby(["a", "b"])["share"].agg(datasets="size", together="mean")
    columns = [*PAIR, "dataset", "difference", "standard_error", "low", "high"]
    write_tsv(ranks, path_of("study.tsv"))
    write_tsv(measures_table(ranks, criteria), path_of("study_measures.tsv"))
    write_tsv(pairs_table(by_pair, settings["confidence"]), path_of("study_pairs.tsv"))
    write_tsv(by_pair[columns], path_of("study_differences.tsv"))
    write_tsv(bundles.reset_index(), path_of("study_bundles.tsv"))

    overlap = Overlap.of([dataset.keys for dataset in datasets])
    measures: dict[str, Any] = {}
    for dataset in datasets:
        measures = dataset.measures | measures
    facts = {
        "criteria": criteria,
        "analyses": [analysis for dataset in datasets for analysis in dataset.analyses],
        "left_out": [asdict(each) | {"reason": public_reason(each.reason)} for each in left_out],
        "notes": [*notes, *_notes_on_spelling(spelling)],
        "measures": dict(sorted(measures.items())),
        "beats_chance": _beats_chance(datasets, overlap, settings["confidence"]),
    }
    write_json(path_of("study.json"), facts)


def _by_dataset(members: Sequence[Member]) -> dict[str, list[Member]]:
    grouped: dict[str, list[Member]] = {}
    for member in members:
        grouped.setdefault(member.dataset, []).append(member)
    return grouped


def _criteria(ranks: pd.DataFrame, wanted: Sequence[str]) -> list[str]:
    """Those that some analysis has, in the order of the study's settings."""
    found = list(ranks["criterion"].unique())
    leading = [name for name in wanted if name in found]
    return list(dict.fromkeys(leading + found))


def _beats_chance(datasets: Sequence[Dataset], overlap: Overlap, confidence: float) -> bool:
    degrees = degrees_by_dataset(analysis for dataset in datasets for analysis in dataset.analyses)
    return beats_chance(
        pd.concat([table for dataset in datasets for table in dataset.aurocs], ignore_index=True),
        degrees,
        overlap,
        alpha=1 - confidence,
        on_both_sides=any(dataset.has_fitted_directions for dataset in datasets),
    )


def _notes_on_spelling(spelling: Mapping[str, str]) -> list[str]:
    return [
        f"{other} is taken to be {name}, since the names differ only in letter case."
        for other, name in spelling.items()
        if other != name
    ]
