"""The sheet, its examples of use, and the workbook."""

import numpy as np
import openpyxl
import pandas as pd
import running
from corpus.corpora import plain, random_corpus, save

from rocequiv.corpus import ExtractOptions
from rocequiv.corpus.bigrams import Bigrams
from rocequiv.corpus.formats import read_sentences
from rocequiv.corpus.index import build_index
from rocequiv.inputs.annotation.concordance import concordance
from rocequiv.inputs.annotation.options import AnnotationOptions
from rocequiv.inputs.annotation.sheet import sheet_of
from rocequiv.inputs.annotation.workbook import write_sheet

CANDIDATES = running.counts_table().drop(columns="label")
SCORES = pd.DataFrame({"pmi": np.arange(len(CANDIDATES)) / 7})


def sheet(seed=0, **options):
    options = AnnotationOptions(**options)
    return sheet_of(CANDIDATES, SCORES, options, seed, lambda rows: [["=1+1"]] * len(rows))


def examples(tmp_path, text, pairs, kind="adjacent", lines=3):
    options = ExtractOptions(bigrams=kind)
    index = build_index(read_sentences(save(tmp_path, "c.txt", text), options)[1], options)
    return concordance(Bigrams(index, kind, options), pd.DataFrame(pairs, columns=["w1", "w2"]), lines, 0)


def test_a_blind_sheet_shows_neither_counts_nor_scores_nor_their_order():
    found = sheet(sample=200, blind=True, annotators=2, examples=1)
    assert list(found) == ["w1", "w2", "label_1", "label_2", "example_1", "drawn"]
    assert abs(CANDIDATES["f"][found.index].reset_index(drop=True).corr(pd.Series(range(200)))) < 0.2
    assert sheet()["f"].is_monotonic_decreasing and "pmi" in sheet() and "drawn" not in sheet()


def test_the_workbook_has_drop_downs_a_frozen_header_and_text_as_text(tmp_path):
    write_sheet(sheet(sample=50, annotators=2), tmp_path / "s.xlsx", labels=["label_1", "label_2"])
    found = openpyxl.load_workbook(tmp_path / "s.xlsx").active
    rules = [(str(rule.sqref), rule.formula1) for rule in found.data_validations.dataValidation]
    assert rules == [("C2:C51", '"1,0"'), ("D2:D51", '"1,0"')] and found.freeze_panes == "A2"
    assert (found["E2"].value, found["E2"].data_type) == ("=1+1", "s")


def test_examples_are_different_sentences_as_written_with_the_two_words_marked(tmp_path):
    long = "one two three four five six seven eight nine hot dog"
    text = f"A Hot dog barks\nA Hot dog barks\n= hot dog\n{long}\ncold dog\n"
    hot, cold = examples(tmp_path, text, [("hot", "dog"), ("cold", "dog")], lines=5)
    assert cold == ["[cold] [dog]"]
    assert sorted(hot) == [
        "A [Hot] [dog] barks",
        "… = [hot] [dog]",
        "… two three four five six seven eight nine [hot] [dog]",
    ]


def test_examples_do_not_depend_on_the_order_of_the_corpus(tmp_path):
    documents, pairs = random_corpus(1, documents=30), [("a", "b"), ("a", "a")]
    forward, backward = (
        examples(tmp_path, plain(each), pairs, "window") for each in (documents, documents[::-1])
    )
    assert forward == backward and list(map(len, forward)) == [3, 3]
