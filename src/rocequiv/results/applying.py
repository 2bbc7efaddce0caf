"""New candidates ranked by a run's combined classifier, or by one of its measures."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy.special

from rocequiv._base.errors import InputError, did_you_mean
from rocequiv._base.files import read_json
from rocequiv.combine import Model
from rocequiv.corpus import read_contexts
from rocequiv.inputs.intake import Intake, layout_of, take_table
from rocequiv.inputs.score_files import ScoreFiles
from rocequiv.measures import ContextSettings, orient, score
from rocequiv.measures.described import columns_used, measure_from
from rocequiv.measures.registry import find_measure
from rocequiv.results import Results
from rocequiv.results.novelty import outside_the_run
from rocequiv.store.paths import locate
from rocequiv.tables import TableOptions

MODEL = "combined_model.json"
SAME_SCORE = 1e-13  # the relative gap that is put down to rounding
_MEANING_OF_VALUES = ("missing_values", "not_missing", "levels")


@dataclass(frozen=True)
class Applied:
    """The ranked candidates, and what to tell the user of them."""

    table: pd.DataFrame
    lines: list[str]


@dataclass(frozen=True)
class NewCandidates:
    """`reading` holds the settings of `input`. `folder` is the run's."""

    folder: Path
    table: Path
    reading: Mapping[str, Any]
    contexts: Path | None

    def by_model(self) -> Applied:
        results = Results.open(self.folder) if (self.folder / "provenance.json").is_file() else None
        model = Model.load(results.file(MODEL) if results else self.folder / MODEL)
        try:
            needed = {name: model.metadata["measures"][name] for name in model.measures}
        except (KeyError, TypeError):
            raise InputError(
                f"{self.folder / MODEL}: this model does not say how its scores are computed."
            ) from None
        found, scores = self._scored(needed, model.metadata.get("contexts"), model.list_size)
        scores = orient(scores, {name: measure["direction"] for name, measure in needed.items()})
        known = {name: scale.edges for name, scale in model.scales.items()}
        scores = pd.DataFrame({name: _as_stored(scores[name].to_numpy(float), known[name]) for name in known})
        log_odds = model.log_odds(scores)
        warnings = outside_the_run(results and results.rows, found.candidates.frame, known, scores)
        table = _ranked(found, log_odds, probability=scipy.special.expit(log_odds), log_odds=log_odds)
        return Applied(table, [*found.lines, *(f"Warning: {text}" for text in found.warnings + warnings)])

    def by_measure(self, wanted: str) -> Applied:
        results = Results.open(self.folder)
        name = _in_run(wanted, results)
        described = {name: results.summary["measures"][name]}
        weights = np.ones(len(results.labels)) if results.units.weights is None else results.units.weights
        found, scores = self._scored(described, results.settings["contexts"], round(weights.sum()))
        values = scores[name].to_numpy()
        before = results.oriented(name)
        oriented = orient(values, results.directions[name])
        point = results.operating_points.set_index(["measure", "point"]).loc[name, "f1"]
        matched = _as_stored(oriented, before)
        selected = matched >= orient([point["threshold"]], results.directions[name])[0]
        listed = _at_least(before, weights, matched)
        hits = _at_least(before, weights * results.labels, matched)
        table = _ranked(
            found,
            oriented,
            score=values,
            selected=selected,
            precision=hits / np.where(listed, listed, np.nan),
            recall=hits / weights[results.labels].sum(),
        )
        selection = (
            f"In the run, {name} {point['rule']} {point['threshold']:.6g} gave the best F1: precision "
            f"{point['ppv']:.3f} and recall {point['tpr']:.3f}. "
            f"Of these {len(values):,} candidates it selects {selected.sum():,}."
        )
        warnings = outside_the_run(results.rows, found.candidates.frame, {name: before}, {name: matched})
        return Applied(
            table, [*found.lines, selection, *(f"Warning: {text}" for text in found.warnings + warnings)]
        )

    def by_definition(self, name: str, described: Mapping[str, Any], context_settings: Any) -> Applied:
        """For a study. Its data sets have different scales, so no cut-off carries over."""
        found, scores = self._scored({name: described}, context_settings, list_size=None)
        values = scores[name].to_numpy()
        table = _ranked(found, orient(values, described["direction"]), score=values)
        return Applied(table, [*found.lines, *(f"Warning: {text}" for text in found.warnings)])

    def _scored(
        self, needed: Mapping[str, Mapping[str, Any]], context_settings: Any, list_size: int | None
    ) -> tuple[Intake, pd.DataFrame]:
        """The candidates, and the scores that are described, as their formulas give them."""
        columns = [name for name, measure in needed.items() if measure["kind"] == "column"]
        computed = [measure_from(name, measure) for name, measure in needed.items() if name not in columns]
        used = sorted({*columns, *(name for measure in needed.values() for name in columns_used(measure))})
        options = TableOptions.from_config(self._as_the_run_read() | {"scores": used or None})
        options = options if used else replace(options, own_scores="none")
        files = self.reading.get("score_files") or ()
        needs = {measure.needs for measure in computed}
        contexts = (self.contexts or self._contexts_of_the_run()) if "contexts" in needs else None
        if (
            needs - {"scores"}
            and not layout_of(self.table, ScoreFiles(files, options, table=self.table), False).has_counts
        ):
            raise InputError(
                f"{self.table}: the run's measures need counts (f, f1, f2, N or a, b, c, d), "
                "which the table lacks."
            )
        found = take_table(self.table, options, None, contexts, files, ignore_labels=True)
        frame, scores = found.candidates.frame, found.candidates.scores
        if not computed:
            return found, scores[columns]
        values = score(
            frame.assign(**{name: scores[name] for name in used if name not in frame}),
            computed,
            contexts=read_contexts(contexts) if contexts else None,
            context_settings=ContextSettings.from_config(context_settings),
            list_size=list_size,
        )
        return found, pd.concat([scores[columns], values], axis=1)

    def _as_the_run_read(self) -> dict[str, Any]:
        """The settings for reading, with the run's meaning of values such as -999 unless others are given."""
        recorded = read_json(self.folder / "provenance.json").get("settings", {}).get("input", {})
        values = {key: self.reading.get(key) or recorded.get(key) for key in _MEANING_OF_VALUES}
        # Every candidate gets a rank, so one without a score is put last and never dropped.
        return {**self.reading, **values, "missing": "lowest"}

    def _contexts_of_the_run(self) -> Path:
        """They serve for candidates from the same corpus."""
        record = self.folder / "provenance.json"
        given = [item for item in read_json(record).get("inputs", ()) if item["role"] == "contexts"]
        places = [self.folder / "contexts.npz", *map(Path, locate(given, record).values())]
        for place in places:
            if place.is_file():
                return place
        raise InputError(
            "Context measures are needed. Give the new candidates' contexts.npz with --contexts."
        )


