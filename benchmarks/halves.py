"""Do two halves of a corpus agree within their intervals, and how many pairs of measures do they decide?

The halves contradict each other on a difference of AUROCs when they are further apart than the root of
their summed squared half-widths. A pair is decided when its interval excludes 0.
This needs the reference data.
"""

import re
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from designs import DATA
from reference_lists import (
    PAIRS_OF_CONTENT_WORDS,
    TREEBANK,
    TREEBANK_GOLD,
    oriented_scores,
    parseme_files,
)
from threadpoolctl import threadpool_limits
from timing import show
from xopen import xopen

from rocequiv.choice import rank_differences
from rocequiv.corpus import ExtractOptions, extract_corpus
from rocequiv.inputs.words import word_units

# The twelve of the preset `study`.
MEASURES = [
    "pmi",
    "npmi",
    "log_dice",
    "t_test",
    "z_score",
    "chi_squared",
    "log_likelihood_ratio",
    "odds_ratio",
    "joint_probability",
    "delta_p_y_given_x",
    "lrc",
    "cosine_context_tfidf",
]
SPLITS = 10
SENTENCES_PER_DOCUMENT = 30  # PARSEME marks no documents
FIXED = "commonest words fixed"


def documents(files):
    """The name and the text of each document. Without marks, runs of sentences are named by their number."""
    text = ""
    for file in files:
        with xopen(file, encoding="utf-8") as stream:
            text += stream.read()
    text = re.sub(r"# global\.columns.*\n", "", text)
    marked = re.split(r"(?m)^# newdoc id = (.*)\n", text)
    if not marked[0]:
        return [(name, f"# newdoc\n{body}") for name, body in zip(marked[1::2], marked[2::2], strict=True)]
    sentences = [sentence + "\n\n" for sentence in text.strip().split("\n\n")]
    starts = range(0, len(sentences), SENTENCES_PER_DOCUMENT)
    return [(str(start), "".join(sentences[start : start + SENTENCES_PER_DOCUMENT])) for start in starts]


def by_document(name, text):
    return name


def by_brown_genre(name, text):
    return name[3]  # as in br-a01


def by_web_genre(name, text):
    return name.split("-")[0]


def by_french_source(name, text):
    """The corpus joins several treebanks, whose sentence ids begin differently."""
    sentence_id = re.search(r"# source_sent_id = .* (\S+)", text)[1]
    return re.match(r"\D{1,5}", sentence_id)[0]


@dataclass(frozen=True)
class Case:
    """`most_contradicted` and `least_decided` are the targets with the commonest words fixed."""

    name: str
    files: list
    part_of: object = by_document
    patterns: tuple = ()
    gold: Path | None = None
    most_contradicted: float | None = 0.07
    least_decided: float | None = None


SEMCOR = [DATA / "semcor.cupt.gz"]
ITALIAN = Case("Italian PARSEME, document", parseme_files("it"), least_decided=0.4)
CASES = [
    Case("SemCor, document", SEMCOR),
    Case("SemCor, genre", SEMCOR, by_brown_genre),
    Case("SemCor's content words, genre", SEMCOR, by_brown_genre, PAIRS_OF_CONTENT_WORDS),
    Case("English Web Treebank, genre", [TREEBANK], by_web_genre, gold=TREEBANK_GOLD),
    Case("German PARSEME, document", parseme_files("de"), least_decided=0.4),
    Case("French PARSEME, document", parseme_files("fr"), least_decided=0.4),
    ITALIAN,
    Case("French PARSEME, source", parseme_files("fr"), by_french_source, most_contradicted=None),
]


def differences_in(case, texts):
    """One half's differences, under each view of dependence."""
    options = ExtractOptions(min_frequency=2, pos_patterns=case.patterns)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "half" + case.files[0].suffixes[0])
        path.write_text("".join(texts), encoding="utf-8")
        extracted = extract_corpus(path, options, case.gold)
    candidates = extracted.candidates
    labels = candidates["label"]
    words = candidates[["w1", "w2"]]
    scores = oriented_scores(candidates, MEASURES, extracted.contexts)
    views = {"rows independent": None, "every word random": words, FIXED: word_units(labels, words)}
    return {view: rank_differences(labels, scores, dependence=units) for view, units in views.items()}


def agreement(first, second):
    halves = pd.concat([first, second])
    squared_half_widths = (((halves["high"] - halves["low"]) / 2) ** 2).groupby(level=0).sum()
    contradicted = (first["difference"] - second["difference"]).abs() > np.sqrt(squared_half_widths)
    decided = (halves["low"] > 0) | (halves["high"] < 0)
    return {"contradicted": contradicted.mean(), "decided": decided.mean()}


def shares(case, splits=SPLITS):
    """The mean shares of contradicted and of decided pairs, with one row for each view."""
    rng = np.random.default_rng(0)
    texts = pd.DataFrame(
        [(case.part_of(*each), each[1]) for each in documents(case.files)], columns=["part", "text"]
    )
    parts = sorted(set(texts["part"]))
    rows = []
    for _ in range(splits):
        in_first = texts["part"].isin(rng.permutation(parts)[: len(parts) // 2])
        first = differences_in(case, texts["text"][in_first])
        second = differences_in(case, texts["text"][~in_first])
        rows += [{"view": view, **agreement(first[view], second[view])} for view in first]
    return pd.DataFrame(rows).groupby("view", sort=False).mean()


def main():
    if not DATA.is_dir():
        print("Skipped: set ROCEQUIV_TEST_DATA to the folder of the reference data.")
        return 0
    met = []
    for case in CASES:
        found = shares(case)
        print(f"{case.name}\n{found.round(3).to_string(index_names=False)}")
        met.append(show("contradicted", found.at[FIXED, "contradicted"], at_most=case.most_contradicted))
        met.append(show("decided", found.at[FIXED, "decided"], at_least=case.least_decided))
    return int(not all(met))


if __name__ == "__main__":
    with threadpool_limits(1):
        sys.exit(main())
