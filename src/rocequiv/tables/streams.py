"""Opening users' files: compression, encodings and line ends, as a stream."""

import bz2
import codecs
import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, cast

import numpy as np

from rocequiv.errors import InputError
from rocequiv.tables import charsets, limits

BLOCK_BYTES = 1 << 18

_FOREIGN = {
    b"PK\x03\x04": "a zip archive or a workbook",
    b"\xd0\xcf\x11\xe0": "an old (.xls) or password-protected Office file",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard (gzip, bzip2 and xz are read)",
    b"7z\xbc\xaf": "a 7-Zip archive",
    b"%PDF-": "a PDF document",
    b"PAR1\x15": "a Parquet file",
}


@contextmanager
def open_binary(path: str | Path) -> Iterator[IO[bytes]]:
    """Open a file for reading in a `with` block, unpacking gzip, bzip2 and xz whatever its name.

    A file that is missing, unreadable, a folder, cut short or corrupt raises InputError, also
    when that shows only while the block reads it.
    """
    with _open_both(path) as (_, unpacked):
        yield unpacked


@contextmanager
def _open_both(path: str | Path) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
    packing = ""
    try:
        with Path(path).open("rb") as raw:
            start = raw.peek(10)[:10]
            unpacked: object = raw
            if start.startswith(b"\x1f\x8b"):
                packing, unpacked = "gzip", gzip.GzipFile(fileobj=raw)
            elif re.match(rb"BZh[1-9](1AY&SY|\x17rE8P\x90)", start):
                packing, unpacked = "bzip2", bz2.BZ2File(raw)
            elif start.startswith(b"\xfd7zXZ\x00"):
                packing, unpacked = "xz", lzma.LZMAFile(raw)  # noqa: SIM115
            with cast(IO[bytes], unpacked) as stream:
                yield raw, stream
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{path}: no such file.") from None
    except IsADirectoryError:
        raise InputError(f"{path}: this is a folder; expected a file.") from None
    except EOFError:
        raise InputError(f"{path}: the {packing} data ends too early; the file is truncated.") from None
    except (OSError, zlib.error, lzma.LZMAError) as error:
        if getattr(error, "strerror", None):
            raise InputError(f"{path}: cannot be read: {cast(OSError, error).strerror}.") from None
        raise InputError(f"{path}: the {packing} data is corrupt ({error}).") from None


def is_pipe(path: str | Path) -> bool:
    """Whether the file can be read only once."""
    try:
        return Path(path).is_fifo()
    except OSError:  # opening it will give the reason
        return False


