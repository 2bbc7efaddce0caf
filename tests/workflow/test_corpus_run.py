"""From corpus files to a sheet, from the filled sheet to a report, and on to new candidates."""

import gzip

import numpy as np
import openpyxl
import pandas as pd
from running import call, jobs, published, read, settings, tables

MEASURES = ["pmi", "cosine_context_boolean", "left_context_entropy", "lrc"]


def write_corpus(folder):
    rng, words = np.random.default_rng(0), [f"word{letter}" for letter in "abcdefghijklmnop"]
    for name in ("one.txt.gz", "part {two}.txt.gz"):
        sentences = [" ".join(rng.choice(words[: rng.integers(3, 17)], 5)) for _ in range(300)]
        (folder / name).write_bytes(gzip.compress("\n".join(sentences).encode()))
    return {(a, b) for a in words for b in words if rng.random() < 0.3}


def test_corpus_with_a_gold_list_equals_corpus_then_annotated_sheet(tmp_path):
    gold, out = write_corpus(tmp_path), tmp_path / "out"
    common = settings(
        "pairs_per_job=100", "combine={enabled: true, folds: 2, selection: all}", measures=MEASURES
    )
    corpus = ["--set", "input.corpus=*.txt.gz", "--set", "extract.min_frequency=3", *common]

    output = call("rocequiv", "run", "-o", out, *corpus, cwd=tmp_path)
    assert jobs(output)["index"] == 2 and "pair" not in jobs(output) and "to_annotate.xlsx" in output
    assert set(MEASURES) < set(read(out / "to_annotate.tsv"))
    book = openpyxl.load_workbook(out / "to_annotate.xlsx")
    header = [cell.value for cell in book.active[1]]
    for row in book.active.iter_rows(min_row=2):
        cell = dict(zip(header, row, strict=True))
        cell["label"].value = int((cell["w1"].value, cell["w2"].value) in gold)
    book.save(out / "to_annotate.xlsx")
    annotated = (out / "to_annotate.xlsx").read_bytes()

    call("rocequiv", "run", "-o", out, *corpus, "--set", "alpha=0.01", cwd=tmp_path)
    sheet = [out / "to_annotate.xlsx", "--set", f"input.contexts={out / 'contexts.npz'}"]
    call("rocequiv", "run", *sheet, "-o", out, *common)
    assert (out / "to_annotate.xlsx").read_bytes() == annotated and not (out / "to_annotate.tsv").exists()

    (tmp_path / "gold.txt").write_text("".join(f"{a} {b}\n" for a, b in sorted(gold)))
    output = call("rocequiv", "run", "-o", "direct", *corpus, "--set", "input.gold=gold.txt", cwd=tmp_path)
    assert "Gold list:" in output
    assert tables(tmp_path / "direct") == tables(out)
    assert published(tmp_path / "direct")["contexts.npz"] == published(out)["contexts.npz"]

    assert read(out / "combined_predictions.tsv")[["w1", "w2"]].equals(
        read(out / "candidates.tsv")[["w1", "w2"]]
    )

    # A candidate's probability must not depend on the list that it comes in, as lrc's value would.
    candidates = read(out / "candidates.tsv").drop(columns="label")
    candidates[::9].to_csv(tmp_path / "some.csv", index=False)
    call("rocequiv", "apply", out, out / "candidates.tsv", "-o", tmp_path / "all.tsv")
    (tmp_path / "some.tsv").write_text(call("rocequiv", "apply", out, tmp_path / "some.csv"))
    whole, some = (
        read(tmp_path / name).set_index(["w1", "w2"])["probability"] for name in ("all.tsv", "some.tsv")
    )
    assert len(some) == len(candidates[::9]) and some.nunique() > 5
    pd.testing.assert_series_equal(some, whole[some.index], check_exact=True)
