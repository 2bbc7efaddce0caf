"""Tune a classifier's threshold on the Titanic passengers. tutorial.md explains each step."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from rocequiv import Confusion, plots, rate, roc_curve
from rocequiv.roc import crossing, rate_table

RATES = ["PPV", "NPV", "TPR", "ACC", "SPC", "MCC"]


def read_passengers(path):
    """Return who survived, and a row of predictors for each passenger."""
    table = pd.read_csv(path, sep="," if path.suffix.lower() == ".csv" else "\t")
    predictors = pd.DataFrame(
        {
            "intercept": 1,
            "female": table["sex"] == "female",
            "second class": table["passengerClass"] == "2nd",
            "third class": table["passengerClass"] == "3rd",
            "age": table["age"].fillna(0),
            "age unknown": table["age"].isna(),
        }
    )
    return (table["survived"] == "yes").to_numpy(), predictors.to_numpy(dtype=float)


def held_out_scores(survived, predictors):
    """Fit a linear model to three passengers in four; return the others' outcomes and scores."""
    held_out = np.arange(len(survived)) % 4 == 0
    coefficients, *_ = np.linalg.lstsq(predictors[~held_out], survived[~held_out].astype(float))
    # Summed row by row, so that passengers who are alike get exactly the same score.
    return survived[held_out], (predictors[held_out] * coefficients).sum(axis=1)


def main(data, figure_path):
    survived, scores = held_out_scores(*read_passengers(data))
    print(f"{len(survived)} passengers held out, of whom {survived.sum()} survived\n")

    grid = Confusion.from_scores(survived, scores, np.arange(1, 10) / 10)
    print(pd.DataFrame(rate_table(grid, RATES)).round(3).to_string(index=False))

    curve = roc_curve(survived, scores)
    even = crossing(curve, "PPV", "TPR")
    print(f"\nPPV and TPR cross at the threshold {even.threshold:.3f}, where both are {even.value:.3f}")

    low, high = curve.auroc_interval()
    print(f"AUROC from the nine thresholds: {rate('AUROC')(grid):.3f}")
    print(f"AUROC from every threshold: {curve.auroc:.3f} (95% interval {low:.3f} to {high:.3f})")

    figure = Figure(figsize=(10, 9), layout="constrained")
    (roc, rates), (histograms, matrix) = figure.subplots(2, 2)
    plots.plot_roc(roc, grid, callouts=True, fill=True)
    plots.plot_rates_by_threshold(rates, curve, RATES, crossing=even)
    outcomes = ["died", "survived"]
    plots.plot_score_distributions(histograms, curve, bins=20, names=outcomes, threshold=even.threshold)
    chosen = Confusion.from_scores(survived, scores, even.threshold)
    plots.plot_confusion_matrix(matrix, chosen, outcomes[::-1])
    figure.savefig(figure_path)
    print(f"The plots are in {figure_path}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a table with survived, sex, age and passengerClass")
    parser.add_argument("--figure", type=Path, default=Path("titanic.png"), help="where to put the plots")
    arguments = parser.parse_args()
    if not arguments.data.is_file():
        parser.error(f"there is no file {arguments.data}")
    main(arguments.data, arguments.figure)
