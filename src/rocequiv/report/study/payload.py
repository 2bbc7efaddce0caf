"""The data from which a study's page compares any two measures."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from rocequiv._base.text import counted, percent
from rocequiv.choice.criteria import margin_of
from rocequiv.report import verdicts
from rocequiv.report.study.advice import StudyAdvice
from rocequiv.study.pairs import is_beaten, turned
from rocequiv.study.results import Study

# A page holds about this many numbers for its pairs. A larger study offers fewer measures.
_MOST_NUMBERS = 400_000
_SUMMARY = ["difference", "here_low", "here_high", "low", "high", "new_low", "new_high"]


def comparable_measures(advice: StudyAdvice, pair: list[str]) -> list[str]:
    """Those that the menus offer: all if there is room, or else the featured and the best."""
    numbers_per_pair = 3 * len(advice.study.datasets) + len(_SUMMARY) + 6
    most = max(int(np.sqrt(2 * _MOST_NUMBERS / numbers_per_pair)), 2)
    return list(dict.fromkeys([*pair, *advice.featured(most)]))[:most]


def payload(advice: StudyAdvice, pair: list[str]) -> dict[str, Any]:
    """`pair` is the one that the page opens with. In `pairs`, "i j" is measure i minus measure j."""
    study = advice.study
    measures = sorted(comparable_measures(advice, pair))
    values = study.by_dataset.pivot(index="measure", columns="dataset", values="value")
    values = values.reindex(index=measures, columns=study.datasets)
    rivals = _rivals(study)
    return {
        "measures": [
            {
                "id": measure,
                "name": study.titles[measure],
                "values": _rounded(values.loc[measure]),
                "beatenBy": study.titles[rivals[measure]] if measure in rivals else None,
            }
            for measure in measures
        ],
        "datasets": [study.words.title(dataset) for dataset in study.datasets],
        "pairs": _pairs(study, measures),
        "usualPair": pair,
        "verdicts": [asdict(verdict) | {"key": key} for key, verdict in verdicts.PAIR_VERDICTS.items()],
        "words": {
            "criterion": advice.criterion,
            "dataset": study.words.one,
            "datasets": study.words.many,
            "confidence": percent(study.settings["confidence"]),
            "others": counted(max(len(study.common) - 1, 1), f"other {study.noun}"),
            "whyNotAlone": verdicts.WHY_NOT_ALONE,
            "whyBehind": verdicts.WHY_BEHIND,
        },
    }


def _pairs(study: Study, measures: list[str]) -> dict[str, Any]:
    position = {measure: number for number, measure in enumerate(measures)}
    pairs = _among(study.leading(study.pairs), measures)
    if pairs.empty:
        return {}
    here = _verdicts(study, pairs, pairs["here_p_value"])
    new = _verdicts(study, pairs, pairs["p_value"])
    differences = _among(study.leading(study.differences), measures).pivot(
        index=["a", "b"], columns="dataset"
    )
    wanted = {"index": pd.MultiIndex.from_frame(pairs[["a", "b"]]), "columns": study.datasets}
    own = {
        column: differences[column].reindex(**wanted).to_numpy() for column in ("difference", "low", "high")
    }
    summaries = pairs[_SUMMARY].to_numpy()
    return {
        f"{position[row.a]} {position[row.b]}": {
            "summary": _rounded(summaries[number]),
            "own": [_rounded(table[number]) for table in own.values()],
            "wins": [row.wins, row.losses],
            "verdicts": [int(here[number]), None if pd.isna(row.p_value) else int(new[number])],
        }
        for number, row in enumerate(pairs.itertuples())
    }


def _among(pairs: pd.DataFrame, measures: list[str]) -> pd.DataFrame:
    return pairs[pairs["a"].isin(measures) & pairs["b"].isin(measures)]


def _verdicts(study: Study, pairs: pd.DataFrame, p_values: pd.Series) -> np.ndarray:
    """By the same rule as the top groups."""
    return verdicts.pair_verdicts(
        identical=np.zeros(len(pairs), dtype=bool),
        beaten=is_beaten(p_values, study.settings["alpha"], len(study.common)) & (pairs["difference"] != 0),
        differs_alone=p_values <= 1 - study.settings["confidence"],
        within_margin=pairs["difference"].abs() <= margin_of(study.criterion, study.settings),
    )


def _rivals(study: Study) -> dict[str, str]:
    """For each measure outside the top group, the one that beats it most clearly."""
    pairs = _among(study.leading(study.pairs), study.common)
    leads = pd.concat([pairs, turned(pairs)])
    is_clear = is_beaten(leads["here_p_value"], study.settings["alpha"], len(study.common))
    clear = leads[is_clear & (leads["difference"] > 0)].sort_values("here_p_value", kind="stable")
    return clear.drop_duplicates("b").set_index("b")["a"].to_dict()


def _rounded(values: Any) -> list[float | None]:
    """Five digits, so that rounding again to three seldom differs from the tables."""
    return [
        None if np.isnan(value) else float(f"{value:.5g}") for value in np.asarray(values, dtype=np.float64)
    ]
