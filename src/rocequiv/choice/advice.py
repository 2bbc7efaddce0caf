"""The rule that turns ranks into a recommendation. A run and a study both use it."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

import pandas as pd

from rocequiv._base.errors import InputError, did_you_mean
from rocequiv.choice.more_labels import MoreLabels
from rocequiv.measures.registry import find_measure
from rocequiv.roc.units import FEW_DEGREES

Status = Literal["settled", "open", "chance", "few_units"]

# Those that corpus tools offer and textbooks explain. Some have two common forms.
WELL_KNOWN = (
    "g2_signed",
    "log_likelihood_ratio",
    "t_score",
    "t_test",
    "chi_squared",
    "chi_squared_signed",
    "z_score",
    "z_score_simple",
    "pmi",
    "log_dice",
    "odds_ratio",
    "delta_p_y_given_x",
    "delta_p_x_given_y",
    "frequency",
    "joint_probability",
)


@dataclass(frozen=True)
class Recommendation:
    """What to use by one criterion, what is as good, and what to avoid.

    `as_good`, `undecided`, `avoid` and `slightly_behind` name one member of each near-identical set.

    Attributes
    ----------
    margin : the loss that does not matter, on the criterion's scale
    status : "settled" if the recommended measure loses at most the margin, and "open" if it may lose more.
        Nothing is recommended under "chance" (no scorer is shown to beat chance) or "few_units" (too few
        words or patients carry the result to tell the measures apart)
    leader : the measure with the best value
    behind, behind_at_most : how far the recommended measure, or else the leader, is behind the leader here;
        and the bound on how far it is behind the truly best
    shortlist : all that could be the best, the best first
    near_identical : the other members of the recommended measure's set
    as_good : those on the shortlist that lose at most the margin, the preferred ones first
    undecided : those on the shortlist that may lose more, the preferred ones first
    avoid : the preferred measures that are off the shortlist and more than the margin behind the leader,
        each with that difference, the worst first
    slightly_behind : the other preferred measures that are off the shortlist
    counts_only : the best choice that needs counts alone, if the recommended measure needs more
    same_as : for each measure, the one that stands for its near-identical set
    more_labels : what more labels would buy, if the answer is not settled
    """

    criterion: str
    margin: float
    status: Status
    leader: str
    recommended: str | None
    behind: float
    behind_at_most: float
    shortlist: list[str]
    near_identical: list[str]
    as_good: list[str]
    undecided: list[str]
    avoid: dict[str, float]
    slightly_behind: dict[str, float]
    counts_only: str | None
    same_as: dict[str, str]
    more_labels: MoreLabels | None = None

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        """The reverse of `dataclasses.asdict`."""
        more_labels = MoreLabels(**stored["more_labels"]) if stored["more_labels"] else None
        return cls(**{**stored, "more_labels": more_labels})


def preferred(setting: str | Iterable[str] | None, names: Collection[str]) -> list[str]:
    """Those of `names` that the setting `prefer` means. It may hold aliases of built-in measures."""
    if setting is None:
        return [name for name in WELL_KNOWN if name in names]
    found = []
    for wanted in [setting] if isinstance(setting, str) else setting:
        built_in = find_measure(wanted)
        if wanted in names:
            found.append(wanted)
        elif built_in and built_in.id in names:
            found.append(built_in.id)
    return found


def check_preferred(setting: str | Iterable[str] | None, names: Collection[str]) -> None:
    """Refuse a name in `prefer` that is neither one of `names` nor a built-in measure, as it is misspelt."""
    for wanted in [setting] if isinstance(setting, str) else setting or ():
        if wanted not in names and not find_measure(wanted):
            hint = did_you_mean(wanted, [*names, *WELL_KNOWN])
            raise InputError(
                f"prefer: {wanted!r} is neither a scorer of this run nor a built-in measure.{hint}"
            )


def recommend(
    table: pd.DataFrame,
    *,
    criterion: str,
    margin: float,
    prefer: Collection[str] = (),
    sets: Mapping[str, Hashable] | None = None,
    counts_only: Collection[str] | None = None,
    needs_more: Collection[str] | None = None,
    beats_chance: bool = True,
    df: float | None = None,
) -> Recommendation:
    """Recommend the best preferred measure that is on the shortlist and within half the margin of the leader.

    If there is none, recommend the leader.

    Parameters
    ----------
    table : indexed by measure, with `value` (higher is better), `shortlist` and `behind_at_most`.
        Of equal values, the earlier row leads
    sets : measures that have equal entries here are near-identical
    counts_only : the measures that need counts alone
    needs_more : those that need contexts or word distances; by default all others
    df : the degrees of freedom, if the rows are dependent
    """
    # Rounded, so that equal curves tie even if their areas were added up in another order.
    table = table.sort_values("value", ascending=False, kind="stable", key=lambda values: values.round(12))
    leader = table.index[0]
    behind = (table.at[leader, "value"] - table["value"]).clip(lower=0)
    shortlist = table.index[table["shortlist"]].tolist()
    safe = set(table.index[table["behind_at_most"] <= margin])

    choice = (
        _best_preferred(table[table["shortlist"]], prefer, table.at[leader, "value"] - margin / 2) or leader
    )
    has_few_units = df is not None and df < FEW_DEGREES and len(shortlist) > max(len(table) / 2, 1)
    status = _status(is_safe=choice in safe, beats_chance=beats_chance, has_few_units=has_few_units)
    recommended = choice if status in ("settled", "open") else None

    preferred_first = sorted(table.index, key=lambda name: name not in prefer)
    same_as = _representatives([choice, *preferred_first], sets)
    own_set: list[str] = []
    others: list[str] = []
    beaten: list[str] = []
    if recommended:
        own_set = [name for name in table.index if same_as[name] == choice and name != choice]
        others = [name for name in preferred_first if name in shortlist and same_as[name] != choice]
        beaten = [name for name in table.index if name in prefer and name not in shortlist and name != choice]
    others = _one_of_each_set(others, same_as)
    far_behind = _one_of_each_set([name for name in beaten if behind[name] > margin], same_as)
    close = _one_of_each_set([name for name in beaten if behind[name] <= margin], same_as)

    return Recommendation(
        criterion=criterion,
        margin=margin,
        status=status,
        leader=leader,
        recommended=recommended,
        behind=float(behind[recommended or leader]),
        behind_at_most=float(table.at[recommended or leader, "behind_at_most"]),
        shortlist=shortlist,
        near_identical=own_set,
        as_good=[name for name in others if name in safe],
        undecided=[name for name in others if name not in safe],
        avoid={name: float(behind[name]) for name in reversed(far_behind)},
        slightly_behind={name: float(behind[name]) for name in close if same_as[name] != choice},
        counts_only=_simpler_choice(table, recommended, margin, prefer, counts_only or (), needs_more),
        same_as={name: same_as[name] for name in table.index},
    )


def _status(*, is_safe: bool, beats_chance: bool, has_few_units: bool) -> Status:
    if is_safe and beats_chance:
        return "settled"
    if has_few_units:
        return "few_units"
    return "open" if beats_chance else "chance"


def _best_preferred(table: pd.DataFrame, prefer: Collection[str], least_value: float) -> str | None:
    return next((name for name in table.index[table["value"] >= least_value] if name in prefer), None)


def _simpler_choice(
    table: pd.DataFrame,
    recommended: str | None,
    margin: float,
    prefer: Collection[str],
    counts_only: Collection[str],
    needs_more: Collection[str] | None,
) -> str | None:
    """The choice among the measures that need counts alone. None of them need be on the shortlist."""
    simple = table[table.index.isin(list(counts_only))]
    if recommended is None or recommended in counts_only or simple.empty:
        return None
    if needs_more is not None and recommended not in needs_more:
        return None
    return _best_preferred(simple, prefer, simple["value"].iloc[0] - margin / 2) or simple.index[0]


def _representatives(names: Sequence[str], sets: Mapping[str, Hashable] | None) -> dict[str, str]:
    """Each set is represented by its first member in `names`."""
    if sets is None:
        return {name: name for name in names}
    first: dict[Hashable, str] = {}
    return {name: first.setdefault(sets[name], name) for name in names}


def _one_of_each_set(names: Sequence[str], same_as: Mapping[str, str]) -> list[str]:
    return list(dict.fromkeys(_representatives(names, same_as).values()))
