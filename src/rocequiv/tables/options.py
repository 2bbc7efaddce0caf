"""The settings that say how to read a table."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

from rocequiv.errors import InputError, did_you_mean
from rocequiv.tables import limits
from rocequiv.tables.streams import check_encoding

Direction = Literal["higher", "lower"]
Reference = str | int  # a column's name or 1-based number

COLUMN_KEYS = ("w1", "w2", "bigram", "f", "f1", "f2", "N", "a", "b", "c", "d", "label", "id")
SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|", "space": " "}
_GOLD_FORMAT_KEYS = ("columns", "positive", "encoding", "separator", "sheet", "header")


@dataclass(frozen=True)
class TableOptions:
    """The `input` settings that concern reading. None means: find it out from the file.

    `columns` may give False for `label` or `id` to say that there is no such column.
    `gold_format` holds a gold list's own columns, positive, encoding, separator, sheet and header.
    `prefix` is how messages name these settings.
    """

    columns: Mapping[str, Any] = field(default_factory=dict)
    positive: Any = None
    scores: Sequence[Reference] | Mapping[Any, str] | None = None
    annotators: str = "unanimous"
    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    sheet: Reference | None = None
    header: int | None = None
    N: int | float | str | None = None
    gold_format: Mapping[str, Any] = field(default_factory=dict)
    prefix: str = "input"

    @classmethod
    def from_config(cls, settings: Mapping[str, Any] | None) -> "TableOptions":
        """Take the options from the `input` section; other keys are ignored, and null is the default."""
        own = {item.name for item in fields(cls)} - {"prefix"}
        return cls(**{key: value for key, value in _given(settings or {}).items() if key in own})

    def __post_init__(self) -> None:
        self._check_map("columns", COLUMN_KEYS)
        self._check_map("gold_format", _GOLD_FORMAT_KEYS)
        for key, value in _given(self.columns).items():
            if value is not False or key not in ("label", "id"):
                self._check_references(f"columns.{key}", as_list(value) if key == "label" else [value])
        self._check_references("scores", [name for name, _ in self.score_directions or []])
        for name, direction in self.score_directions or []:
            self._expect(direction in ("higher", "lower"), f"scores.{name}", direction, "higher or lower")
        if self.sheet is not None:
            self._check_references("sheet", [self.sheet])
        scalars = all(isinstance(value, str | int | float) for value in as_list(self.positive))
        self._expect(scalars, "positive", self.positive, "a label value or a list of them")
        rules = ("unanimous", "majority", "any")
        self._expect(self.annotators in rules, "annotators", self.annotators, "unanimous, majority or any")
        self._expect(
            self.decimal in (None, ".", ",", "point", "comma"), "decimal", self.decimal, "'.' or ','"
        )
        header_ok = self.header is None or (isinstance(self.header, int) and self.header >= 0)
        self._expect(header_ok, "header", self.header, "a line number, or false")
        mark = self.separator_mark
        self._expect(
            mark is None
            or (len(mark) == 1 and mark.isascii() and mark not in '"\n\r\0' and not mark.isalnum()),
            "separator",
            self.separator,
            f"{', '.join(SEPARATORS)} or one punctuation mark",
        )
        if self.encoding is not None:
            check_encoding(str(self.encoding), self.key("encoding"))
        self._expect(self.N is None or self.sample_size is not None, "N", self.N, "a positive whole number")

    def key(self, name: str) -> str:
        """A setting's full name, for messages."""
        return f"{self.prefix}.{name}"

    def column(self, role: str) -> Any:
        """What `columns` says for the role; None if nothing."""
        value = self.columns.get(role)
        return None if value == [] else value

    @property
    def separator_mark(self) -> str | None:
        if self.separator is None:
            return None
        return {**SEPARATORS, "\\t": "\t", "spaces": " "}.get(str(self.separator), str(self.separator))

    @property
    def decimal_mark(self) -> str | None:
        return {"point": ".", "comma": ","}.get(self.decimal or "", self.decimal)

    @property
    def sample_size(self) -> int | None:
        """N as a number. YAML reads 1e6 as text."""
        try:
            value = float(str(self.N))
        except ValueError:
            return None
        return int(value) if value.is_integer() and 0 < value <= limits.MAX_COUNT else None

    @property
    def score_directions(self) -> list[tuple[Reference, Any]] | None:
        """The score columns asked for, each with its direction; None if they are to be found."""
        if isinstance(self.scores, Mapping):
            return [(name, direction or "higher") for name, direction in self.scores.items()] or None
        return [(name, "higher") for name in as_list(self.scores)] or None

    def for_gold(self) -> "TableOptions":
        """The options for a gold list: `gold_format`, and this table's way of reading labels."""
        shared = TableOptions(positive=self.positive, annotators=self.annotators)
        return replace(shared, prefix=self.key("gold_format"), **_given(self.gold_format))

    def _expect(self, holds: bool, key: str, value: object, expected: str) -> None:
        if not holds:
            raise InputError(f"{self.key(key)}: expected {expected}, not {value!r}.")

    def _check_map(self, key: str, known: Sequence[str]) -> None:
        value = getattr(self, key)
        self._expect(isinstance(value, Mapping), key, value, "a map")
        for name in value:
            if name not in known:
                raise InputError(f"{self.key(key)}.{name}: unknown setting.{did_you_mean(str(name), known)}")

    def _check_references(self, key: str, values: list[Any]) -> None:
        for value in values:
            holds = isinstance(value, str) or (type(value) is int and value >= 1)
            self._expect(holds, key, value, "a name (in quotes if need be) or a number from 1")


def as_list(value: Any) -> list[Any]:
    """A setting that may be absent, one value or several, as a list."""
    return [] if value is None else list(value) if isinstance(value, list | tuple) else [value]


def _given(settings: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in settings.items() if value is not None}
