import json

import numpy as np
import pandas as pd
import pytest

from rocequiv import roc_test_unpaired


def test_delongs_test_is_that_of_proc(reference_file):
    table = pd.read_csv(reference_file("aSAH.tsv"), sep="\t")
    y = table["outcome"] == "Poor"
    for pair in json.loads(reference_file("proc-asah.json").read_text())["pairs"]:
        found = roc_test_unpaired(y, table[pair["first"]], y, table[pair["second"]])
        expected = pair["delong_unpaired"]
        assert (found.statistic, found.pvalue) == pytest.approx(
            (expected["statistic"], expected["p"]), rel=1e-9
        )


def rejected(method, deviation, runs):
    """The second sample is smaller, has another prevalence and scale, and always the same AUROC."""
    rng = np.random.default_rng(0)
    first = np.arange(300) < 100
    second = np.arange(200) < 100
    mean = np.sqrt((1 + deviation**2) / 2)
    count = 0
    for run in range(runs):
        a = rng.normal(first * 1.0)
        b = np.exp(rng.normal(second * mean, np.where(second, deviation, 1)))
        count += (
            roc_test_unpaired(first, a, second, b, method=method, permutations=99, seed=run).pvalue <= 0.05
        )
    return count / runs


@pytest.mark.parametrize("method", ["delong", "venkatraman"])
def test_equal_curves_are_rarely_rejected(method):
    assert 0.015 < rejected(method, 1, 300) < 0.085


def test_only_the_test_of_whole_curves_sees_curves_cross():
    assert rejected("venkatraman", 3, 40) > 0.7 and rejected("delong", 3, 40) < 0.2
