"""A run with sampling weights and a grouping column gives the library's numbers, each with one interval."""

import numpy as np
import pandas as pd
import pytest
from running import run, settings
from weighted_samples import weighted_sample

from rocequiv import compare
from rocequiv.results import Results
from rocequiv.roc import Bootstrap, Resamples, best_threshold


@pytest.fixture(scope="module")
def sample():
    labels, scores, weights = weighted_sample(1)
    patients = np.random.default_rng(0).integers(120, size=len(labels)).astype(str)
    return pd.DataFrame(
        {
            "label": labels.astype(int),
            "a": scores[:, 0],
            "b": -scores[:, 1],
            "w": weights / 1.1,
            "patient": patients,
        }
    )


@pytest.fixture(scope="module")
def results(sample, tmp_path_factory):
    folder = tmp_path_factory.mktemp("weighted")
    sample.to_csv(folder / "sample.csv", index=False)
    chosen = settings(
        "input.sampling_weight=w", "dependence=patient", "input.directions.b=lower", measures=None
    )
    run(folder / "sample.csv", folder / "results", "-c", "1", *chosen)
    return Results.open(folder / "results")


def test_pairs_and_areas_are_the_librarys(sample, results):
    scores = {"a": sample["a"], "b": -sample["b"]}
    assert results.tests == ["antoch_paired", "nbest", "delong"]
    expected = compare(
        sample["label"], scores, method=results.tests, dependence=sample["patient"], sample_weight=sample["w"]
    )
    columns = ["statistic", "log10_p", "area", "auroc_difference_low", "spearman"]
    np.testing.assert_allclose(results.comparison.pairs[columns], expected.pairs[columns], rtol=1e-9)
    np.testing.assert_allclose(results.comparison.auroc, expected.auroc, rtol=1e-12)


def test_a_quantity_has_the_same_interval_in_every_table(results):
    ranks = results.ranks.set_index(["criterion", "measure"]).sort_index()[["value", "low", "high"]]
    lists = results.n_best[results.n_best["n"] == 100].set_index("measure").sort_index()
    as_criterion = ranks.loc["precision_at_100"]
    np.testing.assert_allclose(lists["precision"], as_criterion["value"], rtol=1e-12)
    np.testing.assert_array_equal(lists[["precision_low", "precision_high"]], as_criterion[["low", "high"]])
    areas = results.measures.sort_index()[["auroc", "auroc_low", "auroc_high"]]
    np.testing.assert_allclose(areas, ranks.loc["auroc"], rtol=1e-9)
    assert results.n_best["n"].max() == 2000 > len(results.labels)


def test_a_chosen_cut_off_is_on_the_scorers_own_scale(results):
    row = results.operating_points.set_index(["measure", "point"]).loc["b", "youden"]
    curve = results.curve("b")
    options = results.test_options
    resamples = Resamples(results.labels, options.resamples, options.seed, dependence=results.units)
    expected = best_threshold(curve, bootstrap=Bootstrap(curve, resamples))
    assert row["threshold_low"] <= row["threshold"] == -expected.threshold <= row["threshold_high"]
    found = row[["corrected_tpr", "corrected_tpr_low", "corrected_tpr_high"]].astype(float)
    np.testing.assert_allclose(found, expected.corrected["tpr"])
