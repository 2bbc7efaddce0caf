"""Reading plain text: tokens by a regular expression, sentences by punctuation and line breaks."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain

from rocequiv.corpus.sentence import EMPTY, Sentence

SENTENCE_ENDS = frozenset(".!?…。！？।؟")
_CLOSERS = SENTENCE_ENDS | frozenset(")]}”’»")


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
    first_line, starts_document, ended = 0, True, False

    def take() -> Sentence:
        nonlocal words, starts_document, ended
        blank = (EMPTY,) * len(words)
        sentence = Sentence(first_line, starts_document, words, blank, blank)
        words, starts_document, ended = [], False, False
        return sentence

    for number, line in enumerate(chain(lines, [""]), 1):
        tokens = tokenise(line)
        for token in tokens:
            if ended and token not in _CLOSERS:
                yield take()
            if not words:
                first_line = number
            words.append(token)
            ended = ended or token in SENTENCE_ENDS
        if words and not (wrapped and tokens):
            yield take()
        starts_document = starts_document or not tokens
