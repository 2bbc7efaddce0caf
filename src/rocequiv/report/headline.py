"""The answer to "what should I use?", in at most five sentences, for the console and the top of the page.

They say what to use, what is as good, what to avoid, for which data that holds, and what to do if it is open.
"""

from collections.abc import Iterable, Iterator, Mapping

import pandas as pd
from markupsafe import Markup

from rocequiv._base.text import counted, percent, rounded_up
from rocequiv.choice.advice import Recommendation
from rocequiv.choice.criteria import title
from rocequiv.report import verdicts
from rocequiv.report.advice import Advice
from rocequiv.report.labelling import labels_that_settle
from rocequiv.report.terms import Names, Terms
from rocequiv.report.verdicts import Verdict
from rocequiv.report.wording import code, first_few, plain, say, verb
from rocequiv.results import Results
from rocequiv.results.cautions import best_if_reversed

MOST_SENTENCES = 5
_MOST_NAMED = 3


def sentences(results: Results) -> list[str]:
    """The headline as plain text."""
    return [plain(sentence) for sentence in Headline(Advice(results), Terms(results)).sentences()]


class Headline:
    def __init__(self, advice: Advice, terms: Terms) -> None:
        self.advice = advice
        self.terms = terms
        self.results = advice.results
        self.recommendation = advice.recommendation
        self.criterion = title(advice.criterion)
        self.confidence = percent(self.results.settings["confidence"])
        self.value = advice.table.at[advice.reference, "value"]
        self.grouping = list(self.results.dependence["ways"])

    def sentences(self) -> list[Markup]:
        if len(self.advice.table) == 1:
            return self._only_scorer()
        if self.recommendation.status == "chance":
            return self._only_chance()
        if self.recommendation.status == "few_units":
            return [*self._cannot_tell(), *self._what_would_settle_it()]
        first = self._what_to_use()
        last = [self._scope(), *self._what_would_settle_it()]
        advice = self.advice
        others = about_the_others(self.terms, self.recommendation, advice.standings, advice.table["value"])
        return [first, *others[: MOST_SENTENCES - 1 - len(last)], *last]

    def _only_scorer(self) -> list[Markup]:
        row = self.advice.table.iloc[0]
        value = say(
            "{name} is the only {noun}: its {criterion} is {value:.3f} "
            "({level} interval {low:.3f} to {high:.3f}).",
            name=self.terms.in_full(self.advice.reference),
            noun=self.terms.noun,
            criterion=self.criterion,
            value=self.value,
            level=self.confidence,
            low=row["low"],
            high=row["high"],
        )
        beats = "beats" if self.results.beats_chance else "is not shown to beat"
        return [value, say("It {} chance.", beats)]

    def _only_chance(self) -> list[Markup]:
        auroc = self.results.measures["auroc"]
        return [
            say("No {} is shown to beat chance, so none is recommended.", self.terms.noun),
            say(
                "{name} has the highest AUROC, {auroc:.3f}, but luck alone could give that among {total}.",
                name=self.terms.name(auroc.index[0]),
                auroc=auroc.iloc[0],
                total=counted(len(auroc), self.terms.noun),
            ),
        ]

    def _cannot_tell(self) -> list[Markup]:
        terms = self.terms
        units = terms.units(self.grouping)
        for_these_units = self.results.criteria[self.advice.criterion]["independent_shortlist"]
        return [
            say(
                "These data cannot tell which {noun} is best on other {units}: "
                "{open:,} of the {total:,} could be.",
                noun=terms.noun,
                units=units,
                open=len(self.recommendation.shortlist),
                total=len(self.advice.table),
            ),
            say(
                "{name} has the highest {criterion} here, {value:.3f}.",
                name=terms.in_full(self.advice.reference),
                criterion=self.criterion,
                value=self.value,
            ),
            say(
                "For these very {units} only, the shortlist is {names}.",
                units=units,
                names=terms.names(for_these_units, _MOST_NAMED),
            ),
        ]

    def _what_to_use(self) -> Markup:
        terms = self.terms
        recommendation = self.recommendation
        certainty = possible_loss(recommendation)
        simpler = Markup()
        if recommendation.counts_only:
            simpler = say("; if you have only counts, use {}", terms.name(recommendation.counts_only))
        return say(
            "{use} {name}{purpose}: its {criterion} is {value:.3f}, "
            "{certainty} ({level} confidence){simpler}.",
            use="With the directions as they stand, use" if best_if_reversed(self.results) else "Use",
            name=terms.in_full(self.advice.reference),
            purpose="" if terms.label("positive") == "positive" else say(" to find {}", terms.target),
            criterion=self.criterion,
            value=self.value,
            certainty=certainty,
            level=self.confidence,
            simpler=simpler,
        )

    def _scope(self) -> Markup:
        exceptions = []
        if reversals := self.advice.level_reversals:
            where = say("where <bdi>{}</bdi> is <bdi>{}</bdi>", reversals[0].by, reversals[0].level)
            if len(reversals) > 1:
                where += f" or in {counted(len(reversals) - 1, 'other part')}"
            exceptions.append(where)
        if reversals := self.advice.criteria_reversals:
            exceptions.append(say("by {}", " or ".join(title(reversal.criterion) for reversal in reversals)))
        but_not = say(", but not {}", Markup(", and not ").join(exceptions)) if exceptions else ""
        return say("This holds for {data}{but_not}.", data=self._similar_data(), but_not=but_not)

    def _similar_data(self) -> Markup:
        terms = self.terms
        similar = "lists like this one" if terms.about_words else "new cases like these"
        fixed = list(dict.fromkeys(word for words in self.results.fixed_words.values() for word in words))
        if fixed:
            return say(
                "{similar} in which {words} {are} about as common as here",
                similar=similar,
                words=first_few((say("“<bdi>{}</bdi>”", word) for word in fixed), _MOST_NAMED),
                are=verb(len(fixed), "is", "are"),
            )
        if self.grouping:
            return say("{}, also with other {}", similar, terms.units(self.grouping))
        if self.advice.ignores_shared_words:
            return say("these very words only")
        return say("{}, if the {}s are independent", similar, terms.item)

    def _what_would_settle_it(self) -> Iterator[Markup]:
        if self.recommendation.status == "settled":
            return
        forecast = self.recommendation.more_labels
        goal = f"bring the possible loss under {self.recommendation.margin:g}"
        if forecast is None:
            yield say(
                "To settle it, rank by a criterion that rests on more {item}s, such as {example}.",
                item=self.terms.item,
                example=code("average_precision"),
            )
        elif further := labels_that_settle(self.results):
            yield say("About {:,} more labelled {}s would {}.", further, self.terms.item, goal)
        elif forecast.unit_factor:
            yield say(
                "It would take about {factor:,g} times as many {units} to {goal}.",
                factor=max(float(f"{forecast.unit_factor:.2g}"), 1.1),
                units=self.terms.units(self.grouping),
                goal=goal,
            )
        elif self.advice.weights is not None:
            yield say("Even labelling the whole list is unlikely to {}.", goal)
        else:
            yield say("No number of further labels is likely to {}.", goal)


