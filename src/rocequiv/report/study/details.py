"""What a study's page says below its headline: new data, other criteria, and the varied settings."""

from collections.abc import Iterator

import pandas as pd
from markupsafe import Markup

from rocequiv._base.text import capital, counted
from rocequiv.choice.criteria import title
from rocequiv.report.study.advice import StudyAdvice
from rocequiv.report.wording import Finding, code, first_few, gathered, name, say, verb
from rocequiv.study.breakdown import by_level, leading_column, level_title
from rocequiv.study.losses import with_losses
from rocequiv.study.naming import in_order, setting_title, value_title
from rocequiv.study.pooling import means

_MOST_NAMED = 4
_TIE = 1e-12


def details(advice: StudyAdvice) -> list[Finding]:
    parts = {
        "A tie": _tie(advice),
        "An unseen data set": _unseen(advice),
        "Other criteria": _other_criteria(advice),
        "Subsets": _subsets(advice),
        "Friedman's test": _friedman(advice),
        "Shared data": _shared(advice),
        "Not everywhere": _not_everywhere(advice),
    }
    return gathered(parts)


def _tie(advice: StudyAdvice) -> Iterator[Markup]:
    losses = advice.table.loc[advice.study.common, "mean_loss"]
    tied = losses.index[losses - losses.min() <= _TIE]
    if len(tied) > 1:
        yield say("{} tie for the least mean loss.", advice.names.names(tied))


def _unseen(advice: StudyAdvice) -> Iterator[Markup]:
    held_out = advice.study.held_out
    if held_out.empty or advice.study.recommended is None:
        return
    yield say(
        "The {noun} that loses least on all data sets but one loses {mean:.3f} on that one on average, "
        "and at worst {worst:.3f}.",
        noun=advice.study.noun,
        mean=held_out["loss"].mean(),
        worst=held_out["loss"].max(),
    )


def _other_criteria(advice: StudyAdvice) -> Iterator[Markup]:
    study = advice.study
    measure = study.recommended
    agreeing = []
    for criterion in study.facts["criteria"][1:]:
        other = study.recommendation(criterion)
        if measure is None or other is None or measure not in other.same_as:
            continue
        if measure in other.shortlist:
            agreeing.append(title(criterion))
            continue
        losses = study.standings(criterion)["mean_loss"]
        yield say(
            "By {criterion}, {measure} is {gap:.3f} behind {leader}, and not in the top group.",
            criterion=title(criterion),
            measure=advice.names.name(measure),
            leader=advice.names.name(other.leader),
            gap=losses[measure] - losses[other.leader],
        )
    if measure and agreeing:
        yield say("{} is also in the top group by {}.", advice.names.name(measure), " and by ".join(agreeing))


def _subsets(advice: StudyAdvice) -> Iterator[Markup]:
    study = advice.study
    by = leading_column(study)
    if by is None or advice.recommendation is None or study.recommended is None:
        return
    table = by_level(study, by)
    own = table[table["measure"] == study.recommended]
    beaten = own[own["is_behind"] & (own["loss"] > advice.recommendation.margin)]
    places = [
        say(
            "{level} in {dataset}",
            level=name(level_title(by, row.level)),
            dataset=advice.dataset(row.dataset),
        )
        for row in beaten.sort_values("loss", ascending=False, kind="stable").itertuples()
    ]
    yield say(
        "By <bdi>{by}</bdi>, {measure} is clearly behind in {count} of {total}{places}.",
        by=by,
        measure=advice.names.name(study.recommended),
        count=len(places) or "none",
        total=counted(len(own), "subset"),
        places=say(": {}", first_few(places, _MOST_NAMED)) if places else "",
    )


