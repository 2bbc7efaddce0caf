"""A figure's caption for one run: what it shows, of which data, and how sure its intervals are."""

from rocequiv._base.text import capital, counted, joined
from rocequiv.figures.catalogue import FIGURES, shown_test, split_name
from rocequiv.figures.facts import Facts
from rocequiv.figures.options import FigureOptions
from rocequiv.results import Results
from rocequiv.results.naming import OF_SCORES


def full_caption(name: str, results: Results, options: FigureOptions | None = None) -> str:
    """Plain text that can stand under the figure in a paper."""
    facts = Facts(results, options or FigureOptions(), shown_test(name, results.tests))
    kind, words, labels = split_name(name)[0], facts.words, results.labels
    text = FIGURES[kind].caption.format(test=f"the test {facts.test}")
    if words is OF_SCORES:
        for ours, theirs in _FOR_SCORES.items():
            text = text.replace(ours, theirs)
    sentences = [capital(text)]
    if shown := _shown(facts, kind):
        sentences.append(f"Shown: {joined(facts.titles[measure] for measure in shown)}.")
    outcome = f" ({facts.outcomes[1]})" if facts.outcomes[1] else ""
    sentences.append(
        f"{counted(len(facts.names), words.measure)} on {counted(len(labels), words.row)}, "
        f"{labels.sum():,} of them positive{outcome}."
    )
    if "interval" in text:
        sentences.append(f"Intervals are at {facts.confidence}.")
    if "margin" in text:
        sentences.append(f"The margin is {results.settings['margin']:g}.")
    ways = list(results.dependence["ways"])
    if ways and facts.test != "antoch" and any(word in text for word in ("interval", "p-value", "resample")):
        shared = "a word" if ways == ["w1", "w2"] else f"their {' or '.join(ways)}"
        sentences.append(f"The inference allows for {words.row}s that share {shared}.")
    return " ".join(sentences)


_FOR_SCORES = {
    "measure": "scorer",
    "candidates": "cases",
    "threshold": "cut-off",
    "rough translation (a fixed level) and fine translation (a fixed power)": "a fixed specificity and a "
    "fixed sensitivity",
    "Precision against recall": "Positive predictive value against sensitivity",
    "The precision of the n best": "The positive predictive value of the n highest",
}


def _shown(facts: Facts, kind: str) -> list[str]:
    """The measures of a figure of one or two, whose names a reader cannot guess."""
    if kind == "tau":
        return facts.pair
    return facts.selected[:1] if kind in ("distributions", "operating_points") else []
