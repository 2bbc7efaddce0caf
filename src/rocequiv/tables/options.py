"""The settings that say how to read a table."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from pydantic import with_config
from typing_extensions import TypedDict

from rocequiv._base.errors import InputError
from rocequiv._base.options import RULES, Count, Direction, Flag, Options, given, setting
from rocequiv.tables import limits, names, numbers
from rocequiv.tables.formats.streams import check_encoding

Reference = str | Count  # a column's name or 1-based number
Labels = str | int | float | bool | list[str | int | float | bool] | None
Header = Count | Literal[0] | bool | None

COLUMN_KEYS = ("w1", "w2", "bigram", "f", "f1", "f2", "N", "a", "b", "c", "d", "label", "id")
SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|", "space": " "}

_ROLES: dict[str, Any] = dict.fromkeys(COLUMN_KEYS, Reference | None)
_ROLES["id"] = Reference | list[Reference] | Literal[False] | None
_ROLES["label"] = Reference | list[Reference] | Literal[False] | None
if TYPE_CHECKING:
    Columns = Mapping[str, Any]
else:
    Columns = with_config(RULES)(TypedDict("Columns", _ROLES, total=False))


@with_config(RULES)
class GoldFormat(TypedDict, total=False):
    columns: Columns | None
    positive: Labels
    negative: Labels
    encoding: str | None
    separator: str | None
    sheet: Reference | None
    header: Header


@with_config(RULES)
class Long(TypedDict):
    scorer: Reference
    score: Reference


@dataclass(frozen=True)
class TableOptions(Options):
    """The `input` settings that concern reading. None means: find it out from the file."""

    columns: Columns = setting(dict, "Columns by name or 1-based number; false for no id or label.")
    positive: Labels = setting(None, "The label value or values that mean positive, or a bound such as <2.5.")
    scores: Reference | list[Reference] | dict[Reference, Direction | None] | None = setting(
        None, "The table's own score columns, by name or glob: a list, or a map to higher or lower."
    )
    annotators: Literal["unanimous", "majority", "any"] = setting(
        "unanimous", "How several labels become one."
    )
    encoding: str | None = setting(None, "The table's character encoding.")
    separator: str | None = setting(None, "What separates its fields.")
    decimal: Literal["point", "comma", ".", ","] | None = setting(None, "Its decimal mark.")
    sheet: Reference | None = setting(None, "The sheet of a workbook, by name or number.")
    header: Header = setting(None, "The header's line number, or false for none.")
    N: int | float | str | None = setting(None, "The number of bigram tokens, if no column holds it.")
    gold_format: GoldFormat = setting(dict, "How to read the gold list.")
    prefix: str = "input"  # how messages name these settings
    negative: Labels = setting(None, "The labels that mean negative; rows with any other are left out.")
    where: dict[str, Labels] = setting(dict, "Keep rows with a value, one of a list, or fit a bound.")
    missing: Literal["lowest", "drop"] | None = setting(
        None, "Drop a row that lacks a score, or rank it lowest. null drops, and asks if that would mislead."
    )
    missing_values: Labels | dict[str, Labels] = setting(
        None, "Further values that mean missing, such as -999; or a map from a score to such numbers."
    )
    weight: Reference | None = setting(None, "A column that says how many cases a row stands for.")
    long: Long | None = setting(None, "The columns of a table with a row for each case and scorer.")
    directions: dict[str, Direction] | Literal["higher", "from_data"] | None = setting(
        None, "Whether higher or lower means positive, by score. null asks if one is clearly below chance."
    )
    not_missing: Labels = setting(None, "Numbers that look like a code for missing, and are real scores.")
    levels: dict[str, list[str | int | float | bool]] = setting(
        dict, "The values of each score that is text, lowest first."
    )
    class_columns: str | Literal[False] | None = setting(
        None, "How columns of class scores are named, such as {scorer}_{class}; false if there are none."
    )
    sampling_weight: Reference | Literal[False] | None = setting(
        None, "A column with 1 / the row's chance of being in the sample; false for none."
    )
    unlabelled: Literal["left_out", "negative"] | None = setting(
        None, "What rows without a label are. null leaves them out, and asks if only the tops have labels."
    )
    letter_case: Literal["auto", "exact", "ignore"] = setting(
        "auto", "Whether words in a gold list or a score file must match in letter case."
    )
    inspect: Flag = setting(
        True, "Look for copies of the label, grouping columns and other pitfalls, and ask about them."
    )
    carried: dict[str, str] = field(default_factory=dict)  # columns to keep, each with the setting that asks
    finds_units: bool = True  # whether to look for grouping columns, as `dependence: auto` does
    own_scores: Literal["needed", "optional", "none"] = "needed"  # other files may give the scores

    @property
    def section(self) -> str:  # type: ignore[override]
        return self.prefix

    @classmethod
    def from_config(cls, settings: Mapping[str, Any] | None) -> "TableOptions":
        """Take the options from the `input` section; other keys are ignored, and null is the default."""
        return cls(**given(settings, cls))

    def __post_init__(self) -> None:
        super().__post_init__()
        mark = "," if self.separator_mark is None else self.separator_mark
        is_mark = len(mark) == 1 and mark.isascii() and mark not in '"\n\r\0' and not mark.isalnum()
        self._expect(is_mark, "separator", f"{', '.join(SEPARATORS)} or one punctuation mark")
        if self.encoding is not None:
            check_encoding(self.encoding, self.key("encoding"))
        self._expect(self.N is None or self.sample_size is not None, "N", "a positive whole number")
        if self.class_columns:
            self._expect(
                self.class_columns.count("{class}") == 1, "class_columns", "a name with {class} once"
            )

    def key(self, name: str) -> str:
        """A setting's full name, for messages."""
        return f"{self.prefix}.{name}"

    def column(self, role: str) -> Any:
        """What `columns` says for the role; None if nothing."""
        value = self.columns.get(role)
        return None if value == [] else value

    @property
    def separator_mark(self) -> str | None:
        return {**SEPARATORS, "\\t": "\t", "spaces": " "}.get(str(self.separator), self.separator)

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

    @property
    def declared_scores(self) -> list[Reference]:
        """The entries of `scores` that come with a direction."""
        if isinstance(self.scores, Mapping):
            return [name for name, direction in self.scores.items() if direction]
        return []

    @cached_property
    def missing_texts(self) -> frozenset[str]:
        """The further values that mean missing in every column."""
        values = [] if isinstance(self.missing_values, Mapping) else as_list(self.missing_values)
        return frozenset(names.label_value(str(value)) for value in values)

    @cached_property
    def missing_numbers(self) -> list[float]:
        return [numbers.value_of(text) for text in self.missing_texts if numbers.is_number(text)]

    def is_missing(self, text: str) -> bool:
        if numbers.is_missing(text):
            return True
        return bool(self.missing_texts) and names.label_value(text) in self.missing_texts

    def for_gold(self) -> "TableOptions":
        """The options for a gold list: `gold_format`, and this table's way of reading labels."""
        keys = ("positive", "negative", "missing_values", "annotators", "unlabelled")
        shared = {key: getattr(self, key) for key in keys}
        return TableOptions(prefix=self.key("gold_format"), **shared | given(self.gold_format))

    def _expect(self, holds: bool, key: str, expected: str) -> None:
        if not holds:
            raise InputError(f"{self.key(key)} must be {expected}, not {getattr(self, key)!r}.")


def as_list(value: Any) -> list[Any]:
    """A setting that may be absent, one value or several, as a list."""
    if isinstance(value, list | tuple):
        return list(value)
    return [] if value is None else [value]
