"""What 500 labels tell about a whole list, under the designs `even` and `top`.

For each list, many samples are drawn as a sheet draws them, labelled from the full labels, and analysed
with their weights. The whole list is the truth, so only the sampling is random and rows are independent.

    python benchmarks/sampling.py [SAMPLES]
"""

import os
import sys
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from rocequiv import score
from rocequiv.choice.criteria import criterion
from rocequiv.choice.ranks import Estimates
from rocequiv.corpus import ExtractOptions, extract_corpus
from rocequiv.inputs.annotation.sampling import draw_sample, top_shares
from rocequiv.locations import EXAMPLE_TABLE, PIPELINE
from rocequiv.measures import orient
from rocequiv.roc.ranking import Ranking
from rocequiv.roc.units import units_of
from rocequiv.tables import TableOptions, read_candidates

DATA = Path(os.environ.get("ROCEQUIV_TEST_DATA", PIPELINE.parent / "shared" / "data"))
MEASURES = [
    "frequency",
    "pmi",
    "npmi",
    "mi3",
    "log_dice",
    "t_score",
    "z_score",
    "chi_squared",
    "g2_signed",
    "odds_ratio",
    "delta_p_y_given_x",
    "delta_p_x_given_y",
]
CRITERIA = ("auroc", "average_precision", "precision_at_100")
LABELS = 500
MOST_MISSES = 0.08
SMALLEST_DIFFERENCE = 0.005  # pairs closer than this have nothing to estimate


def whole_lists():
    yield "the example", read_candidates(EXAMPLE_TABLE).frame
    if not DATA.is_dir():
        print("Krenn's list and the treebank are left out: set ROCEQUIV_TEST_DATA.")
        return
    krenn = read_candidates(DATA / "krenn_pp_verb.ds", TableOptions(columns={"label": "b.TP"}))
    yield "Krenn's list", krenn.frame
    options = ExtractOptions(min_frequency=2, pos_patterns=["CONTENT CONTENT"])
    treebank = extract_corpus(DATA / "en_ewt-all.conllu.gz", options, DATA / "oewn-two-word-entries.tsv")
    yield "the treebank", treebank.candidates


def estimates(labels, scores, weights=None):
    """For each criterion, a table of the measures' values and one of their differences, with intervals."""
    units = units_of(None, labels, sample_weight=weights)
    rankings = {name: Ranking.of(labels, scores[name].to_numpy(), units.weights) for name in scores}
    found = {}
    for name in CRITERIA:
        estimated = Estimates(criterion(name), sorted(scores), rankings.__getitem__, units, 0.95)
        values = estimated.ranks(0).set_index("measure").sort_index()[["value", "low", "high"]]
        differences = estimated.differences().set_index(["a", "b"]).loc[list(combinations(sorted(scores), 2))]
        found[name] = values.to_numpy(), differences[["difference", "low", "high"]].to_numpy()
    return found


def sampled(labels, scores, design, size, rng):
    nothing_labelled = np.zeros(len(labels), dtype=bool)
    sample = draw_sample(rng.random(len(labels)), top_shares(scores), size, design, nothing_labelled)
    rows = np.sort(sample.new)
    weights = 1 / sample.chance[rows] if design == "top" else np.full(size, len(labels) / size)
    return estimates(labels[rows], scores.iloc[rows], weights)


def miss_rate(found, truth):
    """`found` has the shape (samples, quantities, 3)."""
    return np.mean((found[..., 1] > truth + 1e-9) | (found[..., 2] < truth - 1e-9))


def simulate(labels, scores, samples, size=LABELS):
    """One row for each criterion: how often intervals miss, and the squared errors of `top` over `even`."""
    rng = np.random.default_rng(0)
    truth = estimates(labels, scores)
    drawn = {
        design: [sampled(labels, scores, design, size, rng) for _ in range(samples)]
        for design in ("even", "top")
    }
    rows = {}
    for name in CRITERIA:
        true_values, true_differences = (table[:, 0] for table in truth[name])
        apart = np.abs(true_differences) > SMALLEST_DIFFERENCE
        row = {}
        errors = {}
        for design, runs in drawn.items():
            values = np.array([run[name][0] for run in runs])
            differences = np.array([run[name][1] for run in runs])[:, apart]
            row[f"{design}: values missed"] = miss_rate(values, true_values)
            row[f"{design}: differences missed"] = miss_rate(differences, true_differences[apart])
            errors[design] = np.mean((differences[..., 0] - true_differences[apart]) ** 2, axis=0)
        row["error of top / even"] = np.median(errors["top"] / errors["even"])
        rows[name] = row
    return pd.DataFrame(rows).T


def meets_the_targets(table):
    ratio = table["error of top / even"]
    covers = (table.filter(like="missed") <= MOST_MISSES).all(axis=None)
    return covers and ratio["precision_at_100"] <= 0.5 and ratio["auroc"] <= 1.4


def main(samples):
    all_met = True
    for name, frame in whole_lists():
        table = simulate(frame["label"].to_numpy() == 1, orient(score(frame, MEASURES)), samples)
        met = meets_the_targets(table)
        print(f"\n{name}: {'met' if met else 'NOT MET'}\n{table.round(3).to_string()}", flush=True)
        all_met &= met
    return 0 if all_met else 1


if __name__ == "__main__":
    sys.exit(main(int(sys.argv[1]) if sys.argv[1:] else 300))
