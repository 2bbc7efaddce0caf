"""Sentences with users' names in them, and the fixed words for tests, verdicts and models."""

import html
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

ADJUSTMENTS = {"holm": "Holm", "bh": "Benjamini-Hochberg"}
SELECTIONS = {
    "best_single": "the single one with the best AUROC",
    "best_single_by_precision": "the single one with the best average precision",
    "representatives": "the classes' representatives",
    "groups": "the best of each group",
    "bundles": "the best of each bundle",
    "spearman": "the best of each cluster by Spearman's correlation",
    "random": "as many as there are classes, at random",
    "all": "all of them",
}
LEARNERS = {"logistic": "logistic regression", "network": "a neural network", "none": "none"}


@dataclass(frozen=True)
class Finding:
    """A few sentences under a heading."""

    heading: str
    sentences: list[Markup]


def gathered(parts: Mapping[str, Iterable[Markup]]) -> list[Finding]:
    """A finding for each heading that has something to say."""
    found = [Finding(heading, list(sentences)) for heading, sentences in parts.items()]
    return [finding for finding in found if finding.sentences]


def say(template: str, *values: object, **named: object) -> Markup:
    """Fill a template, which is ours, with values, which are escaped."""
    return Markup(template).format(*values, **named)


def plain(sentence: Markup) -> str:
    return html.unescape(re.sub(r"<[^>]*>", "", str(sentence)))


def name(text: str) -> Markup:
    return say('<bdi class="name">{}</bdi>', text)


def code(text: str) -> Markup:
    """A setting, a test or a column, as it is typed."""
    return say("<code>{}</code>", text)


def joined(parts: Iterable[str], separator: str = ", ") -> Markup:
    """a, b and c."""
    *others, last = parts
    return say("{} and {}", Markup(separator).join(others), last) if others else say("{}", last)


def apart(lists: list[Markup], most: int) -> Markup:
    """The first few lists, parted by semicolons."""
    rest = [f"and {len(lists) - most:,} more"] if len(lists) > most else []
    return Markup("; ").join([*lists[:most], *rest])


def verb(count: int, singular: str, plural: str) -> str:
    return singular if count == 1 else plural


def level(settings: Mapping[str, Any]) -> str:
    """The level of every decision, with its adjustment."""
    adjust = settings["clustering"]["adjust"]
    how = f"{ADJUSTMENTS[adjust]}-adjusted" if adjust in ADJUSTMENTS else "unadjusted"
    return f"level {settings['alpha']:g}, {how}"


def standing(status: str, rejected: bool, equivalent: bool) -> tuple[str, str]:
    """A pair's verdict as a class of page.css and in words. Unlike pairs.tsv's, it keeps both facts."""
    if status == "identical":
        return "good", "same ranking"
    if equivalent:
        return ("near", "equivalent, yet differs") if rejected else ("good", "equivalent")
    return ("plain", "differs") if rejected else ("open", "undecided")


def with_code(text: str) -> Markup:
    """Our own text, whose backticks mark code."""
    return Markup().join(code(part) if at % 2 else part for at, part in enumerate(text.split("`")))
