"""Finding a corpus file's format, and what its annotation allows."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from os import PathLike
from pathlib import Path

from rocequiv._base.errors import InputError
from rocequiv.corpus.conllu import (
    COLUMNS,
    COLUMNS_COMMENT,
    MWE_COLUMN,
    declared_columns,
    marks_units_in_misc,
    read_conllu,
)
from rocequiv.corpus.options import ExtractOptions
from rocequiv.corpus.sentence import EMPTY, Sentence, bad_line
from rocequiv.corpus.text import read_text
from rocequiv.corpus.vertical import STRUCTURE, find_columns, read_vertical
from rocequiv.tables.formats.streams import TextStream

Paths = str | PathLike[str] | Iterable[str | PathLike[str]]

FIRST_LINES = 2000
_FIRST_SENTENCES = 200  # a file whose heads are all zeros for this long has no trees
_BY_SUFFIX = {f".{name}": name for name in COLUMNS} | {".vert": "vertical", ".vrt": "vertical"}
CONLLU_ROW = re.compile(r"\d+([-.]\d+)?(\t[^\t]*){9}")


@dataclass
class FileFacts:
    """What a file has in at least one sentence, and the first sentence that lacks it."""

    format: str
    columns: Sequence[str] = ()  # of a vertical file
    encoding: str = "utf-8"
    is_guessed: bool = False
    sentences: int = 0
    has_lemmas: bool = False
    has_trees: bool = False
    has_annotation: bool = False
    line_without_tree: int | None = None
    line_without_head: int | None = None  # has a column of heads, but none that leads to a word
    line_without_annotation: int | None = None
    tokens_without_lemma: int = 0
    tokens_without_head: int = 0

    def note(self, sentence: Sentence) -> None:
        self.sentences += 1
        self.tokens_without_head += sentence.headless
        lacking = sentence.lemmas.count(EMPTY) + sentence.lemmas.count("")
        self.has_lemmas = self.has_lemmas or lacking < len(sentence.lemmas)
        if lacking:  # an underscore is its own lemma
            self.tokens_without_lemma += max(lacking - sentence.forms.count(EMPTY), 0)
        if len(sentence.forms) > 1:  # a single word shows nothing about trees, and needs none
            if sentence.heads is None:
                self.line_without_tree = self.line_without_tree or sentence.line
            elif any(sentence.heads):
                self.has_trees = True
            else:
                self.line_without_head = self.line_without_head or sentence.line
                if not self.has_trees and self.sentences >= _FIRST_SENTENCES:
                    self.line_without_tree = self.line_without_tree or self.line_without_head
        if sentence.units is not None:
            self.has_annotation = True
        elif self.line_without_annotation is None:
            self.line_without_annotation = sentence.line


Files = Sequence[tuple[str, FileFacts]]  # each under the name that messages give it


@dataclass(frozen=True)
class CorpusPeek:
    """What the start of a corpus shows: `bigrams` is the kind that extraction will count."""

    format: str
    has_trees: bool
    bigrams: str
    has_annotation: bool


def as_paths(paths: Paths) -> list[Path]:
    found = [Path(paths)] if isinstance(paths, str | PathLike) else [Path(path) for path in paths]
    if not found:
        raise InputError("No corpus file is given.")
    return found


def corpus_paths(paths: Paths) -> list[Path]:
    """The files of a corpus, none of which may be there twice."""
    found = as_paths(paths)
    seen = set()
    for path in found:
        if path.resolve() in seen:
            raise InputError(f"{path}: the corpus lists this file twice, which would double its counts.")
        seen.add(path.resolve())
    return found


def named_format(path: Path) -> str | None:
    return next((_BY_SUFFIX[s.lower()] for s in reversed(path.suffixes) if s.lower() in _BY_SUFFIX), None)


def find_format(path: Path, first_lines: Sequence[str]) -> str:
    """Tell the format by the content, and where that is not plain by the file's name."""
    lines = [line.rstrip() for line in first_lines if line.strip()]
    for line in lines:
        if declared := COLUMNS_COMMENT.match(line):
            return "cupt" if MWE_COLUMN in declared_columns(declared[1]) else "conllu"
    named = named_format(path)
    data = [line for line in lines if not line.startswith("#")]
    tokens = [line for line in data if not STRUCTURE.fullmatch(line)]
    has_structure = len(tokens) < len(data)
    if not has_structure and named != "vertical":
        rows = [line for line in tokens if CONLLU_ROW.match(line)]
        if 2 * len(rows) > len(tokens):
            widths = [line.count("\t") + 1 for line in rows]
            return next(
                (name for name in COLUMNS if 2 * widths.count(len(COLUMNS[name])) > len(rows)), "conllu"
            )
    if named:
        return named
    if any(line.startswith(("# sent_id", "# newdoc")) for line in lines):
        return "conllu"
    # Later fields may hold spaces, but "12<tab>A numbered sentence of text." is no token.
    one_token = sum(
        " " not in line.strip().partition("\t")[0] and (has_structure or line.count(" ") < 3)
        for line in tokens
    )
    if 10 * one_token > 9 * len(tokens):
        return "vertical"
    if has_structure and STRUCTURE.fullmatch(lines[0]):
        raise InputError(
            f"{path}: this looks like XML or HTML, but not with one token a line. Convert it, or set "
            "extract.format to text to read the markup as words."
        )
    return "text"


