"""A study's cautions: every one of every analysis, and those about the study as a whole."""

from collections.abc import Iterator

from markupsafe import Markup

from rocequiv.report.wording import Finding, gathered, joined, name, say
from rocequiv.study.results import Study

_MOST_NAMED = 5


def study_cautions(study: Study) -> list[Finding]:
    parts: dict[str, list[Markup]] = {}
    for (heading, text), analyses in _of_analyses(study).items():
        sentence = say("{where}: {text}", where=_where(study, analyses), text=text)
        parts.setdefault(heading, []).append(sentence)
    parts["Left out"] = list(_left_out(study))
    parts["The data sets"] = [say("{note}", note=note) for note in study.facts["notes"]]
    parts["Shared data"] = list(_overlap(study))
    return gathered(parts)


def some(names: list[Markup]) -> Markup:
    """The first few names, and how many more there are."""
    more = len(names) - _MOST_NAMED
    if more < 2:
        return joined(names)
    return joined([*names[:_MOST_NAMED], f"{more:,} more"])


def _of_analyses(study: Study) -> dict[tuple[str, str], list[str]]:
    """The analyses that give each caution, by its heading and text."""
    analyses: dict[tuple[str, str], list[str]] = {}
    for analysis in study.facts["analyses"]:
        for caution in analysis["cautions"]:
            analyses.setdefault((caution["heading"], caution["text"]), []).append(analysis["name"])
    return analyses


def _where(study: Study, analyses: list[str]) -> Markup:
    """These analyses. A data set stands for its analyses if all of them are meant."""
    meant = set(analyses)
    every = study.facts["analyses"]
    if len(meant) == len(every) > 1:
        return say("In every analysis")
    incomplete = {each["dataset"] for each in every if each["name"] not in meant}
    places = [
        each["name"] if each["dataset"] in incomplete else each["dataset"]
        for each in every
        if each["name"] in meant
    ]
    return say("In {places}", places=some([name(place) for place in dict.fromkeys(places)]))


def _left_out(study: Study) -> Iterator[Markup]:
    for analysis in study.facts["left_out"]:
        yield say(
            "{analysis} is left out: {reason}", analysis=name(analysis["name"]), reason=analysis["reason"]
        )


def _overlap(study: Study) -> Iterator[Markup]:
    if shared := study.overlapping:
        yield say(
            "{datasets} come from the same file. Pooling takes data sets as independent. "
            "If these share rows, words or subjects, its p-values are only an illustration.",
            datasets=some([name(dataset) for dataset in shared]),
        )
