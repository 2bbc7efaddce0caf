"""What the study of an earlier release lacks, worked out from what it has."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from rocequiv.results import Results
from rocequiv.results.cautions import cautions_of
from rocequiv.results.reading import ResultFiles
from rocequiv.study.chance import beats_chance, variance_of_noise
from rocequiv.study.conclusions import Gathered, measures_table, pairs_table
from rocequiv.study.gathering import BREAKDOWN_TEXTS, public_reason
from rocequiv.study.origin import origin_of
from rocequiv.study.overlap import Overlap, RowKeys
from rocequiv.study.pooling import Design

_NOT_CHECKED = (
    "These results are from an earlier release, and their analyses are not in this folder. "
    "So the data sets are taken to share no cases or words."
)


@dataclass(frozen=True)
class Completed:
    """The stored numbers stay as they are. Only columns and facts are added."""

    facts: dict[str, Any]
    differences: pd.DataFrame
    pairs: pd.DataFrame
    measures: pd.DataFrame
    breakdown: pd.DataFrame


def completed(study: ResultFiles, stored: Mapping[str, Any], ranks: pd.DataFrame) -> Completed:
    """`stored` is study.json, and `ranks` is study.tsv."""
    confidence = study.settings["confidence"]
    analyses, breakdowns = [], []
    keys: dict[str, RowKeys] = {}
    measures: dict[str, Any] = {}
    for analysis in stored["analyses"]:
        dataset = analysis["dataset"]
        results = _results_of(analysis, study)
        analyses.append(analysis | {"cautions": _cautions(analysis, results)})
        if results:
            breakdowns.append(results.breakdown.assign(analysis=analysis["name"], dataset=dataset))
            analyses[-1]["data"] = origin_of(results)
            measures = results.summary["measures"] | measures
            if dataset not in keys or analysis["n"] > keys[dataset].size:
                keys[dataset] = RowKeys.of(results, " ".join(analysis["sources"]))
    datasets = list(dict.fromkeys(analysis["dataset"] for analysis in analyses))
    is_whole = list(keys) == datasets
    overlap = Overlap.of(list(keys.values())) if is_whole else Overlap.none(len(datasets))
    design = Design.of(analyses, overlap, is_sample=True)
    facts = {
        **stored,
        "analyses": analyses,
        "left_out": [each | {"reason": public_reason(each["reason"])} for each in stored["left_out"]],
        "notes": stored["notes"] if is_whole else [*stored["notes"], _NOT_CHECKED],
        "measures": {name: measures.get(name, entry) for name, entry in stored["measures"].items()},
        "parts": None,
        "shared": overlap.largest_shares(datasets),
        "has_shared_cases": overlap.has_shared_cases,
        "beats_chance": _beats_chance(ranks, analyses, design, confidence),
    }

    differences = study.table("study_differences.tsv", "a", "b", "dataset")
    half_width = _quantiles(differences, analyses, confidence) * differences["standard_error"]
    differences["low"] = differences["difference"] - half_width
    differences["high"] = differences["difference"] + half_width
    gathered = Gathered(ranks, differences, facts, design, study.settings)
    pairs = _with_added(study.table("study_pairs.tsv", "a", "b"), pairs_table(gathered), ["a", "b"])
    standings, conclusions = measures_table(gathered, pairs)
    standings = _with_added(study.table("study_measures.tsv", "measure"), standings, ["measure"])
    breakdown = pd.concat(breakdowns) if breakdowns else pd.DataFrame(columns=[*BREAKDOWN_TEXTS, "criterion"])
    return Completed(facts | conclusions, differences, pairs, standings, breakdown)


def _results_of(analysis: Mapping[str, Any], study: ResultFiles) -> Results | None:
    """None if the study was made by `compare`, or was passed on without its analyses."""
    record = study.files.get(f"analyses/{analysis['name']}/provenance.json")
    return Results.open(record.parent) if record and record.is_file() else None


def _cautions(analysis: Mapping[str, Any], results: Results | None) -> list[dict[str, str]]:
    if results:
        return [asdict(caution) for caution in cautions_of(results)]
    return [{"kind": "input", "heading": "The input", "text": text} for text in analysis["warnings"]]


def _with_added(stored: pd.DataFrame, current: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    added = [column for column in current if column not in stored]
    return stored.merge(current[["criterion", *keys, *added]], on=["criterion", *keys], how="left")


def _beats_chance(ranks: pd.DataFrame, analyses: list[Any], design: Design, confidence: float) -> bool:
    """The errors are read from the intervals in study.tsv. If that has no AUROC, the answer is yes."""
    rows = ranks[ranks["criterion"] == "auroc"]
    if rows.empty:
        return True
    errors = (rows["high"] - rows["low"]) / (2 * _quantiles(rows, analyses, confidence))
    variances = np.maximum(errors**2, variance_of_noise(rows["n"] - rows["positives"], rows["positives"]))
    aurocs = rows.assign(auroc=rows["value"], variance=variances)
    return beats_chance(aurocs, design, alpha=1 - confidence, on_both_sides=False)


def _quantiles(table: pd.DataFrame, analyses: list[Any], confidence: float) -> pd.Series:
    """For each row, the number of standard errors that its data set's own intervals reach."""
    degrees = pd.DataFrame(analyses).astype({"df": float}).groupby("dataset")["df"].min().fillna(np.inf)
    return special.stdtrit(table["dataset"].map(degrees), (1 + confidence) / 2)