def read_sentences(
    path: Path, options: ExtractOptions, on_progress: Callable[[int], object] | None = None
) -> tuple[FileFacts, Iterator[Sentence]]:
    """Open a file as a stream of sentences. The facts fill in as the stream is read."""
    source = str(path)
    text = TextStream(path, options.encoding, on_progress, setting="extract.encoding")
    stream = text.lines()
    first_lines = list(islice(stream, FIRST_LINES))
    facts = FileFacts(options.format or find_format(path, first_lines))
    lines = chain(first_lines, stream)
    if options.vertical_columns and facts.format != "vertical" and any(map(str.strip, first_lines)):
        raise InputError(
            f"{source}: extract.vertical_columns is set, but the file is read as {facts.format}. "
            "Set extract.format to vertical, or drop the columns."
        )
    if facts.format == "vertical":
        facts.columns = options.vertical_columns or find_columns(first_lines, source)
        sentences = read_vertical(lines, source, facts.columns)
    elif facts.format == "text":
        sentences = read_text(lines, wrapped=options.wrapped_lines)
    else:
        in_misc = marks_units_in_misc(first_lines)
        sentences = read_conllu(lines, source, options, facts.format, units_in_misc=in_misc)

    def noted() -> Iterator[Sentence]:
        for sentence in sentences:
            facts.note(sentence)
            yield sentence
        facts.encoding = text.encoding
        facts.is_guessed = text.guessed

    return facts, noted()


def resolve(files: Files, options: ExtractOptions) -> CorpusPeek:
    """Decide what named files allow together, or say which of them stands in the way."""
    if not any(facts.sentences for _, facts in files):
        others = ", nor do the others" if len(files) > 1 else ""
        raise InputError(f"{files[0][0]}: the file holds no words{others}.")
    files = [(name, facts) for name, facts in files if facts.sentences]
    first_name, first = files[0]
    for name, facts in files:
        if facts.format != first.format:
            raise InputError(
                f"{name} is read as {facts.format}, but {first_name} as {first.format}. A corpus has one "
                "format: convert the files, or set extract.format."
            )
        if list(facts.columns) != list(first.columns):
            raise InputError(
                f"{name} seems to have the columns {' '.join(facts.columns)}, but {first_name} "
                f"{' '.join(first.columns)}. Set extract.vertical_columns."
            )
    has_trees = any(facts.has_trees for _, facts in files)
    bigrams = options.bigrams or ("dependency" if has_trees or options.order == "head_first" else "adjacent")
    if bigrams == "dependency" or options.relations:
        if options.order == "head_first":
            needs = "extract.order: head_first needs"
            remedy = "set extract.order to unordered"
        elif bigrams == "dependency":
            needs = "dependency bigrams need"
            remedy = "set extract.bigrams to adjacent or window"
        else:
            needs = "extract.relations needs"
            remedy = "drop that setting"
        for name, facts in files:
            if line := facts.line_without_tree or (not facts.has_trees and facts.line_without_head):
                cause = f"{needs} trees, and this sentence has none. Parse the corpus, or {remedy}."
                raise bad_line(name, line, cause)
    has_annotation = options.use_annotation and any(facts.has_annotation for _, facts in files)
    return CorpusPeek(first.format, has_trees, bigrams, has_annotation)


def peek_corpus(paths: Paths, options: ExtractOptions | None = None) -> CorpusPeek:
    """Tell from the first lines of each file what extraction will do.

    Raises InputError as extraction would. If later sentences contradict the answer, extraction raises too.
    """
    options = options or ExtractOptions()
    files = []
    for path in corpus_paths(paths):
        facts, sentences = read_sentences(path, options)
        for _ in sentences:
            if facts.has_trees or facts.line_without_tree:
                break
        files.append((str(path), facts))
    return resolve(files, options)
