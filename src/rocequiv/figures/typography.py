"""The figures' style, and text that fits the room it has. Lengths are in points."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import matplotlib
from matplotlib.font_manager import FontProperties, fontManager
from matplotlib.textpath import text_to_path

from rocequiv._base.errors import InputError, did_you_mean
from rocequiv.figures.options import FigureOptions
from rocequiv.plots.style import plain
from rocequiv.results.naming import SHORT_NAMES

_FALLBACK_FONT = "DejaVu Sans"  # comes with Matplotlib, and has the Greek letters and small digits
_LONGEST_NAME = 200  # characters; more never fit, and would be slow to measure

_STYLE = {
    "pdf.fonttype": 42,
    "svg.fonttype": "path",
    "svg.hashsalt": "rocequiv",
    "text.hinting": "no_hinting",  # so that text has one width in all formats
    "axes.linewidth": 0.6,
    "axes.titlesize": "medium",
    "axes.titlelocation": "left",
    "axes.titlepad": 4,
    "axes.labelpad": 3,
    "axes.formatter.limits": (-4, 5),
    "xtick.labelsize": "small",
    "ytick.labelsize": "small",
}


def check_font(font: str) -> str:
    """The installed family's own name. Raises InputError where Matplotlib would fall back silently."""
    installed = {entry.name.casefold(): entry.name for entry in fontManager.ttflist}
    if font.casefold() not in installed:
        hint = did_you_mean(font, sorted(installed.values()))
        raise InputError(
            f"figures.font: the font {font!r} is not installed.{hint} "
            f"If you have just installed it, delete fontlist-*.json in {matplotlib.get_cachedir()}."
        )
    return installed[font.casefold()]


@contextmanager
def house_style(options: FigureOptions) -> Iterator[None]:
    """Matplotlib's own defaults and our style, whatever matplotlibrc says. Not safe across threads."""
    families = list(dict.fromkeys([check_font(options.font), _FALLBACK_FONT]))
    style: dict[Any, Any] = {k: v for k, v in matplotlib.rcParamsDefault.items() if k != "backend"}
    style |= _STYLE | {"font.family": families, "font.size": options.font_size}
    ticks = {"width": 0.6, "size": 0.32 * options.font_size, "pad": 0.28 * options.font_size}
    style |= {f"{axis}tick.major.{key}": value for axis in "xy" for key, value in ticks.items()}
    with matplotlib.rc_context(style):
        yield


def text_width(text: str, size: float) -> float:
    return size * _width_in_ems(_on_one_line(text), *matplotlib.rcParams["font.family"])


@lru_cache(maxsize=4096)
def _width_in_ems(text: str, *families: str) -> float:
    font = FontProperties(family=list(families), size=1)
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]


def _on_one_line(text: str) -> str:
    return text if text.isprintable() else "".join(letter if letter.isprintable() else " " for letter in text)


def shortened(name: str, room: float, size: float) -> str:
    """The name on one line, with as much of its middle left out as it takes to fit."""
    name = _on_one_line(name)
    if len(name) <= _LONGEST_NAME and text_width(name, size) <= room:
        return name

    def cut_to(kept: int) -> str:
        return name[: (kept + 1) // 2] + "…" + name[len(name) - kept // 2 :]

    fits, too_many = 1, min(len(name), _LONGEST_NAME)
    while too_many - fits > 1:
        kept = (fits + too_many) // 2
        fits, too_many = (kept, too_many) if text_width(cut_to(kept), size) <= room else (fits, kept)
    return cut_to(fits)


def fitted(ids: Iterable[str], room: float, size: float, titles: Mapping[str, str]) -> dict[str, str]:
    """A label for each id: its title, or else the title's short form, cut if need be.

    One that could be another's too gets its place among all the titles, as in "#3".
    """
    taken = set(titles.values())
    brief = {
        each: title if SHORT_NAMES.get(title, title) in taken else SHORT_NAMES[title]
        for each, title in titles.items()
    }
    labels = {}
    for each in ids:
        name = brief[each] if text_width(titles[each][:_LONGEST_NAME], size) > room else titles[each]
        labels[each] = shortened(name, room, size)
        start, cut, end = labels[each].partition("…")
        if cut and sum(other.startswith(start) and other.endswith(end) for other in brief.values()) > 1:
            tag = f" #{list(titles).index(each) + 1}"
            labels[each] = shortened(name, room - text_width(f"x{tag}", size), size) + tag
    return labels


def heading(text: str, room: float, size: float, most_lines: int = 2) -> str:
    """Text for Matplotlib, on a few lines that fit."""
    lines = wrapped(text[:_LONGEST_NAME], room, size)
    lines[most_lines - 1 :] = [shortened(" ".join(lines[most_lines - 1 :]), room, size)]
    return plain("\n".join(filter(None, lines)))


def wrapped(text: str, room: float, size: float) -> list[str]:
    """Break at spaces into lines that fit."""
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", size) <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(shortened(word, room, size))
    return lines
