"""The one list of a run's cautions. The console, the run's page and a study's page all show it whole."""

import math
import shlex
from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from rocequiv._base.questions import as_options
from rocequiv._base.text import counted, joined
from rocequiv.equivalence.registry import METHODS, TESTS
from rocequiv.equivalence.result import SMALL_CLASS
from rocequiv.results.folds import reversal_by_pooling
from rocequiv.results.pair_decisions import pair_decisions
from rocequiv.results.run import Results
from rocequiv.roc.units import FEW_DEGREES

# The grouping columns that hold words, and what a reader calls them.
WORD_COLUMNS = {"w1": "first word", "w2": "second word", "first word": "first word", "last word": "last word"}
_MOST_NAMED = 4


@dataclass(frozen=True)
class Caution:
    """Something that could change the advice. `text` is plain; a command in it stands on its own line."""

    kind: str
    heading: str
    text: str


def cautions_of(results: Results) -> list[Caution]:
    """All cautions of one run, the most serious kinds first."""
    kinds = [
        ("direction", "A direction", _directions(results)),
        ("direction", "A direction", _fitted_directions(results)),
        ("input", "The input", results.summary["warnings"]),
        ("missing_scores", "Missing scores", _missing_scores(results)),
        ("folds", "Folds", reversal_by_pooling(results)),
        ("small_class", "A small class", _small_class(results)),
        ("few_units", "Few units", _few_units(results)),
        ("dependence", "Dependence", _ignored_dependence(results)),
        ("test", "The test of whole curves", _leading_test(results)),
    ]
    return [Caution(kind, heading, text) for kind, heading, texts in kinds for text in texts]


def shows_ids(results: Results) -> bool:
    """People mail pages, so the ids of rows and units are shown only on request."""
    return bool(results.settings.get("report", {}).get("ids"))


def reversed_auroc(results: Results) -> pd.Series:
    """For each measure that is shown to be below chance, its AUROC if reversed. The highest comes first.

    Missing scores rank last in either direction, so the value is that of the rows with a score.
    """
    measures = results.measures
    turned = 1 - _auroc_of_scored_rows(measures)
    is_below = (measures["auroc_high"] < 0.5) & (turned > 0.5)
    return turned[is_below].sort_values(ascending=False, kind="stable")


def best_if_reversed(results: Results) -> list[str]:
    """The measures that would pass today's highest AUROC if they were reversed."""
    turned = reversed_auroc(results)
    return turned.index[turned > results.measures["auroc"].max()].tolist()


def _auroc_of_scored_rows(measures: pd.DataFrame) -> pd.Series:
    if "auroc_scored" in measures:
        return measures["auroc_scored"]
    return measures["auroc"].where(measures["n_missing"] == 0)  # the first release did not store it


def _directions(results: Results) -> Iterator[str]:
    """A built-in measure has the right direction by definition, so it is named only if it would be best."""
    turned = reversed_auroc(results)
    best = best_if_reversed(results)
    kinds = {measure: entry["kind"] for measure, entry in results.summary["measures"].items()}
    named = [measure for measure in turned.index if measure in best or kinds[measure] == "column"]
    if not named:
        return
    sentences = [_if_reversed(results, measure, is_best=measure in best) for measure in named[:_MOST_NAMED]]
    if others := named[_MOST_NAMED:]:
        sentences.append(f"Also below chance: {joined(map(results.name, others))}.")
    if columns := [measure for measure in named if kinds[measure] == "column"]:
        opposite = "higher" if results.directions[columns[0]] == "lower" else "lower"
        option = shlex.join(as_options({"input.directions": {columns[0]: opposite}}))
        sentences.append(
            f"If {opposite} values of {results.name(columns[0])} mean positive, "
            f"add this to your command and run it again:\n  {option}"
        )
    else:
        sentences.append("Try the reverse on other data before you use it.")
    yield " ".join(sentences)


def _if_reversed(results: Results, measure: str, *, is_best: bool) -> str:
    row = results.measures.loc[measure]
    sentence = (
        f"{results.name(measure)} is below chance, with an AUROC of {row['auroc']:.3f}. "
        f"Reversed, it would have {reversed_auroc(results)[measure]:.3f}"
    )
    if row["n_missing"]:
        sentence += " on the rows that it scores"
    if is_best and len(results.measures) > 1:
        sentence += ", which is more than any has now"
    return f"{sentence}."


def _fitted_directions(results: Results) -> Iterator[str]:
    described = results.summary["measures"]
    if fitted := [name for name in results.summary.get("directions_from_data", ()) if name in described]:
        yield (
            f"The direction of {joined(map(results.name, fitted))} was chosen from these same data, which "
            "flatters a weak score. Where you know a direction beforehand, declare it in input.directions."
        )


