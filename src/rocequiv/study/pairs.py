"""Each pair of measures over the data sets, and the top groups that follow from the pairs."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import special

from rocequiv.equivalence.multiplicity import adjusted
from rocequiv.roc.intervals import normal_quantile
from rocequiv.study.pooling import Design, Floats, error_on_these, on_new_data, two_sided_p

PAIR = ["criterion", "a", "b"]
_ON_NEW_DATA = ["low", "high", "p_value", "p_holm", "new_low", "new_high"]
_ON_THESE = ["wins", "losses", "here_low", "here_high", "here_p_value", "here_standard_error", "here_df"]
PAIR_COLUMNS = [*PAIR, "datasets", "difference", *_ON_NEW_DATA, *_ON_THESE]
_BOUNDS = ["low", "high", "new_low", "new_high", "here_low", "here_high"]
# The column of study_pairs.tsv that each column becomes if the two measures change places.
_NEGATED = {"difference": "difference", "low": "high", "high": "low", "new_low": "new_high"}
_NEGATED |= {"new_high": "new_low", "here_low": "here_high", "here_high": "here_low"}


def pooled_pairs(differences: pd.DataFrame, design: Design, confidence: float, top: float) -> pd.DataFrame:
    """One criterion's rows of study_pairs.tsv, from its rows of study_differences.tsv.

    The criterion's values lie between 0 and `top`, so no difference can be larger.
    """
    rows = differences.assign(
        variance=differences["standard_error"] ** 2,
        own_variance=_own_variance(differences, confidence),
    )
    wide = design.spread_out(rows, PAIR, "difference")
    values = wide.to_numpy()
    variances = design.spread_out(rows, PAIR, "variance").to_numpy()
    pairs = on_new_data(values, variances, design.overlap, confidence).set_axis(wide.index)
    pairs["p_holm"] = _holm(pairs["p_value"])
    if not design.is_sample:
        pairs[_ON_NEW_DATA] = np.nan

    mean = pairs["difference"].to_numpy()
    error, df = error_on_these(design.spread_out(rows, PAIR, "own_variance").to_numpy(), design)
    half_width = special.stdtrit(df, (1 + confidence) / 2) * error
    pairs = pairs.assign(
        wins=(values > 0).sum(axis=1),
        losses=(values < 0).sum(axis=1),
        here_low=mean - half_width,
        here_high=mean + half_width,
        here_p_value=two_sided_p(mean, error, df),
        here_standard_error=error,
        here_df=df,
    )
    pairs[_BOUNDS] = pairs[_BOUNDS].clip(-top, top)
    return pairs.reset_index()[PAIR_COLUMNS]


def _own_variance(differences: pd.DataFrame, confidence: float) -> pd.Series:
    """Two perfect scorers have an error of 0, but an interval for what the sample may have missed."""
    errors = differences["standard_error"]
    of_interval = (differences["high"] - differences["low"]) / (2 * normal_quantile(confidence))
    return errors.where(errors > 0, of_interval) ** 2


def _holm(p_values: pd.Series) -> pd.Series:
    tested = p_values.dropna()
    with np.errstate(divide="ignore"):
        holm = 10 ** adjusted(np.log10(tested.to_numpy()), "holm")
    return np.maximum(holm, tested)  # taking logarithms may round a p down


def turned(pairs: pd.DataFrame) -> pd.DataFrame:
    """Rows of study_pairs.tsv or of a table of differences, as b minus a."""
    changes = {new: 0 - pairs[old] for new, old in _NEGATED.items() if old in pairs}
    if "wins" in pairs:
        changes |= {"wins": pairs["losses"], "losses": pairs["wins"]}
    return pairs.assign(a=pairs["b"], b=pairs["a"], **changes)


def level_of_one_test(alpha: float, measures: int) -> float:
    """The best measure can be wrongly beaten by each of the others, so these share the level."""
    return alpha / max(measures - 1, 1)


def is_beaten(p_values: pd.Series, alpha: float, measures: int) -> pd.Series:
    """Whether the lower measure of a pair is shown to be behind. The p-values are two-sided."""
    return p_values / 2 <= level_of_one_test(alpha, measures)


def top_groups(pairs: pd.DataFrame, names: Sequence[str], alpha: float, top: float) -> pd.DataFrame:
    """For these measures: `top_group`, `top_group_new` and `behind_at_most`, from one criterion's pairs."""
    among = pairs[pairs["a"].isin(names) & pairs["b"].isin(names)]
    # Each row is now the lead of a rival, a, over the measure b.
    leads = pd.concat([among, turned(among)], ignore_index=True)
    is_ahead = leads["difference"] > 0
    beaten_here = leads.loc[is_ahead & is_beaten(leads["here_p_value"], alpha, len(names)), "b"]
    beaten_on_new = leads.loc[is_ahead & is_beaten(leads["p_value"], alpha, len(names)), "b"]
    table = pd.DataFrame(index=pd.Index(names, name="measure"))
    table["top_group"] = ~table.index.isin(beaten_here)
    table["top_group_new"] = pd.array(~table.index.isin(beaten_on_new), dtype="boolean")
    if leads["p_value"].isna().all():
        table["top_group_new"] = pd.array([None] * len(table), dtype="boolean")
    table["behind_at_most"] = _behind_at_most(leads, names, level_of_one_test(alpha, len(names)), top)
    return table


def _behind_at_most(leads: pd.DataFrame, names: Sequence[str], level: float, top: float) -> Floats:
    quantiles = special.stdtrit(leads["here_df"].to_numpy(np.float64), 1 - level)
    bounds = (leads["difference"] + quantiles * leads["here_standard_error"]).groupby(leads["b"])
    largest = bounds.max().reindex(names).fillna(0).to_numpy(np.float64)
    meets_all_rivals = bounds.size().reindex(names, fill_value=0).to_numpy() == len(names) - 1
    return np.where(meets_all_rivals, largest.clip(0, top), top)
