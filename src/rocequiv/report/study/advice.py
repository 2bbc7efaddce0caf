"""A study's answer in at most five sentences, for the console and the top of its page."""

from functools import cached_property

import numpy as np
from markupsafe import Markup
from scipy import special

from rocequiv._base.text import capital, percent
from rocequiv.choice.advice import Recommendation
from rocequiv.choice.criteria import title
from rocequiv.report import verdicts
from rocequiv.report.headline import MOST_SENTENCES, about_the_others, possible_loss
from rocequiv.report.study.cautions import study_cautions
from rocequiv.report.terms import Names
from rocequiv.report.verdicts import Verdict
from rocequiv.report.wording import Finding, first_few, name, plain, say
from rocequiv.results.naming import well_known
from rocequiv.study.pairs import level_of_one_test
from rocequiv.study.pooling import FEWEST
from rocequiv.study.results import Study

_MOST_NAMED = 3
_MOST_ROWS = 6
_LONGEST_NAME = 40
_NOT_EVERYWHERE = Verdict("open", "not everywhere")
_NOT_COMPARED = Verdict("open", "not compared")


class StudyAdvice:
    """`table` has the leading criterion's rows of study_measures.tsv, by measure."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.names = Names(study.titles)
        self.criterion = title(study.criterion)
        self.table = study.standings()
        self.recommendation = study.recommendation()
        count = int(self.table["datasets"].max())
        self.these = f"these {study.words.counted(count)}" if count > 1 else f"this {study.words.one}"

    @cached_property
    def standings(self) -> dict[str, Verdict]:
        """Each measure's standing on these data sets."""
        found = {
            measure: _NOT_COMPARED if is_everywhere else _NOT_EVERYWHERE
            for measure, is_everywhere in self.table["everywhere"].items()
        }
        if self.recommendation:
            common = self.table.loc[self.study.common]
            table = common.assign(value=-common["mean_loss"], shortlist=common["top_group"])
            found |= verdicts.standings(self.recommendation, table)
        return found

    def standing_on_new_data(self, measure: str) -> Verdict:
        return verdicts.COULD_BE_BEST if self.table.at[measure, "top_group_new"] else verdicts.BEHIND

    def dataset(self, dataset: str) -> Markup:
        return name(self.study.words.title(dataset))

    def sentences(self) -> list[str]:
        """The headline as plain text."""
        return [plain(sentence) for sentence in self.headline()]

    def cautions(self) -> list[Finding]:
        return study_cautions(self.study)

    def featured(self, most: int) -> list[str]:
        """The measures that the headline names, then the well-known and the best, in the table's order."""
        ranked = self.table.index.tolist()
        mentioned = self.names.named_in(self.headline())
        first = [self.study.recommended or ranked[0], ranked[0]]
        chosen = list(dict.fromkeys([*first, *mentioned, *well_known(ranked), *ranked]))[:most]
        return [measure for measure in ranked if measure in chosen]

    def leading_table(self) -> list[list[str]]:
        """A few measures for the console, after a row of headings."""
        interval = f"{percent(self.study.settings['confidence'])} interval"
        rows = [[capital(self.study.noun), f"Mean {self.criterion}", interval, "Standing"]]
        for measure in self.featured(_MOST_ROWS):
            row = self.table.loc[measure]
            shown = self.study.titles[measure]
            if len(shown) > _LONGEST_NAME:
                shown = f"{shown[: _LONGEST_NAME // 2 - 1]}…{shown[-_LONGEST_NAME // 2 :]}"
            bounds = f"{row['mean_low']:.3f} to {row['mean_high']:.3f}"
            rows.append([shown, f"{row['mean_value']:.3f}", bounds, self.standings[measure].words])
        return rows

    def headline(self) -> list[Markup]:
        recommendation = self.recommendation
        if len(self.table) == 1:
            return self._only_scorer()
        if recommendation is None:
            return self._too_few_in_common()
        if recommendation.recommended is None:
            return self._only_chance(recommendation)
        common = self.study.common
        standings = {measure: self.standings[measure] for measure in common}
        measure = recommendation.recommended
        others = about_the_others(self.names, recommendation, standings, -self.table.loc[common, "mean_loss"])
        last = [self._scope(measure)]
        if recommendation.status != "settled":
            last.append(self._what_would_settle_it(recommendation, measure))
        return [self._what_to_use(recommendation, measure), *others[: MOST_SENTENCES - 1 - len(last)], *last]

    def _only_scorer(self) -> list[Markup]:
        row = self.table.iloc[0]
        value = say(
            "{measure} is the only {noun}: its mean {criterion} over {these} is {value:.3f} "
            "({level} interval {low:.3f} to {high:.3f}).",
            measure=self.names.in_full(self.table.index[0]),
            noun=self.study.noun,
            criterion=self.criterion,
            these=self.these,
            value=row["mean_value"],
            level=percent(self.study.settings["confidence"]),
            low=row["mean_low"],
            high=row["mean_high"],
        )
        beats = "beats" if self.study.facts["beats_chance"] else "is not shown to beat"
        return [value, say("It {beats} chance.", beats=beats)]

    def _too_few_in_common(self) -> list[Markup]:
        study = self.study
        subject = say("Only {}", self.names.name(study.common[0])) if study.common else f"No {study.noun}"
        return [
            say(
                "{subject} is in every {dataset}, so no {noun} can be recommended.",
                subject=subject,
                dataset=study.words.one,
                noun=study.noun,
            ),
            say("If one {noun} goes by several names, give its columns the same name.", noun=study.noun),
        ]

    def _only_chance(self, recommendation: Recommendation) -> list[Markup]:
        return [
            say("No {noun} is shown to beat chance, so none is recommended.", noun=self.study.noun),
            say(
                "{measure} has the highest mean {criterion}, {value:.3f}, but luck alone could give that.",
                measure=self.names.name(recommendation.leader),
                criterion=self.criterion,
                value=self.table.at[recommendation.leader, "mean_value"],
            ),
        ]

    def _what_to_use(self, recommendation: Recommendation, measure: str) -> Markup:
        certainty = possible_loss(recommendation)
        simpler = Markup()
        if recommendation.counts_only:
            simpler = say("; if you have only counts, use {}", self.names.name(recommendation.counts_only))
        return say(
            "{use} {measure}: its mean {criterion} is {value:.3f}, "
            "{certainty} ({level} confidence){simpler}.",
            use="With the directions as they stand, use" if self._has_doubtful_direction() else "Use",
            measure=self.names.in_full(measure),
            criterion=self.criterion,
            value=self.table.at[measure, "mean_value"],
            certainty=certainty,
            level=percent(1 - self.study.settings["alpha"]),
            simpler=simpler,
        )

    def _has_doubtful_direction(self) -> bool:
        """Whether one of the user's own scores would pass the best mean AUROC if it were reversed."""
        if "auroc" not in self.study.facts["criteria"]:
            return False
        table = self.study.standings("auroc")
        is_own = [self.study.facts["measures"][measure]["kind"] == "column" for measure in table.index]
        is_below_chance = table["mean_high"] < 0.5
        would_lead = 1 - table["mean_value"] > table["mean_value"].max()
        return bool((is_below_chance & would_lead & np.array(is_own)).any())

    def _scope(self, measure: str) -> Markup:
        parts = self.study.facts["parts"]
        if self.table["datasets"].max() == 1:
            return say("This holds for {these}; it takes more to say how it carries over.", these=self.these)
        if parts:
            against = ", each against the rest" if parts["classes"] else ""
            where = self._where_they_differ(measure)
            return say("This holds for the mean over {}{}; {}.", self.these, against, where)
        exception = Markup()
        if reversals := self.reversals(measure):
            exception = say(", but not in {}", first_few(map(self.dataset, reversals), 2))
        return say(
            "This holds for the mean over {these}{exception}; {new}.",
            these=self.these,
            exception=exception,
            new=self._on_new_data(measure),
        )

    def reversals(self, measure: str) -> list[str]:
        """The data sets in which a measure is on no shortlist and loses more than the margin, worst first."""
        own = self.study.by_dataset[self.study.by_dataset["measure"] == measure]
        margin = self.recommendation.margin if self.recommendation else 0
        beaten = own[(own["shortlist"] == 0) & (own["loss"] > margin)]
        return beaten.sort_values("loss", ascending=False, kind="stable")["dataset"].tolist()

    def _on_new_data(self, measure: str) -> Markup:
        group = self.table.loc[self.study.common, "top_group_new"]
        if group.isna().all():
            return say("it takes at least {} to say how it carries over to new ones", FEWEST)
        possible = group.index[group.fillna(False).astype(bool)].tolist()
        if possible == [measure]:
            return say("it is also shown to be the best on new ones like them")
        if len(possible) == len(group):
            return say("on new ones like them, no {} is shown to be behind", self.study.noun)
        if len(possible) <= _MOST_NAMED:
            either = Markup(" or ").join(map(self.names.name, possible))
            return say("on new ones like them, the best is {}", either)
        return say("on new ones like them, {:,} of the {:,} could be the best", len(possible), len(group))

    def _where_they_differ(self, measure: str) -> Markup:
        """Against the best of the others, by each part's own interval."""
        rival = next(other for other in self.study.common if other != measure)
        rows = self.study.between(measure, rival)
        sides = {"ahead of": rows.index[rows["low"] > 0], "behind": rows.index[rows["high"] < 0]}
        clauses = [
            say(
                "{side} {rival} in {parts}",
                side=side,
                rival=self.names.name(rival),
                parts=first_few(map(self.dataset, parts), _MOST_NAMED),
            )
            for side, parts in sides.items()
            if len(parts)
        ]
        if not clauses:
            rival_name = self.names.name(rival)
            return say("no single {} shows a difference from {}", self.study.words.one, rival_name)
        return say("one by one, it is {}", Markup(", and ").join(clauses))

    def _what_would_settle_it(self, recommendation: Recommendation, measure: str) -> Markup:
        """Standard errors shrink with the root of the amount of data, if the differences stay as they are."""
        study = self.study
        pairs = study.against(measure).reindex(study.common).drop(index=measure)
        room = recommendation.margin + pairs["difference"]
        if not (room > 0).all():
            return say("To settle it, compare all {}s on the same rows in one run.", study.noun)
        level = level_of_one_test(study.settings["alpha"], len(study.common))
        reach = special.stdtrit(pairs["here_df"], 1 - level) * pairs["here_standard_error"]
        factor = ((reach / room) ** 2).max()
        return say(
            "It would take about {factor:,g} times as much data, with new {new}, "
            "to bring the possible loss under {margin:g}.",
            factor=max(float(f"{factor:.2g}"), 1.1),
            new="cases" if study.noun == "scorer" else "words",
            margin=recommendation.margin,
        )
