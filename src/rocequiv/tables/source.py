"""Any table file as UTF-8 text, line for line, within the limits."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

from rocequiv.errors import InputError
from rocequiv.tables import limits
from rocequiv.tables.options import TableOptions
from rocequiv.tables.problems import Problems, listing, show
from rocequiv.tables.streams import TextStream
from rocequiv.tables.tsv import field
from rocequiv.tables.workbook import Workbook, is_workbook

HEAD_LINES = 1200
_HEAD_CHARACTERS = 2_000_000
_HELD_BYTES = 200 << 20  # a larger file is measured first, so that refusing it takes little memory


@dataclass(frozen=True)
class Source:
    """A file's text. `head`, on which every guess is made, is the same however much was read."""

    place: str  # how messages name the file
    head: list[str]
    data: bytes  # every line ends in "\n"
    complete: bool
    format: str = "text"
    encoding: str | None = None
    guessed: bool = False
    sheet: str | None = None
    other_sheets: tuple[str, ...] = ()
    separator: str | None = None  # set where the format fixes it
    sample_size: int | None = None

    @property
    def unit(self) -> str:
        return "line" if self.sheet is None else "row"

    def problems(self) -> Problems:
        return Problems(self.place, self.unit)


def load(
    path: str | Path,
    options: TableOptions,
    *,
    head_only: bool,
    fits: Callable[[Source], bool],
    fallback_encoding: str | None = None,
) -> Source:
    """Read the file, or only its start. `fits` tells which of a workbook's sheets hold such a table."""
    if is_workbook(path):
        return _load_workbook(path, options, head_only, fits)

    def stream() -> TextStream:
        return TextStream(path, options.encoding, setting=options.key("encoding"), fallback=fallback_encoding)

    text = stream()
    source = _gather(str(path), text.blocks(), head_only, again=lambda: stream().blocks())
    source = replace(source, encoding=text.encoding, guessed=text.guessed)
    return _from_nsp(source) if options.separator is None and _is_nsp(source.head) else source


def _gather(place: str, blocks: Iterator[str], head_only: bool, again: Callable[[], Iterable[str]]) -> Source:
    start: list[str] = []
    lines = size = 0
    for block in blocks:
        start.append(block)
        lines, size = lines + block.count("\n"), size + len(block)
        if lines > HEAD_LINES or size > _HEAD_CHARACTERS:
            break
    head = "".join(start).split("\n", HEAD_LINES)[:-1]
    if head_only:
        complete = lines <= HEAD_LINES and size <= _HEAD_CHARACTERS
        return Source(place, head, "".join(line + "\n" for line in head).encode(errors="replace"), complete)

    held: list[bytes] = []
    lines = size = 0
    for block in chain(start, blocks):
        data = block.encode(errors="replace")
        lines, size = lines + data.count(b"\n"), size + len(data)
        if lines > limits.MAX_LINES:
            raise too_many_rows(place)
        if size > limits.MAX_TABLE_BYTES:
            raise InputError(
                f"{place}: larger than the limit of {limits.MAX_TABLE_BYTES >> 30} GB, unpacked."
            )
        if size <= _HELD_BYTES:
            held.append(data)
    if size > _HELD_BYTES:
        held = [block.encode(errors="replace") for block in again()]
        if sum(map(len, held)) != size:
            raise InputError(f"{place}: changed while it was read, or is too large to come from a pipe.")
    return Source(place, head, b"".join(held), complete=True)


def too_many_rows(place: str) -> InputError:
    return InputError(f"{place}: more than the limit of {limits.MAX_ROWS:,} rows.")


def _load_workbook(
    path: str | Path, options: TableOptions, head_only: bool, fits: Callable[[Source], bool]
) -> Source:
    book = Workbook(path)

    def read(name: str, head_only: bool) -> Source:
        def blocks() -> Iterator[str]:
            rows = book.rows(name)
            while some := list(islice(rows, 100)):
                yield "".join("\t".join(map(field, row)) + "\n" for row in some)

        source = _gather(f"{path}, sheet {show(name)}", blocks(), head_only, again=blocks)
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
    return sum(line.count("<>") >= 2 for line in lines) > max(len(lines) - 1, 0) / 2


def _from_nsp(source: Source) -> Source:
    lines = source.data.decode().split("\n")[:-1]
    first = next(number for number, line in enumerate(lines) if "<>" in line)
    total = [line.strip() for line in lines[:first] if re.fullmatch(r"\s*[0-9]{1,15}\s*", line)]
    rows, problems = [""] * first, source.problems()
    for number, line in enumerate(lines[first:], first + 1):
        if (match := _NSP_LINE.fullmatch(line)) and line.count("<>") == 2:
            rows.append("\t".join(map(field, match.groups())))
            continue
        rows.append("")
        if line.strip():
            problems.add(number, f"expected 'word1<>word2<>f f1 f2', found {show(line)}.")
    problems.raise_if_any()
    return replace(
        source,
        head=rows[: len(source.head)],
        data=("\n".join(rows) + "\n").encode(),
        format="nsp",
        separator="\t",
        sample_size=int(total[-1]) if total else None,
    )
