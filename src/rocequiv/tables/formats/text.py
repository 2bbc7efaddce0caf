"""Tables as lines of text, with a separator between the cells."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from rocequiv._base.text import listing
from rocequiv.tables.formats import nsp
from rocequiv.tables.formats.dialect import Dialect, find_dialect
from rocequiv.tables.formats.fields import Splitter
from rocequiv.tables.formats.grid import Grid
from rocequiv.tables.formats.lines import Lines, load_lines
from rocequiv.tables.formats.source import Body, Content, Request, Selection, Source
from rocequiv.tables.formats.streams import TextStream, is_pipe
from rocequiv.tables.problems import show

_EXAMPLE_WORDS = 3


class TextContent(Content):
    """Lines of text, and the dialect in which they hold a table."""

    def __init__(
        self, request: Request, source: Source, lines: Lines, dialect: Dialect, warnings: Sequence[str] = ()
    ) -> None:
        self._request = request
        self._lines = lines
        self._dialect = dialect
        separator = dialect.separator if source.format == "text" else None
        self.source = replace(source, separator=separator, header_line=dialect.header_line)
        self.names = dialect.names
        self.complete = lines.complete
        self.warnings = warnings

    def first_rows(self) -> list[list[str]]:
        head = self._lines.head
        width = len(self.names)
        splitter = Splitter(self._dialect.separator)
        rows = []
        at = self._dialect.first_line - 1
        while at < len(head):
            cells, further_lines = splitter.record(head, at, width)
            filled = [cell for cell in cells if cell.strip()]
            is_comment = filled and filled[0].startswith("#") and (len(filled) == 1 or len(cells) != width)
            if filled and not is_comment and cells != self.names:
                rows.append(cells + [""] * (width - len(cells)))
            at += 1 + further_lines
        return rows

    def read(self, selection: Selection) -> Body:
        return Grid(self.source, self._lines, self._dialect, selection).read()

    def first_row_text(self) -> str:
        below_header = self._lines.head[self._dialect.first_line - 1 :]
        return next((line for line in below_header if line.strip()), "")

    def as_whole_lines(self) -> Content:
        dialect = find_dialect(self._request, self.source, self._lines.head, separator="\t")
        return TextContent(self._request, self.source, self._lines, dialect, self.warnings)


def read_text(request: Request) -> Content:
    options = request.options

    def open_stream() -> TextStream:
        setting = options.key("encoding")
        return TextStream(request.path, options.encoding, setting=setting, fallback=request.fallback_encoding)

    def read_again() -> Iterator[str]:
        return open_stream().blocks()

    stream = open_stream()
    lines = load_lines(
        str(request.path),
        stream.blocks(),
        head_only=request.head_only,
        read_again=None if is_pipe(request.path) else read_again,
    )
    source = Source(str(request.path), "text", encoding=stream.encoding, guessed=stream.guessed)
    warnings = [_about_the_guess(source, lines.head, stream.setting)] if stream.guessed else []
    if options.separator is None and nsp.is_nsp(lines.head):
        source = replace(source, format="nsp", sample_size=nsp.sample_size(lines.head))
        return TextContent(request, source, nsp.tab_separated(source, lines), nsp.DIALECT, warnings)
    return TextContent(request, source, lines, find_dialect(request, source, lines.head), warnings)


def _about_the_guess(source: Source, head: list[str], setting: str) -> str:
    """Announce a guessed encoding, with a few words by which the user can judge it."""
    words = "\n".join(head).translate(str.maketrans(',;|"', "    ")).split()
    examples = list(dict.fromkeys(word for word in words if not word.isascii()))[:_EXAMPLE_WORDS]
    guess = f"{source.encoding}, which gives {listing(map(show, examples))}" if examples else source.encoding
    return f"The encoding is guessed to be {guess}. If that is wrong, set {setting}."
