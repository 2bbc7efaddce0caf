"""The settings of extraction."""

import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from rocequiv.corpus.settings import Settings
from rocequiv.errors import InputError, did_you_mean

FORMATS = ("conllu", "cupt", "vertical", "text")
BIGRAMS = ("adjacent", "window", "dependency")
VERTICAL_COLUMNS = ("word", "lemma", "lempos", "pos", "id", "head", "relation", "_")
DEFAULT_SPAN = 4


@dataclass(frozen=True, kw_only=True)
class ExtractOptions(Settings):
    """How a corpus is read, which bigrams are counted, and which of them become candidates.

    Attributes
    ----------
    format : "conllu", "cupt", "vertical" or "text"; None finds it from the first lines
    encoding : None finds it
    unit : "lemma" or "form". A token without a lemma stands for itself.
    lowercase : lower the words of the corpus, the gold list and the stop list
    tag_column : "upos" or "xpos", for CoNLL-U and CUPT. XPOS stands in where UPOS is empty.
    vertical_columns : the columns of a vertical file, in order; empty finds them
    wrapped_lines : in plain text, a line break is only a space, not the end of a sentence
    bigrams : "adjacent", "window" or "dependency"; None is dependency if there are trees, else adjacent
    span : the greatest distance between the two words of a window bigram
    min_frequency : the least f of a candidate
    pos_patterns : count only occurrences with one of these pairs of tags, such as "ADJ NOUN|PROPN"
    relations : count only occurrences with one of these dependency relations, or a subtype of one
    stop_words, stop_list : words that no candidate may contain, listed or in a file with one a line
    keep_punctuation : let punctuation be part of a candidate
    marked_share : the least share of marked occurrences that makes a CUPT candidate positive
    mwe_categories : the CUPT categories that count as marked; empty means all
    whole_units : an occurrence is marked only if its two words are the whole unit
    """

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

    format: str | None = None
    encoding: str | None = None
    unit: str = "lemma"
    lowercase: bool = True
    tag_column: str = "upos"
    vertical_columns: tuple[str, ...] = ()
    wrapped_lines: bool = False
    bigrams: str | None = None
    span: int = DEFAULT_SPAN
    min_frequency: int = 6
    pos_patterns: tuple[str, ...] = ()
    relations: tuple[str, ...] = ()
    stop_words: tuple[str, ...] = ()
    stop_list: str | Path | None = None
    keep_punctuation: bool = False
    marked_share: float = 0.5
    mwe_categories: tuple[str, ...] = ()
    whole_units: bool = False

    def __post_init__(self) -> None:
        self._check_choice("format", (None, *FORMATS))
        self._check_choice("bigrams", (None, *BIGRAMS))
        self._check_choice("unit", ("lemma", "form"))
        self._check_choice("tag_column", ("upos", "xpos"))
        for key in ("lowercase", "wrapped_lines", "keep_punctuation", "whole_units"):
            self._check_choice(key, (True, False))
        for key in ("vertical_columns", "pos_patterns", "relations", "stop_words", "mwe_categories"):
            self._check_texts(key)
        self._check_whole("span", 1)
        self._check_whole("min_frequency", 1)
        self._check_share("marked_share")
        if not isinstance(self.stop_list, str | Path | None):
            self._refuse("stop_list", "the path of a file (a list of words goes in extract.stop_words)")
        if not isinstance(self.encoding, str | None):
            self._refuse("encoding", "a name such as utf-8 or windows-1250")
        if self.span != DEFAULT_SPAN and self.bigrams != "window":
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
