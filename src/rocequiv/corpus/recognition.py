"""Telling a corpus from a table, where a command takes either."""

import re
from collections.abc import Sequence
from itertools import islice
from os import PathLike
from pathlib import Path

from rocequiv._base.errors import InputError
from rocequiv.corpus.conllu import COLUMNS_COMMENT
from rocequiv.corpus.formats import CONLLU_ROW, FIRST_LINES, find_format, named_format
from rocequiv.corpus.text import SENTENCE_ENDS
from rocequiv.corpus.vertical import STRUCTURE
from rocequiv.tables import peek, text_lines
from rocequiv.tables.formats.opening import format_of

_TABLE_SUFFIXES = frozenset({".csv", ".tsv", ".tab", ".psv", ".ds", ".dat"})
_FIELDS = re.compile(r"[\s,;|]+")
_TIGHT_SEPARATOR = re.compile(r"\t|\||[,;]\S")


def looks_like_corpus(path: str | PathLike[str]) -> bool:
    """Whether the file's first lines are those of a corpus, and do not read as a table.

    In doubt it is no corpus, so that a faulty table gets a table's error, and its text is not counted.
    """
    path = Path(path)
    try:
        if not path.is_file() or format_of(path) != "text":
            return False
        first_lines = list(islice(text_lines(path), FIRST_LINES))
        kind = find_format(path, first_lines)
    except (InputError, OSError, ValueError):
        return False
    lines = [line.strip() for line in first_lines if line.strip()]
    data = [line for line in lines if not line.startswith("#")]
    if any(map(COLUMNS_COMMENT.match, lines)) or named_format(path):
        is_likely = True
    elif kind == "vertical":
        is_likely = any(map(STRUCTURE.fullmatch, data))
    elif kind == "text":
        is_likely = _TABLE_SUFFIXES.isdisjoint(map(str.lower, path.suffixes)) and _is_prose(data)
    else:  # a table without a header may have ten columns too, but hardly an underscore for a value
        is_likely = bool(data and CONLLU_ROW.match(data[0])) and any("_" in row.split("\t") for row in data)
    return is_likely and not _is_table(path)


def _is_prose(lines: Sequence[str]) -> bool:
    fields = [field for line in lines for field in _FIELDS.split(line) if field]
    numbers = sum(not any(map(str.isalpha, field)) and any(map(str.isdigit, field)) for field in fields)
    separated = sum(bool(_TIGHT_SEPARATOR.search(line)) for line in lines)
    sentences = sum(not SENTENCE_ENDS.isdisjoint(line[-2:]) for line in lines)
    is_running = 2 * sentences > len(lines) or len(fields) > 4 * len(lines)
    return is_running and 8 * numbers < len(fields) and 2 * separated < len(lines)


def _is_table(path: Path) -> bool:
    try:
        layout = peek(path)
    except InputError:
        return False
    return layout.has_counts or layout.has_labels
