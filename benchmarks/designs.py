"""Labels and units, real or made up, with binormal scores whose rows depend on one another."""

import os
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from rocequiv.locations import EXAMPLE_TABLE, PIPELINE
from rocequiv.tables import TableOptions, read_candidates

DATA = Path(os.environ.get("ROCEQUIV_TEST_DATA", PIPELINE.parent / "shared/data"))
KRENN = DATA / "krenn_pp_verb.ds"
CORRELATION = 0.64


@cache
def example():
    return read_candidates(EXAMPLE_TABLE).frame


def _words(frame):
    return frame["label"].to_numpy() == 1, frame[["w1", "w2"]].apply(lambda column: pd.factorize(column)[0])


@cache
def example_words():
    return _words(example())


@cache
def krenn_words():
    return _words(read_candidates(KRENN, TableOptions.from_config({"columns": {"label": "b.TP"}})).frame)


def patients(count, most, rng):
    """Each has 1 to `most` rows, and a risk of its own."""
    patient = np.repeat(np.arange(count), rng.integers(1, most + 1, count))
    return rng.random(len(patient)) < rng.beta(4, 6, count)[patient], pd.DataFrame({"patient": patient})


def genes(rng):
    """Sizes fall as 1/rank, and most genes hold one class only."""
    gene = np.repeat(np.arange(300), np.ceil(200 / np.arange(1, 301)).astype(int))
    return rng.random(len(gene)) < rng.beta(0.3, 0.4, 300)[gene], pd.DataFrame({"gene": gene})


def raters_and_items(rng):
    """Every pair of units holds two rows."""
    rater, item = np.divmod(np.arange(2400) // 2, 40)
    return rng.random(2400) < 0.3, pd.DataFrame({"rater": rater, "item": item})


@dataclass(frozen=True)
class Design:
    """Each grouping column explains `share` of the variance.

    A unit has one effect on its negatives and one on its positives, and the two correlate 0.5.
    """

    name: str
    rows: object
    share: float = 0.15
    means: tuple = (1.2, 1.2)

    def draw(self, rng, means=None):
        """Labels, units and a column of scores for each mean. Within a class, scores are standard normal."""
        y, units = self.rows(rng)
        means = np.array(means or self.means)
        noise = np.sqrt(1 - self.share * units.shape[1]) * rng.normal(size=(len(y), len(means) + 1))
        for codes in units.to_numpy().T:
            effects = rng.normal(size=(3, codes.max() + 1, len(means) + 1))
            noise += np.sqrt(self.share / 2) * (effects[0] + effects[1:])[y.astype(int), codes]
        correlated = CORRELATION**0.5 * noise[:, :1] + (1 - CORRELATION) ** 0.5 * noise[:, 1:]
        return y, units, correlated + np.outer(y, means)


NULLS = [
    Design("the example's words", lambda rng: example_words()),
    Design("the same, units without effect", lambda rng: example_words(), 0),
    Design("Krenn's words", lambda rng: krenn_words()),
    Design("Krenn's, units without effect", lambda rng: krenn_words(), 0),
    Design("60 patients of 1 to 9 rows", lambda rng: patients(60, 9, rng)),
    Design("20 patients of 1 to 19 rows", lambda rng: patients(20, 19, rng)),
    Design("300 genes of unequal size, most of one class", genes, 0.3),
    Design("30 raters crossed with 40 items, twice", raters_and_items, 0.25),
]
DIFFERENT = Design(
    "different: the example's words, means 1.2 and 1.35", lambda rng: example_words(), means=(1.2, 1.35)
)
DESIGNS = {design.name: design for design in (*NULLS, DIFFERENT)}
