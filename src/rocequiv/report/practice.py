"""What stands right under the headline: how to use the recommended measure, where it fails, and what next."""

from collections.abc import Iterator

import pandas as pd
from markupsafe import Markup

from rocequiv._base.text import counted, percent
from rocequiv.choice.criteria import list_length, title
from rocequiv.report.advice import Advice, Reversal
from rocequiv.report.labelling import labels_to_draw
from rocequiv.report.terms import Terms
from rocequiv.report.wording import Finding, code, command, gathered, say, verb
from rocequiv.results import Results
from rocequiv.results.naming import rule_text


def practice(advice: Advice, terms: Terms) -> list[Finding]:
    if not advice.recommendation.recommended:
        return []
    parts = {
        "In practice": _top_of_the_list(advice, terms) if terms.about_words else _cut_off(advice, terms),
        "Exceptions": [*_levels(advice, terms), *_criteria(advice, terms)],
    }
    return gathered(parts)


def next_sheet(results: Results) -> list[Finding]:
    """How to draw further rows, for a reader of the page. The page cannot know where its folder lies."""
    labels = labels_to_draw(results)
    if not labels:
        return []
    if results.summary.get("sample") and results.summary["labels"]["source"] != "gold":
        # Only the run that drew the sheet knows the whole list.
        where = "in the folder of the run that drew your sheet, with the filled sheet's path for SHEET"
        earlier_labels = " --set input.gold=SHEET"
    else:
        where = "in this results folder"
        earlier_labels = ""
    line = (
        f"rocequiv run --config provenance.json{earlier_labels} --preset annotate "
        f"--set annotation.sample={labels} -o ../more"
    )
    sentence = say(
        "To draw {labels:,} further rows to label, run this {where}:\n{line}",
        labels=labels,
        where=where,
        line=command(line),
    )
    return [Finding("More labels", [sentence])]


def _top_of_the_list(advice: Advice, terms: Terms) -> Iterator[Markup]:
    table = advice.results.n_best
    lists = table[(table["measure"] == advice.reference) & (table["n"] <= advice.size / 4)]
    if lists.empty:
        return
    shortest = lists.loc[lists["n"].idxmin()]
    yield say(
        "Of the {n:,} best candidates by {name}, {estimated}{precision:.0%} are positive, "
        "against {share:.0%} of all.",
        n=shortest["n"],
        name=terms.name(advice.reference),
        estimated="" if advice.weights is None else "an estimated ",
        precision=shortest["precision"],
        share=advice.positive_share,
    )


def _cut_off(advice: Advice, terms: Terms) -> Iterator[Markup]:
    points = advice.results.operating_points.set_index(["measure", "point"])
    point = points.loc[advice.reference, "youden"]
    yield say(
        "The cut-off “{rule}” gives {name} a sensitivity of {tpr:.0%} and a specificity of {spc:.0%} here.",
        rule=rule_text(point, exact=True),
        name=terms.name(advice.reference),
        tpr=point["tpr"],
        spc=point["spc"],
    )
    if pd.isna(point.get("corrected_tpr")):
        yield say("It was chosen on these cases, by Youden's index, so expect less on new ones.")
        return
    yield say(
        "It was chosen on these cases, so on new ones expect {tpr:.0%} ({level} interval {tpr_low:.0%} to "
        "{tpr_high:.0%}) and {spc:.0%} ({spc_low:.0%} to {spc_high:.0%}).",
        level=percent(advice.results.settings["confidence"]),
        **{key.removeprefix("corrected_"): point[key] for key in point.index if key.startswith("corrected_")},
    )


def _levels(advice: Advice, terms: Terms) -> Iterator[Markup]:
    if not advice.level_reversals:
        return
    widest, *others = advice.level_reversals
    yield say(
        "Where <bdi>{by}</bdi> is <bdi>{level}</bdi>, the {criterion} of {rival} is {rival_value:.3f}, "
        "and that of {name} is {own_value:.3f}.",
        by=widest.by,
        level=widest.level,
        criterion=title(widest.criterion),
        rival=terms.name(widest.rival),
        rival_value=widest.rival_value,
        name=terms.name(advice.reference),
        own_value=widest.own_value,
    )
    if others:
        yield say(
            'It also fails in {:,} more of <a href="#breakdown">the {}</a> of the data.',
            len(others),
            counted(len(advice.levels), "part"),
        )


def _criteria(advice: Advice, terms: Terms) -> Iterator[Markup]:
    if not advice.criteria_reversals:
        return
    for reversal in advice.criteria_reversals:
        yield say(
            "By {criterion}, {rival} leads with {rival_value:.3f}, and {name} has {own}.",
            criterion=title(reversal.criterion),
            rival=terms.name(reversal.rival),
            rival_value=reversal.rival_value,
            name=terms.name(advice.reference),
            own=_own_value(reversal),
        )
    if shared := advice.on_every_shortlist:
        are = verb(len(shared), "is", "are")
        yield say("{} {} on the shortlist by every criterion.", terms.names(shared, 3), are)
    else:
        yield say("Put the criterion that fits your use first in {}.", code("criteria"))


def _own_value(reversal: Reversal) -> str:
    length = list_length(reversal.criterion)
    if length and reversal.own_value == 0:
        return f"no positive in its top {length:,}"
    return f"{reversal.own_value:.3f}"
