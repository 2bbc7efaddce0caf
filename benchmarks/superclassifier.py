"""What combining measures gains out of fold, and what it costs.

    python benchmarks/superclassifier.py [example] [shuffled] [krenn]

Krenn's data are read from krenn_pp_verb.ds in the folder ROCEQUIV_TEST_DATA.
"""

import os
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits
from timing import show

from rocequiv import word_units
from rocequiv.combine import cross_validate
from rocequiv.corpus import read_contexts
from rocequiv.measures import orient, score

ROOT = Path(__file__).resolve().parent.parent
KRENN = Path(os.environ.get("ROCEQUIV_TEST_DATA", ROOT.parent / "shared" / "data")) / "krenn_pp_verb.ds"
MEASURES = ["pecina", "log_dice", "npmi", "delta_p_y_given_x", "lrc"]


def load(path, label, contexts=None):
    table = pd.read_csv(path, sep="\t", quoting=3, keep_default_na=False, dtype={"w1": str, "w2": str})
    scores = orient(score(table, MEASURES, contexts=contexts))
    words = table[["w1", "w2"] if "w1" in table else ["l1", "l2"]]
    return table[label].to_numpy(), scores.loc[:, scores.nunique(dropna=False) > 1], words


def load_example():
    contexts = read_contexts(ROOT / "data" / "wordnet-glosses.contexts.npz")
    return load(ROOT / "data" / "wordnet-glosses.tsv", "label", contexts)


def run(title, labels, scores, words):
    """Print the table, and return its row `combined` and the CPU time."""
    start = time.process_time()
    units = None if words is None else word_units(labels, words)
    table = cross_validate(labels, scores, dependence=units, fold_units=words).table.set_index("model")
    seconds = time.process_time() - start
    print(f"\n{title}: {len(labels):,} candidates, {labels.sum():,} positive, {scores.shape[1]} measures")
    print(table.filter(regex="^auroc|^average_precision(_low|_high)?$|^n_").round(4).to_string())
    return table.loc["combined"], seconds


def example():
    combined, seconds = run("Example", *load_example())
    met = show("AUROC gain on the example", combined.auroc_gain, at_least=0.06)
    return show("Cross-validation and final fit", seconds, at_most=150, unit=" CPU s") and met


def shuffled():
    labels, scores, words = load_example()
    combined, _ = run("Example, labels shuffled", np.random.default_rng(0).permutation(labels), scores, words)
    return show("AUROC with shuffled labels", combined.auroc, at_least=0.46, at_most=0.54)


def krenn():
    if not KRENN.is_file():
        print(f"\nKrenn's data: skipped, as {KRENN.name} is not in ROCEQUIV_TEST_DATA")
        return True
    labels, scores, words = load(KRENN, "b.TP")
    by_word, _ = run("Krenn's data, with the default folds, which keep words whole", labels, scores, words)
    by_row, _ = run("Krenn's data, folds by row", labels, scores, None)
    met = [
        show("Average precision on Krenn's data, default folds", by_word.average_precision, at_least=0.48),
        show(
            "Its gain over the best single measure, lower limit",
            by_word.average_precision_gain_low,
            at_least=0.01,
        ),
        show("Average precision with folds by row, not the default", by_row.average_precision, at_least=0.52),
    ]
    return all(met)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (example, shuffled, krenn)}
    with threadpool_limits(1):
        verdicts = [parts[name]() for name in sys.argv[1:] or parts]
    sys.exit(not all(verdicts))
