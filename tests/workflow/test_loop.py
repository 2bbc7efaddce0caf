"""A linguist's loop: corpus, sheet, labels, an open answer, a second sheet, the analysis, and new text."""

import json
import shlex

import numpy as np
import openpyxl
import pandas as pd
import pytest
from running import call, read, settings
from sklearn.metrics import precision_score, recall_score, roc_auc_score

WORDS = [first + second for first in "abcdefgh" for second in "klmnopqr"]


def is_collocation(w1, w2):
    return (WORDS.index(w1) + 2 * WORDS.index(w2)) % 4 == 0


def write_corpus(path, seed):
    """Return how likely each pair is."""
    rng = np.random.default_rng(seed)
    pairs = pd.DataFrame([(a, b) for a in WORDS for b in WORDS], columns=["w1", "w2"])
    odds = rng.gamma(2, size=len(pairs)) * (1 + 2 * np.vectorize(is_collocation)(pairs["w1"], pairs["w2"]))
    drawn = pairs.iloc[rng.choice(len(pairs), 16_000, p=odds / odds.sum())]
    path.write_text("".join(drawn["w1"] + " " + drawn["w2"] + " .\n"))
    return pairs.assign(surprisal=-np.log(odds) + rng.normal(size=len(pairs)))


def fill(path, rows):
    """Two annotators label the first rows. Return those on which they differ: every twentieth."""
    book = openpyxl.load_workbook(path)
    disputed = set()
    for number, (w1, w2, first, second, *_) in enumerate(book.active.iter_rows(min_row=2, max_row=rows + 1)):
        assert first.value is None
        first.value = second.value = int(is_collocation(w1.value, w2.value))
        if number % 20 == 0:
            second.value = 1 - first.value
            disputed.add((w1.value, w2.value))
    book.save(path)
    return disputed


def suggested(output):
    """The arguments of the last command that a run prints."""
    return shlex.split([line for line in output.splitlines() if line.startswith("  rocequiv run")][-1])[1:]


