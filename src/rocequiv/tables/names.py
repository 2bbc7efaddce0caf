"""The column names and label values that are recognised without settings."""

import fnmatch
import re
import unicodedata

EXPRESSIONS = ("expression", "collocation", "ngram", "phrase", "mwe")  # of any length
COLLOCATES = ("collocate", "word", "lemma")  # these count only where a gold list must give the labels
# The names for each role, in order of preference: ours, then those of UCS,
# association-measures and R's package corpora.
ALIASES = {
    "w1": ("w1", "l1", "word1", "lemma1", "form1", "token1", "firstword"),
    "w2": ("w2", "l2", "word2", "lemma2", "form2", "token2", "secondword"),
    "bigram": ("bigram", *EXPRESSIONS[1:3], "pair", "wordpair", *EXPRESSIONS[3:], "candidate", "expression"),
    "f": ("f", "freq", "frequency", "f12", "fxy", "o11", "n11", "count"),
    "f1": ("f1", "freq1", "frequency1", "fx", "r1", "n1p", "fpp"),
    "f2": ("f2", "freq2", "frequency2", "fy", "c1", "np1", "fverb"),
    "N": ("n", "npp", "samplesize"),
    "a": ("o11", "n11", "a"),
    "b": ("o12", "n12", "b"),
    "c": ("o21", "n21", "c"),
    "d": ("o22", "n22", "d"),
    "pos": ("pos", "pospattern"),
    "relation": ("relation", "deprel"),
}
# R's text2vec. These names mean words and counts only when all of them are there.
TEXT2VEC = {"w1": "prefix", "w2": "suffix", "f": "nij", "f1": "ni", "f2": "nj"}
SAMPLING_WEIGHT = "sampling_weight"
COPY = "case (copy)"  # in candidates.tsv, tells apart the cases that one weighted row stood for
DRAWN = "drawn"  # in an annotation sheet, says how its sample was drawn
WORD_PAIRS = (("pp", "verb"), ("node", "collocate"))  # names that mean words only side by side
LABEL = ("label", "labels")
# These are taken for the label only if the column holds few values.
LABEL_LIKE = frozenset(
    {"btp", "tp", "iscolloc", "iscollocation", "gold", "goldlabel", "truelabel", "class", "outcome", "target"}
    | {"y", "ytrue", "truth", "groundtruth", "actual", "annotation", "positive"}
)
ANNOTATOR = re.compile(r"(label|annotator|annotation|annot|ann|rater|judge|coder)(\d+|[a-d])")

TRUE = frozenset({"1", "true", "yes", "t", "y", "+", "positive", "pos", "ano", "pravda", "ja", "wahr"})
FALSE = frozenset({"0", "-1", "false", "no", "f", "n", "negative", "neg", "ne", "nepravda", "nein", "falsch"})

_ROW_NUMBER = re.compile(
    r"(unnamed:? ?\d+|\.\.\.\d+|index|idx|level_0|row([ _.]?(no|nr|num|number|names?))?|#|\.row)"
)
_ID = re.compile(r"(?i:(.*[ _.-])?id|id[ _.-].*|uuid|uid|identifier)|.*[a-z](Id|ID)")
_ID_WORDS = frozenset({"item", "patient", "subject", "participant", "sample", "case", "name", "no", "nr"})
# Things that several rows may belong to.
_GROUP_WORDS = frozenset(
    {"patient", "subject", "participant", "person", "individual", "donor", "user", "speaker", "author"}
    | {"writer", "animal", "mouse", "rat", "litter", "family", "household", "cluster", "gene"}
    | {"document", "doc", "article", "query", "qid", "hash"}
)
_NO_ID = frozenset({"", "?", ".", "-", "na", "n/a", "#n/a", "<na>", "nan"})
_KNOWN = LABEL_LIKE.union(*ALIASES.values(), LABEL, ("id", "collocate"))


def fold(name: str) -> str:
    """A name without its letter case and padding."""
    return unicodedata.normalize("NFC", name).strip().casefold()


def key(name: str) -> str:
    """A name as it is looked up among the aliases: "Word 1" and "word_1" are word1."""
    return re.sub(r"(?<=[^\W_])[\s._-]+(?=[^\W_])", "", fold(name))


def is_known(name: str) -> bool:
    return len(name) < 30 and (key(name) in _KNOWN or bool(ANNOTATOR.fullmatch(key(name))))


def matches(pattern: str, name: str) -> bool:
    """Whether a setting means this column: by its name in any letter case, or by a glob such as prob_*."""
    return fold(pattern) == fold(name) or (
        is_glob(pattern) and fnmatch.fnmatchcase(fold(name), fold(pattern))
    )


def is_glob(pattern: object) -> bool:
    return isinstance(pattern, str) and ("*" in pattern or "?" in pattern)


def is_row_number(name: str) -> bool:
    return bool(_ROW_NUMBER.fullmatch(fold(name)))


def is_id(name: str) -> bool:
    return bool(_ID.fullmatch(name)) or fold(name).rstrip(".") in _ID_WORDS


def is_group(name: str) -> bool:
    """Whether the name is one such as "animal" or "Patient no.", whose values several rows may share."""
    return re.sub(r"(no\.?|nr\.?|num|number|code|name)$", "", key(name)) in _GROUP_WORDS


def id_value(text: str) -> str:
    """An id without padding. A placeholder such as ? or NA becomes empty."""
    return "" if text.strip().lower() in _NO_ID else word(text)


def label_value(text: str) -> str:
    """A label as it is compared: "Yes " is "yes", and "+1" and "1,0" are "1"."""
    text = fold(text).replace("−", "-")
    whole = re.fullmatch(r"([-+]?[0-9]{1,15})([.,]0*)?(e[-+]?0+)?", text)
    return str(int(whole[1])) if whole else text


def is_yes_or_no(text: str) -> bool:
    value = label_value(text)
    return value in TRUE or value in FALSE


def word(text: str) -> str:
    """A word without padding, in NFC."""
    return unicodedata.normalize("NFC", text.strip() or text.strip(" \t\n"))


def split_bigram(text: str) -> tuple[str, str] | None:
    """The two words of "New York", or failing that of "New_York" or "New<>York"."""
    parts = text.split()
    if len(parts) == 1:
        parts = parts[0].removesuffix("<>").split("<>" if "<>" in text else "_")
    return (word(parts[0]), word(parts[1])) if len(parts) == 2 and all(parts) else None


def expression(text: str) -> str:
    """Its words with one space between them."""
    return " ".join(split_bigram(text) or map(word, text.split()))