def _missing_scores(results: Results) -> Iterator[str]:
    """Where ranking missing scores last moves an AUROC by more than the margin."""
    measures = results.measures
    if "auroc_scored" not in measures:
        return
    change = (measures["auroc_scored"] - measures["auroc"]).abs().fillna(1)
    moved = change[change > results.settings["margin"]].sort_values(ascending=False, kind="stable").index
    if moved.empty:
        return
    sentences = ["Missing scores rank last, and this changes the AUROC."]
    for measure in moved[:_MOST_NAMED]:
        auroc = measures.at[measure, "auroc"]
        scored = measures.at[measure, "auroc_scored"]
        without = f"{scored:.3f} on the rows that it scores" if pd.notna(scored) else "scores one class only"
        sentences.append(f"{results.name(measure)} has {auroc:.3f}, but {without}.")
    if len(moved) > _MOST_NAMED:
        sentences.append(f"For {len(moved) - _MOST_NAMED:,} more, see auroc_scored in measures.tsv.")
    if any(results.summary["measures"][measure]["kind"] == "column" for measure in moved):
        sentences.append("With input.missing=drop, only the rows that have all of your scores are compared.")
    yield " ".join(sentences)


def _class_sizes(results: Results) -> dict[str, int]:
    table = results.summary["table"]
    return {"positives": table["positives"], "negatives": table["negatives"]}


def _small_class(results: Results) -> Iterator[str]:
    sizes: dict[str, float] = dict(_class_sizes(results))
    if results.weights is not None:
        negatives, positives = results.ranking(results.measures.index[0]).effective_sizes
        sizes = {"positives": positives, "negatives": negatives}
    smaller = min(sizes, key=sizes.__getitem__)
    if sizes[smaller] >= SMALL_CLASS:
        return
    if results.weights is None:
        text = f"There are only {sizes[smaller]} {smaller}."
    else:
        text = f"With their unequal weights, the {smaller} count for only {math.floor(sizes[smaller])}."
    text += f" With fewer than {SMALL_CLASS}, the asymptotic tests and the intervals are not reliable."
    has_tests = "pairs.tsv" in results.files
    # The permutation test is not valid with sampling weights.
    if has_tests and TESTS[results.tests[0]].null != "permutation" and results.weights is None:
        text += " Prefer the permutation test venkatraman: put it first in the setting tests."
    yield text


def _few_units(results: Results) -> Iterator[str]:
    """Names the unit that weighs most, and says what to do about it."""
    dependence = results.dependence
    if dependence["df"] is None or dependence["df"] >= FEW_DEGREES:
        return
    column = dependence["leading"]
    largest = dependence["ways"][column]["largest"][0]
    sizes = _class_sizes(results)
    side = max(sizes, key=lambda side: largest[side] / sizes[side])
    units = "words" if column in WORD_COLUMNS else f"values of {column}"
    if column in WORD_COLUMNS or shows_ids(results):
        unit = f"The {WORD_COLUMNS.get(column, column)} “{largest['unit']}”"
    else:
        unit = "One of them"
    if results.summary["corpus"]:
        remedy = "Narrow the candidates with extract.pos_patterns, extract.stop_words or input.where."
    else:
        remedy = f"Add rows with other {units}, or narrow the table with input.where."
    yield (
        f"A few {units} carry the result, so the intervals are wide. "
        f"{unit} alone holds {largest[side]:,} of the {sizes[side]:,} {side}. {remedy}"
    )


def _ignored_dependence(results: Results) -> Iterator[str]:
    for column in results.dependence["dropped"]:
        name = WORD_COLUMNS.get(column, f"value of {column}")
        yield (
            f"One {name} holds a whole class, so the analysis cannot allow for rows that share it. "
            f"The results may not hold for another {name}."
        )


def _leading_test(results: Results) -> Iterator[str]:
    if "pairs.tsv" not in results.files:
        return
    test = TESTS[results.tests[0]]
    if test.caveat:
        yield f"The classes rest on {test.name}, which {test.caveat}. Prefer {METHODS[0]}."
    eigenvalues = results.test_options.eigenvalues
    if eigenvalues is not None and test.null == "quadratic":
        kept = counted(eigenvalues, "eigenvalue")
        yield f"The null distribution keeps at most {kept}, which can make p too small."
    if test.null == "normal":
        return
    pairs = pair_decisions(results, test.name)
    if blocked := int((pairs["at_most"] & ~pairs["rejected"]).sum()):
        setting = "inference.permutations" if test.null == "permutation" else "inference.draws"
        yield (
            f"The smallest p that the simulation can give is too large to reject {counted(blocked, 'pair')}. "
            f"Raise {setting}."
        )
