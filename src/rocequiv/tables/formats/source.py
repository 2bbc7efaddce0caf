"""Any table file as lines of text, within the limits."""

import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from rocequiv._base.errors import InputError
from rocequiv._base.text import listing
from rocequiv.tables import limits
from rocequiv.tables.formats.parquet import MAGIC, ParquetTable
from rocequiv.tables.formats.streams import TextStream, is_pipe, starts_with
from rocequiv.tables.formats.workbook import Workbook
from rocequiv.tables.options import TableOptions
from rocequiv.tables.problems import Problems, show
from rocequiv.tables.tsv import field

FORMAT_NAMES = {
    "text": "text",
    "nsp": "Ngram Statistics Package output",
    "xlsx": "Excel workbook",
    "parquet": "Parquet",
}
_HEAD_LINES, _HEAD_SHEET_ROWS = 1200, 200
_HEAD_BYTES = 2_000_000
_Fits = Callable[["Source"], bool]
_HELD_BYTES = 200 << 20  # a larger file is measured first, so that refusing it takes little memory


@dataclass(frozen=True)
class Source:
    """A file's text. `head`, on which every guess is made, is the same however much was read."""

    place: str  # how messages name the file
    head: list[str]
    blocks: Callable[[], Iterable[str]]  # of whole lines
    complete: bool
    format: str = "text"
    encoding: str | None = None
    guessed: bool = False
    sheet: str | None = None
    other_sheets: tuple[str, ...] = ()
    separator: str | None = None  # set where the format fixes it
    sample_size: int | None = None
    typed: Any = None  # a ParquetTable, whose columns are not read as text
    header_line: int | None = None

    @property
    def unit(self) -> str:
        return "row" if self.format in ("xlsx", "parquet") else "line"

    def problems(self) -> Problems:
        return Problems(self.place, self.unit)

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(block[:-1].split("\n") for block in self.blocks())


def load(
    path: str | Path, options: TableOptions, head_only: bool, fits: _Fits, fallback: Any = None
) -> Source:
    """Read the file, or only its start. `fits` tells which of a workbook's sheets hold such a table."""
    if starts_with(path, b"PK\x03\x04"):
        return _load_workbook(path, options, head_only, fits)
    if starts_with(path, MAGIC):
        table = ParquetTable(path)
        return Source(str(path), table.head(), list, True, "parquet", separator="\t", typed=table)

    def stream() -> TextStream:
        return TextStream(path, options.encoding, setting=options.key("encoding"), fallback=fallback)

    text = stream()
    again = None if is_pipe(path) else lambda: stream().blocks()
    source = _gather(str(path), text.blocks(), _HEAD_LINES, head_only, again)
    source = replace(source, encoding=text.encoding, guessed=text.guessed)
    return _from_nsp(source) if options.separator is None and _is_nsp(source.head) else source


def _gather(place: str, blocks: Iterator[str], head_lines: int, head_only: bool, again: Any) -> Source:
    """`again` gives the blocks anew, where that is possible."""
    start, complete = "", True
    for block in blocks:
        start += block
        if start.count("\n") > head_lines or len(start) > _HEAD_BYTES:
            complete = False
            break
    head = start.split("\n", head_lines)[:-1]
    if head_only:
        return Source(place, head, lambda: [line + "\n" for line in head], complete)
    held, lines, size = [], 0, 0
    for block in filter(None, chain([start], blocks)):
        lines, size = lines + block.count("\n"), size + len(block)
        if lines > limits.MAX_LINES:
            limits.check_size(place, math.inf)
        if size > limits.MAX_TABLE_BYTES:
            most = limits.MAX_TABLE_BYTES >> 30
            raise InputError(f"{place}: larger than the limit of {most} GB, unpacked. Save it as Parquet.")
        if size <= _HELD_BYTES:
            held.append(block)
        elif not again:
            raise InputError(f"{place}: too large to come from a pipe.")
    return Source(place, head, again if again and size > _HELD_BYTES else lambda: held, complete=True)


def _load_workbook(path: str | Path, options: TableOptions, head_only: bool, fits: _Fits) -> Source:
    book = Workbook(path)

    def read(name: str, head_only: bool) -> Source:
        def blocks() -> Iterator[str]:
            rows = book.rows(name)
            while some := list(islice(rows, 50)):
                text = "".join("\t".join(map(field, row)) + "\n" for row in some)
                yield text.encode(errors="replace").decode()

        source = _gather(f"{path}, sheet {show(name)}", blocks(), _HEAD_SHEET_ROWS, head_only, blocks)
        return replace(source, format="xlsx", sheet=name, separator="\t")

    names = book.names(options)
    chosen, others = names[:1], []
    if len(names) > 1:
        filled = [head for name in names if any((head := read(name, True)).head)]
        others = [str(head.sheet) for head in filled]
        fitting = [str(head.sheet) for head in filled if fits(head)]
        if len(fitting) > 1:
            raise InputError(
                f"{path}: the sheets {listing(map(show, fitting))} each hold a table. "
                f"Choose one with {options.key('sheet')}."
            )
        chosen = fitting or [str(head.sheet) for head in filled if len(head.head) > 3] or others or names
    if not chosen:
        raise InputError(f"{path}: the workbook has no visible sheet. Name one in {options.key('sheet')}.")
    return replace(read(chosen[0], head_only), other_sheets=tuple(n for n in others if n != chosen[0]))


# The Ngram Statistics Package writes N, then "word1<>word2<>f f1 f2". statistic.pl adds a rank and a score.
_NSP_LINE = re.compile(r"(.+?)<>(.+?)<>\s*(?:\d+\s+\S+\s+)?(\S+)\s+(\S+)\s+(\S+)\s*")


def _is_nsp(head: list[str]) -> bool:
    lines = [line for line in head if line.strip()][:50]
    fitting = sum(line.count("<>") >= 2 and not line.rstrip().endswith("<>") for line in lines)
    return 2 * fitting > max(len(lines) - 1, 0)


def _from_nsp(source: Source) -> Source:
    lines = list(source.lines())
    first = next(number for number, line in enumerate(source.head) if "<>" in line)
    total = [line.strip() for line in lines[:first] if re.fullmatch(r"\s*[0-9]{1,15}\s*", line)]
    rows, problems = [""] * first, source.problems()
    for number, line in enumerate(lines[first:], first + 1):
        if line.count("<>") == 2 and (match := _NSP_LINE.fullmatch(line)):
            rows.append("\t".join(map(field, match.groups())))
            continue
        rows.append("")
        if line.strip():
            problems.add(number, f"expected 'word1<>word2<>f f1 f2', found {show(line)}.", cause="form")
    problems.raise_if_any()
    source = replace(source, head=rows[: len(source.head)], blocks=lambda: ["\n".join(rows) + "\n"])
    return replace(source, format="nsp", separator="\t", sample_size=int(total[-1]) if total else None)
