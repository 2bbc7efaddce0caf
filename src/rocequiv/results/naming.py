"""How figures, LaTeX and the report write the names of measures and classes, and cut-offs."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from rocequiv._base.text import capital, power_of_ten
from rocequiv.choice import criteria
from rocequiv.results.run import Results
from rocequiv.tables import numbers

# For the catalogue's long names, where a figure has no room for them.
SHORT_NAMES = {
    "Reverse conditional probability": "Reverse cond. probability",
    "Pointwise mutual information": "PMI",
    "Log-frequency biased mutual dependency": "Log-frequency biased MD",
    "Normalized expectation (Dice)": "Normalized expectation",
    "Fisher's exact test (the table's own probability)": "Fisher's test (point)",
    "Fisher's exact test (upper tail)": "Fisher's test (upper tail)",
    "Log-likelihood ratio": "G²",
    "Pearson's chi-squared": "Pearson's χ²",
    "Signed log-likelihood ratio": "Signed G²",
    "Squared log-likelihood ratio": "Squared log-likelihood",
    "Reverse confusion probability": "Reverse confusion prob.",
    "Cosine of pointwise mutual information": "Cosine of PMI",
    "Variance of component offset": "Variance of offset",
    "Normalized pointwise mutual information": "Normalized PMI",
    "Positive pointwise mutual information": "Positive PMI",
    "Signed chi-squared with Yates's correction": "Signed χ², Yates",
    "Kullback-Leibler divergence, first word as cue": "KL, first word as cue",
    "Kullback-Leibler divergence, second word as cue": "KL, second word as cue",
    "Cosine context similarity, boolean": "Cosine context, boolean",
    "Cosine context similarity, tf": "Cosine context, tf",
    "Cosine context similarity, tf-idf": "Cosine context, tf-idf",
    "Dice context similarity, boolean": "Dice context, boolean",
    "Dice context similarity, tf": "Dice context, tf",
    "Dice context similarity, tf-idf": "Dice context, tf-idf",
}
# The measures that readers look for. Of each set, the first that a run has stands for the rest.
WELL_KNOWN = (
    ("pmi",),
    ("log_likelihood_ratio", "g2_signed", "simple_ll"),
    ("log_dice", "normalized_expectation"),
    ("t_score", "t_test"),
    ("frequency", "joint_probability"),
    ("chi_squared", "chi_squared_signed"),
)
_YES_AND_NO = {"", "0", "1", "+1", "-1", "0.0", "1.0", "true", "false", "t", "f", "yes", "no", "y", "n"}
_YES_AND_NO |= {"positive", "negative"}
_OPPOSITE_SIGNS = {"≥": "<", ">": "≤", "≤": ">", "<": "≥"}
_MOST_LABELS = 4
_JOINERS = "\u200c\u200d"  # invisible, but part of the spelling in Persian and in Indian scripts


def printable(name: str) -> str:
    """The name with a space for each line break, tab or other control character."""
    return "".join(letter if letter.isprintable() or letter in _JOINERS else " " for letter in name)


def display_names(ids: Iterable[str], name_of: Callable[[str], str]) -> dict[str, str]:
    """The name of each id. If two ids have the same name, the id follows it in brackets."""
    names = {each: str(name_of(each)) for each in ids}
    uses = Counter(names.values())
    return {
        each: f"{name} ({each})" if uses[name] > 1 and name != each else name for each, name in names.items()
    }


@dataclass(frozen=True)
class OutcomeNames:
    """What the two classes are called in the user's table. A name is empty if the labels add nothing.

    `is_condition` is true if the names include the label column, as in "mRS ≥ 3", and false for "Poor".
    """

    positive: str = ""
    negative: str = ""
    is_condition: bool = False


def outcome_names(results: Results) -> OutcomeNames:
    table = results.summary.get("table") or {}
    values = table.get("label_values") or {}
    positive = values.get("positive", [])
    negative = values.get("negative", [])
    if not positive:
        return OutcomeNames()
    label_columns = [column["name"] for column in table.get("columns", ()) if column["role"] == "label"]
    column = (label_columns[0] if len(label_columns) == 1 else "") or "label"

    reading = results.settings.get("input", {})
    positive_bounds = _bounds(reading.get("positive"), positive)
    if positive_bounds:
        negative_bounds = _bounds(reading.get("negative"), negative)
        if len(positive_bounds) == 1 and reading.get("negative") is None:
            sign, limit = positive_bounds[0]
            negative_bounds = [(_OPPOSITE_SIGNS[sign], limit)]
        return OutcomeNames(
            _within(column, positive_bounds),
            _within(column, negative_bounds) or _equal_to(column, negative),
            is_condition=True,
        )
    only_yes_and_no = all(value.casefold() in _YES_AND_NO for value in positive + negative)
    if only_yes_and_no and (column.casefold() == "label" or results.about_words):
        return OutcomeNames()
    if only_yes_and_no or all(numbers.is_number(value) for value in positive + negative):
        return OutcomeNames(_equal_to(column, positive), _equal_to(column, negative), is_condition=True)
    return OutcomeNames(_any_of(positive), _any_of(negative))


def _bounds(setting: Any, labels: list[str]) -> list[tuple[str, str]]:
    """The sign and the limit of each entry in input.positive or input.negative, if all are bounds."""
    bounds = []
    for entry in setting if isinstance(setting, list | tuple) else [setting]:
        bound = numbers.bound(entry)
        if bound is None or entry in labels:  # ">50" can also be a label as it stands
            return []
        sign, limit = bound
        bounds.append((sign.replace(">=", "≥").replace("<=", "≤"), limit.strip()))
    return bounds


def _within(column: str, bounds: list[tuple[str, str]]) -> str:
    return " or ".join(f"{column} {sign} {limit}" for sign, limit in bounds)


def _equal_to(column: str, labels: list[str]) -> str:
    shown = _any_of(labels)
    return f"{column} = {shown}" if shown else ""


def _any_of(labels: list[str]) -> str:
    """Such as "a, b or c"."""
    shown = [label for label in labels if label]
    if len(shown) > _MOST_LABELS:
        first = shown[: _MOST_LABELS - 1]
        shown = [*first, f"{len(shown) - len(first):,} other values"]
    if len(shown) < 2:
        return "".join(shown)
    return f"{', '.join(shown[:-1])} or {shown[-1]}"


def well_known(ids: Iterable[str]) -> list[str]:
    present = set(ids)
    found = ([each for each in alike if each in present] for alike in WELL_KNOWN)
    return [alike[0] for alike in found if alike]


def criterion_heading(criterion: str) -> str:
    return capital(criteria.title(criterion))


def rule_text(point: Any, *, exact: bool = False) -> str:
    """A row of operating_points.tsv as a rule to apply. A rounded threshold may give slightly other rates."""
    if not point["tp"] + point["fp"]:
        return "calling none positive"
    if math.isnan(point["threshold"]):
        return "calling all positive"
    threshold = float(point["threshold"])
    if exact and math.isfinite(threshold):
        number = repr(abs(threshold)).removesuffix(".0")
        number = f"−{number}" if threshold < 0 else number
    else:
        number = number_text(threshold)
    sign = "≥" if point["rule"] == ">=" else "≤"
    return f"score {sign} {number}"


def number_text(value: float) -> str:
    """A number with at least four significant digits, as a paper would print it.

    >>> [number_text(value) for value in (-0.034219, 17123.4, 1.7123e-9, 1e8)]
    ['−0.03422', '17,123', '1.712 × 10⁻⁹', '10⁸']
    """
    if value < 0:
        return f"−{number_text(-value)}"
    if not math.isfinite(value):
        return "∞" if value > 0 else "undefined"
    if 1000 <= value < 1e7:
        return f"{value:,.0f}"
    digits, _, exponent = f"{abs(value):.4g}".partition("e")
    if not exponent:
        return digits
    power = power_of_ten(int(exponent))
    return power if digits == "1" else f"{digits} × {power}"
