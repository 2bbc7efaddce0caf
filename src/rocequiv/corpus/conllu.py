"""Reading CoNLL-U and its extensions: CoNLL-U Plus, CUPT, and STREUSLE in both its forms."""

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
_STREUSLE_COMMENT = re.compile(r"#\s*streusle_sent_id\s*=")
_GAP = re.compile(r"<(\d{1,3})>")
_NO_UNIT = "notmwe"  # PARSEME's mark for words that were considered and rejected


def declared_columns(names: str) -> list[str]:
    """A project's own column of units, such as PARSEME-FR:MWE, stands in for PARSEME's."""
    columns = names.split()
    own = [name for name in columns if name.startswith("PARSEME") and name.endswith(":MWE")]
    if own and MWE_COLUMN not in own:
        columns[columns.index(own[0])] = MWE_COLUMN
    return columns


def marks_units_in_misc(first_lines: Sequence[str]) -> bool:
    """Whether a CoNLL-U file is annotated as STREUSLE 5 is.

    A treebank in which only a later part comes from STREUSLE is not, since its other parts have no marks.
    """
    comments = [number for number, line in enumerate(first_lines) if _STREUSLE_COMMENT.match(line)]
    if comments:
        return not any(line.startswith("1\t") for line in first_lines[: comments[0]])
    return any("MWELemma=" in line and "MWELen=" in line for line in first_lines)


def read_conllu(
    lines: Iterable[str], source: str, options: ExtractOptions, kind: str, *, units_in_misc: bool = False
) -> Iterator[Sentence]:
    """Yield the sentences. Ranges (1-2) and empty nodes (1.1) are skipped: syntactic words remain."""
    columns: Sequence[str] = COLUMNS[kind]
    width = len(columns)
    id_column: int | None = 0
    rows: list[list[str]] = []
    numbers: list[int] = []
    starts_document = True
    has_comments = False  # whether STREUSLE's sentences are marked as such in this file
    is_streusle = False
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
                in_misc = units_in_misc and (is_streusle or not has_comments)
                units = _units_of(by_name, numbers, source, kind, in_misc)
                yield _sentence(by_name, numbers, starts_document, source, options, units)
                rows = []
                numbers = []
                starts_document = False
                is_streusle = False
        elif not is_comment:
            hint = " Fields are separated by tabs, not spaces." if len(fields) == 1 and " " in line else ""
            cause = f"expected {width} fields ({' '.join(columns)}), found {len(fields)}.{hint}"
            raise bad_line(source, number, cause)
        elif _STREUSLE_COMMENT.match(line):
            has_comments = is_streusle = True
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
            width = len(columns)
            id_column = columns.index("ID") if "ID" in columns else None


def _wrong_id(found: str, expected: int) -> str:
    hint = " Is the blank line between two sentences missing?" if found == "1" else ""
    return f"expected the word number {expected}, found {found!r}.{hint}"


def _sentence(
    column: dict[str, tuple[str, ...]],
    lines: list[int],
    starts_document: bool,
    source: str,
    options: ExtractOptions,
    units: list[Unit] | None,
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
    lemmas = column.get("LEMMA", blank)
    relations = column.get("DEPREL", blank)
    return Sentence(
        lines[0], starts_document, column["FORM"], lemmas, tags, heads, relations, units, headless
    )


def _units_of(
    column: dict[str, tuple[str, ...]], lines: list[int], source: str, kind: str, in_misc: bool
) -> list[Unit] | None:
    """The sentence's multiword expressions; None if it was not annotated for them."""
    if kind == "cupt":
        return _units(column[MWE_COLUMN], lines, source)
    if kind == "conllulex":
        return _units(list(map(_as_cupt, column["SMWE"], column["LEXCAT"])), lines, source)
    return _units_in_misc(column.get("MISC", ()), lines, source) if in_misc else None


def _units_in_misc(fields: Sequence[str], lines: list[int], source: str) -> list[Unit]:
    """STREUSLE 5 describes a strong expression on its first word, as in MWELemma=have <2> experience.

    <2> is a gap of two words. MWEString, if it is there, also counts the pieces of a word that was split.
    """
    units = []
    for first, field in enumerate(fields):
        if "MWELemma=" not in field:
            continue
        values = dict(pair.split("=", 1) for pair in field.split("|") if "=" in pair)
        pattern = values.get("MWEString") or values.get("MWELemma", "")
        positions = []
        end = first
        for part in pattern.split():
            if gap := _GAP.fullmatch(part):
                end += int(gap[1])
            else:
                positions.append(end)
                end += 1
        if values.get("MWELen") != str(end - first) or end > len(fields):
            cause = f"the expression {pattern!r} does not fit its MWELen, or runs past the sentence."
            raise bad_line(source, lines[first], cause)
        units.append(Unit(values.get("MWECat", EMPTY), positions))
    return units


def _as_cupt(strong: str, category: str) -> str:
    """STREUSLE writes a strong unit's number and the word's place in it, and the category beside."""
    number, _, place = strong.partition(":")
    if strong == EMPTY:
        return "*"
    return f"{number}:{category}" if place == "1" else number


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
