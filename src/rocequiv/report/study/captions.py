"""The captions of a study's figures."""

from collections.abc import Sequence

from rocequiv._base.text import counted, percent
from rocequiv.choice.criteria import title
from rocequiv.study.breakdown import leading_column
from rocequiv.study.naming import in_order
from rocequiv.study.results import Study


def caption(name: str, study: Study, pair: Sequence[str]) -> str:
    """`pair` is that of the forest plot."""
    text = _forest(study, *pair) if name == "forest" else _CAPTIONS[name](study)
    return f"{text} {size(study)}."


def size(study: Study) -> str:
    """Such as "12 analyses of 4 data sets"."""
    datasets = study.words.counted(len(study.datasets))
    if len(study.facts["analyses"]) == len(study.datasets):
        return datasets
    return f"{counted(len(study.facts['analyses']), 'analysis', 'analyses')} of {datasets}"


def _heat_map(study: Study) -> str:
    return (
        f"Each {study.noun}'s loss in {title(study.criterion)} against the best of each analysis. "
        f"The darker the cell, the smaller the loss. Dots mark the analysis's shortlist, which holds its "
        f"best {study.noun} with {percent(study.settings['confidence'])} confidence."
    )


def _mean_ranks(study: Study) -> str:
    text = (
        f"The {study.noun}s' mean ranks by {title(study.criterion)}, after Demšar (2006). "
        f"Filled dots mark the top group on these {study.words.many}."
    )
    if study.standings()["top_group_new"].notna().any():
        text += f" A bar joins {study.noun}s of which none is shown to beat another on new data sets."
    return text


def _forest(study: Study, first: str, second: str) -> str:
    text = (
        f"The {title(study.criterion)} of {study.titles[first]} minus that of {study.titles[second]} in each "
        f"{study.words.one}, with {percent(study.settings['confidence'])} intervals."
    )
    mean = study.against(first).loc[second]
    if mean["datasets"] > 1:
        text += f" The filled diamond is the mean over these {study.words.many}."
    if mean.notna()["p_value"]:
        text += (
            " The hollow one is the mean over new data sets like them, "
            "and the dashed line is the range to expect on one new data set."
        )
    return text


def _settings(study: Study) -> str:
    start = f"The {title(study.criterion)} of each {study.noun}"
    if not study.varied:
        return f"{start} in each {study.words.one}."
    text = f"{start} against each varied setting, with one panel for each {study.words.one}."
    if len(study.varied) > 1:
        text += " Values are averaged over the other settings."
    if not all(in_order(values)[1] for values in study.varied.values()):
        text += " Values of a setting that have no order are not joined by lines."
    return text


def _together(study: Study) -> str:
    return (
        f"The share of {study.words.many} in which two {study.noun}s lie in one bundle, which means that "
        f"their curves enclose an area of at most {study.settings['margin']:g}. "
        "The rows are ordered by average linkage on that share."
    )


def _breakdown(study: Study) -> str:
    by = leading_column(study)
    text = (
        f"Selected {study.noun}s within each level of {by}, in each {study.words.one}. "
        f"The darker the cell, the smaller the loss in {title(study.criterion)} against the best there."
    )
    return f"{text} {negatives_of(by)}".strip()


def negatives_of(by: str | None) -> str:
    """Only positives have a category, so a reader must be told what they are compared with."""
    if by != "category":
        return ""
    return "The column negatives of study_breakdown.tsv says with which negatives each category was compared."


_CAPTIONS = {
    "heat_map": _heat_map,
    "mean_ranks": _mean_ranks,
    "settings": _settings,
    "together": _together,
    "breakdown": _breakdown,
}
