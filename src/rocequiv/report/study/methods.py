"""A study's methods text, and its figures' captions."""

from collections.abc import Iterator, Sequence

from rocequiv._base.text import counted, joined, percent
from rocequiv.choice.criteria import title
from rocequiv.study.pooling import FEWEST
from rocequiv.study.results import Study

_CAPTIONS = {
    "heat_map": "Each {noun}'s loss in {criterion} against the best of each analysis, the darker the "
    "smaller. Dots mark the analysis's shortlist, which holds its best {noun} with {confidence} confidence.",
    "mean_ranks": "The {noun}s' mean ranks by {criterion}, after Demšar (2006). A bar joins {noun}s of "
    "which no two differ in the pooled test of their values, at level {alpha:g}, Holm-adjusted.",
    "forest": "The {criterion} of {first} less that of {second} in each data set, with {confidence} "
    "intervals; their pooled mean; and the range to expect on a new data set.",
    "settings": "The {criterion} of selected {noun}s {along}.",
    "together": "The share of data sets in which two {noun}s lie in one bundle, whose curves enclose an "
    "area of at most {margin:g}. Rows are ordered by average linkage on that share.",
}


def caption(name: str, study: Study, pair: Sequence[str]) -> str:
    along = "against each varied setting, averaged over any others, a panel a data set"
    text = _CAPTIONS[name].format(
        noun=study.noun,
        criterion=title(study.criterion),
        confidence=percent(study.settings["confidence"]),
        first=study.titles[pair[0]],
        second=study.titles[pair[1]],
        along=along if study.varied else "in each data set",
        **{key: study.settings[key] for key in ("alpha", "margin")},
    )
    return f"{text} {_size(study)}."


def _size(study: Study) -> str:
    return (
        f"{counted(len(study.facts['analyses']), 'analysis', 'analyses')} "
        f"of {counted(len(study.datasets), 'data set')}"
    )


def methods(study: Study, version: str) -> str:
    return "\n\n".join(map(" ".join, (_design(study, version), _pooling(study))))


def _design(study: Study, version: str) -> Iterator[str]:
    analyses, left_out = study.facts["analyses"], study.facts["left_out"]
    sizes = [analysis["n"] for analysis in analyses]
    rows = f"{min(sizes):,}" + f" to {max(sizes):,}" * (min(sizes) < max(sizes))
    yield (
        f"We compared {counted(len(study.titles), study.noun)} by "
        f"{joined(map(title, study.facts['criteria']))} "
        f"in {_size(study)} ({joined(study.datasets, 20)}), of {rows} rows each, with rocequiv {version}."
    )
    if study.varied:
        settings = (f"{key} ({', '.join(values)})" for key, values in study.varied.items())
        yield f"The analyses of a data set differed in {joined(settings, 20)}."
    if left_out:
        yield f"We left out {counted(len(left_out), 'analysis', 'analyses')} with too little to compare."
    ways = list(dict.fromkeys(way for analysis in analyses for way in analysis["ways"]))
    plain = sum(not analysis["ways"] for analysis in analyses)
    if ways:
        yield (
            f"Within an analysis, variances allowed for rows that share {' or '.join(ways)} (Obuchowski 1997"
            f"{'; Cameron et al. 2011' * (len(ways) > 1)})"
            f"{f', except in {plain:,} that had no units' * bool(plain)}."
        )
    else:
        yield "Within an analysis, rows were taken as independent (DeLong et al. 1988)."
    yield (
        f"Its shortlist holds its best {study.noun} with {percent(study.settings['confidence'])} "
        "confidence (Mogstad et al. 2024)."
    )


def _pooling(study: Study) -> Iterator[str]:
    yield (
        f"A {study.noun}'s loss in an analysis is the best value there less its own. Values, ranks, losses, "
        "differences and their variances were averaged within each data "
        "set first, and data sets then had equal "
        f"weight. We recommend the {study.noun} of least mean loss in "
        f"{title(study.criterion)} among those that "
        "every data set has."
    )
    if len(study.held_out):
        yield "Its worth on new data was estimated by choosing on all data sets but one, in turn."
    if len(study.datasets) < FEWEST:
        yield f"With fewer than {FEWEST} data sets, no difference was tested across them."
        return
    yield (
        "Each pair's mean difference was tested by Student's t over the "
        "data sets, whose variance was taken as "
        "the larger of the differences' sample variance and their mean "
        "sampling variance, with Holm's adjustment "
        "over all pairs of a criterion (Holm 1979) at level "
        f"{study.settings['alpha']:g}. Mean ranks are drawn "
        "after Demšar 2006, with these tests in place of Nemenyi's."
    )
    if study.overlapping:
        yield "Some data sets come from one file, and so may not be independent as this test assumes."
