"""Sentences as safe HTML with users' names in them, and the same sentences as plain text."""

import html
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from rocequiv.results.cautions import Caution

ADJUSTMENTS = {"holm": "Holm", "bh": "Benjamini-Hochberg"}


@dataclass(frozen=True)
class Finding:
    """A few sentences under a heading."""

    heading: str
    sentences: list[Markup]


def gathered(parts: Mapping[str, Iterable[Markup]]) -> list[Finding]:
    """A finding for each heading that has something to say."""
    found = [Finding(heading, list(sentences)) for heading, sentences in parts.items()]
    return [finding for finding in found if finding.sentences]


def grouped(cautions: Iterable[Caution]) -> list[Finding]:
    """A finding for each heading among the cautions."""
    parts: dict[str, list[Markup]] = {}
    for caution in cautions:
        parts.setdefault(caution.heading, []).append(caution_text(caution.text))
    return gathered(parts)


def caution_text(text: str) -> Markup:
    """A caution's plain text. An indented line is a command, and is set apart."""
    lines = [command(line.strip()) if line.startswith(" ") else line for line in text.split("\n")]
    return Markup("\n").join(lines)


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


def command(text: str) -> Markup:
    """A line to paste. As plain text it is indented, which tells the console not to wrap it."""
    return say('  <code class="command">{}</code>', text)


def with_code(text: str) -> Markup:
    """Our own text, whose backticks mark code."""
    return Markup().join(code(part) if at % 2 else part for at, part in enumerate(text.split("`")))


def joined(parts: Iterable[str], separator: str = ", ") -> Markup:
    """a, b and c."""
    *others, last = parts
    return say("{} and {}", Markup(separator).join(others), last) if others else say("{}", last)


def first_few(parts: Iterable[str], most: int) -> Markup:
    """Such as "a, b and 3 more", where `most` is 2. A single further part is named, and not counted."""
    parts = list(parts)
    shown = parts[:most] if len(parts) > most + 1 else list(parts)
    has_comma = any("," in re.sub(r"\(.*?\)", "", plain(say("{}", part))) for part in shown)
    if len(parts) > len(shown):
        shown.append(f"{len(parts) - most:,} more")
    return joined(shown, "; " if has_comma else ", ")


def verb(count: int, singular: str, plural: str) -> str:
    return singular if count == 1 else plural


def level(settings: Mapping[str, Any]) -> str:
    """The level of every decision about whole curves, with its adjustment."""
    adjust = settings["clustering"]["adjust"]
    how = f"{ADJUSTMENTS[adjust]}-adjusted" if adjust in ADJUSTMENTS else "unadjusted"
    return f"level {settings['alpha']:g}, {how}"
