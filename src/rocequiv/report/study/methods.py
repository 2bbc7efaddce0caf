"""A study's methods text. It says what was done in this study, and nothing else."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from rocequiv._base.text import counted, joined, percent
from rocequiv.choice.criteria import title
from rocequiv.report.materials import describe_extraction
from rocequiv.report.study.captions import negatives_of, size
from rocequiv.study.breakdown import leading_column
from rocequiv.study.naming import setting_title, value_title
from rocequiv.study.results import Study

_MOST_NAMED = 20
_WORD_ORDERS = {"head_first": ", with the head first", "unordered": ", in either word order"}
_WORDS = {"w1": "first word", "w2": "second word"}

Analysis = Mapping[str, Any]


def methods(study: Study, version: str) -> str:
    paragraphs = [_data(study, version), _within_analyses(study), _pooling(study)]
    return "\n\n".join(" ".join(sentences) for sentences in paragraphs)


def _data(study: Study, version: str) -> Iterator[str]:
    sizes = [analysis["n"] for analysis in study.facts["analyses"]]
    rows = f"{min(sizes):,} to {max(sizes):,}" if min(sizes) < max(sizes) else f"{sizes[0]:,}"
    criteria = [_criterion(study, name) for name in study.facts["criteria"]]
    yield (
        f"We evaluated {counted(len(study.titles), study.noun)} by {joined(criteria)} in {size(study)} "
        f"({joined(study.datasets, _MOST_NAMED)}) with rocequiv {version}. An analysis had {rows} rows."
    )
    if parts := study.facts["parts"]:
        if parts["columns"]:
            yield f"The rows were split by {joined(parts['columns'])}."
        if parts["classes"]:
            yield "Each class was set against all others, with each scorer's column for that class."
    for key, values in study.varied.items():
        yield f"We varied {setting_title(key)} ({key}) over {joined(map(value_title, values), _MOST_NAMED)}."
    for describe in (_extraction, _rules_of_extraction, _filter, _labels, _missing_scores, _weights):
        yield from _in_each(study, describe)
    yield from _directions(study)
    if left_out := study.facts["left_out"]:
        names = joined((each["name"] for each in left_out), _MOST_NAMED)
        yield f"We left out {counted(len(left_out), 'analysis', 'analyses')} with too few rows ({names})."


def _criterion(study: Study, name: str) -> str:
    if name == "partial_auroc":
        return f"{title(name)} (false positive rates up to {study.settings['curves']['partial_fpr']:g})"
    return title(name)


def _in_each(study: Study, describe: Callable[[Analysis], str | None]) -> Iterator[str]:
    """One sentence for each way in which a step was done, with the data sets to which it applies."""
    analyses = study.facts["analyses"]
    by_text: dict[str, list[Analysis]] = {}
    for analysis in analyses:
        if text := describe(analysis):
            by_text.setdefault(text, []).append(analysis)
    for text, own in by_text.items():
        if len(own) == len(analyses):
            yield f"{text[0].upper()}{text[1:]}."
            continue
        meant = {each["name"] for each in own}
        incomplete = {each["dataset"] for each in analyses if each["name"] not in meant}
        places = (
            each["name"] if each["dataset"] in incomplete else study.words.title(each["dataset"])
            for each in own
        )
        yield f"In {joined(dict.fromkeys(places), _MOST_NAMED)}, {text}."


def _extraction(analysis: Analysis) -> str | None:
    """What the candidates were, without the settings that the text has already given as varied."""
    extraction = analysis.get("data", {}).get("extraction")
    if not extraction:
        return None
    corpus = extraction["corpus"]
    settings = extraction["settings"]
    varied = dict(analysis["varied"])
    kind = "" if "extract.bigrams" in varied else f"{corpus['bigrams']} "
    case = "lower-cased " if settings["lowercase"] else ""
    text = f"candidates were {kind}bigrams of {case}{corpus['unit']}s"
    if corpus["bigrams"] == "window" and "extract.span" not in varied:
        text += f" within a span of {settings['span']}"
    if "extract.min_frequency" not in varied:
        text += f" with a frequency of at least {corpus['min_frequency']}"
    return text + _WORD_ORDERS.get(corpus.get("order"), "")


def _rules_of_extraction(analysis: Analysis) -> str | None:
    """The filters and the marginal frequencies, in the words of a run's own methods text."""
    extraction = analysis.get("data", {}).get("extraction")
    if not extraction:
        return None
    _, *rules = describe_extraction(extraction["corpus"], extraction["settings"])
    return "; ".join(rule[0].lower() + rule[1:].removesuffix(".") for rule in rules)


def _filter(analysis: Analysis) -> str | None:
    """The conditions of input.where that the text has not already given as a part or a varied setting."""
    stated = {key.removeprefix("input.where.") for key, _ in analysis["varied"]}
    stated |= set((analysis.get("part") or {}).get("where", ()))
    conditions = []
    for column, value in analysis.get("data", {}).get("where", {}).items():
        text = " or ".join(map(str, value)) if isinstance(value, list) else str(value)
        if column not in stated and value is not None:
            conditions.append(f"{column} {value_title(text) if text[:1] in '<>' else '= ' + text}")
    return f"only rows with {joined(conditions)} were kept" if conditions else None


