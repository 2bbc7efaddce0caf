"""The output of the Ngram Statistics Package: N, and then lines such as "black<>tea<>12 1200 30"."""

import re

from rocequiv.tables.formats.dialect import Dialect
from rocequiv.tables.formats.lines import Lines
from rocequiv.tables.formats.source import Source
from rocequiv.tables.problems import show
from rocequiv.tables.tsv import field

DIALECT = Dialect("\t", ["w1", "w2", "f", "f1", "f2"], header_line=None, first_line=1)
# statistic.pl writes a rank and a score before the three counts.
_ROW = re.compile(r"(.+?)<>(.+?)<>\s*(?:\d+\s+\S+\s+)?(\S+)\s+(\S+)\s+(\S+)\s*")
_TOTAL = re.compile(r"\s*[0-9]{1,15}\s*")


def is_nsp(head: list[str]) -> bool:
    lines = [line for line in head if line.strip()][:50]
    fitting = sum(line.count("<>") >= 2 and not line.rstrip().endswith("<>") for line in lines)
    return 2 * fitting > max(len(lines) - 1, 0)


def sample_size(head: list[str]) -> int | None:
    totals = [line for line in head[: _first_row(head)] if _TOTAL.fullmatch(line)]
    return int(totals[-1]) if totals else None


def tab_separated(source: Source, lines: Lines) -> Lines:
    """The same rows on the same lines, in DIALECT."""
    first = _first_row(lines.head)
    problems = source.problems()
    rows = []
    for index, line in enumerate(lines):
        if line.count("<>") == 2 and (match := _ROW.fullmatch(line)):
            rows.append("\t".join(map(field, match.groups())))
            continue
        rows.append("")
        if index >= first and line.strip():
            problems.add(index + 1, f"expected 'word1<>word2<>f f1 f2', found {show(line)}.", cause="form")
    problems.raise_if_any()
    return Lines(rows[: len(lines.head)], lambda: ["\n".join(rows) + "\n"], lines.complete)


def _first_row(head: list[str]) -> int:
    return next(index for index, line in enumerate(head) if "<>" in line)
