"""A study's answer in sentences, for the console and the top of its page."""

from collections.abc import Iterable, Iterator

from markupsafe import Markup

from rocequiv._base.text import counted
from rocequiv.choice.criteria import title
from rocequiv.report.study.cautions import some, study_cautions
from rocequiv.report.terms import anchor
from rocequiv.report.wording import Finding, code, name, plain, say, verb
from rocequiv.study.pooling import FEWEST
from rocequiv.study.results import Study


class StudyAdvice:
    def __init__(self, study: Study) -> None:
        self.study, self.criterion, self.standings = study, title(study.criterion), study.standings()

    def name(self, measure: str) -> Markup:
        return say(
            '<a class="name" href="#{}"><bdi>{}</bdi></a>', anchor(measure), self.study.titles[measure]
        )

    def names(self, measures: Iterable[str]) -> Markup:
        return some([self.name(measure) for measure in measures])

    def paragraphs(self) -> list[list[Markup]]:
        if self.study.recommended is None:
            return [[self._why_none(), *self._apart()]]
        best = self.study.recommended
        parts = self._choice(best), self._worth(), self._others(best), self._criteria(best), self._apart()
        return [said for part in parts if (said := list(part))]

    def sentences(self) -> list[str]:
        return [plain(sentence) for part in self.paragraphs() for sentence in part]

    def _why_none(self) -> Markup:
        study = self.study
        if not study.common:
            return say("No {noun} is in every data set, so none can be recommended.", noun=study.noun)
        if len(study.common) == 1:
            return say(
                "Only {measure} is in every data set, so no {noun} can be recommended.",
                measure=self.name(study.common[0]),
                noun=study.noun,
            )
        return say("No {noun} is shown to beat chance, so none can be recommended.", noun=study.noun)

    def _choice(self, best: str) -> Iterator[Markup]:
        study, row = self.study, self.standings.loc[best]
        losses = study.by_dataset[study.by_dataset["measure"] == best].set_index("dataset")["loss"]
        yield say(
            "Use {}{}: of the {} that every data set has, it loses least against each analysis's best, "
            "{:.3f} of {} on average over {}.",
            self.name(best),
            "" if study.titles[best] == best else say(" ({})", code(best)),
            *(counted(len(study.common), study.noun), row["mean_loss"], self.criterion),
            counted(len(losses), "data set"),
        )
        if len(losses) > 1 and losses.max() > 0:
            yield say("It loses most in {}, {:.3f}.", name(losses.idxmax()), losses.max())

    def _worth(self) -> Iterator[Markup]:
        held, noun = self.study.held_out, self.study.noun
        if held.empty:
            yield say("One data set cannot show what this advice is worth on another.")
            return
        same = int((held["measure"] == self.study.recommended).sum())
        yield say(
            "On an unseen data set, expect to lose about {:.3f}: that is "
            "the mean loss of the {} chosen on all "
            "data sets but one, taken on that one. It was as much as "
            "{:.3f}, and the choice was the same in {} "
            "of {} cases.",
            *(held["loss"].mean(), noun, held["loss"].max(), same, len(held)),
        )

    def _others(self, best: str) -> Iterator[Markup]:
        study = self.study
        pairs = study.against(best).reindex(study.common[1:]).dropna(subset="difference")
        if pairs.empty:
            return
        if pairs["p_value"].isna().all():
            yield say(
                "There are no p-values: fewer than {} data sets cannot show how a difference varies between "
                "data sets, and analyses of one data set are no separate evidence.",
                FEWEST,
            )
            return
        worse = (pairs["p_holm"] <= study.settings["alpha"]) & (pairs["difference"] > 0)
        level = f"level {study.settings['alpha']:g}, Holm-adjusted"
        if not worse.any():
            yield say("No other {} is shown to be worse across data sets ({}).", study.noun, level)
            yield say(
                "The next best {} {}.", verb(min(len(pairs), 3), "is", "are"), self.names(pairs.index[:3])
            )
            return
        yield say(
            "Across data sets, {:,} of the {:,} others {} shown to be worse ({}).",
            *(worse.sum(), len(pairs), verb(worse.sum(), "is", "are"), level),
        )
        if rest := pairs.index[~worse].tolist():
            yield say("{} {} not.", self.names(rest), verb(len(rest), "is", "are"))

    def _criteria(self, best: str) -> Iterator[Markup]:
        for criterion in self.study.facts["criteria"][1:]:
            table = self.study.standings(criterion)
            losses = table.loc[table["everywhere"], "mean_loss"]
            if best in losses and losses[best] - losses.iloc[0] > self.study.settings["margin"]:
                yield say(
                    "By {}, {} loses least, {:.3f}, and {} loses {:.3f}.",
                    *(
                        title(criterion),
                        self.name(losses.index[0]),
                        losses.iloc[0],
                        self.name(best),
                        losses[best],
                    ),
                )

    def _apart(self) -> Iterator[Markup]:
        if apart := self.standings.index[~self.standings["everywhere"]].tolist():
            yield say("Not in every data set, and so listed apart: {}.", self.names(apart))

    def cautions(self) -> list[Finding]:
        return study_cautions(self.study)
