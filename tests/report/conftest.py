import pickle

import numpy as np
import pandas as pd
import pytest
from filelock import FileLock
from made_up_results import analyse, make_results
from pages import browser  # noqa: F401
from running import ROOT
from varied_runs import run_all

from rocequiv.equivalence import METHODS
from rocequiv.tables import write_tsv

QUICK = {"tests": ["antoch_paired", "delong"], "inference": {"resamples": 20, "grid": 16}}


@pytest.fixture(scope="session")
def once(tmp_path_factory, worker_id):
    """Returns a function that gives `make(folder)`, computed once under each name for all test processes."""
    base = tmp_path_factory.getbasetemp()
    home = (base if worker_id == "master" else base.parent) / "report-runs"

    def shared(name, make):
        folder = home / name
        folder.mkdir(parents=True, exist_ok=True)
        stored = folder / "value.pickle"
        with FileLock(folder / "lock"):
            if not stored.exists():
                stored.write_bytes(pickle.dumps(make(folder)))
        return pickle.loads(stored.read_bytes())

    return shared


def shared_run(make):
    """A fixture from a function that makes runs in a folder."""

    @pytest.fixture(scope="session", name=make.__name__)
    def fixture(once):
        return once(make.__name__, make)

    return fixture


@shared_run
def varied(folder):
    return run_all(folder)


@shared_run
def scorers(folder):
    """Plain scores under awkward names, with every kind of verdict against the best."""
    rng = np.random.default_rng(1)
    labels = np.arange(3000) % 3 == 0
    best = rng.normal(size=3000) + 2.5 * labels
    near = best + 0.03 * rng.normal(size=3000)
    holes = np.where(rng.random(3000) < 0.1, np.nan, best)
    holes[:3] = np.inf
    scores = {
        "<b>x</b>": best,
        "</script>": 0 - np.exp(best),  # declared lower: the same ranking
        "$a_{$": near - 0.003 * labels,
        "50%": near - 0.12 * labels,
        "__proto__": rng.normal(size=3000) + 2.42 * labels,
        "příliš": holes,
        "<!--": np.round(rng.normal(size=3000) - 2.5 * labels),
        "flat": np.ones(3000),
    }
    directions = {name: "lower" if name == "</script>" else "higher" for name in scores}
    settings = {
        "input": {"scores": directions, "missing": "lowest"},
        "inference": {"resamples": 100},
        "margin": 0.011,
    }
    return make_results(folder, scores, labels, **settings)


@shared_run
def bigrams(folder):
    """Few bigrams with awkward words, three annotators, every test, and a simulated null."""
    rng = np.random.default_rng(2)
    labels = (np.arange(90) < 15).astype(int)
    words = ["<b>x</b>", "</script>", "$a_{$", "50%", "__proto__", "příliš", *(f"w{i}" for i in range(84))]
    f = rng.integers(3, 9, 90) + 40 * labels
    f[:6] += 100
    table = pd.DataFrame({"w1": words, "w2": "kůň", "f": f, "f1": f + rng.integers(0, 900, 90)})
    table = table.assign(f2=f + rng.integers(0, 900, 90), N=10**6, one=labels, two=labels, three=labels)
    table.loc[20:22, "three"] = 1
    write_tsv(table, folder / "bigrams.tsv")
    return analyse(
        folder,
        folder / "bigrams.tsv",
        input={"columns": {"label": ["one", "two", "three"]}},
        measures=["joint_probability", "pmi", "u_cost", "third_sokal_sneath"],
        tests=list(METHODS),
        alpha=0.04,
        margin=0.03,
        confidence=0.9,
        clustering={"adjust": "holm"},
        inference={"null_distribution": "montecarlo", "draws": 300, "permutations": 200, "grid": 16},
    )


@shared_run
def example(folder):
    """The bundled example, with the measures that readers look for."""
    measures = ["fifth_sokal_sneath", "pmi", "log_likelihood_ratio", "chi_squared", "z_score", "log_dice"]
    measures += ["t_test", "joint_probability", "fisher_p", "u_cost", "cosine_context_tfidf"]
    measures += ["log_frequency_biased_md", "delta_p_y_given_x"]
    table = ROOT / "data/wordnet-glosses.tsv"
    contexts = {"contexts": str(table.with_suffix(".contexts.npz"))}
    return analyse(folder, table, input=contexts, measures=measures, **QUICK)


@shared_run
def clinic(folder):
    """A clinician's table without ids: a named outcome, a yes/no test, and a marker that runs backwards."""
    rng = np.random.default_rng(5)
    poor = rng.random(600) < 0.4
    table = {
        "outcome": np.where(poor, "Poor", "Good"),
        "swab": (rng.random(600) < np.where(poor, 0.6, 0.05)).astype(int),
        "s100b": np.round(rng.normal(size=600) + 1.2 * poor, 2),
        "albumin": np.round(rng.normal(size=600) - 2 * poor, 2),
    }
    write_tsv(pd.DataFrame(table), folder / "clinic.tsv")
    directions = dict.fromkeys(["swab", "s100b", "albumin"], "higher")
    described = {"columns": {"label": "outcome"}, "positive": "Poor", "scores": directions}
    names = {"s100b": "Serum S100 calcium-binding protein B at admission, by immunoassay"}
    results = analyse(folder, folder / "clinic.tsv", input=described, names=names, **QUICK)
    results.typed = pd.DataFrame(table)
    return results