def _in_run(wanted: str, results: Results) -> str:
    known = results.directions
    built_in = find_measure(wanted)
    name = built_in.id if built_in and wanted not in known else wanted
    if name not in known:
        raise InputError(f"--measure: {wanted!r} is not a measure of this run.{did_you_mean(wanted, known)}")
    return name


def _as_stored(scores: np.ndarray, stored: np.ndarray) -> np.ndarray:
    """Scores that equal a stored one but for rounding take its value.

    A logarithm's last bit depends on the processor, and would drop a score below its own step or threshold.
    """
    finite = np.unique(stored[np.isfinite(stored)]).astype(float)
    if not len(finite):
        return scores
    above = np.searchsorted(finite, scores).clip(max=len(finite) - 1)
    low, high = finite[(above - 1).clip(min=0)], finite[above]
    with np.errstate(over="ignore"):
        nearest = np.where(scores - low < high - scores, low, high)
        return np.where(np.isclose(scores, nearest, rtol=SAME_SCORE, atol=0), nearest, scores)


def _at_least(scores: np.ndarray, weights: np.ndarray, thresholds: np.ndarray) -> np.ndarray:
    """The weight of the scores that reach each threshold. Missing ones rank last."""
    present = np.flatnonzero(~np.isnan(scores))
    order = present[np.argsort(scores[present])]
    from_the_top = np.append(np.cumsum(weights[order][::-1])[::-1], 0)
    return np.where(
        np.isnan(thresholds), weights.sum(), from_the_top[np.searchsorted(scores[order], thresholds)]
    )


def _ranked(found: Intake, by: np.ndarray, **columns: Any) -> pd.DataFrame:
    ranked = found.candidates.frame.assign(line=found.candidates.origin, **columns)
    ranks = pd.Series(by).rank(method="min", ascending=False, na_option="bottom")
    ranked.insert(0, "rank", ranks.astype(np.int64))
    return ranked.sort_values(["rank", "line"])
