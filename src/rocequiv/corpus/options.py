"""The settings of extraction."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal

from rocequiv.errors import InputError, did_you_mean
from rocequiv.options import Count, Flag, Options, Text, Texts, setting

Format = Literal["conllu", "cupt", "vertical", "text"]
Bigrams = Literal["adjacent", "window", "dependency"]
VERTICAL_COLUMNS = ("word", "lemma", "lempos", "pos", "id", "head", "relation", "_")


@dataclass(frozen=True, kw_only=True)
class ExtractOptions(Options):
    """How a corpus is read, which bigrams are counted, and which of them become candidates."""

    section: ClassVar[str] = "extract"
    # `index_file` depends on these alone, so an index can be reused when the others change.
    READING_KEYS: ClassVar[tuple[str, ...]] = (
        "format",
        "encoding",
        "unit",
        "lowercase",
        "tag_column",
        "vertical_columns",
        "wrapped_lines",
    )

    format: Format | None = setting(None, "The corpus's format; by default found from its first lines.")
    encoding: str | None = setting(None, "The corpus's character encoding; by default found.")
    unit: Literal["lemma", "form"] = setting("lemma", "What is counted. A token without a lemma is its own.")
    lowercase: Flag = setting(True, "Whether the corpus, the gold list and the stop list are lowered.")
    tag_column: Literal["upos", "xpos"] = setting("upos", "The tags of CoNLL-U. XPOS fills an empty UPOS.")
    vertical_columns: Texts = setting((), "A vertical file's columns, in order; by default found.")
    wrapped_lines: Flag = setting(False, "Whether sentences run across the lines of plain text.")
    bigrams: Bigrams | None = setting(None, "Which pairs count; by default dependency if there are trees.")
    span: Count = setting(4, "The greatest distance between the two words of a window bigram.")
    min_frequency: Count = setting(6, "The least f of a candidate.")
    pos_patterns: Texts = setting((), "Count only these pairs of tags, such as ADJ NOUN|PROPN.")
    relations: Texts = setting((), "Count only these dependency relations and their subtypes.")
    stop_words: Texts = setting((), "Words that no candidate may contain.")
    stop_list: Text | Path | None = setting(None, "A file of such words, one a line.")
    keep_punctuation: Flag = setting(False, "Whether punctuation can be part of a candidate.")
    marked_share: float = setting(0.5, "The least share of marked occurrences in a positive.", ge=0, le=1)
    mwe_categories: Texts = setting((), "The CUPT categories that count as marked; by default all.")
    whole_units: Flag = setting(False, "Whether only units of exactly two words count as marked.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.span != ExtractOptions.span and self.bigrams != "window":
            raise InputError("extract.span applies to window bigrams only. Set extract.bigrams to window.")
        for pattern in self.pos_patterns:
            if len(pattern.split()) != 2:
                raise InputError(
                    f"extract.pos_patterns: {pattern!r} must be two tags with a space between them, "
                    "such as 'ADJ NOUN'."
                )
        self._check_vertical_columns()

    def _check_vertical_columns(self) -> None:
        columns = self.vertical_columns
        for name in columns:
            if name not in VERTICAL_COLUMNS:
                raise InputError(
                    f"extract.vertical_columns: {name!r} is none of {', '.join(VERTICAL_COLUMNS)} "
                    f"(a column to skip).{did_you_mean(name, VERTICAL_COLUMNS)}"
                )
            if name != "_" and columns.count(name) > 1:
                raise InputError(f"extract.vertical_columns names {name!r} twice.")
        if columns and "word" not in columns:
            raise InputError("extract.vertical_columns must name the column 'word'.")

    def reading(self) -> dict[str, Any]:
        """The settings that `index_file` depends on, as JSON values."""
        values = {key: getattr(self, key) for key in self.READING_KEYS}
        return values | {"vertical_columns": list(self.vertical_columns)}

    def normalise(self, word: str) -> str:
        """The spelling under which a word is counted."""
        return unicodedata.normalize("NFC", word.lower() if self.lowercase else word).strip()
