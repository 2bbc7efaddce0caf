"""Which measures are the same, in sentences: identical rankings, bundles, and the classes of the tree."""

from collections.abc import Iterator

from markupsafe import Markup

from rocequiv._base.text import counted
from rocequiv.report.overview import Overview
from rocequiv.report.wording import Finding, code, gathered, say, verb


def sameness(run: Overview) -> list[Finding]:
    return gathered({"Not told apart": _classes(run), "Bundles": _bundles(run), "Identical": _identical(run)})


def _classes(run: Overview) -> Iterator[Markup]:
    total = counted(len(run.names), run.noun)
    test = code(run.leading)
    rejected = run.pairs[run.leading]["rejected"].to_numpy()
    if len(run.classes) == len(run.names):
        yield say("Under the test {test}, each of the {total} is a class of its own.", test=test, total=total)
    else:
        classes = counted(len(run.classes), "equivalence class", "equivalence classes")
        yield say(
            "Under the test {test}, the {total} form {classes}.", test=test, total=total, classes=classes
        )
        if inside := int((rejected & run.same_class).sum()):
            yield say("{} inside a class {} rejected.", counted(inside, "pair"), verb(inside, "is", "are"))
        else:
            yield say("No pair inside a class is rejected, which does not prove that the curves are equal.")
    if across := int((~rejected & ~run.same_class).sum()):
        yield say(
            "{noun}s in different classes need not differ: {pairs} across classes {are} not rejected.",
            noun=run.noun.capitalize(),
            pairs=counted(across, "pair"),
            are=verb(across, "is", "are"),
        )


def _bundles(run: Overview) -> Iterator[Markup]:
    margin = f"{run.settings['margin']:g}"
    if len(run.bundles) == len(run.names):
        yield say("Each curve stands alone: the area between any two is above the margin of {}.", margin)
        return
    yield say(
        'The {total} form <a href="#bundles">{bundles}</a>. '
        "Within a bundle, the observed area between any two curves is at most {margin}.",
        total=counted(len(run.names), run.noun),
        bundles=counted(len(run.bundles), "bundle"),
        margin=margin,
    )


def _identical(run: Overview) -> Iterator[Markup]:
    sets = run.identical
    if len(sets) == 1:
        names = run.terms.names(sets[0], len(sets[0]))
        yield say("{} rank the {}s identically, so one of them is enough here.", names, run.item)
    elif sets:
        yield say(
            'There are <a href="#identical">{count:,} sets</a> of {noun}s that rank the {item}s identically, '
            "so one of each set is enough here.",
            count=len(sets),
            noun=run.noun,
            item=run.item,
        )
