import bz2
import gzip
import lzma

import pytest

from rocequiv._base.errors import InputError
from rocequiv.tables import TextStream, limits, open_binary, text_lines
from rocequiv.tables.formats import streams

LINES = ["příliš žluťoučký", "", "kůň\x0b\x0c", "šťastný ďábel"]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_lines_survive_every_block_boundary(end, encoding, save, monkeypatch):
    for size in range(8, 40):
        monkeypatch.setattr(streams, "BLOCK_BYTES", size)
        for last in ("", end):
            assert list(text_lines(save((end.join(LINES) + last).encode(encoding)))) == LINES


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("příliš žluťoučký kůň", "cp1250"),
        ("příliš žluťoučký kůň\nvysoká škola\nživotní prostředí\nšťastná náhoda\nvážný důvod", "iso8859-2"),
        ("černý čaj\nstřední třída\nměsto", "cp1250"),
        ("vysoká škola", "iso8859-2"),
        ("příliš žluťoučký kůň úpěl ďábelské ódy", "cp852"),
        ("zażółć gęślą jaźń", "cp1250"),
        ("Maßnahme ergreifen\nüber Gebühr", "cp1252"),
        ("très élevé\nà côté\ncrème brûlée", "cp1252"),
        ("año próximo\nmañana", "cp1252"),
        ("железная дорога\nкрепкий чай\nсильный дождь\nпринять решение\nоказать помощь", "cp1251"),
    ],
)
def test_code_pages_are_guessed(text, encoding, save):
    stream = TextStream(save(b"plain\n" * 60_000 + text.encode(encoding)))
    assert list(stream.lines())[60_000:] == text.split("\n") and stream.guessed


def test_a_given_encoding_is_not_guessed(save):
    stream = TextStream(save("čaj".encode("cp1250")), "latin-1")
    assert list(stream.lines()) == ["èaj"] and not stream.guessed


@pytest.mark.parametrize(
    ("content", "encoding", "message"),
    [
        ("kůň\r\n".encode() * 90_000 + b"k\xf9\n", None, "line 90001: the byte 0xF9 is not valid utf-8"),
        (b"a\rb\r\x81", "cp1250", "line 3: the byte 0x81"),
        ("a\nb\nc".encode("utf-16")[:-1], None, "line 3: the byte"),
        (b"some text\n" * 9 + b"\0", None, "line 10: a zero byte"),
        (
            b"a\n" + b"x" * (limits.MAX_LINE_LENGTH + 1) + b"\n",
            None,
            "line 2: the line is longer than the limit",
        ),
        (b"\xd0\xcf\x11\xe0", None, "binary table"),
        (b"a", "klingon", "input.encoding: unknown encoding"),
    ],
    ids=range(7),
)
def test_text_that_cannot_be_read(content, encoding, message, save):
    with pytest.raises(InputError, match=message):
        list(text_lines(save(content), encoding))


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_compression_is_found_by_content(pack, save):
    data = b"".join(b"%d\n" % n for n in range(3000))
    packed = pack(data)
    progress = []
    with open_binary(save(packed)) as stream:
        assert stream.read() == data
    assert len(list(text_lines(save(packed), on_progress=progress.append))) == 3000
    assert progress[-1] == len(packed)
    with pytest.raises(InputError, match="truncated"):
        list(text_lines(save(packed[:-20])))
    with pytest.raises(InputError, match="corrupt"):
        list(text_lines(save(packed[:40] + bytes(20) + packed[60:])))


def test_files_that_cannot_be_opened(tmp_path):
    for name, message in (("absent", "no such file"), (".", "a folder"), ("x" * 999, "cannot be read")):
        with pytest.raises(InputError, match=message), open_binary(tmp_path / name):
            pass


def test_every_stream_of_a_packed_file_is_read(save):
    for padding in (0, 4, 20_000):
        packed = lzma.compress(b"a\n" * 150) + bytes(padding) + lzma.compress(b"b\n" * 150) + bytes(padding)
        assert list(text_lines(save(packed))) == ["a"] * 150 + ["b"] * 150


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_a_damaged_second_stream_is_an_error(pack, save):
    with pytest.raises(InputError, match="corrupt"):
        list(text_lines(save(pack(b"a\n" * 150) + b"?" + pack(b"b\n" * 150)[1:])))