def _friedman(advice: StudyAdvice) -> Iterator[Markup]:
    study = advice.study
    if test := study.facts["friedman"][study.criterion]:
        yield say(
            "The test of equal mean ranks gives χ² = {statistic:.2f} with {df} degrees of freedom, "
            "and p = {p:.2g}. The advice does not rest on it{shared}.",
            statistic=test["statistic"],
            df=test["df"],
            p=test["p_value"],
            shared=", and it does not allow for shared cases or words" if study.facts["shared"] else "",
        )


def _shared(advice: StudyAdvice) -> Iterator[Markup]:
    parts = advice.study.facts["parts"]
    if parts and parts["classes"] and not parts["columns"]:
        yield say("The classes of a table have the same rows. The intervals and top groups allow for that.")
    elif shared := advice.study.facts["shared"]:
        yield say(
            "Up to {share:.0%} of one {dataset}'s rows have their case, word or other unit in another. "
            "The intervals and top groups allow for that.",
            share=max(*shared.values(), 0.01),
            dataset=advice.study.words.one,
        )


def _not_everywhere(advice: StudyAdvice) -> Iterator[Markup]:
    apart = advice.table.index[~advice.table["everywhere"]]
    if len(apart):
        yield say(
            "{measures} {are} missing from some {dataset}, and so cannot be recommended.",
            measures=advice.names.names(apart),
            are=verb(len(apart), "is", "are"),
            dataset=advice.study.words.one,
        )


def setting_effects(advice: StudyAdvice) -> list[Finding]:
    """For each varied setting, what it does to the values and to the choice."""
    table = with_losses(advice.study.leading(advice.study.ranks))
    return [
        Finding(capital(setting_title(key)), list(_effect(advice, key, table))) for key in advice.study.varied
    ]


def _effect(advice: StudyAdvice, key: str, table: pd.DataFrame) -> Iterator[Markup]:
    levels, _ = in_order(advice.study.varied[key])
    own = means(table.assign(level=table[key]), ["dataset", "level", "measure"], ["value", "loss"])
    # Only what has every value of the setting can show its effect.
    own = own[own.groupby("dataset")["level"].transform("nunique") == len(levels)]
    own = own[own.groupby("measure")["value"].transform("size") == len(levels) * own["dataset"].nunique()]
    if own.empty or len(levels) < 2:
        yield say("No {} has results for several values of {}.", advice.study.words.one, code(key))
        return
    values = own.groupby("level")["value"].mean()
    losses = own.groupby(["measure", "level"])["loss"].mean().unstack()
    if values.max() - values.min() <= _TIE and (losses.max(axis=1) - losses.min(axis=1)).max() <= _TIE:
        yield say("{key} changes no {criterion}.", key=code(key), criterion=advice.criterion)
        return
    shown = levels if len(levels) <= _MOST_NAMED else [values.idxmin(), values.idxmax()]
    listed = [say("{:.3f} with {}", values[level], name(value_title(level))) for level in shown]
    yield say(
        "Under {key}, the mean {criterion} of {measures} {verb} {values}.",
        key=code(key),
        criterion=advice.criterion,
        measures=counted(len(losses), advice.study.noun),
        verb="is" if shown is levels else "lies between",
        values=first_few(listed, _MOST_NAMED),
    )
    if len(losses) > 1:
        yield _effect_on_the_choice(advice, losses[levels])


def _effect_on_the_choice(advice: StudyAdvice, losses: pd.DataFrame) -> Markup:
    """`losses` has a row for each measure and a column for each value of the setting."""
    leaders = losses.idxmin()
    if leaders.nunique() == 1:
        return say("{} loses least with every value.", advice.names.name(leaders.iloc[0]))
    listed = [
        say("{} with {}", advice.names.name(leader), name(value_title(level)))
        for level, leader in leaders.items()
    ]
    sentence = say("The least loss is that of {}", first_few(listed, _MOST_NAMED))
    measure = advice.study.recommended
    if measure and measure in losses.index:
        gap = (losses.loc[measure] - losses.min()).max()
        sentence += say("; {} is at most {:.3f} behind", advice.names.name(measure), gap)
    return sentence + "."
