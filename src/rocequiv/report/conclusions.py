"""What the run found, in sentences."""

from collections.abc import Iterator

import pandas as pd
from markupsafe import Markup

from rocequiv.equivalence.registry import TESTS
from rocequiv.report.cautions import cautions
from rocequiv.report.overview import Overview
from rocequiv.report.wording import (
    LEARNERS,
    SELECTIONS,
    Finding,
    apart,
    gathered,
    level,
    name,
    names,
    plain,
    say,
    verb,
)
from rocequiv.results import Results
from rocequiv.wording import counted, percent


def findings(results: Results) -> list[str]:
    """The report's findings and then its warnings, as plain sentences."""
    run = Overview(results)
    return [plain(sentence) for part in (*conclusions(run), *cautions(run)) for sentence in part.sentences]


def conclusions(run: Overview) -> list[Finding]:
    parts = {
        "The best": _best(run),
        "Against the best": _peers(run),
        "The top of the list": _top(run),
        "Classes": _classes(run),
        "Identical rankings": _identical(run),
        "Combining": _combining(run),
    }
    return gathered(parts)


def interchangeable(run: Overview) -> list[str]:
    """The measures that are shown to be within the margin of the best, and not rejected against it."""
    others = run.against_best()
    return others.index[others["equivalent"] & ~others["rejected"]].tolist()


def _best(run: Overview) -> Iterator[Markup]:
    measures = run.results.measures
    row = measures.iloc[0]
    yield say(
        "{} has the highest area under the ROC curve (AUROC) of the {}: {:.3f}, with a {} interval of "
        "{:.3f} to {:.3f}, where chance gives 0.5.",
        name(run.best),
        counted(len(measures), run.noun),
        row["auroc"],
        percent(run.settings["confidence"]),
        row["auroc_low"],
        row["auroc_high"],
    )
    if tied := measures.index[measures["auroc"] == row["auroc"]].tolist()[1:]:
        yield say("{} {} exactly the same AUROC.", names(tied), verb(len(tied), "has", "have"))
    yield say("The best was picked on these same data, which flatters its lead and the p-values against it.")


def _peers(run: Overview) -> Iterator[Markup]:
    others = run.against_best()
    rejected, equivalent = others["rejected"], others["equivalent"]
    kept, close = others.index[~rejected].tolist(), others.index[rejected & equivalent].tolist()
    undecided = others.index[~rejected & ~equivalent].tolist()
    test = say(
        "{} ({}{})",
        name(run.leading),
        "areas only; " * (TESTS[run.leading].compares == "areas"),
        level(run.settings),
    )
    margin = f"the margin of {run.settings['margin']:g} in the area between the curves"
    if not kept:
        subject = name(others.index[0]) if len(others) == 1 else f"Every other {run.noun}"
        yield say("{} differs detectably from the best by the test {}.", subject, test)
    else:
        yield say(
            "By the test {}, {} cannot be told from the best: {}.",
            test,
            counted(len(kept), run.noun),
            names(kept),
        )
        if not undecided:
            subject = verb(len(kept), "It is", "They are")
            yield say("{} also shown to be equivalent to the best, within {}.", subject, margin)
        else:
            which = verb(len(kept), "it is", "they are")
            if len(undecided) < len(kept):
                which = say("{} {}", names(undecided), verb(len(undecided), "is", "are"))
            yield say(
                "Not rejected is not equivalent: {} not shown to lie within {}, and so undecided.",
                which,
                margin,
            )
    if close:
        yield say(
            "{} {} detectably, yet {} equivalent to the best within {}.",
            names(close),
            verb(len(close), "differs", "differ"),
            verb(len(close), "is", "are"),
            "that margin" if kept else margin,
        )


def _top(run: Overview) -> Iterator[Markup]:
    yield _leader(run, "average precision", run.results.measures["average_precision"])
    if run.list_precision:
        length, precision = run.list_precision
        yield _leader(run, f"precision among the top {counted(length, run.item)}", precision)
    yield say(
        "Differences in precision are not tested; a random order would give about {:.3f}.",
        run.results.labels.mean(),
    )


def _leader(run: Overview, quantity: str, values: pd.Series) -> Markup:
    leader = run.best if values[run.best] == values.max() else values.idxmax()
    top, own = f"{values[leader]:.3f}", f"{values[run.best]:.3f}"
    if leader == run.best:
        return say("No {} has a higher {} than {}, at {}.", run.noun, quantity, name(leader), top)
    gap = "the same to three decimals" if own == top else own
    return say("The highest {} is {}, from {}; {} has {}.", quantity, top, name(leader), name(run.best), gap)


def _classes(run: Overview) -> Iterator[Markup]:
    rejected, classes = run.pairs[run.leading]["rejected"].to_numpy(), run.classes
    inside, across = int((rejected & run.same_class).sum()), int((~rejected & ~run.same_class).sum())
    total = counted(len(run.names), run.noun)
    if len(classes) == len(run.names):
        yield say("Each of the {} forms a class of its own under {}.", total, name(run.leading))
    else:
        yield say(
            "The {} form {} under {}; {} inside a class {} rejected, which does not prove the curves equal.",
            total,
            counted(len(classes), "equivalence class", "equivalence classes"),
            name(run.leading),
            counted(inside, "pair") if inside else "no pair",
            "are" if inside > 1 else "is",
        )
        yield say(
            "The {}: {}.",
            verb(len(classes), "representative, with the best AUROC", "representatives, best first"),
            names((members[0] for members in classes), 8),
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
            apart([names(members, 6) for members in sets], 12),
        )


def _combining(run: Overview) -> Iterator[Markup]:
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
