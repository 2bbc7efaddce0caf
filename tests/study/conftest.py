import json
import tempfile
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import running
from pages import browser  # noqa: F401
from running import call, settings

from rocequiv.cli.finished_runs import FinishedRuns
from rocequiv.study import Study
from rocequiv.study.writing import write_study

# A name may hold anything but a slash.
NAMES = ["plain", "<i>$a_{$ 50% {x}", "007"]
VARY = 'study.vary={input.where.f: [">=1", ">=3", ">=900"]}'


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    """Three data sets at three thresholds, of which the last leaves nothing. One data set is CSV."""
    home = tmp_path_factory.mktemp("study")
    for seed, name in enumerate(NAMES):
        table = running.counts_table(seed).assign(pos=["ADJ NOUN", "VERB NOUN"] * 120)
        table.to_csv(home / f"{name}.{'tsv' if seed else 'csv'}", sep="\t" if seed else ",", index=False)
    files = [f"{name}.{'tsv' if seed else 'csv'}" for seed, name in enumerate(NAMES)]
    arguments = ["run", *files, *settings(VARY, "pairs_per_job=auto", "tests=[nbest]")]
    output = call("rocequiv", *arguments, "-o", "out", cwd=home)
    return SimpleNamespace(home=home, folder=home / "out", arguments=arguments, output=output, names=NAMES)


def scored(seed, rows=160, **strengths):
    """A table of scores, each of which lifts the positives by its strength."""
    rng = np.random.default_rng(seed)
    label = np.arange(rows) % 2
    scores = {name: (lift * label + rng.normal(size=rows)).round(4) for name, lift in strengths.items()}
    return pd.DataFrame({"label": label, **scores})


def _files_on_the_shelf(home):
    """Each run's own settings for `input`."""
    first = scored(1, xgboost=1.8, baseline=0.6)
    four = scored(4, strong=1.6, good=1.3, weak=0.7, poor=0.1)
    words = scored(6, xgboost=1.2, baseline=0.6).assign(w1=[f"v{row // 16}" for row in range(160)])
    tables = {
        "first": first,
        "shuffled": first.sample(frac=1, random_state=0),
        "reversed": first[::-1],
        "capitals": scored(2, XGBoost=1.8, baseline=0.6),
        "other_model": scored(3, forest=1.8, baseline=0.6),
        "words": words.assign(w2=[f"n{row}" for row in range(160)]),
        "noise": scored(7, p=0, q=0, r=0),
        "more_noise": scored(8, p=0, q=0, r=0),
        "turned": scored(9, xgboost=1.8, baseline=0.6),
        "empty": scored(10, xgboost=1.8, baseline=0.6).assign(clinic="Secret Street"),
    }
    inputs = {}
    for name, table in tables.items():
        inputs[name] = {"candidates": str(running.write(table, home / f"{name}.tsv"))}
        inputs[name]["scores"] = dict.fromkeys(
            table.columns.drop(["label", "w1", "w2", "clinic"], errors="ignore"), "higher"
        )
    inputs["turned"]["scores"]["xgboost"] = "lower"
    inputs["empty"]["where"] = {"clinic": "nowhere"}
    running.write(four, home / "four.tsv")
    inputs["strong"] = {"candidates": "four.tsv", "scores": ["strong", "good"]}
    inputs["weak"] = {"candidates": "four.tsv", "scores": ["weak", "poor"]}
    with pd.ExcelWriter(home / "book.xlsx") as book:
        for number in range(3):
            sheet = f"sheet{number}"
            scored(20 + number, xgboost=1.8, baseline=0.6).to_excel(book, sheet_name=sheet, index=False)
            inputs[sheet] = {"candidates": "book.xlsx", "sheet": sheet, "scores": inputs["first"]["scores"]}
    return inputs


@pytest.fixture(scope="session")
def shelf(tmp_path_factory):
    """Many small finished runs, by name. They are made as one study, which is much faster."""
    home = tmp_path_factory.mktemp("shelf")
    datasets = {name: {"input": own} for name, own in _files_on_the_shelf(home).items()}
    datasets["words"]["dependence"] = ["w1"]
    configuration = {
        "criteria": ["average_precision", "auroc"],
        "confidence": 0.9,
        "names": {"baseline": "The baseline"},
        "tests": ["delong"],
        "study": {"datasets": datasets, "reports": False},
    }
    (home / "shelf.json").write_text(json.dumps(configuration))
    output = call("rocequiv", "run", "--config", "shelf.json", *settings(measures=None), "-c", 1, cwd=home)
    runs = {name: home / "results/analyses" / name for name in datasets}
    return SimpleNamespace(home=home, folder=home / "results", runs=runs, output=output)


@pytest.fixture
def pooled(shelf, tmp_path):
    """Pool runs of the shelf, or other folders, as `rocequiv compare` does, but draw nothing."""

    def pool(*names, **given):
        runs = FinishedRuns([shelf.runs.get(name, name) for name in names], given)
        folder = Path(tempfile.mkdtemp(dir=tmp_path))
        write_study(runs.members, runs.settings, folder.joinpath, notes=runs.notes)
        return Study({path.name: path for path in folder.iterdir()}, runs.settings)

    return pool


@pytest.fixture(scope="session")
def ten_runs(tmp_path_factory):
    """Ten data sets with ties, missing scores, and in every second one several rows for each patient."""
    home = tmp_path_factory.mktemp("ten")
    for number in range(10):
        table = scored(number, good=1.6, fair=1.3, poor=0.6)
        rng = np.random.default_rng(number)
        table["twin"] = table["good"] + rng.normal(0, 0.08, len(table)).round(4)
        table["fair"] = table["fair"].round().mask(rng.random(len(table)) < 0.03)
        if number % 2:
            table["patient_id"] = [f"p{number}-{row // 4}" for row in range(len(table))]
        running.write(table, home / f"set{number}.tsv")
    datasets = json.dumps({f"set{number}": f"set{number}.tsv" for number in range(10)})
    quick = ["study.reports=false", "tests=[delong]", "criteria=[auroc]", "pairs_per_job=100"]
    call("rocequiv", "run", *settings(f"study.datasets={datasets}", *quick, measures=None), "-c", 1, cwd=home)
    return sorted(home.glob("results/analyses/*"))


@pytest.fixture
def made_up_study(ten_runs, pooled):
    return lambda count, criterion, **given: pooled(*ten_runs[:count], criteria=[criterion], **given)
