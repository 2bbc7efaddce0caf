"""Record what a release promises. Run it with that release's Python, from that release's clone:

    .venv/bin/python PATH/TO/record.py HOME DESTINATION

HOME is a new folder to run in; the stored records will name it.
"""

import dataclasses
import inspect
import json
import pkgutil
import re
import shutil
import subprocess
import sys
import tarfile
from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd

CONFIGURATIONS = {
    "corpus": """\
input: {corpus: corpus.txt, gold: gold.txt}
extract: {min_frequency: 3}
measures: [pmi, dice, t_score, left_context_entropy, lrc]
formulas: {damped: {formula: "(a - E) / sqrt(E + 1)"}}
inference: {resamples: 40}
figures: {formats: [svg], latex: true}
combine: {enabled: true, folds: 2, selection: all}
""",
    "table": """\
input:
  candidates: table.csv
  positive: špatný
  columns: {label: výsledek}
  scores: {první: higher, druhý: lower, třetí: higher}
tests: [antoch_paired, delong, venkatraman]
inference: {resamples: 40, permutations: 200}
figures: {formats: [svg]}
""",
}


def write_inputs(home):
    rng = np.random.default_rng(0)
    words = [f"word{letter}" for letter in "abcdefghijklmnopqr"]
    gold = [f"{a} {b}" for a in words for b in words if rng.random() < 0.25]
    sentences = [
        " ".join([*rng.choice(words[: rng.integers(4, 19)], 3), rng.choice(gold)]) for _ in range(700)
    ]
    (home / "corpus.txt").write_text("\n".join(sentences) + "\n")
    (home / "gold.txt").write_text("\n".join(gold) + "\n")
    bad, common = rng.random(120) < 0.4, rng.normal(size=120)
    shifts = {"první": 1.5, "druhý": -1.0, "třetí": 0.4}
    scores = {
        name: (shift * (bad + common) + rng.normal(size=120)).round(2) for name, shift in shifts.items()
    }
    table = pd.DataFrame({"výsledek": np.where(bad, "špatný", "dobrý"), **scores})
    table.to_csv(home / "table.csv", sep=";", decimal=",", encoding="cp1250", index=False)


def store_runs(home, archive):
    home.mkdir(parents=True)
    write_inputs(home)
    command = [sys.executable, "-m", "rocequiv"]
    for name, text in CONFIGURATIONS.items():
        (home / f"{name}.yaml").write_text(text, encoding="utf-8")
        subprocess.run([*command, "run", "--config", f"{name}.yaml", "-o", name], cwd=home, check=True)
        for state in ("work", ".snakemake"):
            shutil.rmtree(home / name / state)
    subprocess.run(
        [*command, "apply", "corpus", "corpus/candidates.tsv", "-o", "applied.tsv"], cwd=home, check=True
    )
    shutil.copy("config.yaml", home / "defaults.yaml")
    with tarfile.open(archive, "w:xz") as stored:
        for path in sorted(home.iterdir()):
            stored.add(path, path.name)


def examples():
    pages = {page.name: page.read_text() for page in sorted(Path("docs").glob("*.md"))}
    found = {
        name: re.findall(r"^```python\n(.*?)^```", text, re.DOTALL | re.MULTILINE)
        for name, text in pages.items()
    }
    joined = {name: "\n".join(blocks) for name, blocks in found.items() if blocks}
    return joined | {"tutorial.py": Path("docs/tutorial.py").read_text()}


def public_names():
    """Every name in an `__all__`, and every one that the docs import or spell out."""
    import rocequiv

    modules = [found.name for found in pkgutil.walk_packages(rocequiv.__path__, "rocequiv.")]
    modules = ["rocequiv", *(name for name in modules if "__main__" not in name)]
    names = {
        f"{module}.{name}" for module in modules for name in getattr(import_module(module), "__all__", ())
    }
    text = "\n".join(page.read_text() for page in Path("docs").glob("*.*"))
    for module, imported in re.findall(r"from (rocequiv[\w.]*) import (\([^)]*\)|.*)", text):
        names |= {f"{module}.{name}" for name in re.findall(r"\w+", imported.partition("#")[0])}
    names |= set(re.findall(r"`(rocequiv\.[\w.]+)", text)) - set(modules)
    return sorted(names), modules


def parameters(function):
    """A list [name, kind] for each parameter, with its default if it has one."""
    try:
        found = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return None
    return [[p.name, p.kind.name, *([] if p.default is p.empty else [_shown(p.default)])] for p in found]


def _shown(value):
    return re.sub(r" at 0x\w+", "", repr(value))


def members(cls):
    fields = [field.name for field in dataclasses.fields(cls)] if dataclasses.is_dataclass(cls) else []
    own = [name for base in cls.__mro__ if base.__module__.startswith("rocequiv") for name in vars(base)]
    return sorted({name for name in (*fields, *own) if not name.startswith("_")})


def interface():
    names, modules = public_names()
    signatures = {}
    for name in names:
        found = pkgutil.resolve_name(name)
        is_class = inspect.isclass(found)
        signatures[name] = parameters(found) if is_class or inspect.isroutine(found) else None
        for member in members(found) if is_class else ():
            value = getattr(found, member, None)
            signatures[f"{name}.{member}"] = parameters(value) if inspect.isroutine(value) else None
    return {"modules": modules, **signatures}


def write_json(path, entries):
    lines = (f"{json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}" for key, value in entries.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    home, destination = map(Path, sys.argv[1:])
    destination.mkdir(exist_ok=True)
    write_json(destination / "interface.json", interface())
    write_json(destination / "examples.json", examples())
    store_runs(home, destination / "stored.tar.xz")
