"""Many small made-up runs, each with its own difficulty. They are computed together, as one study."""

import json

import numpy as np
import pandas as pd
from running import call

from rocequiv.results import Results

ROWS = 400
HIGHER = {"a": "higher", "b": "higher", "c": "higher", "d": "higher"}


def table(seed, shifts, rows=ROWS, noise=1.0):
    """Four scorers that share part of their error. Each shifts the positives by its own amount."""
    rng = np.random.default_rng(seed)
    labels = (np.arange(rows) % 5 < 2).astype(int)
    shared = rng.normal(size=rows)
    scores = {
        name: shared + noise * rng.normal(size=rows) + shift * labels
        for name, shift in zip(HIGHER, shifts, strict=True)
    }
    return pd.DataFrame({"label": labels, **scores})


def settled():
    return table(0, [1.5, 1.49, 1.42, 0.5], noise=0.05), {}


def close():
    """One comparison is clear when taken alone, but not among all."""
    return table(1, [1.8, 1.5, 1.4, 0.9]), {}


def noise():
    return table(2, [0, 0, 0, 0]), {}


def ties():
    made = table(3, [2, 1.5, 1, 1])
    return made.assign(a=made["a"].round(), b=(made["b"] > 1).astype(int), d=made["c"] * 2), {}


def near_one():
    made = table(4, [2, 1.5, 1, 0.5])
    return made.assign(a=1 - 1e-9 * np.exp(-made["a"])), {}


def missing():
    made = table(5, [2, 2, 1, 1])
    made.loc[np.random.default_rng(5).random(ROWS) < 0.3, "a"] = np.nan
    return made, {"input": {"missing": "lowest"}}


def counted():
    """One row stands for 50 cases. `a` ranks it first, and `b` last."""
    made = table(6, [2, 1.5, 1, 1], rows=200).assign(cases=1)
    made.loc[0, ["a", "b", "cases"]] = [7.5, -5.5, 50]
    return made, {"input": {"weight": "cases"}}


def sampled():
    """Negatives were sampled at one in five."""
    made = table(7, [2, 1.7, 1, 0.5])
    return made.assign(w=np.where(made["label"], 1, 5.5)), {"input": {"sampling_weight": "w"}}


def graded():
    made = table(8, [2, 1.5, 1, 0.5])
    grade = 3 * made.pop("label") + np.arange(ROWS) % 3
    return made.assign(mRS=grade), {"input": {"columns": {"label": "mRS"}, "positive": ">=3"}}


def few_genes():
    in_one_gene = np.arange(ROWS) < 280
    made = table(9, [1.2, 1.5, 1.8, 2.1]).where(pd.Series(in_one_gene), table(9, [2, 1.5, 1, 0.5]), axis=0)
    genes = np.where(in_one_gene, "BRCA1", np.char.add("gene", np.arange(ROWS).astype(str)))
    return made.assign(gene=genes), {"dependence": ["gene"]}


def parts():
    """`a` is best overall, but useless for the young. Every ward is too small."""
    young = np.arange(ROWS) < 100
    made = table(10, [0, 3, 0.5, 0.5]).where(pd.Series(young), table(10, [3, 0.5, 0.5, 0.5]), axis=0)
    wards = np.char.add("ward ", (np.arange(ROWS) // 40).astype(str))
    return made.assign(age=np.where(young, "young", "old"), ward=wards), {"breakdown": ["age", "ward"]}


def bad_top():
    """`a` has the best AUROC, but its 100 highest scores are all negatives."""
    made = table(11, [5, 1.5, 1, 0.5], rows=1500)
    made.loc[made.index[made["label"] == 0][:100], "a"] += 50
    return made, {}


KINDS = [settled, close, noise, ties, near_one, missing, counted, sampled, graded, few_genes, parts, bad_top]


def run_all(folder):
    """Each kind's results by its name. They also have the table as it was typed, in `typed`."""
    datasets = {}
    tables = {}
    for kind in KINDS:
        name = kind.__name__
        tables[name], settings = kind()
        tables[name].to_csv(folder / f"{name}.csv", index=False)
        described = {"candidates": str(folder / f"{name}.csv"), "scores": HIGHER, **settings.get("input", {})}
        datasets[name] = settings | {"input": described}
    study = {
        "study": {"datasets": datasets, "reports": False},
        "tests": ["nbest", "delong"],
        "inference": {"resamples": 40, "grid": 16},
        "figures": {"formats": ["svg"]},
        "pairs_per_job": 100,
    }
    (folder / "study.json").write_text(json.dumps(study))
    call("rocequiv", "run", "--config", folder / "study.json", "-o", folder / "out", "-c", 1)
    runs = {name: Results.open(folder / "out/analyses" / name) for name in datasets}
    for name, results in runs.items():
        results.typed = tables[name]
    return runs


def with_settings(results, **settings):
    """The same run under other settings. Its ranks are worked out again."""
    stale = ("ranks.", "differences.", "breakdown.")
    files = {name: path for name, path in results.files.items() if not name.startswith(stale)}
    return Results(files, {**results.settings, **settings})
