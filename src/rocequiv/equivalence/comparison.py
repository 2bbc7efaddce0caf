"""All pairs of many scorers."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from rocequiv._base.errors import InputError
from rocequiv.equivalence.api import make_scorers
from rocequiv.equivalence.effects import DEFAULT_MARGIN
from rocequiv.equivalence.multiplicity import ALPHA, adjusted, rejected
from rocequiv.equivalence.options import TestOptions
from rocequiv.equivalence.pairwise import EFFECT_COLUMNS, TEST_COLUMNS, check_method, pair_rows
from rocequiv.equivalence.registry import HYPOTHESES
from rocequiv.equivalence.scorer import Pair
from rocequiv.roc.inputs import check_share

if TYPE_CHECKING:
    import pandas as pd

_LEADING = ["test", "a", "b", "statistic", "p_value", "log10_p", "p_holm", "p_bh", "critical_value", "status"]
# The columns that mean the same in either order, with their value for a scorer against itself.
_DIAGONAL = {
    "p_value": 1.0,
    "p_holm": 1.0,
    "p_bh": 1.0,
    "spearman": 1.0,
    "log10_p": 0.0,
    "area": 0.0,
    "area_upper": 0.0,
    "status": "identical",
}


@dataclass(frozen=True, eq=False)
class Comparison:
    """`pairs` has one row per test and pair, as in pairs.tsv; `auroc` is indexed by name."""

    pairs: "pd.DataFrame"
    auroc: "pd.Series"

    @property
    def methods(self) -> list[str]:
        return list(dict.fromkeys(self.pairs["test"]))

    def matrix(self, column: str = "p_value", *, method: str | None = None) -> "pd.DataFrame":
        """One symmetric column of `pairs` as a square table; by default for the first test."""
        import pandas as pd

        if column not in _DIAGONAL or column not in self.pairs:
            choices = ", ".join(name for name in _DIAGONAL if name in self.pairs)
            raise InputError(f"column must be one of {choices}, not {column!r}.")
        rows = self.pairs[self.pairs["test"] == (method or self.methods[0])]
        if rows.empty:
            raise InputError(f"This comparison holds {', '.join(self.methods)}, not {method!r}.")
        names = self.auroc.index
        square = np.full((len(names),) * 2, _DIAGONAL[column], dtype=object if column == "status" else float)
        a, b = names.get_indexer(rows["a"]), names.get_indexer(rows["b"])
        square[a, b] = square[b, a] = rows[column].to_numpy()
        return pd.DataFrame(square, index=names, columns=names)

    def proximity(self, *, method: str | None = None) -> "pd.DataFrame":
        """The talk's proximity matrix, 1 - p."""
        return 1 - self.matrix("p_value", method=method)

    def __str__(self) -> str:
        lines = [f"{len(self.auroc)} scorers, {len(self.pairs) // len(self.methods)} pairs"]
        lines += [f"Null hypothesis of {method}: {HYPOTHESES[method]}." for method in self.methods]
        return "\n".join([*lines, str(self.pairs[["test", "a", "b", "statistic", "p_value", "p_holm"]])])


def compare(
    y_true: ArrayLike,
    scores: "pd.DataFrame | Mapping[str, ArrayLike] | ArrayLike",
    *,
    method: str | Sequence[str] = "antoch_paired",
    pos_label: Any = None,
    alpha: float = ALPHA,
    adjust: str = "none",
    margin: float = DEFAULT_MARGIN,
    effects: bool = True,
    dependence: Any = None,
    sample_weight: Any = None,
    row_key: ArrayLike | None = None,
    options: TestOptions | None = None,
    **settings: Any,
) -> Comparison:
    """Test all pairs of columns of `scores`, in which larger means positive.

    Parameters
    ----------
    scores : a DataFrame, a mapping of names to scores, or an array with one column per scorer.
        Names are taken as text
    method : one test or several; see `roc_test`
    alpha, adjust, margin : decide the column `verdict`; `adjust` is "none", "holm" or "bh"
    effects : False leaves out the effect sizes and verdicts, and the resampling behind them
    dependence, sample_weight : see `roc_test`
    row_key : one value per row, by whose order resamples are drawn. With each row's place in a run's
        candidates.tsv, the bounds are that run's. By default the scores give the order
    options, **settings : see `TestOptions`
    """
    import pandas as pd

    methods = list(dict.fromkeys([method] if isinstance(method, str) else method))
    if not methods:
        raise InputError(f"method must name at least one test; the tests are {', '.join(HYPOTHESES)}.")
    for name in methods:
        check_method(name)
    check_share("alpha", alpha)
    check_share("margin", margin)
    options = (options or TestOptions()).updated(settings)
    scorers = make_scorers(
        y_true,
        named_columns(scores),
        options,
        pos_label=pos_label,
        resample=effects,
        dependence=dependence,
        sample_weight=sample_weight,
        row_key=row_key,
    )
    rows = [
        row for a, b in combinations(scorers, 2) for row in pair_rows(Pair(a, b), methods, effects=effects)
    ]
    auroc = pd.Series({scorer.name: scorer.ranking.auroc for scorer in scorers}, name="auroc")
    return Comparison(pairs_table(rows, methods, alpha=alpha, adjust=adjust, margin=margin), auroc)


def named_columns(scores: Any) -> dict[str, Any]:
    if hasattr(scores, "columns") or isinstance(scores, Mapping):
        columns = [(str(name), values) for name, values in scores.items()]
    else:
        table = np.asarray(scores)
        if table.ndim != 2:
            raise InputError(f"scores must have one column per scorer, but has the shape {table.shape}.")
        columns = [(str(number), values) for number, values in enumerate(table.T)]
    repeated = [name for name, count in Counter(name for name, _ in columns).items() if count > 1]
    if repeated:
        raise InputError(f"scores has more than one column named {repeated[0]!r}.")
    if len(columns) < 2:
        raise InputError(f"A comparison needs at least 2 scorers; scores has {len(columns)}.")
    return dict(sorted(columns, key=lambda column: column[0]))


def pairs_table(
    rows: Iterable[Sequence[Any]], methods: Sequence[str], *, alpha: float, adjust: str, margin: float
) -> "pd.DataFrame":
    """Order the rows of `pair_rows`, and add what depends on all pairs or on a decision's level."""
    import pandas as pd

    ordered = sorted(rows, key=lambda row: (methods.index(row[0]), row[1], row[2]))
    has_effects = len(ordered[0]) > len(TEST_COLUMNS) + 1
    columns = TEST_COLUMNS + EFFECT_COLUMNS if has_effects else TEST_COLUMNS
    table = pd.DataFrame(ordered, columns=[*columns, "design_effect"])
    by_test = table["log10_p"].to_numpy().reshape(len(methods), -1)
    for column, how in (("p_value", "none"), ("p_holm", "holm"), ("p_bh", "bh")):
        table[column] = [10.0**value for test in by_test for value in adjusted(test, how).tolist()]
    differ = np.concatenate([rejected(test, alpha, adjust) for test in by_test])
    if has_effects:
        table["equivalent"] = table["area_upper"] < margin
        table["verdict"] = np.select([table["equivalent"], differ], ["equivalent", "differ"], "undecided")
    table["design_effect"] = table.pop("design_effect")
    others = [column for column in table if column not in _LEADING]
    return table[_LEADING + others]
