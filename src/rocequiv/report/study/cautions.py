"""A study's cautions: every one of every analysis, and those about the study as a whole."""

from collections.abc import Iterator

from markupsafe import Markup

from rocequiv.report.wording import Finding, caution_text, first_few, gathered, name, say, verb
from rocequiv.study.results import Study

_MOST_NAMED = 6
# These differ between analyses only in their numbers, so a few texts stand for the rest.
_ALIKE = ("small_class", "few_units")
_MOST_ALIKE = 3


def study_cautions(study: Study) -> list[Finding]:
    parts: dict[str, list[Markup]] = {}
    for (kind, heading), by_text in _of_analyses(study).items():
        texts = list(by_text)
        shown = _one_for_each_dataset(study, by_text)[:_MOST_ALIKE] if kind in _ALIKE else texts
        sentences = parts.setdefault(heading, [])
        for text in shown:
            sentences.append(
                say("In {where}: {text}", where=_where(study, by_text[text]), text=caution_text(text))
            )
        if others := [analysis for text in texts if text not in shown for analysis in by_text[text]]:
            sentences.append(
                say("The same holds in {where}, with other numbers.", where=_where(study, others))
            )
    parts["Left out"] = list(_left_out(study))
    parts["The data sets"] = [say("{note}", note=note) for note in study.facts["notes"]]
    return gathered(parts)


def _of_analyses(study: Study) -> dict[tuple[str, str], dict[str, list[str]]]:
    """For each kind and heading, the analyses that give each text."""
    found: dict[tuple[str, str], dict[str, list[str]]] = {}
    for analysis in study.facts["analyses"]:
        for caution in analysis["cautions"]:
            by_text = found.setdefault((caution["kind"], caution["heading"]), {})
            by_text.setdefault(caution["text"], []).append(analysis["name"])
    return found


def _one_for_each_dataset(study: Study, by_text: dict[str, list[str]]) -> list[str]:
    datasets = {analysis["name"]: analysis["dataset"] for analysis in study.facts["analyses"]}
    first: dict[str, str] = {}
    for text, analyses in by_text.items():
        first.setdefault(datasets[analyses[0]], text)
    return list(first.values())


def _where(study: Study, analyses: list[str]) -> Markup:
    """These analyses. A data set stands for its analyses if all of them are meant."""
    meant = set(analyses)
    every = study.facts["analyses"]
    if len(meant) == len(every) > 1:
        return say("every {}", study.words.one if len(every) == len(study.datasets) else "analysis")
    incomplete = {each["dataset"] for each in every if each["name"] not in meant}
    places = [
        each["name"] if each["dataset"] in incomplete else study.words.title(each["dataset"])
        for each in every
        if each["name"] in meant
    ]
    return first_few(map(name, dict.fromkeys(places)), _MOST_NAMED)


def _left_out(study: Study) -> Iterator[Markup]:
    by_reason: dict[str, list[str]] = {}
    for analysis in study.facts["left_out"]:
        place = analysis["name"] if study.varied else study.words.title(analysis["dataset"])
        by_reason.setdefault(analysis["reason"], []).append(place)
    for reason, places in by_reason.items():
        yield say(
            "{places} {are} left out. {reason}",
            places=first_few(map(name, places), 20),
            are=verb(len(places), "is", "are"),
            reason=reason if len(places) == 1 else reason.replace("It has", "Each has"),
        )
