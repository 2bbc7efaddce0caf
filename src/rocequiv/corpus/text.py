"""Reading plain text: tokens by a regular expression, sentences by punctuation and line breaks."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain

from rocequiv.corpus.sentence import EMPTY, Sentence

_FINAL = ".!?…。！？।؟"
SENTENCE_ENDS = frozenset(_FINAL)
_SENTENCE_END = re.compile(rf"""[{_FINAL}][)\]}}"'”“’‘»«]*(?!\S)""")


@cache
def _token_pattern() -> re.Pattern[str]:
    # \w leaves out combining marks and joiners, which would cut Hindi or Persian words in pieces.
    marks = "".join(c for c in map(chr, range(0x300, 0x10000)) if unicodedata.category(c).startswith("M"))
    letters = rf"[\w{marks}\u200c\u200d]+"
    return re.compile(rf"{letters}(?:(?:[-'’]|(?<=\d)[.,](?=\d)){letters})*|\S")


def tokenise(text: str) -> list[str]:
    """Split into words, which may hold hyphens and apostrophes, numbers and single other signs."""
    return _token_pattern().findall(text.replace("\xad", ""))


def read_text(lines: Iterable[str], *, wrapped: bool) -> Iterator[Sentence]:
    """Yield the sentences. A blank line ends a document, and any line a sentence unless `wrapped`."""
    words: list[str] = []
    first_line, starts_document = 0, True
    for number, line in enumerate(chain(lines, [""]), 1):
        is_blank = not line.strip()
        *finished, rest = _SENTENCE_END.sub("\\g<0>\n", line).split("\n")
        pieces = [(piece, True) for piece in finished]
        pieces.append((rest, is_blank or not wrapped))
        for piece, ends in pieces:
            if not words:
                first_line = number
            words += tokenise(piece)
            if ends and words:
                blank = (EMPTY,) * len(words)
                yield Sentence(first_line, starts_document, words, blank, blank)
                words, starts_document = [], False
        starts_document = starts_document or is_blank
