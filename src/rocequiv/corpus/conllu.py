"""Reading CoNLL-U and its extensions: CoNLL-U Plus, CUPT and STREUSLE's CoNLL-U-Lex."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from rocequiv.corpus.options import ExtractOptions
from rocequiv.corpus.sentence import EMPTY, Sentence, Unit, bad_line, check_forms, parse_heads

_BASIC = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_LEXICAL = ("SMWE", "LEXCAT", "LEXLEMMA", "SS", "SS2", "WMWE", "WCAT", "WLEMMA", "LEXTAG")
MWE_COLUMN = "PARSEME:MWE"
COLUMNS = {"conllu": _BASIC, "cupt": (*_BASIC, MWE_COLUMN), "conllulex": (*_BASIC, *_LEXICAL)}
_REQUIRED = {"conllu": ("FORM",), "cupt": ("FORM", MWE_COLUMN), "conllulex": ("FORM", "SMWE", "LEXCAT")}
COLUMNS_COMMENT = re.compile(r"#\s*global\.columns\s*=(.*)")
_NEW_DOCUMENT = re.compile(r"#\s*newdoc\b")
_PLACES = {str(place + 1): place for place in range(200)}
_RANGE_OR_EMPTY_NODE = re.compile(r"\d+[-.]\d+")
_MWE_CODE = re.compile(r"(\d+)(?::(\S+))?")
_NO_UNIT = "notmwe"  # PARSEME's mark for words that were considered and rejected


def declared_columns(names: str) -> list[str]:
    """A project's own column of units, such as PARSEME-FR:MWE, stands in for PARSEME's."""
    columns = names.split()
    own = [name for name in columns if name.startswith("PARSEME") and name.endswith(":MWE")]
    if own and MWE_COLUMN not in own:
        columns[columns.index(own[0])] = MWE_COLUMN
    return columns


def read_conllu(lines: Iterable[str], source: str, options: ExtractOptions, kind: str) -> Iterator[Sentence]:
    """Yield the sentences. Ranges (1-2) and empty nodes (1.1) are skipped: syntactic words remain."""
    columns: Sequence[str] = COLUMNS[kind]
    width = len(columns)
    id_column: int | None = 0
    rows: list[list[str]] = []
    numbers: list[int] = []
    starts_document = True
    for number, line in enumerate(chain(lines, [""]), 1):
        line = line.rstrip()
        fields = line.split("\t")
        if _PLACES.get(fields[0]) == len(rows) and len(fields) == width and id_column == 0:  # most lines
            rows.append(fields)
            numbers.append(number)
            continue
        is_comment = line.startswith("#") and (id_column == 0 or len(fields) != width or line[1:2] == " ")
        if len(fields) == width and line and not is_comment:
            if id_column is None or fields[id_column] == str(len(rows) + 1):
                rows.append(fields)
                numbers.append(number)
            elif not _RANGE_OR_EMPTY_NODE.fullmatch(fields[id_column]):
                raise bad_line(source, number, _wrong_id(fields[id_column], len(rows) + 1))
        elif not line:
            if rows:
                by_name = dict(zip(columns, zip(*rows, strict=True), strict=True))
                yield _sentence(by_name, numbers, starts_document, source, options, kind)
                rows, numbers, starts_document = [], [], False
        elif not is_comment:
            hint = " Fields are separated by tabs, not spaces." if len(fields) == 1 and " " in line else ""
            cause = f"expected {width} fields ({' '.join(columns)}), found {len(fields)}.{hint}"
            raise bad_line(source, number, cause)
        elif _NEW_DOCUMENT.match(line):
            if rows:
                raise bad_line(source, number, "a document starts inside a sentence. Add a blank line.")
            starts_document = True
        elif declared := COLUMNS_COMMENT.match(line):
            if rows:
                raise bad_line(source, number, "columns are declared inside a sentence. Add a blank line.")
            columns = declared_columns(declared[1])
            for name in _REQUIRED[kind]:
                if name not in columns:
                    raise bad_line(source, number, f"global.columns lacks {name}.")
            width, id_column = len(columns), columns.index("ID") if "ID" in columns else None


def _wrong_id(found: str, expected: int) -> str:
    hint = " Is the blank line between two sentences missing?" if found == "1" else ""
    return f"expected the word number {expected}, found {found!r}.{hint}"


def _sentence(
    column: dict[str, tuple[str, ...]],
    lines: list[int],
    starts_document: bool,
    source: str,
    options: ExtractOptions,
    kind: str,
) -> Sentence:
    check_forms(column["FORM"], lines, source)
    blank = (EMPTY,) * len(lines)
    tags: Sequence[str] = column.get("XPOS", blank)
    if options.tag_column == "upos":
        universal = column.get("UPOS", blank)
        if EMPTY in universal:
            tags = [x if u == EMPTY else u for u, x in zip(universal, tags, strict=True)]
        else:
            tags = universal
    ids = column.get("ID") or [str(position + 1) for position in range(len(lines))]
    heads, headless = parse_heads(ids, column.get("HEAD", blank), lines, source)
    units = None
    if kind == "cupt":
        units = _units(column[MWE_COLUMN], lines, source)
    elif kind == "conllulex":
        units = _units(list(map(_as_cupt, column["SMWE"], column["LEXCAT"])), lines, source)
    lemmas, relations = column.get("LEMMA", blank), column.get("DEPREL", blank)
    return Sentence(
        lines[0], starts_document, column["FORM"], lemmas, tags, heads, relations, units, headless
    )


def _as_cupt(strong: str, category: str) -> str:
    """STREUSLE writes a strong unit's number and the word's place in it, and the category beside."""
    number, _, place = strong.partition(":")
    return "*" if strong == EMPTY else f"{number}:{category}" if place == "1" else number


def _units(codes: Sequence[str], lines: list[int], source: str) -> list[Unit] | None:
    members: dict[str, list[int]] = {}
    categories: dict[str, str] = {}
    for position, field in enumerate(codes):
        if field in ("*", EMPTY):
            continue
        for code in field.split(";"):
            if not (parts := _MWE_CODE.fullmatch(code)):
                cause = (
                    f"{field!r} is no multiword code. Expected *, _ or codes such as 1:VID, 1 and 1;2:LVC."
                )
                raise bad_line(source, lines[position], cause)
            members.setdefault(parts[1], []).append(position)
            if parts[2]:
                label = parts[2].split("|")  # PARSEME-FR writes POS|CATEGORY|CRITERIA
                categories.setdefault(parts[1], label[1] if len(label) == 3 else parts[2])
    if EMPTY in codes and not members:
        return None
    units = (Unit(categories.get(key, EMPTY), sorted(set(found))) for key, found in members.items())
    return [unit for unit in units if unit.category.lower() != _NO_UNIT]
