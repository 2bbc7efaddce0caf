"""The methods paragraph, from the run's own settings, and the works that it cites."""

from collections.abc import Iterator

from rocequiv.equivalence.registry import TESTS
from rocequiv.report.overview import Overview
from rocequiv.report.wording import LEARNERS, SELECTIONS, joined, plain
from rocequiv.wording import counted, percent

_TALK = "Antoch et al. 2010"
_REFERENCES = {
    _TALK: "Antoch, Bětinec, Prchal and Sarda (2010). O testování shody ROC křivek. Talk, 4 February 2010.",
    "Benjamini and Hochberg 1995": "Benjamini, Y. and Hochberg, Y. (1995). Controlling the false discovery "
    "rate: a practical and powerful approach to multiple testing. Journal of the Royal Statistical "
    "Society B 57, 289–300.",
    "DeLong et al. 1988": "DeLong, E. R., DeLong, D. M. and Clarke-Pearson, D. L. (1988). Comparing the "
    "areas under two or more correlated receiver operating characteristic curves: a nonparametric "
    "approach. Biometrics 44, 837–845.",
    "Holm 1979": "Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian "
    "Journal of Statistics 6, 65–70.",
    "Pecina 2005": "Pecina, P. (2005). An extensive empirical study of collocation extraction methods. "
    "Proceedings of the ACL Student Research Workshop.",
    "Pecina and Schlesinger 2006": "Pecina, P. and Schlesinger, P. (2006). Combining association measures "
    "for collocation extraction. Proceedings of the COLING/ACL 2006 Main Conference Poster Sessions.",
    "Rice 1980": "Rice, S. O. (1980). Distribution of quadratic forms in normal random variables: "
    "evaluation by numerical integration. SIAM Journal on Scientific and Statistical Computing 1, 438–448.",
    "Venkatraman and Begg 1996": "Venkatraman, E. S. and Begg, C. B. (1996). A distribution-free procedure "
    "for comparing receiver operating characteristic curves from a paired experiment. Biometrika 83, "
    "835–848.",
}
_ADJUSTED = {
    "none": "without adjustment for multiple testing",
    "holm": "after Holm's adjustment over all pairs (Holm 1979)",
    "bh": "after adjustment for the false discovery rate over all pairs (Benjamini and Hochberg 1995)",
}


def methods(run: Overview, version: str | None) -> tuple[str, list[str]]:
    """The paragraph as plain text, and its references."""
    parts = _data(run, version), _tests(run), _classes(run), _combination(run)
    text = " ".join(sentence for part in parts for sentence in part)
    return text, [reference for key, reference in _REFERENCES.items() if key in text]


def _data(run: Overview, version: str | None) -> Iterator[str]:
    settings, total = run.settings, len(run.names)
    if corpus := run.results.summary["corpus"]:
        span = f" (span {settings['extract']['span']})" if corpus["bigrams"] == "window" else ""
        yield (
            f"Candidates were {corpus['bigrams']} bigrams{span} of {corpus['unit']}s with a frequency of at "
            f"least {corpus['min_frequency']} in a corpus of {corpus['tokens']:,} tokens"
            f"{_filters(run)}."
        )
    yield (
        f"We compared {counted(total, 'association measure' if run.has_formulas else run.noun)} on the same "
        f"{counted(run.positives + run.negatives, run.item)} ({run.positives:,} positive, "
        f"{run.negatives:,} negative) with rocequiv{f' {version}' if version else ''}."
    )
    if listed := sum(entry["source"].startswith("Pecina") for entry in run.described.values()):
        share = "All" if listed == total else f"Of these, {listed}"
        yield (
            f"{share} {'comes' if listed == 1 else 'come'} from Pecina's inventory (Pecina 2005; Pecina and "
            "Schlesinger 2006)."
        )
    if any(entry["kind"] == "contexts" for entry in run.described.values()):
        contexts = settings["contexts"]
        yield (
            f"Contexts reached {counted(contexts['window'], 'sentence')} to either side of an occurrence's "
            f"own (smoothing {contexts['smoothing']:g}, skew {contexts['skew']:g})."
        )
    if votes := run.results.summary["table"]["agreement"]:
        kappa = "" if votes["fleiss"] is None else f" (Fleiss's kappa {votes['fleiss']:.3f})"
        yield (
            f"The labels of {len(votes['annotators'])} annotators{kappa} were merged by the "
            f"“{votes['rule']}” rule."
        )
    yield (
        "The direction of each score was declared, not estimated; tied scores moved together, and missing "
        f"scores ranked lowest. Areas under the ROC curve (AUROC) have {percent(settings['confidence'])} "
        "intervals from DeLong's variance (DeLong et al. 1988)."
    )


def _filters(run: Overview) -> str:
    extract = run.settings["extract"]
    used = [
        extract["pos_patterns"] and f"part of speech ({', '.join(extract['pos_patterns'])})",
        extract["relations"] and f"relation ({', '.join(extract['relations'])})",
        (extract["stop_words"] or extract.get("stop_list")) and "a stop list",
    ]
    return f", filtered by {plain(joined(filter(None, used)))}" if any(used) else ""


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
        f"Following the talk ({_TALK}), the {run.noun}s were clustered on 1 − p. We used the p-values of "
        f"{run.leading} and {settings['clustering']['linkage']} linkage, and cut the tree into classes at "
        f"level {settings['alpha']:g}, {_ADJUSTED[run.adjust]}. Since failure to reject does not show "
        f"equivalence, we called two curves equivalent only if the {percent(options.confidence)} upper "
        f"bound on the area between them, from {options.resamples:,} bootstrap resamples within the "
        f"positives and the negatives (seed {options.seed}), was below {settings['margin']:g}."
    )
    own = dict.fromkeys(choice for test in run.tests for choice in TESTS[test].own_choices)
    listed = "; ".join([*own, "the linkage and the cut"])
    yield f"These choices are rocequiv's own, not the talk's: {listed}; and the equivalence bound."


def _combination(run: Overview) -> Iterator[str]:
    if run.results.combined is None:
        return
    from rocequiv.combine import CombineOptions

    options = CombineOptions(**run.settings["combine"])
    model = run.results.combined.set_index("model").loc["combined"]
    size = f"{options.hidden_units} hidden units, " * (model["learner"] == "network")
    scale = "normal scores" if options.transform == "normal" else "ranks"
    yield (
        f"{run.noun.capitalize()}s ({SELECTIONS[model['selection']]}) were turned into {scale} and combined "
        f"by {LEARNERS[model['learner']]} ({size}L2 penalty {options.penalty:g}; compare Pecina and "
        "Schlesinger 2006). "
        f"The combination was evaluated by stratified {options.folds}-fold cross-validation, with the "
        f"clustering and every choice of {run.noun}s made inside the training folds."
    )
