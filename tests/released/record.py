"""Record what a release promises: its manual's examples, and files as its users store them.

Run it with that release's Python, from that release's clone:

    .venv/bin/python PATH/TO/record.py HOME DESTINATION

HOME is a new folder to run in. All data are made up. The tables hold what a later default may read
otherwise: missing scores, a code for missing, a reversed score, a copy of the label, ids and weights.
"""

import json
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd

QUICK = """\
inference: {resamples: 40}
figures: {formats: [svg]}
"""
CONFIGURATIONS = {
    "corpus": """\
input: {corpus: corpus.txt, gold: gold.txt}
extract: {min_frequency: 3}
measures: [pmi, dice, t_score, left_context_entropy, lrc]
inference: {resamples: 40}
figures: {formats: [svg], latex: true}
combine: {enabled: true, folds: 2, selection: all}
""",
    "table": "input: {candidates: table.csv, columns: {label: outcome}}\n" + QUICK,
    "weighted": "input: {candidates: weighted.csv, weight: cases}\n" + QUICK,
    "study": """\
study:
  datasets: {north: north.csv, south: south.csv, east: east.csv}
  reports: false
"""
    + QUICK,
    "sheet": """\
input: {corpus: corpus.txt}
extract: {min_frequency: 3}
annotation: {sample: 120, annotators: 1, blind: true}
measures: [pmi, dice, t_score]
"""
    + QUICK,
    "annotated": """\
input: {candidates: filled.xlsx, contexts: sheet/contexts.npz}
measures: [pmi, dice, t_score]
"""
    + QUICK,
}


def write_corpus(home, rng):
    """Return the true collocations. The gold list spells some of them with a capital."""
    words = [f"word{letter}" for letter in "abcdefghijklmnopqr"]
    gold = [f"{first} {second}" for first in words for second in words if rng.random() < 0.25]
    sentences = []
    for _ in range(700):
        filler = rng.choice(words[: rng.integers(4, 19)], 3)
        sentences.append(" ".join([*filler, rng.choice(gold)]))
    (home / "corpus.txt").write_text("\n".join(sentences) + "\n")
    spelt = [entry.capitalize() if number % 10 == 0 else entry for number, entry in enumerate(gold)]
    (home / "gold.txt").write_text("\n".join(spelt) + "\n")
    return set(gold)


def patients(rng, images=3, size=50):
    """Several images of each patient, and the scores of three markers."""
    sick = np.repeat(rng.random(size) < 0.4, images)
    own = np.repeat(rng.normal(size=size), images)
    table = pd.DataFrame({"image_id": [f"i{n}" for n in range(len(sick))]})
    table["patient_id"] = [f"p{n // images}" for n in range(len(sick))]
    table["label"] = sick.astype(int)
    for name, shift in {"rising": 1.5, "falling": -2.0, "gappy": 1.0}.items():
        table[name] = (shift * sick + own + rng.normal(size=len(sick))).round(2)
    table.loc[rng.random(len(sick)) < 0.15, "gappy"] = np.nan
    return table


def write_tables(home, rng):
    table = patients(rng).rename(columns={"label": "outcome"})
    table["coded"] = np.where(
        rng.random(len(table)) < 0.1, -999, (table["rising"] + table["outcome"]).round()
    )
    table["grade"] = 3 * table["outcome"] + rng.integers(0, 3, len(table))
    table.to_csv(home / "table.csv", index=False)

    weighted = patients(rng).drop(columns=["image_id", "falling", "gappy"])
    weighted["other"] = (weighted["rising"] + rng.normal(size=len(weighted))).round(2)
    weighted["cases"] = rng.integers(1, 4, len(weighted))
    weighted.to_csv(home / "weighted.csv", index=False)

    for name in ("north", "south", "east"):
        patients(rng).to_csv(home / f"{name}.csv", index=False)


def fill_sheet(home, gold):
    book = openpyxl.load_workbook(home / "sheet" / "to_annotate.xlsx")
    for first, second, label, *_ in book.active.iter_rows(min_row=2):
        label.value = int(f"{first.value} {second.value}" in gold)
    book.save(home / "filled.xlsx")


def store_runs(home, archive):
    home.mkdir(parents=True)
    rng = np.random.default_rng(0)
    gold = write_corpus(home, rng)
    write_tables(home, rng)
    command = [sys.executable, "-m", "rocequiv"]
    for name, text in CONFIGURATIONS.items():
        (home / f"{name}.yaml").write_text(text, encoding="utf-8")
        subprocess.run([*command, "run", "--config", f"{name}.yaml", "-o", name], cwd=home, check=True)
        for state in ("work", ".snakemake", ".rocequiv"):
            shutil.rmtree(home / name / state, ignore_errors=True)
        if name == "sheet":
            fill_sheet(home, gold)
    apply = ["apply", "corpus", "corpus/candidates.tsv", "-o", "applied.tsv"]
    subprocess.run([*command, *apply], cwd=home, check=True)
    shutil.copy("config.yaml", home / "defaults.yaml")
    with tarfile.open(archive, "w:xz") as stored:
        for path in sorted(home.iterdir()):
            stored.add(path, path.name)


def examples():
    """The Python code of each page of the manual."""
    found = {"tutorial.py": Path("docs/tutorial.py").read_text()}
    for page in sorted(Path("docs").glob("*.md")):
        blocks = re.findall(r"^```python\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)
        if blocks:
            found[page.name] = "\n".join(blocks)
    return found


if __name__ == "__main__":
    home, destination = map(Path, sys.argv[1:])
    destination.mkdir(exist_ok=True)
    text = json.dumps(examples(), indent=1, ensure_ascii=False)
    (destination / "examples.json").write_text(text + "\n", encoding="utf-8")
    store_runs(home, destination / "stored.tar.xz")
