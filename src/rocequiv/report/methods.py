"""The methods text, from the run's own settings, and the works that it cites."""

from collections.abc import Iterator
from itertools import chain

from rocequiv._base.text import joined, percent
from rocequiv.choice.advice import preferred
from rocequiv.choice.criteria import list_length, title
from rocequiv.choice.near_identical import LEAST_CORRELATION
from rocequiv.equivalence.registry import TESTS, why_no_weights
from rocequiv.equivalence.result import SMALL_CLASS
from rocequiv.report.combining import LEARNERS, SELECTIONS
from rocequiv.report.materials import describe_data
from rocequiv.report.overview import Overview
from rocequiv.report.references import TALK, cited_in
from rocequiv.roc.intervals import is_extreme

_ADJUSTED = {
    "none": "without adjustment for multiple testing",
    "holm": "after Holm's adjustment over all pairs (Holm 1979)",
    "bh": "after adjustment for the false discovery rate over all pairs (Benjamini and Hochberg 1995)",
}
_ALL = 10**6  # as the most items of a list: a methods text leaves none out


def methods(run: Overview, version: str | None, *, is_example: bool = False) -> tuple[str, list[str]]:
    """Paragraphs of plain text with an empty line between them, and their references."""
    paragraphs = (
        describe_data(run, version, is_example=is_example),
        chain(_intervals(run), _dependence(run), _fixed_words(run)),
        chain(_ranks(run), _recommendation(run), _breakdown(run), _cut_offs(run)),
        chain(_tests(run), tests_left_out(run), _classes(run)),
        _combination(run),
    )
    text = "\n\n".join(filter(None, map(" ".join, paragraphs)))
    return text, cited_in(text)


def _intervals(run: Overview) -> Iterator[str]:
    weighted = "" if run.advice.weights is None else ", in its weighted form"
    yield (
        f"Areas under the ROC curve (AUROC) have {percent(run.settings['confidence'])} intervals from "
        f"DeLong's variance (DeLong et al. 1988){weighted}."
    )
    criteria = list(run.advice.tables)
    smooth = [
        title(criterion) for criterion in criteria if criterion in ("average_precision", "partial_auroc")
    ]
    yield (
        f"Intervals for {joined([*smooth, 'all differences'])} come from each row's influence on the "
        "estimate (the delta method)."
    )
    if any(map(list_length, criteria)) and _has_newer_intervals(run):
        yield "Those for the precision at a list's top are Wilson intervals at the effective sample size."
    smaller_class = min(run.results.ranking(run.names[0]).effective_sizes)
    if any(is_extreme(auroc, smaller_class) for auroc in run.results.measures["auroc"]):
        yield "The interval of an AUROC close to 0 or 1 was widened to a score interval (Newcombe 2006)."


def _dependence(run: Overview) -> Iterator[str]:
    dependence = run.results.dependence
    grouping = dependence["ways"]
    if not grouping:
        yield f"The {run.item}s were taken as independent."
        if run.results.units.uses_student:
            yield (
                "Because of the unequal weights, p-values and intervals were referred to Student's t with "
                f"{run.results.units.df:.1f} degrees of freedom."
            )
        return
    bootstrap = " (Owen 2007)" if len(grouping) > 1 else ""
    shared = " or ".join(map(run.terms.unit, grouping))
    sources = "Obuchowski 1997; Cameron et al. 2011" if len(grouping) > 1 else "Obuchowski 1997"
    yield (
        f"{run.item.capitalize()}s that share their {shared} were taken as dependent. Variances and "
        f"covariances were cluster-robust ({sources}), p-values and intervals were referred to Student's t "
        f"with {dependence['df']:.1f} degrees of freedom, "
        f"and resamples kept such {run.item}s together{bootstrap}."
    )
    if len(grouping) > 1 and _has_newer_intervals(run):
        yield "The bootstrap's deviations were scaled to the two-way cluster-robust variance."
    for column, described in grouping.items():
        if not described.get("fixed"):
            yield f"The {run.terms.unit(column)} had {described['units']:,} different values."
    if "antoch" in run.tests:
        yield "The test antoch alone makes no allowance for dependence."
    if "venkatraman" in run.tests and len(grouping) > 1:
        yield f"The test venkatraman allows for the {run.terms.unit(dependence['leading'])} only."


def _fixed_words(run: Overview) -> Iterator[str]:
    parts = [
        f"{joined((f'“{word}”' for word in words), _ALL)} as the {run.terms.unit(column)}"
        for column, words in run.results.fixed_words.items()
        if words
    ]
    if parts:
        yield (
            f"The commonest words were held fixed, and not taken as a sample: {'; '.join(parts)}. "
            "So the results hold for lists in which these words are about as common as here."
        )


def _ranks(run: Overview) -> Iterator[str]:
    def described(criterion: str) -> str:
        if criterion == "partial_auroc":
            end = run.settings["curves"]["partial_fpr"]
            return f"{title(criterion)} (false positive rates from 0 to {end:g})"
        return title(criterion)

    first, *others = map(described, run.advice.tables)
    also = f", and also by {joined(others, _ALL)}" if others else ""
    yield (
        f"The {run.noun}s were ranked by {first}{also}. Intervals for the ranks, and the shortlist that "
        f"holds the best {run.noun} with {percent(run.settings['confidence'])} confidence, come from "
        f"simultaneous intervals for each {run.noun}'s differences from all others (Mogstad et al. 2024)."
    )


