"""Reading vertical files: one token per line, with structure in XML tags, as CWB and Sketch Engine use."""

import html
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from html.entities import html5
from itertools import chain

from rocequiv._base.errors import InputError
from rocequiv.corpus.sentence import EMPTY, Sentence, bad_line, check_forms, parse_heads
from rocequiv.corpus.text import SENTENCE_ENDS

STRUCTURE = re.compile(r"\s*<(?:(/?)([A-Za-z_][\w.:-]*)(?:\s[^\t]*|/)?|[?!][^\t]*)>\s*")
_DECLARATION = re.compile(r"\s*<!--\s*#vrt positional-attributes:(.*)-->")
_DECLARED_NAMES = {
    "word": "word",
    "lemma": "lemma",
    "lempos": "lempos",
    "pos": "pos",
    "tag": "pos",
    "ref": "id",
    "dephead": "head",
    "deprel": "relation",
}
_DOCUMENTS = frozenset({"doc", "document", "text", "file", "article"})
_SENTENCES = frozenset({"s", "sentence"})
_BREAKS = _DOCUMENTS | _SENTENCES | {"p", "paragraph", "head", "u"}
_REFERENCE = re.compile(r"&(#[0-9]{1,7};|#[xX][0-9A-Fa-f]{1,6};|\w+;)")
_NO_LEMMA = frozenset({"<unknown>", "__UNDEF__"})
_POS_SUFFIX = re.compile(r"(?<=.)-[a-z]$")


def find_columns(first_lines: Sequence[str], source: str) -> tuple[str, ...]:
    """Name the columns, from a VRT declaration or else by which of them looks like the lemma."""
    rows = []
    for line in first_lines:
        if declared := _DECLARATION.match(line):
            names = tuple(_DECLARED_NAMES.get(name.rstrip("/"), "_") for name in declared[1].split())
            if "word" in names:
                return names
        elif line.strip() and not STRUCTURE.fullmatch(line):
            rows.append(line.rstrip().split("\t"))
    width = Counter(map(len, rows)).most_common(1)[0][0] if rows else 1
    if width == 1:
        return ("word",)
    words = [row for row in rows if len(row) == width and row[0][:1].isalpha()]
    like_the_word = [
        column
        for column in range(1, width)
        if 2 * sum(row[0][:2].lower() == row[column][:2].lower() for row in words) > len(words)
    ]
    if width > 3 or len(like_the_word) > 1 or (width == 3 and not like_the_word):
        raise InputError(
            f"{source}: cannot tell what the {width} columns hold. Name them in order in "
            "extract.vertical_columns, such as [word, pos, lemma], with _ for a column to skip."
        )
    columns = ["word", "pos", "pos"][:width]
    for column in like_the_word:
        suffixed = 2 * sum(bool(_POS_SUFFIX.search(row[column])) for row in words) > len(words)
        columns[column] = "lempos" if suffixed else "lemma"
    return tuple(columns)


def read_vertical(lines: Iterable[str], source: str, columns: Sequence[str]) -> Iterator[Sentence]:
    """Yield the sentences. Outside <s> elements, a blank line or final punctuation ends one."""
    width = len(columns)
    word_column = columns.index("word")
    rows: list[list[str]] = []
    numbers: list[int] = []
    starts_document, in_element = True, False
    for number, line in enumerate(chain(lines, ["</doc>"]), 1):
        line = line.rstrip("\r\n")
        name = ""
        if "<" in line and (tag := STRUCTURE.fullmatch(line)):
            name = (tag[2] or "").lower()
            ends_sentence = name in _BREAKS
            if name in _SENTENCES:
                in_element = not tag[1]
        elif not line or line.isspace():
            ends_sentence = not in_element
        else:
            fields = line.split("\t")
            if "&" in line:
                fields = [_REFERENCE.sub(_character, field) for field in fields]
            if len(fields) < width or (len(fields) > width and "".join(fields[width:]).strip()):
                cause = f"expected {width} fields ({' '.join(columns)}), found {len(fields)}."
                raise bad_line(source, number, f"{cause} See extract.vertical_columns.")
            rows.append(fields[:width])
            numbers.append(number)
            ends_sentence = not in_element and "head" not in columns and fields[word_column] in SENTENCE_ENDS
        if ends_sentence and rows:
            by_name = dict(zip(columns, zip(*rows, strict=True), strict=True))
            yield _sentence(by_name, numbers, starts_document, source)
            rows, numbers, starts_document = [], [], False
        starts_document = starts_document or name in _DOCUMENTS


def _character(reference: re.Match[str]) -> str:
    """Only whole references count: `html.unescape` alone would find one in "a&notes"."""
    name = reference[1]
    return html.unescape(reference[0]) if name.startswith("#") else html5.get(name, reference[0])


def _sentence(
    column: dict[str, tuple[str, ...]], lines: list[int], starts_document: bool, source: str
) -> Sentence:
    check_forms(column["word"], lines, source)
    blank = (EMPTY,) * len(lines)
    lemmas: Sequence[str] = column.get("lemma", blank)
    if "lempos" in column and "lemma" not in column:
        lemmas = [_POS_SUFFIX.sub("", lempos) for lempos in column["lempos"]]
    if not _NO_LEMMA.isdisjoint(lemmas):
        lemmas = [EMPTY if lemma in _NO_LEMMA else lemma for lemma in lemmas]
    heads, headless = None, 0
    if "head" in column:
        ids = column.get("id") or [str(position + 1) for position in range(len(lines))]
        heads, headless = parse_heads(
            [own.strip() for own in ids], [head.strip() for head in column["head"]], lines, source
        )
    tags, relations = column.get("pos", blank), column.get("relation", blank)
    return Sentence(lines[0], starts_document, column["word"], lemmas, tags, heads, relations, None, headless)