def about_the_others(
    names: Names, recommendation: Recommendation, standings: Mapping[str, Verdict], values: pd.Series
) -> list[Markup]:
    """Up to three sentences: what is as good, what to avoid, and what is only slightly behind.

    `standings` has the best measure first. Higher `values` are better.
    """
    return [
        *_alternatives(names, recommendation, standings),
        *_far_behind(names, recommendation, standings, values.max() - values),
        *_slightly_behind(names, recommendation, standings),
    ]


def _alternatives(
    names: Names, recommendation: Recommendation, standings: Mapping[str, Verdict]
) -> Iterator[Markup]:
    """The leader is named first, if it is not the recommended measure."""
    order = [recommendation.leader, *recommendation.as_good, *recommendation.undecided, *standings]
    good = _with_standing(verdicts.AS_GOOD, order, standings)
    undecided = _with_standing(verdicts.COULD_BE_BEST, order, standings)

    def shown(measure: str) -> Markup:
        if measure != recommendation.leader or recommendation.behind <= 0:
            return names.name(measure)
        return say("{} (ahead here by {})", names.name(measure), _gap(recommendation.behind))

    if not good:
        if undecided:
            yield say("{} could also be the best.", first_few(map(shown, undecided), _MOST_NAMED))
        return
    as_good = say("{} {} as good", first_few(map(shown, good), 2), verb(len(good), "is", "are"))
    if not undecided:
        yield say("{}.", as_good)
    elif len(undecided) == 1 or recommendation.leader in undecided:
        yield say("{}, and {} could also be the best.", as_good, first_few(map(shown, undecided), 1))
    else:
        yield say("{}, and {:,} others could also be the best.", as_good, len(undecided))


def _far_behind(
    names: Names, recommendation: Recommendation, standings: Mapping[str, Verdict], gaps: pd.Series
) -> Iterator[Markup]:
    """The preferred measures that are far behind, or else any that are."""
    if avoid := _with_standing(verdicts.AVOID, [*recommendation.avoid, *standings], standings):
        listed = [say("{} ({} behind)", names.name(measure), _gap(gaps[measure])) for measure in avoid]
        yield say("Avoid {}.", first_few(listed, _MOST_NAMED))
    elif behind := _with_standing(verdicts.BEHIND, standings, standings):
        yield say(
            "{names} {are} behind, by {gap}{or_more}.",
            names=names.names(behind, _MOST_NAMED),
            are=verb(len(behind), "is", "are"),
            gap=_gap(gaps[behind].min()),
            or_more=verb(len(behind), "", " or more"),
        )


def _slightly_behind(
    names: Names, recommendation: Recommendation, standings: Mapping[str, Verdict]
) -> Iterator[Markup]:
    order = [*recommendation.slightly_behind, *standings]
    if close := _with_standing(verdicts.SLIGHTLY_BEHIND, order, standings):
        yield say("{} {} only slightly behind.", names.names(close, 2), verb(len(close), "is", "are"))


def _with_standing(standing: Verdict, order: Iterable[str], standings: Mapping[str, Verdict]) -> list[str]:
    return [measure for measure in dict.fromkeys(order) if standings[measure] == standing]


def _gap(difference: float) -> str:
    return f"{difference:.3f}" if difference >= 0.0005 else "less than 0.001"


def possible_loss(recommendation: Recommendation) -> str:
    """The clause that says how far the recommended measure may be behind the best."""
    bound = rounded_up(recommendation.behind_at_most)
    if recommendation.behind_at_most <= 0:
        return "and it is shown to be the best"
    if recommendation.status == "settled":
        return f"at most {bound} behind the best"
    return f"but it may be up to {bound} behind the best"
