"""The figures' style, and text that fits the room it has. Lengths are in points."""

import logging
import unicodedata
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

import matplotlib
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

from rocequiv.figures.fonts import BUNDLED_FONT, check_font, families_for
from rocequiv.figures.options import FigureOptions
from rocequiv.plots.style import plain
from rocequiv.results.naming import SHORT_NAMES, printable

_LONGEST_NAME = 200  # characters; more never fit, and would be slow to measure

_STYLE = {
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "rocequiv",
    "text.hinting": "no_hinting",  # so that a text has the same width in all formats
    "axes.linewidth": 0.6,
    "axes.titlesize": "medium",
    "axes.titlelocation": "left",
    "axes.titlepad": 4,
    "axes.labelpad": 3,
    "axes.formatter.limits": (-4, 5),
    "xtick.labelsize": "small",
    "ytick.labelsize": "small",
}


@contextmanager
def house_style(options: FigureOptions) -> Iterator[None]:
    """Matplotlib's own defaults and our style, whatever matplotlibrc says. Not safe across threads."""
    style: dict[Any, Any] = {
        key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"
    }
    style |= _STYLE
    style["font.family"] = list(dict.fromkeys([check_font(options.font), BUNDLED_FONT]))
    style["font.size"] = options.font_size
    for axis in "xy":
        style[f"{axis}tick.major.width"] = 0.6
        style[f"{axis}tick.major.size"] = 0.32 * options.font_size
        style[f"{axis}tick.major.pad"] = 0.28 * options.font_size
    with matplotlib.rc_context(style), _without_font_messages():
        yield


@contextmanager
def _without_font_messages() -> Iterator[None]:
    """The libraries warn of each missing letter, weight and font table. We give one warning of our own."""
    loggers = [logging.getLogger(name) for name in ("fontTools", "matplotlib.font_manager")]
    levels = [logger.level for logger in loggers]
    for logger in loggers:
        logger.setLevel(logging.ERROR)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", message="Glyph .* missing from")
            yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)


def text_width(text: str, size: float) -> float:
    line = printable(text)
    return size * _width_in_ems(line, families_for(line))


@lru_cache(maxsize=4096)
def _width_in_ems(text: str, families: tuple[str, ...]) -> float:
    font = FontProperties(family=list(families), size=1)
    width, _, _ = text_to_path.get_text_width_height_descent(text, font, ismath=False)
    return width


def shortened(name: str, room: float, size: float) -> str:
    """The name on one line. If it does not fit, its middle is left out."""
    name = printable(name)
    if len(name) <= _LONGEST_NAME and text_width(name, size) <= room:
        return name
    fitting = 1
    too_many = min(len(name), _LONGEST_NAME)
    while too_many - fitting > 1:
        letters = (fitting + too_many) // 2
        if text_width(_cut_to(name, letters), size) <= room:
            fitting = letters
        else:
            too_many = letters
    return _cut_to(name, fitting)


def _cut_to(name: str, letters: int) -> str:
    start = name[: (letters + 1) // 2]
    end = name[len(name) - letters // 2 :]
    while end and unicodedata.category(end[0]).startswith("M"):  # an accent or vowel sign without its letter
        end = end[1:]
    return f"{start}…{end}"


def fitted(ids: Iterable[str], room: float, size: float, titles: Mapping[str, str]) -> dict[str, str]:
    """A label for each id: its title if that fits, otherwise its short name, which is cut if necessary.

    If a cut label could also belong to another title, it gets its place among the titles, as in "#3".
    """
    taken = set(titles.values())
    short_names = {}
    for each, title in titles.items():
        short = SHORT_NAMES.get(title, title)
        short_names[each] = title if short in taken else short
    labels = {}
    for each in ids:
        fits = text_width(titles[each][:_LONGEST_NAME], size) <= room
        name = titles[each] if fits else short_names[each]
        labels[each] = shortened(name, room, size)
        start, cut, end = labels[each].partition("…")
        if cut and sum(other.startswith(start) and other.endswith(end) for other in short_names.values()) > 1:
            tag = f" #{list(titles).index(each) + 1}"
            labels[each] = shortened(name, room - text_width(f"x{tag}", size), size) + tag
    return labels


def heading(text: str, room: float, size: float, most_lines: int = 2) -> str:
    """Text for Matplotlib, on a few lines that fit."""
    lines = wrapped(text[:_LONGEST_NAME], room, size)
    if len(lines) > most_lines:
        last_line = shortened(" ".join(lines[most_lines - 1 :]), room, size)
        lines = [*lines[: most_lines - 1], last_line]
    return plain("\n".join(lines))


def wrapped(text: str, room: float, size: float) -> list[str]:
    """Break a text at its spaces into lines that fit."""
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", size) <= room:
            lines[-1] += f" {word}"
        else:
            lines.append(shortened(word, room, size))
    return lines
