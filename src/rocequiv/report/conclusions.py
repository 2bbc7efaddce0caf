"""What follows the headline: which measures are the same, and whether combining them helps."""

from collections.abc import Iterator

from markupsafe import Markup

from rocequiv._base.text import counted, percent
from rocequiv.report.cautions import cautions, remarks
from rocequiv.report.headline import sentences
from rocequiv.report.overview import Overview
from rocequiv.report.wording import LEARNERS, SELECTIONS, Finding, apart, code, gathered, plain, say, verb
from rocequiv.results import Results
from rocequiv.results.cautions import cautions_of


def findings(results: Results) -> list[str]:
    """The report's findings and then its warnings, as plain sentences."""
    if len(results.measures) == 1:
        return [*sentences(results), *(caution.text for caution in cautions_of(results))]
    run = Overview(results)
    parts = (*sameness(run), Finding("", list(combining(run))), *remarks(run), *cautions(results))
    return [*sentences(results), *(plain(sentence) for part in parts for sentence in part.sentences)]


def sameness(run: Overview) -> list[Finding]:
    return gathered({"Identical": _identical(run), "Alike": _bundles(run), "Not told apart": _classes(run)})


def _bundles(run: Overview) -> Iterator[Markup]:
    margin, leader = f"{run.settings['margin']:g}", run.advice.leader
    if len(run.bundles) == len(run.names):
        yield say("No two curves are alike: the area between any two is above the margin of {}.", margin)
        return
    yield say(
        "The {} form {}, within which the area between any two curves is at most {}.",
        *(counted(len(run.names), run.noun), counted(len(run.bundles), "bundle"), margin),
    )
    own = next(members for members in run.bundles if leader in members)
    if others := [measure for measure in own if measure != leader]:
        yield say("{} shares its bundle with {}.", run.terms.name(leader), run.terms.names(others))


def _classes(run: Overview) -> Iterator[Markup]:
    rejected, classes = run.pairs[run.leading]["rejected"].to_numpy(), run.classes
    inside, across = int((rejected & run.same_class).sum()), int((~rejected & ~run.same_class).sum())
    total = counted(len(run.names), run.noun)
    if len(classes) == len(run.names):
        yield say("Each of the {} forms a class of its own under {}.", total, code(run.leading))
    else:
        yield say(
            "The {} form {} under {}; {} inside a class {} rejected, which does not prove the curves equal.",
            total,
            counted(len(classes), "equivalence class", "equivalence classes"),
            code(run.leading),
            counted(inside, "pair") if inside else "no pair",
            "are" if inside > 1 else "is",
        )
        yield say(
            "The {}: {}.",
            verb(len(classes), "representative, with the best AUROC", "representatives, best first"),
            run.terms.names((members[0] for members in classes), 8),
        )
    if across:
        yield say(
            "{}s in different classes need not differ: {} across classes {} not rejected.",
            run.noun.capitalize(),
            counted(across, "pair"),
            verb(across, "is", "are"),
        )


def _identical(run: Overview) -> Iterator[Markup]:
    if sets := run.identical:
        yield say(
            "{} of {}s {} the {}s identically, so one of {} is enough here: {}.",
            counted(len(sets), "set"),
            run.noun,
            verb(len(sets), "ranks", "each rank"),
            run.item,
            verb(len(sets), "them", "each"),
            apart([run.terms.names(members, 6) for members in sets], 6),
        )


def combining(run: Overview) -> Iterator[Markup]:
    if run.results.combined is None:
        return
    table = run.results.combined.set_index("model")
    model, single = table.loc["combined"], table.loc["best_single"]
    yield say(
        "Out of fold, combining {}s ({}) by {} reaches an AUROC of {:.3f} and an average precision of "
        "{:.3f}, against {:.3f} and {:.3f} for the best single {}.",
        run.noun,
        SELECTIONS[model["selection"]],
        LEARNERS[model["learner"]],
        *(row[column] for row in (model, single) for column in ("auroc", "average_precision")),
        run.noun,
    )
    low, high = model["auroc_gain_low"], model["auroc_gain_high"]
    outcome = "helps" if low > 0 else "does harm" if high < 0 else "is not shown to help"
    yield say(
        "Combining {}: the change in AUROC is {:+.3f} ({} interval {:+.3f} to {:+.3f}).",
        outcome,
        model["auroc_gain"],
        percent(run.settings["confidence"]),
        low,
        high,
    )
    yield say(
        "The same learner reaches {:.3f} with all {}s, "
        "and {:.3f} with as many as there are classes, picked at random.",
        table.at[f"all_{model['learner']}", "auroc"],
        run.noun,
        table.at[f"random_{model['learner']}", "auroc"],
    )
