"""What the two `antoch` tests share: a statistic with a direction, and a p-value from both."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from rocequiv.equivalence import nbest
from rocequiv.equivalence.quadratic import QuadraticForm
from rocequiv.equivalence.result import RocTestResult
from rocequiv.equivalence.scorer import Pair, Scorer
from rocequiv.equivalence.transformation import Transformation

GRID_CHOICES = "the grid, the trimming and the averaging of directions"


def both_directions(
    method: str, pair: Pair, direction: Callable[[Scorer, Scorer], Transformation | None]
) -> RocTestResult:
    """The geometric mean of the defined directions' p-values; `nbest` if neither is defined."""
    forms: list[QuadraticForm | None] = []
    for name, y, z in (("ab", pair.a, pair.b), ("ba", pair.b, pair.a)):
        found = direction(y, z)
        form = None
        if found:
            form = QuadraticForm(found.process, pair.options, partial(pair.rng, f"{method} {name}"))
        forms.append(form if form and not form.degenerate else None)
    defined = [form for form in forms if form]
    if not defined:
        return replace(pair.shared(nbest.test), method=method, status="fallback_nbest")
    ab, ba = forms
    return RocTestResult(
        method,
        statistic=defined[0].statistic,
        log10_pvalue=sum(form.log10_p for form in defined) / len(defined),
        critical_value=defined[0].critical_value(),
        status="ok" if ab and ba else "one_direction",
        log10_pvalue_ab=ab.log10_p if ab else math.nan,
        log10_pvalue_ba=ba.log10_p if ba else math.nan,
        statistic_ba=ba.statistic if ba else math.nan,
        fpr_range=defined[0].fpr_range,
        weights=defined[0].weights,
        design_effect=defined[0].design_effect,
    )
