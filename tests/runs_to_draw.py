"""Runs that the tests of figures and of LaTeX share. Each is made on first use."""

from functools import cache, cached_property

import numpy as np
import pandas as pd
from made_up_results import make_results

from rocequiv.clustering import cluster
from rocequiv.equivalence import Comparison
from rocequiv.results import Results
from rocequiv.settings import merged, resolve

AWKWARD = ["<b>x</b>", "$a_{$", "50%", "=A1", "../up", "_x", "příliš", "$1 or $2"]
LONG = "a measure with a very long name, " * 6
QUICK = {"resamples": 20, "draws": 200, "grid": 16}


def made_up(folder, count, names=(), size=400, **settings):
    """Scorers from worse than chance to good; the first three rank identically."""
    rng = np.random.default_rng(count)
    labels = np.arange(size) < size // 3
    common = rng.normal(size=size)
    names = [*names, *(f"reverse_conditional_measure_{i}" for i in range(len(names), count))]
    shifts = np.linspace(2, -0.6, count)
    columns = [shift * labels + common + 0.5 * rng.normal(size=size) for shift in shifts]
    if count > 3:
        columns[1:3] = np.exp(columns[0]), 2 * columns[0]
    return make_results(folder, dict(zip(names, columns, strict=True)), labels, inference=QUICK, **settings)


def crowd(count):
    """Results with invented p-values down to the floor: testing so many pairs would take too long."""
    rng = np.random.default_rng(0)
    names = [f"reverse_conditional_measure_{i:04}" for i in range(count)]
    labels = np.arange(200) < 80
    results = Results({}, resolve({"tests": ["nbest"], "inference": QUICK, "criteria": ["auroc"]}))
    results.rows = pd.DataFrame({"label": labels.astype(int)})
    results.n_best = pd.DataFrame({"n": [100]})
    results.summary = {"measures": {name: {"title": name, "kind": "column"} for name in names}}
    results.labels = labels
    results.directions = dict.fromkeys(names, "higher")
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


class Runs:
    awkward = AWKWARD

    def __init__(self, folder):
        self._folder = folder

    def _new_folder(self, name):
        (self._folder / name).mkdir(parents=True, exist_ok=True)
        return self._folder / name

    @cached_property
    def two(self):
        return made_up(self._new_folder("two"), 2, ["pmi", "dice"])

    @cached_property
    def twelve(self):
        names = [*AWKWARD, LONG + "one" + LONG, LONG + "two" + LONG]
        return made_up(self._new_folder("twelve"), 12, names)

    @cached_property
    def eighty_six(self):
        return crowd(86)

    @cached_property
    def crowd(self):
        return crowd(272)


@cache
def shared_runs(base):
    return Runs(base / "runs_to_draw")


def with_settings(results, **settings):
    """The same results, shown with other settings."""
    return Results(results.files, merged(results.settings, settings))
