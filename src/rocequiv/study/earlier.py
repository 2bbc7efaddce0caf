"""What the study of an earlier release lacks, worked out from what it has."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from rocequiv.results import Results
from rocequiv.results.cautions import cautions_of
from rocequiv.results.reading import ResultFiles
from rocequiv.study.chance import beats_chance, variance_of_noise
from rocequiv.study.gathering import public_reason
from rocequiv.study.overlap import Overlap
from rocequiv.study.pooling import degrees_by_dataset


def current_facts(stored: Mapping[str, Any], study: ResultFiles) -> dict[str, Any]:
    """study.json with `beats_chance`, each analysis's `cautions`, and no path in a reason."""
    analyses = [analysis | {"cautions": _cautions(analysis, study)} for analysis in stored["analyses"]]
    left_out = [each | {"reason": public_reason(each["reason"])} for each in stored["left_out"]]
    return {
        **stored,
        "analyses": analyses,
        "left_out": left_out,
        "measures": _definitions(stored, study),
        "beats_chance": _beats_chance(stored, study),
    }


def _definitions(stored: Mapping[str, Any], study: ResultFiles) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for analysis in stored["analyses"]:
        record = study.files.get(f"analyses/{analysis['name']}/provenance.json")
        if record and record.is_file():
            found = Results.open(record.parent).summary["measures"] | found
    return {name: found.get(name, entry) for name, entry in stored["measures"].items()}


def _cautions(analysis: Mapping[str, Any], study: ResultFiles) -> list[dict[str, str]]:
    record = study.files.get(f"analyses/{analysis['name']}/provenance.json")
    if record and record.is_file():
        return [asdict(caution) for caution in cautions_of(Results.open(record.parent))]
    return [{"kind": "input", "heading": "The input", "text": text} for text in analysis["warnings"]]


def _beats_chance(facts: Mapping[str, Any], study: ResultFiles) -> bool:
    """The errors are read from the intervals in study.tsv. If that has no AUROC, the answer is yes."""
    ranks = study.table("study.tsv", "analysis", "dataset", "measure")
    rows = ranks[ranks["criterion"] == "auroc"]
    if rows.empty:
        return True
    degrees = degrees_by_dataset(facts["analyses"])
    confidence = study.settings["confidence"]
    errors = (rows["high"] - rows["low"]) / (2 * _quantile(rows["dataset"].map(degrees), confidence))
    variances = np.maximum(errors**2, variance_of_noise(rows["n"], rows["positives"]))
    return beats_chance(
        rows.assign(auroc=rows["value"], variance=variances),
        degrees,
        Overlap.none(len(degrees)),
        alpha=1 - confidence,
        on_both_sides=False,
    )


def current_differences(
    stored: pd.DataFrame, facts: Mapping[str, Any], settings: Mapping[str, Any]
) -> pd.DataFrame:
    """study_differences.tsv with each data set's interval."""
    degrees = stored["dataset"].map(degrees_by_dataset(facts["analyses"]))
    half_width = _quantile(degrees, settings["confidence"]) * stored["standard_error"]
    return stored.assign(low=stored["difference"] - half_width, high=stored["difference"] + half_width)


def _quantile(degrees: pd.Series, confidence: float) -> pd.Series:
    return special.stdtrit(degrees, (1 + confidence) / 2)
