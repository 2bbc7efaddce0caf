"""Which tokens are punctuation, and which are content words."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

import numpy as np
from numpy.typing import NDArray

from rocequiv._base.errors import InputError, did_you_mean

CONTENT = "CONTENT"
_UD_OPEN = ("NOUN", "PROPN", "ADJ", "VERB", "ADV")
_UD = (*_UD_OPEN, "ADP", "AUX", "CCONJ", "DET", "INTJ", "NUM", "PART", "PRON", "PUNCT", "SCONJ", "SYM", "X")
# The Penn tags, with the variants of TreeTagger.
_PENN_NOUNS = ("NN", "NNS", "NNP", "NNPS", "NP", "NPS")
_PENN_MODIFIERS = ("JJ", "JJR", "JJS", "RB", "RBR", "RBS")
_PENN_VERBS = ("VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "VV", "VVD", "VVG", "VVN", "VVP", "VVZ")
_PENN_OPEN = _PENN_NOUNS + _PENN_MODIFIERS + _PENN_VERBS
_PENN_OTHER = """
    CC CD DT EX FW IN IN/that MD PDT POS PP PP$ PRP PRP$ RP TO UH WDT WP WP$ WRB
    VH VHD VHG VHN VHP VHZ SYM HYPH SENT , . : $ ( ) `` '' -LRB- -RRB-
"""
_PENN = _PENN_OPEN + tuple(_PENN_OTHER.split())
# Tagsets overlap: one with N for nouns may share most other tags with UD.
_SHARE_TO_RECOGNISE = 0.9


def is_punctuation(
    words: Sequence[str], tags: Sequence[str], word: NDArray[np.integer], tag: NDArray[np.integer]
) -> NDArray[np.bool_]:
    """Whether each token is tagged PUNCT or has neither a letter nor a digit."""
    by_word = np.array([not any(map(str.isalnum, text)) for text in words], dtype=bool)
    return by_word[word] | np.array([name == "PUNCT" for name in tags], dtype=bool)[tag]


def content_tags(tags: Sequence[str], frequency: NDArray) -> tuple[str, ...] | None:
    """The tags of nouns, adjectives, verbs and adverbs, if the tagset is UD's or Penn's."""
    for known, open_classes in ((_UD, _UD_OPEN), (_PENN, _PENN_OPEN)):
        if frequency[np.isin(tags, known)].sum() >= _SHARE_TO_RECOGNISE * frequency.sum():
            return open_classes
    return None


def match_tags(
    patterns: Sequence[str], tags: Sequence[str], frequency: NDArray, setting: str
) -> NDArray[np.bool_]:
    """Which tags match one of the patterns: a tag, a glob such as N*, or CONTENT.

    A pattern that matches nothing is taken for a slip, unless it is a UD tag in a UD corpus.
    """
    content = content_tags(tags, frequency)
    commonest = ", ".join(tags[i] for i in np.argsort(-frequency, kind="stable")[:8])
    has = "The corpus has no tags." if list(tags) == ["_"] else f"Its commonest tags are {commonest}."
    matched = np.zeros(len(tags), dtype=bool)
    for pattern in patterns:
        if pattern == CONTENT:
            if content is None:
                raise InputError(f"{setting}: CONTENT needs a corpus with UD or Penn tags. {has}")
            matched |= np.isin(tags, content)
            continue
        found = np.array([tag == pattern or fnmatchcase(tag, pattern) for tag in tags], dtype=bool)
        if not found.any() and not (content == _UD_OPEN and pattern in _UD):
            raise InputError(
                f"{setting}: no tag of the corpus matches {pattern!r}. {has}{did_you_mean(pattern, tags)}"
            )
        matched |= found
    return matched
