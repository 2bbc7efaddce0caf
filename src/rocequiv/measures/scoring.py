"""Scoring candidates, and turning scores so that larger means collocation."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from rocequiv._base.errors import InputError
from rocequiv.corpus.contexts import Contexts
from rocequiv.measures.base import Measure
from rocequiv.measures.context import ContextSettings, ContextStatistics
from rocequiv.measures.contingency import Contingency
from rocequiv.measures.registry import check_direction, get_measure, select


def score(
    counts: pd.DataFrame,
    measures: str | Measure | Iterable[str | Measure] | None = None,
    *,
    contexts: Contexts | None = None,
    context_settings: ContextSettings | None = None,
    list_size: int | None = None,
) -> pd.DataFrame:
    """Score every candidate with every measure.

    Parameters
    ----------
    counts : the columns f, f1, f2, N or a, b, c, d; context measures need w1, w2, f, f1, f2, N.
        Any score columns that formulas use stand beside them.
    measures : ids, aliases, sets or Measure objects. None means all that the input supports.
    contexts, context_settings : the corpus's context counts, and how context measures use them.
    list_size : the number of candidates for which `lrc` corrects, by default the number of rows.
        Pass an earlier list's length to put new candidates on that list's scale.

    Returns
    -------
    A float64 column for each measure, named by its id, with the index of `counts`. The values are
    the formulas' own (see `orient`), and may be infinite or, where a formula has no value, NaN.
    """
    counts = counts if isinstance(counts, pd.DataFrame) else pd.DataFrame(counts)
    names = "all" if measures is None else measures
    chosen = select(names, has_counts=True, has_contexts=contexts is not None).measures
    inputs: dict[str, Any] = {}
    if {measure.needs for measure in chosen} != {"scores"}:
        inputs["counts"] = Contingency.from_frame(counts, list_size=list_size)
    if contexts is not None and any(measure.needs == "contexts" for measure in chosen):
        inputs["contexts"] = ContextStatistics(contexts, counts, context_settings)

    def values(measure: Measure) -> Any:
        if not measure.uses:
            return measure.function(inputs[measure.needs])
        used = {}
        for name in measure.uses:
            used[name] = counts[name].to_numpy(np.float64) if name in counts else values(get_measure(name))
        return measure.function(inputs.get("counts"), used)

    return pd.DataFrame({measure.id: values(measure) for measure in chosen}, index=counts.index)


def orient(scores: Any, directions: str | Measure | Mapping[str, str] | Iterable[Measure] = ()) -> Any:
    """Negate the scores of 'lower' measures, so that larger always means collocation.

    For a DataFrame, `directions` holds Measure objects or maps column names to "higher" or "lower";
    any other column must be named after a built-in measure. For an array, it is a direction, a
    Measure or a measure's name; a Series may rely on its own name. Returns a float64 copy of the
    same kind. Missing scores stay missing, and no direction is ever guessed from the data.
    """
    if not isinstance(scores, pd.DataFrame):
        is_series = isinstance(scores, pd.Series)
        sign = _sign(directions or (scores.name if is_series else None))
        return (scores.astype(np.float64) if is_series else np.asarray(scores, np.float64)) * sign + 0.0
    if isinstance(directions, str | Measure):
        signs = [_sign(directions)] * scores.shape[1]
    else:
        known: Mapping[str, Any]
        known = directions if isinstance(directions, Mapping) else {m.id: m for m in directions}
        signs = [_sign(known[name] if name in known else get_measure(str(name))) for name in scores.columns]
    return scores.astype(np.float64) * np.array(signs, dtype=np.float64) + 0.0


def _sign(direction: object) -> int:
    if isinstance(direction, str) and direction not in ("higher", "lower"):
        direction = get_measure(direction)
    try:
        name = check_direction(direction.direction if isinstance(direction, Measure) else direction)
    except InputError as error:
        raise InputError(f"Cannot orient the scores: {error}") from None
    return 1 if name == "higher" else -1
