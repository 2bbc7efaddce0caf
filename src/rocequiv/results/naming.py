"""What figures, captions and LaTeX call things: measures by their names, and a table's rows and rates."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from rocequiv._base.text import capital
from rocequiv.choice import criteria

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
    **{f"Kullback-Leibler divergence, {cue} as cue": f"KL divergence, {cue} as cue" for cue in "xy"},
    **{
        f"{kind} context similarity, {weights}": f"{kind} context, {weights}"
        for kind in ("Cosine", "Dice")
        for weights in ("boolean", "tf", "tf-idf")
    },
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


@dataclass(frozen=True)
class Words:
    """The terms of one kind of reader."""

    measure: str
    row: str
    threshold: str
    tpr: str
    fpr: str
    recall: str
    precision: str


OF_WORDS = Words(
    "measure", "candidate", "threshold", "true positive rate", "false positive rate", "recall", "precision"
)
OF_SCORES = Words(
    "scorer", "case", "cut-off", "sensitivity", "1 − specificity", "sensitivity", "positive predictive value"
)


def display_names(ids: Iterable[str], name_of: Callable[[str], str]) -> dict[str, str]:
    """Each id's name. Where two have the same, the id follows it."""
    names = {each: str(name_of(each)) for each in ids}
    uses = Counter(names.values())
    return {
        each: f"{name} ({each})" if uses[name] > 1 and name != each else name for each, name in names.items()
    }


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
    number = (repr(threshold).removesuffix(".0") if exact else f"{threshold:.4g}").replace("inf", "∞")
    return f"score {'≥' if point['rule'] == '>=' else '≤'} {number.replace('-', '−', number[0] == '-')}"
