"""The settings of extraction."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Literal

from rocequiv._base.errors import InputError, did_you_mean
from rocequiv._base.options import Count, Flag, Options, Text, Texts, setting

Format = Literal["conllu", "cupt", "conllulex", "vertical", "text"]
Bigrams = Literal["adjacent", "window", "dependency"]
Order = Literal["surface", "head_first", "unordered"]
# The languages in which the capital I belongs to the dotless ı.
_DOTLESS = frozenset({"tr", "tur", "az", "aze", "crh", "gag"})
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
        "language",
        "tag_column",
        "vertical_columns",
        "wrapped_lines",
    )

    format: Format | None = setting(None, "The corpus's format; by default found from its first lines.")
    encoding: str | None = setting(None, "The corpus's character encoding; by default found.")
    unit: Literal["lemma", "form"] = setting("lemma", "What is counted. A token without a lemma is its own.")
    lowercase: Flag = setting(True, "Whether the corpus, the gold list and the stop list are lowered.")
    language: Text | None = setting(None, "The language's code, such as tr, for letter case.")
    tag_column: Literal["upos", "xpos"] = setting("upos", "The tags of CoNLL-U. XPOS fills an empty UPOS.")
    vertical_columns: Texts = setting((), "A vertical file's columns, in order; by default found.")
    wrapped_lines: Flag = setting(False, "Whether sentences run across the lines of plain text.")
    bigrams: Bigrams | None = setting(None, "Which pairs count; by default dependency if there are trees.")
    span: Count = setting(4, "The greatest distance between the two words of a window bigram.")
    order: Order = setting("surface", "Which word is w1: the earlier, the head, or the one that sorts first.")
    margins: Literal["all", "filtered"] = setting(
        "all", "Whether f1, f2 and N count all bigrams, or those that pass pos_patterns and relations."
    )
    min_frequency: Count = setting(6, "The least f of a candidate.")
    pos_patterns: Texts = setting((), "Count only these pairs of tags, such as ADJ NOUN|PROPN.")
    relations: Texts = setting((), "Count only these dependency relations and their subtypes.")
    stop_words: Texts = setting((), "Words that no candidate may contain.")
    stop_list: Text | Path | None = setting(None, "A file of such words, one per line.")
    keep_punctuation: Flag = setting(False, "Whether punctuation can be part of a candidate.")
    use_annotation: Flag = setting(True, "Whether the corpus's own multiword units give the labels.")
    marked_share: float = setting(0.5, "The least share of marked occurrences in a positive.", ge=0, le=1)
    mwe_categories: Texts = setting((), "The CUPT categories that count as marked; by default all.")
    other_categories: Literal["negative", "left_out"] = setting(
        "negative", "What becomes of units outside mwe_categories."
    )
    whole_units: Flag = setting(False, "Whether only units of exactly two words count as marked.")
    occurrences: Flag = setting(False, "Whether each candidate's sentences are written to a file.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.span != ExtractOptions.span and self.bigrams != "window":
            raise InputError("extract.span applies to window bigrams only. Set extract.bigrams to window.")
        if self.order == "head_first" and self.bigrams not in (None, "dependency"):
            raise InputError(
                f"extract.order: head_first needs dependency bigrams, and {self.bigrams} ones have no head. "
                "Set extract.order to unordered to count both orders together."
            )
        if self.language and not re.fullmatch(r"[A-Za-z]{2,3}([-_]\w+)*", self.language):
            raise InputError(f"extract.language must be a code such as tr or pt-BR, not {self.language!r}.")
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
        if self.lowercase:
            if "I" in word and self.language and re.split("[-_]", self.language.lower())[0] in _DOTLESS:
                word = unicodedata.normalize("NFC", word).replace("I", "ı")
            word = word.lower().replace("i\u0307", "i")  # İ would keep its dot as a second one
        return unicodedata.normalize("NFC", word).strip().replace("’", "'")

    def pair(self, w1: str, w2: str) -> tuple[str, str]:
        """The spelling under which a pair is counted."""
        w1, w2 = self.normalise(w1), self.normalise(w2)
        return (w2, w1) if self.order == "unordered" and w2 < w1 else (w1, w2)