def _labels(analysis: Analysis) -> str | None:
    labels = analysis.get("data", {}).get("labels")
    if not labels:
        return None
    if labels["source"] == "gold":
        others = "left out" if labels["leaves_out_others"] else "taken as negative"
        return f"labels came from a gold list, and candidates that it lacks were {others}"
    if labels["source"] == "annotation":
        return (
            f"labels came from the corpus's own annotation, and a candidate was positive if {labels['rule']}"
        )
    columns = joined(f"“{column}”" for column in labels["columns"])
    if labels["rule"]:
        return f"labels came from the columns {columns}, merged by the “{labels['rule']}” rule"
    if (analysis.get("part") or {}).get("class") is not None or not labels["positive"]:
        return f"labels came from the column {columns}"
    return f"labels came from the column {columns}, where {joined(labels['positive'])} meant positive"


def _missing_scores(analysis: Analysis) -> str | None:
    data = analysis.get("data", {})
    steps = []
    if data.get("incomplete"):
        steps.append("rows that lacked a score were left out")
    if data.get("has_missing_scores"):
        steps.append("undefined or missing scores ranked lowest")
    return ", and ".join(steps) or None


def _weights(analysis: Analysis) -> str | None:
    if analysis.get("has_sampling_weights"):
        return "each row was weighted by the inverse of its chance of being in the sample"
    if analysis.get("data", {}).get("has_counts_of_cases"):
        return "each row counted as often as its weight says"
    return None


def _directions(study: Study) -> Iterator[str]:
    own = {name: entry for name, entry in study.facts["measures"].items() if entry["kind"] == "column"}
    if not own or any("direction" not in entry for entry in own.values()):
        return
    lower = [study.titles[name] for name, entry in own.items() if entry["direction"] == "lower"]
    exceptions = f", except for {joined(lower, _MOST_NAMED)}" if lower else ""
    yield f"Higher values of the given scores were taken to mean positive{exceptions}."
    yield from _in_each(study, _fitted_directions)
    yield from (note for note in study.facts["notes"] if note.endswith("as the settings declare."))


def _fitted_directions(analysis: Analysis) -> str | None:
    fitted = analysis.get("data", {}).get("directions_from_data")
    return f"the direction of {joined(fitted, _MOST_NAMED)} was chosen from the data" if fitted else None


def _within_analyses(study: Study) -> Iterator[str]:
    yield from _in_each(study, _dependence)
    yield from _in_each(study, _fixed_words)
    if len(study.titles) > 1:
        yield (
            f"An analysis's shortlist holds its best {study.noun} with "
            f"{percent(study.settings['confidence'])} confidence (Mogstad et al. 2024)."
        )
    if by := leading_column(study):
        yield f"The {study.noun}s were also ranked within each level of {by}. {negatives_of(by)}".strip()


def _dependence(analysis: Analysis) -> str:
    columns = [_WORDS.get(column, column) for column in analysis["ways"]]
    if not columns:
        return "rows were taken as independent (DeLong et al. 1988)"
    sources = "Obuchowski 1997; Cameron et al. 2011" if len(columns) > 1 else "Obuchowski 1997"
    return f"variances allowed for rows that share their {' or '.join(columns)} ({sources})"


def _fixed_words(analysis: Analysis) -> str | None:
    words = dict.fromkeys(word for own in analysis.get("fixed_words", {}).values() for word in own)
    if not words:
        return None
    return f"the commonest words were held fixed ({joined((f'“{word}”' for word in words), 50)})"


def _pooling(study: Study) -> Iterator[str]:
    words = study.words
    if len(study.facts["analyses"]) > len(study.datasets):
        yield f"Values, differences and their variances were first averaged within each {words.one}."
    if len(study.datasets) > 1:
        yield (
            f"All {words.many} had equal weight. The interval of a mean value combines their own intervals "
            "(Zou and Donner 2008)."
        )
    if study.facts["shared"]:
        yield (
            f"The errors of two {words.many} were taken to be correlated by the share of rows whose case, "
            "word or other unit occurs in both."
        )
    recommendation = study.recommendation()
    if recommendation is None:
        return
    yield from _tests(study)
    if recommendation.recommended is None:
        yield (
            f"No {study.noun}'s mean AUROC was significantly above 0.5 after Bonferroni's adjustment, "
            "so we recommend none."
        )
        return
    yield (
        f"A {study.noun}'s loss is the best {title(study.criterion)} of an analysis minus its own. "
        f"The leader is the {study.noun} of least mean loss among those that every {words.one} has."
    )
    if recommendation.recommended != recommendation.leader:
        yield (
            f"We recommend the best of the preferred {study.noun}s that is in the top group and within "
            f"{recommendation.margin / 2:g} of the leader."
        )
    if len(study.held_out):
        yield "The loss on an unseen data set was estimated by choosing on all data sets but one, in turn."


def _tests(study: Study) -> Iterator[str]:
    words = study.words
    if len(study.datasets) > 1:
        degrees = "the smallest of their" if study.facts["has_shared_cases"] else "Satterthwaite's"
        yield (
            f"For these very {words.many}, the variance of a mean difference was formed from their own "
            f"variances, with {degrees} degrees of freedom."
        )
    if study.standings()["top_group_new"].notna().any():
        yield (
            "For new data sets like them, it was tested by Student's t over the data sets, with the larger "
            "of the differences' sample variance and their mean sampling variance."
        )
    rivals = len(study.common) - 1
    level = f"{study.settings['alpha']:g}" + (f" / {rivals}" if rivals > 1 else "")
    yield f"A {study.noun} is outside the top group if another beats it in a one-sided test at level {level}."
    if study.facts["friedman"][study.criterion]:
        yield "We also report mean ranks and Friedman's test (Demšar 2006)."
