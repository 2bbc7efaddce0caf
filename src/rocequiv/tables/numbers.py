"""Numbers as people and spreadsheets spell them."""

import math
import re
from collections.abc import Iterable
from decimal import Decimal

MISSING = ("", "NA", "N/A", "#N/A", "<NA>", "NaN", "-NaN", "null")
_MISSING = frozenset(text.lower() for text in MISSING)

_SPACES = " \u00a0\u202f\u2009'’"


def _pattern(decimal: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?P<group>[{group}{_SPACES}])(?:\d{{3}}(?P=group))*\d{{3}}"
    number = rf"(?:{grouped}|\d+)(?:[{decimal}]\d*)?|[{decimal}]\d+"
    return re.compile(
        rf"[-+−]?(?:(?:{number})(?:e[-+−]?\d{{1,4}})?(?:[ \u00a0]?%)?|inf|infinity|∞)", re.I | re.A
    )


_PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_PLAIN = {
    mark: str.maketrans({mark: ".", "−": "-", "∞": "inf"} | dict.fromkeys(group + _SPACES + "%", ""))
    for mark, group in (".,", ",.")
}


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
    return point, parse(text, ",") if "." in text or "," in text else point


def proven_marks(texts: Iterable[str]) -> set[str]:
    """The decimal marks that some cell cannot be read without."""
    marks = set()
    for text in texts:
        if "." in text or "," in text:
            point, comma = (pattern.fullmatch(text.strip()) for pattern in _PATTERNS.values())
            if bool(point) != bool(comma):
                marks.add("." if point else ",")
    return marks


def is_whole(value: float | None) -> bool:
    return value is not None and math.isfinite(value) and value >= 0 and value.is_integer()


def mostly_numbers(texts: Iterable[str]) -> bool | None:
    """Whether at least half of the cells that hold anything are numbers; None if none holds anything."""
    verdicts = [is_number(text) for text in texts if not is_missing(text)]
    return 2 * sum(verdicts) >= len(verdicts) if verdicts else None
