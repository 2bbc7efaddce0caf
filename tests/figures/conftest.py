from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from figure_checks import layout_faults, rendered
from made_up_results import make_results

from rocequiv.clustering import cluster
from rocequiv.equivalence import Comparison
from rocequiv.results import Results
from rocequiv.settings import resolve

AWKWARD = ["<b>x</b>", "$a_{$", "50%", "=A1", "../up", "_x", "příliš", "$1 or $2"]
LONG = "a measure with a very long name, " * 6
QUICK = {"resamples": 20, "draws": 200, "grid": 16}


def made_up(folder, count, names=(), size=400, **settings):
    """Scorers from worse than chance to good; the first three rank identically."""
    rng = np.random.default_rng(count)
    labels, common = np.arange(size) < size // 3, rng.normal(size=size)
    names = [*names, *(f"reverse_conditional_measure_{i}" for i in range(len(names), count))]
    shifts = np.linspace(2, -0.6, count)
    columns = [shift * labels + common + 0.5 * rng.normal(size=size) for shift in shifts]
    if count > 3:
        columns[1:3] = np.exp(columns[0]), 2 * columns[0]
    return make_results(folder, dict(zip(names, columns, strict=True)), labels, inference=QUICK, **settings)


def crowd(count):
    """Results with invented p-values down to the floor: testing so many pairs would take too long."""
    rng = np.random.default_rng(0)
    names, labels = [f"reverse_conditional_measure_{i:04}" for i in range(count)], np.arange(200) < 80
    results = Results({}, resolve({"tests": ["nbest"], "inference": QUICK, "criteria": ["auroc"]}))
    results.rows, results.n_best = pd.DataFrame({"label": labels * 1}), pd.DataFrame({"n": [100]})
    results.summary = {"measures": {name: {"title": name, "kind": "column"} for name in names}}
    results.labels, results.directions = labels, dict.fromkeys(names, "higher")
    results.scores = pd.DataFrame(
        rng.normal(labels[:, None] * np.linspace(2, 0, count), size=(200, count)), columns=names
    )
    area = np.linspace(0.9, 0.5, count)
    columns = {"auroc": area, "auroc_low": area - 0.02, "auroc_high": area + 0.02, "direction": "higher"}
    columns["average_precision"] = area - 0.1
    results.measures = pd.DataFrame(columns, index=pd.Index(names, name="measure"))
    a, b = np.triu_indices(count, 1)
    log10_p = np.maximum(-(((b - a) / count * 40) ** 4) * rng.uniform(0.5, 1, len(a)), -1e6)
    pairs = {"test": "nbest", "a": np.take(names, a), "b": np.take(names, b), "log10_p": log10_p}
    pairs = pd.DataFrame({**pairs, "p_value": 10**log10_p, "status": "ok", "area": area[a] - area[b]})
    results.comparison = Comparison(pairs, results.measures["auroc"])
    clustering = cluster(results.comparison)
    results.clustering = lambda test=None: clustering
    return results


@pytest.fixture(scope="session")
def runs(tmp_path_factory):
    names = [*AWKWARD, LONG + "one" + LONG, LONG + "two" + LONG]
    return SimpleNamespace(
        two=made_up(tmp_path_factory.mktemp("two"), 2, ["pmi", "dice"]),
        twelve=made_up(tmp_path_factory.mktemp("twelve"), 12, names),
        eighty_six=crowd(86),
        crowd=crowd(272),
        awkward=AWKWARD,
    )


@pytest.fixture
def look():
    return SimpleNamespace(
        faults=layout_faults,
        texts=lambda figure: [words for words, *_ in rendered(figure)],
        sizes=lambda figure: [text.get_size() for *_, text in rendered(figure)],
    )
