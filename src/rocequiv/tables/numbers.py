"""Numbers as people and spreadsheets spell them."""

import math
import re
from collections.abc import Iterable
from decimal import Decimal
from operator import ge, gt, le, lt

MISSING = ("", "NA", "N/A", "#N/A", "<NA>", "NaN", "-NaN", "null", ".")
_MISSING = frozenset(text.lower() for text in MISSING)
_COMPARISONS = {"<": lt, "<=": le, "≤": le, ">": gt, ">=": ge, "≥": ge}
_SPACES = " \u00a0\u202f\u2009'’"


def _pattern(decimal: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?P<group>[{group}{_SPACES}])(?:\d{{3}}(?P=group))*\d{{3}}"
    number = rf"(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+"
    return re.compile(rf"(?ia)[-+−]?(?:(?:{number})(?:e[-+−]?\d{{1,4}})?(?:[ \u00a0]?%)?|inf|infinity|∞)")


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}


def _to_plain(decimal: str, group: str) -> dict[int, str]:
    """The translation that turns a number into Python's spelling."""
    dropped = dict.fromkeys(group + _SPACES + "%", "")
    return str.maketrans({decimal: ".", "−": "-", "∞": "inf"} | dropped)


_PLAIN = {".": _to_plain(".", ","), ",": _to_plain(",", ".")}


def is_missing(text: str) -> bool:
    return text.strip().lower() in _MISSING


def is_number(text: str) -> bool:
    return any(pattern.fullmatch(text.strip()) for pattern in _PATTERNS.values())


def parse(text: str, decimal: str) -> float | None:
    """The number under this decimal mark, with the other mark between thousands; None if it is none."""
    text = text.strip()
    if not _PATTERNS[decimal].fullmatch(text):
        return None
    plain = text.translate(_PLAIN[decimal])
    return float(Decimal(plain).scaleb(-2)) if text.endswith("%") else float(plain)


def readings(text: str) -> tuple[float | None, float | None]:
    """The number with a decimal point, and with a decimal comma."""
    point = parse(text, ".")
    comma = parse(text, ",") if "." in text or "," in text else point
    return point, comma


def proven_marks(texts: Iterable[str]) -> set[str]:
    """The decimal marks that some cell cannot be read without."""
    marked = (text.strip() for text in texts if "." in text or "," in text)
    fits = {"".join(mark for mark in ".," if _PATTERNS[mark].fullmatch(text)) for text in marked}
    return fits & {".", ","}


def bound(text: object) -> tuple[str, str] | None:
    """The comparison and the number in a text such as "<0.01" or ">= 10"."""
    match = re.fullmatch(r"\s*([<>]=?|[≤≥])\s*(\S.*)", text) if isinstance(text, str) else None
    return (match[1], match[2]) if match and is_number(match[2]) else None


def value_of(text: str) -> float:
    """The number, with either decimal mark; NaN if it is none."""
    return next((value for value in readings(text) if value is not None), math.nan)


def meets(text: str, comparison: str, limit: str) -> bool:
    return bool(_COMPARISONS[comparison](value_of(text), value_of(limit)))


def is_whole(value: float | None) -> bool:
    return value is not None and math.isfinite(value) and value >= 0 and value.is_integer()


def mostly_numbers(texts: list[str]) -> bool | None:
    """Whether at least half of the cells that hold anything are numbers; None if none holds anything."""
    filled = [text for text in texts if not is_missing(text)]
    if not filled:
        return None
    # An accountant's (1.5) or 1.5- counts, so that it is refused by name and its column is not skipped.
    count = sum(is_number(text.strip("()").rstrip("-")) for text in filled)
    if count:  # without any number beside them, <20 and >40 are only names of ranges
        count += sum(bound(text) is not None for text in filled)
    return 2 * count >= len(filled)


def plain_text(value: float) -> str:
    """The shortest text that reads back as this number, without ".0"."""
    return str(int(value)) if value.is_integer() and abs(value) < 1e16 else repr(float(value))


def unambiguous_text(value: float) -> str:
    """As `plain_text`, but 1.234 gets a fourth decimal, so that it cannot be read as 1,234."""
    text = plain_text(value)
    return text + "0" if re.fullmatch(r"-?\d+\.\d{3}", text) else text
