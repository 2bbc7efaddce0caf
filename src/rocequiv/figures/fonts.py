"""Which installed fonts draw a text."""

import base64
import io
import string
import unicodedata
from collections import defaultdict
from functools import cache, lru_cache

import matplotlib
from fontTools import subset
from matplotlib.figure import Figure
from matplotlib.font_manager import FontPath, FontProperties, findfont, fontManager, get_font
from matplotlib.text import Text

from rocequiv._base.errors import InputError, did_you_mean

BUNDLED_FONT = "DejaVu Sans"  # comes with Matplotlib, and has the Greek letters and the small digits
# Every embedded font gets these letters, so that most figures can share one subset, which is slow to make.
_USUAL_LETTERS = frozenset(
    string.ascii_letters + string.digits + string.punctuation + " −×≥≤…★χτ₀₁⁻⁰¹²³⁴⁵⁶⁷⁸⁹"
)


def check_font(font: str) -> str:
    """The name of an installed family. Matplotlib itself would silently take another font."""
    installed = {entry.name.casefold(): entry.name for entry in fontManager.ttflist}
    if font.casefold() not in installed:
        hint = did_you_mean(font, sorted(installed.values()))
        raise InputError(f"figures.font: the font {font!r} is not installed.{hint} {_how_to_refresh()}")
    return installed[font.casefold()]


def _how_to_refresh() -> str:
    return f"After installing a font, delete fontlist-*.json in {matplotlib.get_cachedir()}."


def families_for(text: str) -> tuple[str, ...]:
    """The current style's font families, and then other installed ones for letters that those lack."""
    families = tuple(matplotlib.rcParams["font.family"])
    return families if text.isascii() else _extended(families, text)


@lru_cache(maxsize=4096)
def _extended(families: tuple[str, ...], text: str) -> tuple[str, ...]:
    missing = _missing_from(families, text)
    if not missing:
        return families
    best = max(_installed_families(), key=lambda family: len(missing & _letters_of(family)))
    if missing.isdisjoint(_letters_of(best)):
        return families
    return _extended((*families, best), text)


def _missing_from(families: tuple[str, ...], text: str) -> set[str]:
    letters = {letter for letter in text if letter.isprintable()}
    return {letter for letter in letters if not any(letter in _letters_of(family) for family in families)}


def _installed_families() -> list[str]:
    """Sans-serif fonts first, as they suit the default. Last Resort has only a box for each letter."""
    names = {entry.name for entry in fontManager.ttflist if not entry.name.startswith("Last Resort")}
    return sorted(names, key=lambda name: ("Sans" not in name, name))


@cache
def _letters_of(family: str) -> frozenset[str]:
    return frozenset(map(chr, get_font(_file_of(family)).get_charmap()))


def _file_of(family: str, weight: str | int = "normal") -> FontPath:
    return findfont(FontProperties(family=[family], weight=weight))


def _texts_in(figure: Figure) -> list[Text]:
    return [text for text in figure.findobj(Text) if text.get_text()]


def missing_letter_warnings(figure: Figure) -> list[str]:
    """One line that names the scripts for which no font is installed, or nothing."""
    missing: set[str] = set()
    for text in _texts_in(figure):
        missing |= _missing_from(tuple(text.get_fontfamily()), text.get_text())
    if not missing:
        return []
    scripts = sorted({unicodedata.name(letter, "UNNAMED").split()[0] for letter in missing})
    return [
        f"Warning: No installed font has some letters in your names ({', '.join(scripts)}), so figures show "
        "boxes for them, except in SVG. Install a font that has them, such as one of the Noto family, "
        f"or give other names in the setting `names`. {_how_to_refresh()}"
    ]


def uses_only_truetype(figure: Figure) -> bool:
    """False if a font has PostScript outlines, as most .otf files do."""
    families = {family for text in _texts_in(figure) for family in text.get_fontfamily()}
    # Version 1.0 of this table is the one for TrueType outlines.
    tables = [get_font(_file_of(family)).get_sfnt_table("maxp") for family in families]
    return all(table is not None and table["version"] == (1, 0) for table in tables)


def embedded_as_css(figure: Figure) -> str:
    """CSS that holds the figure's fonts, so that a browser shows its SVG as it was laid out."""
    letters_by_font: dict[tuple[str, str | int], set[str]] = defaultdict(set)
    for text in _texts_in(figure):
        remaining = set(text.get_text())
        for family in text.get_fontfamily():
            found = remaining & _letters_of(family)
            if found:
                letters_by_font[family, text.get_fontweight()] |= found
            remaining -= found
    rules = []
    for (family, weight), letters in sorted(letters_by_font.items()):
        data = _as_woff(_file_of(family, weight), _USUAL_LETTERS | letters)
        rules.append(
            f"@font-face {{font-family: {family!r}; font-weight: {weight}; "
            f"src: url(data:font/woff;base64,{data})}}"
        )
    return "\n".join(rules)


@lru_cache(maxsize=32)
def _as_woff(file: FontPath, letters: frozenset[str]) -> str:
    options = subset.Options(flavor="woff", hinting=False, font_number=file.face_index)
    options.drop_tables += ["FFTM", "MATH"]  # a time stamp, and rules for formulas
    subsetter = subset.Subsetter(options)
    subsetter.populate(text="".join(letters))
    buffer = io.BytesIO()
    with subset.load_font(file.path, options) as font:
        subsetter.subset(font)
        subset.save_font(font, buffer, options)
    return base64.b64encode(buffer.getvalue()).decode()
