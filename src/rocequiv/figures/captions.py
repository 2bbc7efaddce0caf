"""A figure's caption for one run: what it shows, of which data, and what its intervals mean."""

from pathlib import Path
from xml.etree import ElementTree

from rocequiv._base.text import counted, joined
from rocequiv.figures.catalogue import description, shown_test, split_name
from rocequiv.figures.facts import Facts
from rocequiv.figures.options import FigureOptions
from rocequiv.results import Results


def full_caption(
    name: str, results: Results, options: FigureOptions | None = None, svg: str | Path | None = None
) -> str:
    """Plain text that can stand under the figure in a paper. With its `svg`, it includes its remarks."""
    facts = Facts(results, options or FigureOptions(), shown_test(name, results.tests))
    kind, _ = split_name(name)
    text = description(kind, facts.terms, facts.test_title)
    sentences = [text, _measures_shown(facts, kind), remarks_in(svg) if svg else "", _data(facts)]
    if "interval" in text:
        sentences.append(f"Intervals are at {facts.confidence}.")
    if "margin" in text:
        sentences.append(f"The margin is {results.settings['margin']:g}.")
    if any(word in text for word in ("interval", "p-value", "resample")):
        sentences.append(_dependence(facts))
    return " ".join(filter(None, sentences))


def remarks_in(svg: str | Path) -> str:
    """What `Canvas.remark` was given. It depends on the layout, so the drawn file carries it."""
    for _, element in ElementTree.iterparse(svg):
        if element.tag.endswith("}metadata"):
            return element.findtext(".//{*}description", default="")
    return ""


def _measures_shown(facts: Facts, kind: str) -> str:
    if kind == "tau":
        shown = facts.pair
    elif kind in ("distributions", "operating_points"):
        shown = facts.selected[:1]
    else:
        return ""
    return f"Shown: {joined(facts.titles[measure] for measure in shown)}."


def _data(facts: Facts) -> str:
    labels = facts.results.labels
    measures = counted(len(facts.names), facts.terms.measure)
    rows = counted(len(labels), facts.terms.row)
    outcome = f" ({facts.outcome.positive})" if facts.outcome.positive else ""
    text = f"{measures} on {rows}, {labels.sum():,} of them positive{outcome}."
    if facts.results.weights is not None:
        text += " They are a sample, and are weighted so that the figure describes the whole list."
    return text


def _dependence(facts: Facts) -> str:
    columns = list(facts.results.dependence["ways"])
    if not columns or facts.test == "antoch":  # that test takes all rows as independent
        return ""
    shared = "a word" if columns == ["w1", "w2"] else f"their {' or '.join(columns)}"
    fixed = ", and holds the commonest words fixed" if facts.results.fixed_words else ""
    return f"The inference allows for {facts.terms.row}s that share {shared}{fixed}."