def test_the_whole_loop(tmp_path):
    def rocequiv(*arguments):
        return call("rocequiv", *arguments, cwd=tmp_path)

    write_corpus(tmp_path / "corpus.txt", seed=0).to_csv(tmp_path / "lm.csv", index=False)
    own = settings(
        "pairs_per_job=100",
        "extract.occurrences=true",
        "input.score_files=lm.csv",
        "input.scores={surprisal: lower}",
        "formulas={mixed: pmi * log(f) - surprisal / 10}",
        measures=["pmi", "t_score", "frequency"],
    )
    output = rocequiv(
        "run", "corpus.txt", "--preset", "annotate", "--set", "annotation.sample=150", "-o", "sheet", *own
    )
    whole, sheet = read(tmp_path / "sheet/candidates.tsv"), read(tmp_path / "sheet/to_annotate.tsv")
    assert len(sheet) == 150 and not {"f", "pmi", "surprisal"} & set(sheet)
    assert (sheet["example_1"] == "[" + sheet["w1"] + "] [" + sheet["w2"] + "] .").all()
    assert len(read(tmp_path / "sheet/occurrences.tsv.gz")) == whole["f"].sum()

    # The annotators stop early, and the answer is open.
    disputed = fill(tmp_path / "sheet/to_annotate.xlsx", rows=120)
    output = rocequiv(*suggested(output))
    assert len(read(tmp_path / "annotated/candidates.tsv")) == 120
    assert "annotation.sample=" in " ".join(suggested(output))

    output = rocequiv(*suggested(output), "--set", "annotation.sample=200")
    second = read(tmp_path / "more/to_annotate.tsv")
    assert len(second) == 320 and set(sheet["w1"] + sheet["w2"]) < set(second["w1"] + second["w2"])
    disputed |= fill(tmp_path / "more/to_annotate.xlsx", rows=200)
    rocequiv(*suggested(output))

    results = tmp_path / "annotated-2"
    known, scores = read(results / "candidates.tsv"), read(results / "scores.tsv")
    assert json.loads((results / "summary.json").read_bytes())["sample"]["rounds"] == 2
    assert set(read(results / "disagreements.tsv")[["w1", "w2"]].itertuples(index=False)) == disputed
    weights = known["sampling_weight"]
    assert len(known) == 320 and weights.sum() == pytest.approx(len(whole), rel=0.15)
    auroc = read(results / "measures.tsv").set_index("measure").at["pmi", "auroc"]
    assert auroc == pytest.approx(roc_auc_score(known["label"], scores["pmi"], sample_weight=weights))

    # The filled sheet alone, with the contexts, says the same.
    alone = ["more/to_annotate.xlsx", "--set", "input.contexts=more/contexts.npz", "-o", "alone"]
    rocequiv("run", *alone, *own, "--set", "extract.occurrences=false")
    for name in ("scores.tsv", "measures.tsv", "pairs.tsv"):
        assert (tmp_path / "alone" / name).read_bytes() == (results / name).read_bytes()

    known.drop(columns=["label", "surprisal", "sampling_weight"]).to_csv(tmp_path / "new.csv", index=False)
    outside = ["--set", "input.score_files=lm.csv", "-o", "ranked.tsv"]
    for measure in ("mixed", "surprisal"):
        output = rocequiv("apply", results, "new.csv", "--measure", measure, *outside)
        ranked = read(tmp_path / "ranked.tsv").merge(known[["w1", "w2", "label", "sampling_weight"]])
        precision, recall = (
            rate(ranked["label"], ranked["selected"], sample_weight=ranked["sampling_weight"])
            for rate in (precision_score, recall_score)
        )
        assert f"precision {precision:.3f} and recall {recall:.3f}" in output and "Warning" not in output
        assert ranked.loc[ranked["selected"], "precision"].iloc[-1] == pytest.approx(precision)
        assert ranked["score"].is_monotonic_increasing == (measure == "surprisal")

    write_corpus(tmp_path / "other.txt", seed=1)
    assert "the recommended measure" in rocequiv("apply", results, "other.txt", *outside)
    ranked = read(tmp_path / "ranked.tsv")
    is_true = np.vectorize(is_collocation)(ranked["w1"], ranked["w2"])
    assert ranked["f"].min() == whole["f"].min() and is_true[:100].mean() > is_true.mean() + 0.1

    pd.read_csv(tmp_path / "new.csv").assign(N=3_200_000).to_csv(tmp_path / "new.csv", index=False)
    output = rocequiv("apply", results, "new.csv", "--measure", "PMI")
    assert "unlike the run's: N is 3,200,000, not 32,000" in output


def test_a_list_that_is_labelled_at_its_tops_gets_a_sample_of_the_rest(tmp_path):
    rng = np.random.default_rng(0)
    truth = rng.random(600) < 0.3
    table = pd.DataFrame(rng.normal(size=(600, 2)) + np.outer(truth, [1.5, 0.8]), columns=["one", "two"])
    table.insert(0, "id", [f"case{row}" for row in range(600)])
    is_top = (table[["one", "two"]].rank(ascending=False) <= 40).any(axis=1)
    table.assign(label=np.where(is_top, truth.astype(int).astype(str), "")).to_csv(
        tmp_path / "tops.csv", index=False
    )

    question = call("rocequiv", "run", "tops.csv", *settings(measures=None), cwd=tmp_path, status=2)
    output = call("rocequiv", *suggested(question), "--set", "annotation.sample=150", cwd=tmp_path)
    book = openpyxl.load_workbook(tmp_path / "results/to_annotate.xlsx")
    for case, label, *_ in book.active.iter_rows(min_row=2, max_row=151):
        label.value = int(truth[int(case.value.removeprefix("case"))])
    book.save(tmp_path / "results/to_annotate.xlsx")
    call("rocequiv", *suggested(output), cwd=tmp_path)

    known = read(tmp_path / "annotated/candidates.tsv").set_index("id")
    assert len(known) == is_top.sum() + 150 and (known.loc[table["id"][is_top], "sampling_weight"] == 1).all()
    assert known["sampling_weight"].sum() == pytest.approx(600, rel=0.15)
    for row in read(tmp_path / "annotated/measures.tsv").itertuples():
        weighted = roc_auc_score(known["label"], known[row.measure], sample_weight=known["sampling_weight"])
        assert row.auroc == pytest.approx(weighted)
