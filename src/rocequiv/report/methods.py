"""The methods paragraph, from the run's own settings, and the works that it cites."""

from collections.abc import Iterator
from itertools import chain

from rocequiv._base.text import percent
from rocequiv.choice.criteria import title
from rocequiv.equivalence.registry import TESTS
from rocequiv.report.materials import describe_data
from rocequiv.report.overview import Overview
from rocequiv.report.references import TALK, cited_in
from rocequiv.report.wording import LEARNERS, SELECTIONS, joined, plain

_ADJUSTED = {
    "none": "without adjustment for multiple testing",
    "holm": "after Holm's adjustment over all pairs (Holm 1979)",
    "bh": "after adjustment for the false discovery rate over all pairs (Benjamini and Hochberg 1995)",
}


def methods(run: Overview, version: str | None) -> tuple[str, list[str]]:
    """Paragraphs of plain text with an empty line between them, and their references."""
    paragraphs = (
        describe_data(run, version),
        chain(_intervals(run), _ranks(run)),
        chain(_tests(run), _classes(run)),
        _combination(run),
    )
    text = "\n\n".join(filter(None, map(" ".join, paragraphs)))
    return text, cited_in(text)


def _intervals(run: Overview) -> Iterator[str]:
    described = run.results.dependence
    yield (
        f"Areas under the ROC curve (AUROC) have {percent(run.settings['confidence'])} intervals from "
        "DeLong's variance (DeLong et al. 1988)."
    )
    if not (ways := described["ways"]):
        yield f"The {run.item}s were taken as independent."
        return
    shared = " or ".join(
        f"{run.terms.way(way)} ({entry['units']:,} different)" for way, entry in ways.items()
    )
    source = "; Cameron et al. 2011" * (len(ways) > 1)
    yield (
        f"{run.item.capitalize()}s that share their {shared} were taken as dependent: variances and "
        f"covariances were cluster-robust (Obuchowski 1997{source}), p-values and intervals were referred to "
        f"Student's t with {described['df']:.1f} degrees of freedom, and resamples drew whole units"
        f"{' (Owen 2007)' * (len(ways) > 1)}."
    )
    if "antoch" in run.tests:
        yield "The test antoch alone makes no such allowance."
    if "venkatraman" in run.tests and len(ways) > 1:
        yield f"The test venkatraman allows for the {run.terms.way(described['leading'])} only."


def _ranks(run: Overview) -> Iterator[str]:
    first, *others = map(title, run.results.criteria)
    yield (
        f"The {run.noun}s were ranked by "
        f"{first}{f', and also by {plain(joined(others))}' if others else ''}. "
        f"Intervals for the ranks, and the shortlist that holds the best {run.noun} with "
        f"{percent(run.settings['confidence'])} confidence, come from simultaneous intervals for each "
        f"{run.noun}'s differences from all others (Mogstad et al. 2024)."
    )
    if columns := list(run.results.breakdown["by"].unique()):
        yield f"The ranking was repeated within the levels of {plain(joined(columns))}."


def _tests(run: Overview) -> Iterator[str]:
    options = run.results.test_options
    values = vars(options) | {"trim": percent(options.trim)}
    described = {test: f"{test}, {TESTS[test].description.format(**values)}" for test in run.tests}
    yield f"Each pair was tested with {described[run.leading]}."
    if others := [described[test] for test in run.tests[1:]]:
        yield f"We also ran {'; '.join(others[:-1])}{'; and ' * (len(others) > 1)}{others[-1]}."
    if quadratic := [test for test in run.tests if TESTS[test].null == "quadratic"]:
        kept = "all" if options.eigenvalues is None else f"at most the {options.eigenvalues} largest"
        how = "evaluated by numerical inversion (Rice 1980)"
        if options.null_distribution == "montecarlo":
            how = f"simulated with {options.draws:,} draws"
        yield (
            f"For {plain(joined(quadratic))}, the asymptotic null distribution, a weighted sum of "
            f"chi-squared variables with {kept} eigenvalues as weights, was {how}."
        )


def _classes(run: Overview) -> Iterator[str]:
    settings, options = run.settings, run.results.test_options
    yield (
        f"Following the talk ({TALK}), the {run.noun}s were clustered on 1 − p. We used the p-values of "
        f"{run.leading} and {settings['clustering']['linkage']} linkage, and cut the tree into classes at "
        f"level {settings['alpha']:g}, {_ADJUSTED[run.adjust]}. Since failure to reject does not show "
        f"equivalence, we called two curves equivalent only if the {percent(options.confidence)} upper "
        f"bound on the area between them, from {options.resamples:,} bootstrap resamples (seed "
        f"{options.seed}), was below {settings['margin']:g}. Bundles are the clusters, by complete linkage, "
        "within which no observed area between two curves exceeds that margin."
    )
    own = dict.fromkeys(choice for test in run.tests for choice in TESTS[test].own_choices)
    listed = "; ".join([*own, "the linkage and the cut"])
    yield f"These choices are rocequiv's own, not the talk's: {listed}; and the equivalence bound."


def _combination(run: Overview) -> Iterator[str]:
    if run.results.combined is None:
        return
    from rocequiv.combine import CombineOptions
    from rocequiv.combine.folds import assign_folds, describe_folds

    options = CombineOptions(**run.settings["combine"])
    model = run.results.combined.set_index("model").loc["combined"]
    size = f"{options.hidden_units} hidden units, " * (model["learner"] == "network")
    scale = "normal scores" if options.transform == "normal" else "ranks"
    yield (
        f"{run.noun.capitalize()}s ({SELECTIONS[model['selection']]}) were turned into {scale} and combined "
        f"by {LEARNERS[model['learner']]} ({size}L2 penalty {options.penalty:g}; compare Pecina and "
        "Schlesinger 2006). "
        f"The combination was evaluated by cross-validation, with the "
        f"clustering and every choice of {run.noun}s made inside the training folds."
    )
    labels, units = run.results.labels, run.results.units
    yield describe_folds(assign_folds(labels, options.folds, run.settings["seed"], dependence=units), units)
