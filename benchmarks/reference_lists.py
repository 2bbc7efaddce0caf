"""Labelled candidate lists from the example and the reference data, for the benchmarks of the advice."""

from functools import cache

from designs import DATA, KRENN, example

from rocequiv import score
from rocequiv.choice.analysis import ranks_of
from rocequiv.corpus import ExtractOptions, extract_corpus
from rocequiv.inputs import dependence
from rocequiv.measures import get_measure, orient
from rocequiv.roc.ranking import Ranking
from rocequiv.settings import resolve
from rocequiv.tables import TableOptions, read_candidates

TREEBANK = DATA / "en_ewt-all.conllu.gz"
TREEBANK_GOLD = DATA / "oewn-two-word-entries.tsv"
PAIRS_OF_CONTENT_WORDS = ("NOUN|PROPN|VERB|ADJ|ADV NOUN|PROPN|VERB|ADJ|ADV",)
COMMON_MEASURES = [
    "frequency",
    "pmi",
    "npmi",
    "log_dice",
    "t_score",
    "z_score",
    "chi_squared",
    "g2_signed",
    "odds_ratio",
    "mi3",
    "delta_p_y_given_x",
    "lrc",
]


def parseme_files(language):
    return [DATA / f"parseme/{language}-{part}.cupt.xz" for part in ("dev", "test")]


@cache
def candidates_of(name):
    """`name` is "example", "krenn", "treebank", or a language of PARSEME."""
    if name == "example":
        return example()
    if name == "krenn":
        return read_candidates(KRENN, TableOptions.from_config({"columns": {"label": "b.TP"}})).frame
    if name == "treebank":
        options = ExtractOptions(min_frequency=2, pos_patterns=PAIRS_OF_CONTENT_WORDS)
        return extract_corpus(TREEBANK, options, TREEBANK_GOLD).candidates
    return extract_corpus(parseme_files(name), ExtractOptions(min_frequency=2)).candidates


def oriented_scores(candidates, measures, contexts=None):
    scores = score(candidates, measures, contexts=contexts)
    return orient(scores, {name: get_measure(name).direction for name in scores})


def analysed(candidates, scores, **settings):
    """The ranks and recommendations of a run with these settings, without starting the workflow."""
    settings = resolve(settings)
    labels = candidates["label"].to_numpy() == 1
    units = dependence.units_of_run(candidates, dependence.describe(candidates, settings["dependence"], []))
    rankings = {name: Ranking.of(labels, column.to_numpy()) for name, column in scores.items()}
    return ranks_of(list(rankings), rankings.__getitem__, units, settings)