def _recommendation(run: Overview) -> Iterator[str]:
    recommendation = run.advice.recommendation
    yield f"We required some AUROC to beat chance, allowing for the number of {run.noun}s."
    if not recommendation.recommended:
        return
    margin = recommendation.margin
    if prefer := preferred(run.settings.get("prefer"), run.names):
        names = joined((run.terms.titles[measure] for measure in prefer), _ALL)
        yield (
            f"We recommended the best of the preferred {run.noun}s ({names}) that was on the shortlist and "
            f"within {margin / 2:g} of the highest value, or else the {run.noun} with the highest value."
        )
    else:
        yield f"We recommended the {run.noun} with the highest value."
    yield f"Others on the shortlist were called as good if their possible loss was at most {margin:g}."
    if run.near_identical_sets:
        yield f"Rankings with a Spearman correlation of {LEAST_CORRELATION} or more were shown as one."


def _breakdown(run: Overview) -> Iterator[str]:
    if columns := list(run.results.breakdown["by"].unique()):
        yield (
            f"The ranking was repeated within each level of {joined(columns, _ALL)} that had at least "
            f"{SMALL_CLASS} positives and {SMALL_CLASS} negatives."
        )
    if (run.results.breakdown["negatives"].fillna("") != "").any():
        yield "A category's positives were compared with the negatives that breakdown.tsv names for it."
    if any(run.results.breakdown_fixed_words.values()):
        yield "Each level held its own commonest words fixed, which breakdown.json lists."


def _has_newer_intervals(run: Overview) -> bool:
    """Version 0.2.0 corrected the cut-offs and changed some intervals. An earlier run's text stays true."""
    return "corrected_tpr" in run.results.operating_points


def _cut_offs(run: Overview) -> Iterator[str]:
    if run.terms.about_words:
        return
    curves = run.settings["curves"]
    yield (
        "Cut-offs were chosen on the same cases, in three ways: the most sensitive one with a specificity of "
        f"at least {percent(1 - curves['level'])}, the most specific one with a sensitivity of at least "
        f"{percent(curves['power'])}, and the one with the highest sum of the two (Youden 1950)."
    )
    if _has_newer_intervals(run):
        yield (
            "The rates of the last were corrected by the bootstrap's estimate of the optimism of that choice "
            "(Efron 1983), and have Wilson intervals at the effective sample size."
        )


def _tests(run: Overview) -> Iterator[str]:
    options = run.results.test_options
    values = vars(options) | {"trim": percent(options.trim)}
    leading, *others = (
        f"{test}, {run.terms.adapted(TESTS[test].description.format(**values))}" for test in run.tests
    )
    yield f"Each pair was tested with {leading}."
    for other in others:
        yield f"We also ran {other}."
    if quadratic := [test for test in run.tests if TESTS[test].null == "quadratic"]:
        kept = "all" if options.eigenvalues is None else f"at most the {options.eigenvalues} largest"
        how = "evaluated by numerical inversion (Rice 1980)"
        if options.null_distribution == "montecarlo":
            how = f"simulated with {options.draws:,} draws"
        yield (
            f"For {joined(quadratic)}, the asymptotic null distribution, a weighted sum of "
            f"chi-squared variables with {kept} eigenvalues as weights, was {how}."
        )


def tests_left_out(run: Overview) -> list[str]:
    """A sentence for each test that cannot be run on this run's rows."""
    if run.advice.weights is None:
        return []
    return [f"{why_no_weights(name)} It was not run." for name, test in TESTS.items() if test.no_weights]


def _classes(run: Overview) -> Iterator[str]:
    settings = run.settings
    options = run.results.test_options
    yield (
        f"Following the talk ({TALK}), the {run.noun}s were clustered on 1 − p. We used the p-values of "
        f"{run.leading} and {settings['clustering']['linkage']} linkage, and cut the tree into classes at "
        f"level {settings['alpha']:g}, {_ADJUSTED[run.adjust]}. Since failure to reject does not show "
        f"equivalence, we called two curves equivalent only if the {percent(options.confidence)} upper "
        f"bound on the area between them, from {options.resamples:,} bootstrap resamples (seed "
        f"{options.seed}), was below {settings['margin']:g}. Bundles are the clusters, by complete linkage, "
        "within which no observed area between two curves exceeds that margin."
    )
    own_choices = dict.fromkeys(choice for test in run.tests for choice in TESTS[test].own_choices)
    listed = run.terms.adapted("; ".join([*own_choices, "the linkage and the cut"]))
    yield f"These choices are rocequiv's own, not the talk's: {listed}; and the equivalence bound."


def _combination(run: Overview) -> Iterator[str]:
    if run.results.combined is None:
        return
    # Imported late, because the package loads scikit-learn.
    from rocequiv.combine import CombineOptions
    from rocequiv.combine.assignment import assign_folds, describe_folds

    options = CombineOptions(**run.settings["combine"])
    model = run.results.combined.set_index("model").loc["combined"]
    size = f"{options.hidden_units} hidden units, " if model["learner"] == "network" else ""
    scale = "normal scores" if options.transform == "normal" else "ranks"
    yield (
        f"{run.noun.capitalize()}s ({SELECTIONS[model['selection']]}) were turned into {scale} and combined "
        f"by {LEARNERS[model['learner']]} ({size}L2 penalty {options.penalty:g}; compare Pecina and "
        "Schlesinger 2006). The combination was evaluated by cross-validation, with the clustering and "
        f"every choice of {run.noun}s made inside the training folds."
    )
    units = run.results.whole_units
    folds = assign_folds(run.results.labels, options.folds, run.settings["seed"], dependence=units)
    yield run.terms.adapted(describe_folds(folds, units))
