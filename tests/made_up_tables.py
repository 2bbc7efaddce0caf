"""Small tables of scores with a known answer, for the tests of reading."""

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score


def markers(rows=200, seed=0):
    """Two markers, of which `alpha` is the better."""
    rng = np.random.default_rng(seed)
    label = (rng.random(rows) < 0.4).astype(int)
    alpha, beta = (rng.normal(shift * label).round(4) for shift in (1.8, 0.9))
    return pd.DataFrame({"label": label, "alpha": alpha, "beta": beta})


def patients(units=30, rows_each=6, seed=0):
    """Several rows for each patient, who has one label. The array gives each row's patient."""
    rng = np.random.default_rng(seed)
    patient = np.repeat(np.arange(units), rows_each)
    table = markers(units, seed).iloc[patient].reset_index(drop=True)
    table[["alpha", "beta"]] += rng.normal(0, 0.3, (len(table), 2)).round(4)
    return table, patient


def named(prefix, numbers):
    return [f"{prefix}{number}" for number in numbers]


def areas(candidates):
    """Each score's AUROC by scikit-learn, in its direction and with missing values lowest."""
    return {
        name: roc_auc_score(
            candidates.frame["label"],
            (candidates.scores[name] * (1 if direction == "higher" else -1)).fillna(-1e300),
            sample_weight=candidates.frame.get("sampling_weight"),
        )
        for name, direction in candidates.directions.items()
    }
