"""A linguist's loop: corpus, blind sheet, labels, analysis, an outside score, and the winner applied."""

import json
import shlex

import numpy as np
import openpyxl
import pandas as pd
import pytest
from running import call, read, settings
from sklearn.metrics import precision_score, recall_score

WORDS = [f"word{letter}" for letter in "abcdefghijklmnopqrst"]


def is_collocation(w1, w2):
    return (WORDS.index(w1) + 2 * WORDS.index(w2)) % 4 == 0


def fill(path):
    """Two annotators, the second of whom differs on every tenth row. Return those rows."""
    book, disputed = openpyxl.load_workbook(path), set()
    for number, (w1, w2, first, second, *_) in enumerate(book.active.iter_rows(min_row=2)):
        first.value = int(is_collocation(w1.value, w2.value))
        second.value = first.value if number % 10 else 1 - first.value
        disputed |= set() if number % 10 else {(w1.value, w2.value)}
    book.save(path)
    return disputed


def test_the_whole_loop(tmp_path):
    def run(*arguments):
        return call("rocequiv", *arguments, cwd=tmp_path)

    rng, pairs = np.random.default_rng(0), [(a, b) for a in WORDS for b in WORDS]
    weights = np.array([rng.gamma(2) * (1 + 2 * is_collocation(*pair)) for pair in pairs])
    drawn = rng.choice(len(pairs), 5000, p=weights / weights.sum())
    (tmp_path / "corpus.txt").write_text("".join("{} {} .\n".format(*pairs[at]) for at in drawn))
    common = settings("pairs_per_job=100", measures=["pmi", "cosine_context_tf", "baselines"])

    output = run(
        "run", "corpus.txt", "--preset", "annotate", "--set", "annotation.sample=150", "-o", "sheet", *common
    )
    sheet = read(tmp_path / "sheet/to_annotate.tsv")
    assert len(sheet) == 150 and not {"f", "pmi"} & set(sheet)
    assert (sheet["example_1"] == "[" + sheet["w1"] + "] [" + sheet["w2"] + "] .").all()
    disputed = fill(tmp_path / "sheet/to_annotate.xlsx")

    lm = pd.DataFrame(pairs, columns=["w1", "w2"]).assign(
        surprisal=-np.log(weights) + rng.normal(size=len(pairs))
    )
    lm.to_csv(tmp_path / "lm.csv", index=False)
    outside = ["--set", "input.score_files=lm.csv"]
    own = [*outside, *common, "--set", "input.scores={surprisal: lower}"]
    own += ["--set", "formulas={mixed: pmi * log(f) - surprisal + cosine_context_tf}"]
    suggested = shlex.split(next(line for line in output.splitlines() if line.startswith("  rocequiv run")))
    assert "rows match no candidate" in run(*suggested[1:], *own)
    run("run", "corpus.txt", "--set", "input.gold=sheet/to_annotate.xlsx", "-o", "gold", *own)
    for folder in (tmp_path / "annotated", tmp_path / "gold"):
        listed = read(folder / "disagreements.tsv")
        assert set(zip(listed["w1"], listed["w2"], strict=True)) == disputed
        assert json.loads((folder / "summary.json").read_text())["sample"]["labelled"] == 150
        assert "simple random sample of 150" in (folder / "report.html").read_text()
    for name in ("scores.tsv", "measures.tsv", "pairs.tsv"):
        assert (tmp_path / "annotated" / name).read_bytes() == (tmp_path / "gold" / name).read_bytes()
    scores, known = read(tmp_path / "gold/scores.tsv"), read(tmp_path / "gold/candidates.tsv")
    expected = scores["pmi"] * np.log(known["f"]) - scores["surprisal"] + scores["cosine_context_tf"]
    np.testing.assert_allclose(scores["mixed"], expected)

    new = known.drop(columns=["label", "surprisal"])
    new.to_csv(tmp_path / "new.csv", index=False)
    for measure in ("mixed", "surprisal"):
        told = run("apply", "gold", "new.csv", "--measure", measure, *outside, "-o", "ranked.tsv")
        ranked = read(tmp_path / "ranked.tsv").merge(known[["w1", "w2", "label"]])
        precision, recall = (f(ranked["label"], ranked["selected"]) for f in (precision_score, recall_score))
        assert f"precision {precision:.3f} and recall {recall:.3f}" in told and "Warning" not in told
        assert ranked.loc[ranked["selected"], "precision"].iloc[-1] == pytest.approx(precision)
        assert ranked["score"].is_monotonic_increasing == (measure == "surprisal")
    new.assign(N=new["N"] * 100).to_csv(tmp_path / "new.csv", index=False)
    assert "unlike the run's: N is 1,000,000, not 10,000" in run(
        "apply", "gold", "new.csv", "--measure", "PMI"
    )
