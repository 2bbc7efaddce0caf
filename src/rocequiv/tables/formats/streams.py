"""Opening users' files: compression, encodings and line ends, as a stream."""

import bz2
import codecs
import io
import lzma
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import IO, Any

from rocequiv._base.errors import InputError
from rocequiv.tables import limits
from rocequiv.tables.formats.signatures import require_text

BLOCK_BYTES = 1 << 18

# The encodings that tables and corpora come in. Among all that chardet knows, a few words fit too many.
_CODE_PAGES = (*range(1250, 1258), 850, 852, 866, 874, 932, 949)
_ENCODINGS = [f"cp{page}" for page in _CODE_PAGES]
_ENCODINGS += ["iso8859-2", "ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_ENCODINGS += ["mac-roman", "koi8-r", "euc_jp", "gb18030", "big5"]


@contextmanager
def open_binary(path: str | Path) -> Iterator[IO[bytes]]:
    """Open a file, unpacking it whatever its name. Faults in opening or reading it raise InputError."""
    with _open_both(path) as (_, unpacked):
        yield unpacked


@contextmanager
def _open_both(path: str | Path) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    """The file as it lies on disk, and its unpacked content."""
    try:
        # From a descriptor the file has no name, so xopen goes by its content.
        with os.fdopen(os.open(path, os.O_RDONLY), "rb") as raw, _unpacked(raw) as stream:
            yield raw, stream
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{path}: no such file.") from None
    except IsADirectoryError:
        raise InputError(f"{path}: this is a folder; expected a file.") from None
    except EOFError:
        raise InputError(f"{path}: the packed data ends too early; the file is truncated.") from None
    except Exception as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
        if isinstance(error, OSError) or re.search("lzma|zlib|zstd|igzip", type(error).__module__):
            raise InputError(f"{path}: the packed data is corrupt ({error}).") from None
        raise


def _unpacked(raw: io.BufferedReader) -> IO[bytes]:
    from xopen import xopen

    start = raw.peek(10)
    if start.startswith(b"\xfd7zXZ\0"):
        return io.BufferedReader(_AllStreams(raw, partial(lzma.LZMADecompressor, lzma.FORMAT_XZ)))
    if start.startswith(b"BZh"):
        return io.BufferedReader(_AllStreams(raw, bz2.BZ2Decompressor))
    return xopen(raw, "rb", threads=0)


class _AllStreams(io.RawIOBase):
    """An xz or bzip2 file, which may hold several streams.

    Python's own readers stop without an error at padding or damage between two streams.
    """

    def __init__(self, raw: IO[bytes], new_decompressor: Callable[[], Any]) -> None:
        self._raw = raw
        self._new_decompressor = new_decompressor
        self._decompressor = new_decompressor()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = b""
        while not data:
            packed = b""
            if self._decompressor.eof:
                packed = self._start_of_next_stream()
                if not packed:
                    return 0
                self._decompressor = self._new_decompressor()
            elif self._decompressor.needs_input:
                packed = self._raw.read(io.DEFAULT_BUFFER_SIZE)
                if not packed:
                    raise EOFError
            data = self._decompressor.decompress(packed, len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def _start_of_next_stream(self) -> bytes:
        packed = self._decompressor.unused_data.lstrip(b"\0")
        while not packed and (block := self._raw.read(io.DEFAULT_BUFFER_SIZE)):
            packed = block.lstrip(b"\0")
        return packed


def read_bytes(path: str | Path, limit: int) -> bytes:
    """The whole file, unpacked. It is measured first, so that refusing it takes little memory."""
    size = 0
    with open_binary(path) as stream:
        while block := stream.read(BLOCK_BYTES):
            size += len(block)
            limits.check_bytes(path, size, limit)
    with open_binary(path) as stream:
        return stream.read()


def is_pipe(path: str | Path) -> bool:
    """Whether the file can be read only once."""
    return os.path.exists(path) and Path(path).is_fifo()  # noqa: PTH110


def check_encoding(name: str, setting: str) -> None:
    """Raise InputError unless `name` is a text encoding."""
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise InputError(f"{setting}: unknown encoding {name!r}; expected one such as utf-8.") from None


def _detected(block: bytes) -> str:
    import chardet

    # Digits, and a label repeated on every row, would drown the few letters that show the encoding.
    words = b" ".join(dict.fromkeys(re.findall(rb"[@-{}~\x80-\xff]{2,}", block)))
    text = block[: len(block) // 4 * 4] if b"\0" in block else words  # whole units of UTF-16 or UTF-32
    found = chardet.detect(text, max_bytes=len(block), prefer_superset=True, include_encodings=_ENCODINGS)
    return (found["encoding"] or "utf-8").lower()


class TextStream:
    """A file's text in blocks of whole lines, each line ending in "\\n".

    A byte-order mark settles the encoding, then `encoding`, then the first bytes beyond ASCII: UTF-8
    if they fit it, or else `fallback` or a guessed code page. `.encoding` and `.guessed` are final
    once the blocks are used up. `setting` is the key that errors tell the user to set.
    """

    def __init__(
        self,
        path: str | Path,
        encoding: str | None = None,
        on_progress: Callable[[int], object] | None = None,
        *,
        setting: str = "input.encoding",
        fallback: str | None = None,
    ) -> None:
        if encoding:
            check_encoding(encoding, setting)
        self.path = path
        self.setting = setting
        self.encoding = encoding or "utf-8"
        self.guessed = False
        self._given = encoding
        self._fallback = fallback
        self._on_progress = on_progress
        self._line = 1

    def lines(self) -> Iterator[str]:
        """The lines, without their ends."""
        return chain.from_iterable(block[:-1].split("\n") for block in self.blocks())

    def blocks(self) -> Iterator[str]:
        """The text, a few hundred kilobytes at a time."""
        rest = ""
        ends = io.IncrementalNewlineDecoder(None, translate=True)
        for piece in self._decoded():
            # Byte-order marks also turn up inside files that were joined end to end.
            text = rest + ends.decode(piece or "", final=piece is None).replace("\ufeff", "")
            if "\0" in text:
                raise self._error(text.partition("\0")[0], "a zero byte; the file is damaged or is not text.")
            if len(text.partition("\n")[0].encode(errors="replace")) > (most := limits.MAX_LINE_LENGTH):
                raise self._error("", f"the line is longer than the limit of {most:,} bytes.")
            whole, end, rest = text.rpartition("\n")
            if end:
                yield whole + end
                self._line += text.count("\n")
        if last := rest.removesuffix("\x1a"):  # the end-of-file mark of DOS
            yield last + "\n"

    def _decoded(self) -> Iterator[str | None]:
        """Pieces of text, then None."""
        with _open_both(self.path) as (raw, stream):
            decoder = None
            block = stream.read(BLOCK_BYTES)
            require_text(self.path, block)
            while True:
                if not decoder and (self._given or not block.isascii() or b"\0" in block):
                    block += stream.read(BLOCK_BYTES // 4) + stream.readline(1 << 16)  # enough whole words
                    decoder = codecs.getincrementaldecoder(self._settle(block))()
                try:
                    yield decoder.decode(block, final=not block) if decoder else block.decode()
                except UnicodeError as error:
                    raise self._undecodable(error) from None
                if not block:
                    break
                if self._on_progress and raw.seekable():
                    self._on_progress(raw.tell())
                block = stream.read(BLOCK_BYTES)
        yield None

    def _settle(self, block: bytes) -> str:
        found = _detected(block)
        if found.startswith(("utf-16", "utf-32", "utf-8-sig")) or (found == "utf-8" and not self._given):
            self.encoding = found.removesuffix("-sig")
        elif not self._given:
            self.encoding = self._fallback or found
            self.guessed = not self._fallback
        return self.encoding

    def _undecodable(self, error: UnicodeError) -> InputError:
        before = ""
        what = "the text"
        if isinstance(error, UnicodeDecodeError):
            before = re.sub("\r\n?", "\n", error.object[: error.start].decode(self.encoding, "replace"))
            what = f"the byte 0x{error.object[error.start]:02X}"
        causes = f"The file is damaged, mixes encodings, or is in another one: set {self.setting}."
        return self._error(before, f"{what} is not valid {self.encoding}. {causes}")

    def _error(self, before: str, text: str) -> InputError:
        line = self._line + before.count("\n")
        return InputError(f"{self.path}, line {line}: {text}")


def text_lines(
    path: str | Path, encoding: str | None = None, on_progress: Callable[[int], object] | None = None
) -> Iterator[str]:
    """Stream the lines of a text file of any size, without their ends and not normalised.

    `on_progress` gets the total number of bytes read from the file so far, as it lies on disk.
    Use `TextStream` to learn whether the encoding was guessed.
    """
    return TextStream(path, encoding, on_progress).lines()
