"""What follows from a study's gathered results: its tables of measures and pairs, and its advice."""

from collections.abc import Hashable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from rocequiv.choice import criteria
from rocequiv.choice.advice import Recommendation, preferred, recommend
from rocequiv.study.losses import by_dataset
from rocequiv.study.pairs import PAIR_COLUMNS, pooled_pairs, top_groups
from rocequiv.study.pooling import FEWEST, Design, interval_of_mean

_FEWEST_FOR_FRIEDMAN = 3  # measures


@dataclass(frozen=True)
class Gathered:
    """study.tsv, study_differences.tsv and study.json as far as the analyses give it, with the settings."""

    ranks: pd.DataFrame
    differences: pd.DataFrame
    facts: Mapping[str, Any]
    design: Design
    settings: Mapping[str, Any]

    def top(self, criterion: str) -> float:
        """The highest value that the criterion can have."""
        return criteria.criterion(criterion, self.settings["curves"]["partial_fpr"]).top


def pairs_table(study: Gathered) -> pd.DataFrame:
    """study_pairs.tsv. It has no rows if the study has one scorer."""
    parts = [
        pooled_pairs(rows, study.design, study.settings["confidence"], study.top(criterion))
        for criterion, rows in study.differences.groupby("criterion", sort=False)
    ]
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=PAIR_COLUMNS)


def measures_table(study: Gathered, pairs: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, Any]]:
    """study_measures.tsv, and each criterion's `recommendations` and `friedman` test for study.json."""
    values = by_dataset(study.ranks)
    tables = []
    facts: dict[str, Any] = {"recommendations": {}, "friedman": {}}
    for criterion in study.facts["criteria"]:
        own = values[values["criterion"] == criterion]
        table = _means(own, study.design)
        bounds = ["mean_low", "mean_high"]
        table[bounds] = table[bounds].clip(0, study.top(criterion))
        # A measure that skipped a hard data set would have an unfair lead, so it does not compete.
        common = table.index[table["datasets"] == own["dataset"].nunique()].tolist()
        own_pairs = pairs[pairs["criterion"] == criterion]
        groups = top_groups(own_pairs, common, study.settings["alpha"], study.top(criterion))
        table = table.join(groups).assign(top_group=table.index.isin(groups.index[groups["top_group"]]))
        advice = _recommendation(study, criterion, table.loc[common])
        table["recommended"] = table.index == (advice and advice.recommended)
        tables.append(table.reset_index().assign(criterion=criterion)[["criterion", "measure", *table]])
        facts["recommendations"][criterion] = advice and asdict(advice)
        facts["friedman"][criterion] = _friedman(own[own["measure"].isin(common)], study.design)
    return pd.concat(tables, ignore_index=True), facts


def _means(values: pd.DataFrame, design: Design) -> pd.DataFrame:
    """One criterion's means over the data sets, indexed by measure. Those in most data sets come first."""
    table = values.groupby("measure").agg(
        datasets=("value", "size"),
        mean_value=("value", "mean"),
        mean_rank=("rank", "mean"),
        mean_loss=("loss", "mean"),
        worst_loss=("loss", "max"),
        shortlisted=("shortlist", "mean"),
    )
    table["mean_low"], table["mean_high"] = interval_of_mean(
        design.spread_out(values, "measure", "value").loc[table.index].to_numpy(),
        design.spread_out(values, "measure", "low").loc[table.index].to_numpy(),
        design.spread_out(values, "measure", "high").loc[table.index].to_numpy(),
        design,
    )
    return table.sort_values(["datasets", "mean_loss", "measure"], ascending=[False, True, True])


def _recommendation(study: Gathered, criterion: str, table: pd.DataFrame) -> Recommendation | None:
    """A run's rule, with the mean loss as the value and the top group as the shortlist."""
    if len(table) < 2:
        return None
    names = table.index.tolist()
    needs = {name: study.facts["measures"][name].get("needs") for name in names}
    return recommend(
        table.assign(value=-table["mean_loss"], shortlist=table["top_group"]),
        criterion=criterion,
        margin=criteria.margin_of(criterion, study.settings),
        prefer=_preferred(study.settings.get("prefer"), names),
        sets=_near_identical(study.ranks[study.ranks["criterion"] == criterion]),
        counts_only=[name for name in names if needs[name] == "counts"],
        needs_more=[name for name in names if needs[name] == "contexts"],
        beats_chance=study.facts["beats_chance"],
    )


def _preferred(setting: str | list[str] | None, names: list[str]) -> list[str]:
    """The setting may spell a scorer as any of the data sets does."""
    if setting is None:
        return preferred(None, names)
    spelling = {name.casefold(): name for name in names}
    wanted = [setting] if isinstance(setting, str) else setting
    return preferred(
        [name if name in names else spelling.get(name.casefold(), name) for name in wanted], names
    )


def _near_identical(ranks: pd.DataFrame) -> dict[str, Hashable] | None:
    """Measures are one set only if they are near-identical in every analysis."""
    if "same_as" not in ranks:
        return None
    sets = ranks.pivot(index="measure", columns="analysis", values="same_as").fillna("")
    return {measure: tuple(row) for measure, row in sets.iterrows()}


def _friedman(values: pd.DataFrame, design: Design) -> dict[str, float] | None:
    """Friedman's test that the measures have the same mean rank. None where it is undefined."""
    wide = values.pivot(index="measure", columns="dataset", values="value")
    has_enough = len(wide) >= _FEWEST_FOR_FRIEDMAN and wide.shape[1] >= FEWEST
    if not (design.is_sample and has_enough) or (wide.nunique() == 1).all():
        return None
    result = stats.friedmanchisquare(*wide.to_numpy(np.float64))
    return {"statistic": float(result.statistic), "df": len(wide) - 1, "p_value": float(result.pvalue)}
