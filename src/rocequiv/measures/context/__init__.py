"""Measures 56 to 82 of Pecina and Schlesinger 2006, and the two offset measures of Pecina 2005.

Each function takes a `ContextStatistics`. docs/corpus.md defines the contexts.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from rocequiv._base.options import Direction
from rocequiv.measures.base import Measure
from rocequiv.measures.context import formulas
from rocequiv.measures.context.statistics import ContextSettings, ContextStatistics

__all__ = ["CONTEXT_MEASURES", "ContextSettings", "ContextStatistics"]

_SMOOTHED = (
    "Smoothed with s(q) = (1 - e)*q + e*P(w), where e is contexts.smoothing. As printed, it is infinite "
    "whenever one context has a word that the other lacks."
)
_SKEWED = "The print gives no value for alpha; it is contexts.skew."
_ABSOLUTE = "The print does not define the offset d. It is the distance in tokens, without a sign."
_WEIGHTS = {
    "boolean": "v(w) = 1 if f(w|C) > 0",
    "tf": "v(w) = f(w|C)",
    "tfidf": "v(w) = f(w|C) / df(w)",
}


def _measure(
    number: int | None,
    id: str,
    name: str,
    formula: str,
    function: Callable[..., Any],
    direction: Direction = "higher",
    *,
    direction_is_known: bool = False,
    **details: Any,
) -> Measure:
    return Measure(
        id=id,
        name=name,
        formula=formula,
        source="Pecina and Schlesinger 2006" if number else "Pecina 2005",
        function=function,
        direction=direction,
        needs="contexts",
        number=number,
        direction_is_convention=not direction_is_known,
        **details,
    )


def _immediate(number: int, side: str, context: str, margin: str) -> tuple[Measure, Measure]:
    return (
        _measure(
            number,
            f"{side}_context_entropy",
            f"{side.title()} context entropy",
            f"H({context})",
            partial(formulas.entropy, which=side),
            direction_is_known=True,
        ),
        _measure(
            number + 2,
            f"{side}_context_divergence",
            f"{side.title()} context divergence",
            f"{margin}*lg {margin} + H({context})",
            partial(formulas.immediate_divergence, which=side),
        ),
    )


def _both_ways(
    number: int, id: str, name: str, formula: str, function: Callable[..., Any], departure: str | None = None
) -> tuple[Measure, Measure]:
    """A measure from x to y and its reverse. In `formula`, {p} and {q} are the two distributions."""
    reverse_name = f"Reverse {name if name[1].isupper() else name.lower()}"
    forward, reverse = (
        formula.format(p="px", q="py", margin="x*"),
        formula.format(p="py", q="px", margin="*y"),
    )
    return (
        _measure(number, id, name, forward, partial(function, side="x"), departure=departure),
        _measure(
            number + 1,
            f"reverse_{id}",
            reverse_name,
            reverse,
            partial(function, side="y"),
            departure=departure,
        ),
    )


def _similarities(number: int, kind: str, call: str, function: Callable[..., Any]) -> list[Measure]:
    return [
        _measure(
            number + place,
            f"{kind}_context_{weights}",
            f"{kind.title()} context similarity, {weights.replace('tfidf', 'tf-idf')}",
            f"({call}(v_x, v_xy) + {call}(v_y, v_xy))/2, {definition}",
            partial(function, weights=weights),
            direction_is_known=weights == "boolean",
            aliases=(f"{kind}_context_similarity_{weights}",),
        )
        for place, (weights, definition) in enumerate(_WEIGHTS.items())
    ]


_NUMBERED = (
    _measure(56, "context_entropy", "Context entropy", "H(C_xy)", partial(formulas.entropy, which="xy")),
    *_immediate(57, "left", "Cl_xy", "P(x*)"),
    *_immediate(58, "right", "Cr_xy", "P(*y)"),
    *_both_ways(
        61, "cross_entropy", "Cross entropy", "-sum {p}*lg s({q})", formulas.cross_entropy, _SMOOTHED
    ),
    _measure(
        63,
        "intersection_measure",
        "Intersection measure",
        "2*size(C_x ∩ C_y) / (size(C_x) + size(C_y))",
        formulas.intersection_measure,
        "lower",
        departure="The print leaves open whether contexts are sets or multisets here. They are sets.",
    ),
    _measure(
        64,
        "euclidean_norm",
        "Euclidean norm",
        "sqrt(sum (px - py)^2)",
        formulas.euclidean_norm,
        aliases=("l2_norm",),
    ),
    _measure(
        65,
        "cosine_norm",
        "Cosine norm",
        "sum px*py / sqrt(sum px^2 * sum py^2)",
        formulas.cosine_norm,
        "lower",
        departure="The print has no square root in the denominator, without which it is no cosine.",
    ),
    _measure(66, "l1_norm", "L1 norm", "sum abs(px - py)", formulas.l1_norm),
    *_both_ways(
        67,
        "confusion_probability",
        "Confusion probability",
        "sum P(x|C_w)*P(y|C_w)*P(w) / P({margin})",
        formulas.confusion_probability,
    ),
    _measure(
        69,
        "jensen_shannon_divergence",
        "Jensen-Shannon divergence",
        "(KL(px, m) + KL(py, m))/2, m = (px + py)/2",
        formulas.jensen_shannon_divergence,
        aliases=("jensen_shannon", "jsd"),
    ),
    _measure(
        70,
        "cosine_of_pmi",
        "Cosine of pointwise mutual information",
        "cos(MI(., x), MI(., y)), MI(w, z) = lg(P(w|C_z)/P(w))",
        formulas.cosine_of_pmi,
        aliases=("cosine_of_pointwise_mi",),
        departure="The print does not define MI(w, z). It is 0 for a word outside C_z, and a vector of "
        "zeros has the cosine 0.",
    ),
    *_both_ways(71, "kl_divergence", "KL divergence", "KL({p}, s({q}))", formulas.kl_divergence, _SMOOTHED),
    *_both_ways(
        73,
        "skew_divergence",
        "Skew divergence",
        "KL({p}, alpha*{q} + (1 - alpha)*{p})",
        formulas.skew_divergence,
        f"{_SKEWED} The p missing from its term alpha(w|C_y) is restored.",
    ),
    _measure(
        75,
        "phrase_word_cooccurrence",
        "Phrase word cooccurrence",
        "(f(x|C_xy) + f(y|C_xy)) / (2*a)",
        formulas.phrase_word_cooccurrence,
        "lower",
        aliases=("phrase_word_coocurrence",),
    ),
    _measure(
        76,
        "word_association",
        "Word association",
        "((f(x|C_y) - a) + (f(y|C_x) - a)) / (2*a)",
        formulas.word_association,
        "lower",
        direction_is_known=True,
    ),
    *_similarities(77, "cosine", "cos", formulas.cosine_similarity),
    *_similarities(80, "dice", "dice", formulas.dice_similarity),
)

CONTEXT_MEASURES: tuple[Measure, ...] = (
    *sorted(_NUMBERED, key=lambda measure: measure.number or 0),
    _measure(
        None,
        "mean_offset",
        "Mean component offset",
        "m = sum d / a, over the occurrences",
        formulas.mean_offset,
        "lower",
        direction_is_known=True,
        aliases=("mean_component_offset",),
        departure=_ABSOLUTE,
    ),
    _measure(
        None,
        "variance_offset",
        "Variance of component offset",
        "sum (d - m)^2 / (a - 1), over the occurrences",
        formulas.variance_offset,
        "lower",
        direction_is_known=True,
        aliases=("variance_component_offset",),
        departure=_ABSOLUTE,
    ),
)