def check_encoding(name: str, setting: str) -> None:
    """Raise InputError unless `name` is a text encoding."""
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        raise InputError(
            f"{setting}: unknown encoding {name!r}; expected one such as utf-8, windows-1250 or iso-8859-2."
        ) from None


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
        self.path, self.setting = path, setting
        self.encoding, self.guessed = encoding or "utf-8", False
        self._lines_read, self._rest = 0, b""
        self._settled, self._fallback, self._on_progress = bool(encoding), fallback, on_progress

    def lines(self) -> Iterator[str]:
        """The lines, without their ends."""
        return chain.from_iterable(block[:-1].split("\n") for block in self.blocks())

    def blocks(self) -> Iterator[str]:
        """The text, a few hundred kilobytes at a time."""
        return map(self._decode, self._whole_lines())

    def byte_blocks(self) -> Iterator[bytes]:
        """The same blocks, as valid UTF-8."""
        for block in self._whole_lines():
            if not block.isascii():
                self._decode(block)
            yield block

    def _decode(self, block: bytes) -> str:
        try:
            return block.decode()
        except UnicodeDecodeError as error:
            raise self._undecodable(error, "utf-8") from None

    def _whole_lines(self) -> Iterator[bytes]:
        for piece in self._as_utf8():
            data = self._rest + piece
            # A final CR may be half of a CRLF, so it waits for the next block.
            held = b"\r" * data.endswith(b"\r")
            data = _unify_line_ends(data.removesuffix(held))
            self._check(data)
            cut = data.rfind(b"\n") + 1
            self._rest = data[cut:] + held
            if cut:
                yield _without_marks(data[:cut])
                self._lines_read += count_lines(data)
        if last := _without_marks(self._rest).removesuffix(b"\x1a"):  # the end-of-file mark of DOS
            yield last.removesuffix(b"\r") + b"\n"

    def _as_utf8(self) -> Iterator[bytes]:
        with _open_both(self.path) as (raw, stream):
            data, decoder = stream.read(BLOCK_BYTES), None
            self._inspect_start(data)
            while True:
                if not self._settled and not data.isascii():
                    data += stream.read(BLOCK_BYTES // 4)  # the first such byte may be the block's last
                    self._settle(data)
                if codecs.lookup(self.encoding).name == "utf-8":
                    yield data
                else:
                    decoder = decoder or codecs.getincrementaldecoder(self.encoding)()
                    try:
                        yield decoder.decode(data, final=not data).encode()
                    except UnicodeError as error:
                        raise self._undecodable(error, self.encoding, self._rest) from None
                if not data:
                    return
                if self._on_progress and raw.seekable():
                    self._on_progress(raw.tell())
                data = stream.read(BLOCK_BYTES)

    def _inspect_start(self, start: bytes) -> None:
        for magic, kind in _FOREIGN.items():
            if start.startswith(magic):
                raise InputError(f"{self.path}: this is {kind}, not text. Unpack it or save it as text.")
        if marked := charsets.marked_encoding(start):
            self.encoding, self._settled = marked, True

    def _settle(self, sample: bytes) -> None:
        self._settled = True
        if not charsets.is_utf8(sample + b"\n" * (len(sample) < BLOCK_BYTES)):
            self.encoding = self._fallback or charsets.guess_code_page(sample)
            self.guessed = not self._fallback

    def _undecodable(self, error: UnicodeError, encoding: str, ahead: bytes = b"") -> InputError:
        place, what = "", "the text"
        if isinstance(error, UnicodeDecodeError):
            before = ahead + error.object[: error.start].decode(encoding, "replace").encode(errors="replace")
            line = self._lines_read + count_lines(_unify_line_ends(before)) + 1
            place, what = f", line {line}", f"the byte 0x{error.object[error.start]:02X}"
        return InputError(
            f"{self.path}{place}: {what} is not valid {self.encoding}. The file is damaged, mixes "
            f"encodings, or is in another one: set {self.setting}."
        )

    def _check(self, data: bytes) -> None:
        if (position := data.find(b"\0")) >= 0:
            line = self._lines_read + count_lines(data[:position]) + 1
            raise InputError(f"{self.path}, line {line}: a zero byte; the file is damaged or is not text.")
        # Blocks are shorter than the limit, so only a line carried over can exceed it.
        first_end = data.find(b"\n")
        if (len(data) if first_end < 0 else first_end) > limits.MAX_LINE_LENGTH:
            raise InputError(
                f"{self.path}, line {self._lines_read + 1}: the line is longer than the limit of "
                f"{limits.MAX_LINE_LENGTH:,} bytes."
            )


def count_lines(data: bytes) -> int:
    """The number of line feeds; several times as fast as bytes.count."""
    return int(np.count_nonzero(np.frombuffer(data, np.uint8) == ord("\n")))


def _unify_line_ends(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def _without_marks(data: bytes) -> bytes:
    """Byte-order marks also turn up inside files that were joined end to end."""
    return data.replace(codecs.BOM_UTF8, b"") if b"\xef" in data else data


def text_lines(
    path: str | Path, encoding: str | None = None, on_progress: Callable[[int], object] | None = None
) -> Iterator[str]:
    """Stream the lines of a text file of any size, without their ends and not normalised.

    `on_progress` gets the total number of bytes read from the file so far, as it lies on disk.
    Use `TextStream` to learn whether the encoding was guessed.
    """
    return TextStream(path, encoding, on_progress).lines()
