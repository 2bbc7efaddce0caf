"""A study's answer in sentences, for the console and the top of its page."""

from collections.abc import Iterable, Iterator

from markupsafe import Markup

from rocequiv._base.text import counted
from rocequiv.choice.criteria import title
from rocequiv.report.terms import anchor
from rocequiv.report.wording import Finding, code, gathered, joined, name, plain, say, verb
from rocequiv.roc.units import FEW_DEGREES
from rocequiv.study.pooling import FEWEST
from rocequiv.study.results import Study

_MOST_LISTED = 5


class StudyAdvice:
    def __init__(self, study: Study) -> None:
        self.study, self.criterion, self.standings = study, title(study.criterion), study.standings()

    def name(self, measure: str) -> Markup:
        return say(
            '<a class="name" href="#{}"><bdi>{}</bdi></a>', anchor(measure), self.study.titles[measure]
        )

    def names(self, measures: Iterable[str]) -> Markup:
        return _some([self.name(measure) for measure in measures])

    def paragraphs(self) -> list[list[Markup]]:
        if self.study.recommended is None:
            return [[say("No {} is in every data set, so none can be recommended.", self.study.noun)]]
        best = self.study.recommended
        parts = self._choice(best), self._worth(), self._others(best), self._criteria(best), self._apart()
        return [said for part in parts if (said := list(part))]

    def sentences(self) -> list[str]:
        """With the warnings, as plain text."""
        said = [*self.paragraphs(), *(finding.sentences for finding in self.cautions())]
        return [plain(sentence) for part in said for sentence in part]

    def _choice(self, best: str) -> Iterator[Markup]:
        study, row = self.study, self.standings.loc[best]
        losses = study.by_dataset[study.by_dataset["measure"] == best].set_index("dataset")["loss"]
        is_chance = study.criterion == "auroc" and row["mean_value"] <= 0.5
        yield say(
            "{} {}{}: of the {} that every data set has, it loses least against each analysis's best, "
            "{:.3f} of {} on average over {}.",
            "None beats chance on average. The least bad is" if is_chance else "Use",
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
        facts = self.study.facts
        warned = dict.fromkeys(
            (each["dataset"], text) for each in facts["analyses"] for text in each["warnings"]
        )
        left_out = [
            say("{} is left out: {}", name(each["name"]), each["reason"]) for each in facts["left_out"]
        ]
        parts = {
            "Shared data": self._overlap(),
            "Left out": _first(left_out),
            "Units": [*self._few_units(), *_first([say("{}", note) for note in facts["notes"]])],
            "The input": _first([say("{}: {}", name(dataset), text) for dataset, text in warned]),
        }
        return gathered(parts)

    def _overlap(self) -> Iterator[Markup]:
        if shared := self.study.overlapping:
            yield say(
                "{} come from the same file. Pooling takes data sets as "
                "independent; if these share rows, words "
                "or subjects, its p-values are only an illustration.",
                _some(list(map(name, shared))),
            )

    def _few_units(self) -> Iterator[Markup]:
        analyses = self.study.facts["analyses"]
        if few := list(
            dict.fromkeys(each["dataset"] for each in analyses if (each["df"] or FEW_DEGREES) < FEW_DEGREES)
        ):
            yield say(
                "In {}, a few units hold many of the rows, so shortlists "
                "there are long. Narrow the rows with {}.",
                *(_some(list(map(name, few))), code("input.where")),
            )


def _some(parts: list[Markup]) -> Markup:
    rest = len(parts) - _MOST_LISTED
    return joined(parts if rest < 2 else [*parts[:_MOST_LISTED], f"{rest:,} more"])


def _first(sentences: list[Markup]) -> list[Markup]:
    rest = len(sentences) - _MOST_LISTED
    return sentences if rest < 1 else [*sentences[:_MOST_LISTED], say("study.json lists {:,} more.", rest)]
