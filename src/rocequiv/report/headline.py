"""The answer to "what should I use?", in sentences for the console and the top of the page."""

from collections.abc import Iterator

from markupsafe import Markup

from rocequiv._base.text import counted, percent, rounded_up
from rocequiv.choice.criteria import list_length, title
from rocequiv.report.advice import Advice, Upset
from rocequiv.report.terms import Terms
from rocequiv.report.wording import code, joined, plain, say, verb
from rocequiv.results import Results
from rocequiv.results.cautions import best_if_reversed
from rocequiv.results.naming import rule_text


def sentences(results: Results) -> list[str]:
    """What to use, what else is as good, what one can lose, and where that does not hold; as plain text."""
    return [plain(sentence) for part in Headline(results).parts().values() for sentence in part]


class Headline:
    def __init__(self, results: Results) -> None:
        self.results, self.advice, self.terms = results, Advice(results), Terms(results)
        self.confidence = percent(results.settings["confidence"])
        self.criterion = title(self.advice.criterion)
        self.leader = self.terms.name(self.advice.leader)
        ways = results.dependence["ways"]
        self.units = "words" if self.terms.are_words(ways) else f"values of {plain(joined(ways or ['']))}"

    def parts(self) -> dict[str, list[Markup]]:
        """Paragraphs by topic, in the order in which they are read."""
        parts = {
            "choice": self._choice(),
            "others": self._others(),
            "use": self._top_of_the_list() if self.terms.about_words else self._cut_off(),
            "criteria": self._criteria(),
            "levels": self._levels(),
            "dependence": self._dependence(),
        }
        return {topic: said for topic, part in parts.items() if (said := list(part))}

    def _choice(self) -> Iterator[Markup]:
        advice, terms = self.advice, self.terms
        row, total = advice.table.iloc[0], counted(len(advice.table), terms.noun)
        value = f"{row['value']:.3f} ({self.confidence} interval {row['low']:.3f} to {row['high']:.3f})"
        leader, chance = terms.in_full(advice.leader), f"{advice.chance(advice.criterion):.3g}"
        if len(advice.table) == 1:
            yield say("{} is the only {}: its {} is {}.", leader, terms.noun, self.criterion, value)
            shown = "beats" if advice.beats_chance else "is not shown to beat"
            yield say("It {} chance, which gives {}.", shown, chance)
        elif advice.cannot_tell:
            yield from self._cannot_tell()
            yield say("{} leads here: its {} is {}.", leader, self.criterion, value)
        elif not advice.beats_chance:
            yield say("No {} is shown to beat chance ({}), so none can be recommended.", terms.noun, chance)
            yield say("{} has the highest {}, {}.", leader, self.criterion, value)
        else:
            yield say(
                "{} {}{}: {} {} of the {}, {}.",
                "With the directions as they stand, use" if best_if_reversed(self.results) else "Use",
                leader,
                "" if terms.about_words else say(" to find {}", terms.target),
                "it shares the highest" if (advice.table["rank"] == 1).sum() > 1 else "it has the highest",
                *(self.criterion, total, value),
            )
            loss = row["behind_at_most"]
            if loss > 0:
                yield say(
                    "With {} confidence you lose at most {} of {} against whichever is truly the best.",
                    *(self.confidence, rounded_up(loss), self.criterion),
                )

    def _cannot_tell(self) -> Iterator[Markup]:
        advice, noun = self.advice, self.terms.noun
        yield say(
            "These data cannot tell which {} is best on other {}: {} of the {} could be.",
            noun,
            self.units,
            verb(len(advice.table) - 1, "either", "any")
            if len(advice.shortlist) == len(advice.table)
            else f"any of {len(advice.shortlist):,}",
            len(advice.table),
        )

    def _others(self) -> Iterator[Markup]:
        advice, terms = self.advice, self.terms
        if same := advice.identical:
            yield say(
                "{} {} identical here: {} the {}s exactly as {} does.",
                terms.names(same),
                verb(len(same), "is", "are"),
                verb(len(same), "it ranks", "they rank"),
                *(terms.item, self.leader),
            )
        if advice.cannot_tell:
            yield say(
                "For these very {} only, with the {}s taken as independent, the shortlist is {}.",
                *(self.units, terms.item, terms.names(advice.for_these_units(advice.criterion))),
            )
        elif advice.beats_chance and len(advice.table) > 1:
            yield from self._shortlist([name for name in advice.shortlist[1:] if name not in same])

    def _shortlist(self, others: list[str]) -> Iterator[Markup]:
        advice, terms = self.advice, self.terms
        good = [name for name in others if name in advice.as_good(advice.criterion)]
        undecided, behind = [name for name in others if name not in good], advice.table["behind_at_most"]
        if good:
            yield say(
                "{} {} as good, {}at most {} behind the best.",
                *(terms.names(good), verb(len(good), "is", "are"), verb(len(good), "", "each ")),
                rounded_up(behind[good].max()),
            )
        if undecided:
            yield say(
                "{} {} not shown to be worse, but could be as much as {} behind.",
                *(terms.names(undecided, 3), verb(len(undecided), "is", "are")),
                rounded_up(behind[undecided].max()),
            )
        if worse := len(advice.table) - len(advice.shortlist):
            which = f"other {worse:,} {terms.noun}s are" if worse > 1 else f"other {terms.noun} is"
            yield say("The {} shown not to be the best.", which)
        elif others:
            yield say(
                "So no {} is ruled out{}.",
                terms.noun,
                f"; it would take more {terms.item}s to tell them apart" if undecided else "",
            )

    def _top_of_the_list(self) -> Iterator[Markup]:
        table, labels = self.results.n_best, self.results.labels
        lists = table[(table["measure"] == self.advice.leader) & (table["n"] <= len(labels) / 4)]
        if len(lists):
            shortest = lists.loc[lists["n"].idxmin()]
            yield say(
                "Of its {:,} best candidates {:.0%} are positive, against {:.0%} of all.",
                *(shortest["n"], shortest["precision"], labels.mean()),
            )

    def _cut_off(self) -> Iterator[Markup]:
        points = self.results.operating_points.set_index(["measure", "point"])
        point = points.loc[self.advice.leader, "youden"]
        if self.advice.beats_chance:
            yield say(
                "The cut-off “{}” gives {} a sensitivity of {:.0%} and a specificity of {:.0%}. It was "
                "chosen on these cases, by Youden's index, so expect less on new ones.",
                *(rule_text(point, exact=True), self.leader, point["tpr"], point["spc"]),
            )

    def _criteria(self) -> Iterator[Markup]:
        advice, terms = self.advice, self.terms
        if not advice.disagreements:
            return
        clauses = [
            say(
                "by {}, {} leads with {:.3f} and {} has {}",
                *(
                    title(upset.criterion),
                    terms.name(upset.rival),
                    upset.rivals,
                    self.leader,
                    self._own(upset),
                ),
            )
            for upset in advice.disagreements
        ]
        scope = f" on these very {self.units}" if advice.cannot_tell else ""
        yield say("The criteria disagree{}: {}.", scope, Markup("; ").join(clauses))
        if shared := advice.on_every_shortlist:
            subject = terms.names(shared, 3), verb(len(shared), "is", "are")
            yield say("{} {} on the shortlist by every criterion.", *subject)
        else:
            yield say(
                "No {} is on every shortlist, so put the criterion that fits your use first in {}.",
                *(terms.noun, code("criteria")),
            )

    def _own(self, upset: Upset) -> str:
        length = list_length(upset.criterion)
        return f"no positive in its top {length:,}" if length and not upset.own else f"{upset.own:.3f}"

    def _levels(self) -> Iterator[Markup]:
        if not (reversals := self.advice.reversals):
            return
        first, more = reversals[0], len(reversals) - 1
        yield say(
            "The order is reversed where <bdi>{}</bdi> is <bdi>{}</bdi> ({}): the {} of {} is {:.3f} there, "
            "and that of {} is {:.3f}.",
            *(first.by, first.level, counted(first.rows, self.terms.item), self.criterion),
            *(self.leader, first.own, self.terms.name(first.rival), first.rivals),
        )
        if more:
            yield say(
                "It is also beaten in {:,} more of the {:,} subsets examined.", more, len(self.advice.levels)
            )

    def _dependence(self) -> Iterator[Markup]:
        described, terms = self.results.dependence, self.terms
        if not described["ways"]:
            scope = ", so the intervals hold for these very words only" if terms.about_words else ""
            ignored = described["setting"] == "none" or described["dropped"]
            yield say("The {}s are taken as independent{}.", terms.item, scope if ignored else "")
            return
        effect = self.results.criteria[self.advice.criterion]["design_effect"]
        yield say(
            "The intervals allow for {}s that share their {}, which leaves {:.1f} degrees of freedom{}.",
            terms.item,
            " or ".join(map(terms.way, described["ways"])),
            described["df"],
            f"; the typical design effect (the factor by which a difference's variance grows) is {effect:.1f}"
            if len(self.advice.table) > 1
            else "",
        )
