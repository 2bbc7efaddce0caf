import numpy as np
import pandas as pd
import pytest
from measures.table_samples import TABLE_MEASURES, cells, signatures

from rocequiv._base.errors import InputError
from rocequiv.corpus import ExtractOptions, extract_corpus
from rocequiv.measures import REGISTRY, SETS, ContextSettings, orient, score

GOOD = (3, 10, 10, 100)


def test_the_index_is_kept_and_columns_are_ids():
    counts = signatures([GOOD, GOOD]).set_axis(["x", "x"])
    scores = score(counts, ["Dice", REGISTRY["pmi"]])
    assert list(scores.index) == ["x", "x"] and list(scores) == ["normalized_expectation", "pmi"]


def test_no_rows_give_no_rows():
    assert score(signatures([])).shape == (0, len(TABLE_MEASURES))


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ((6, 4, 9, 50), r"f exceeds f1 \(f = 6, f1 = 4, f2 = 9, N = 50\)"),
        ((6, 9, 4, 50), "f exceeds f2"),
        ((1, 30, 30, 50), "exceeds N"),
        ((0, 0, 0, 0), "N is 0"),
        ((-1, 5, 5, 50), "f is negative"),
        ((1.5, 5, 5, 50), "f is not a whole number"),
        (("many", 5, 5, 50), r"f is not a number \(f = many\)"),
        ((1, None, 5, 50), "f1 is not a number"),
        ((1, 5, 5, np.inf), "N is not a number"),
        ((1, 5, 5, 1e300), "N is too large"),
    ],
)
def test_bad_counts_name_the_row_and_the_cause(row, cause):
    with pytest.raises(InputError, match=f"^Row 2 of the counts.*{cause}"):
        score(signatures([GOOD, row]))


def test_missing_and_repeated_columns():
    with pytest.raises(InputError, match="f, f1, f2, N or a, b, c, d; found f, f1, f2"):
        score(signatures([GOOD]).drop(columns="N"))
    with pytest.raises(InputError, match="more than one column named a"):
        score(cells([GOOD])[list("aabcd")])


def test_unsigned_and_nullable_counts():
    for dtype in ("uint8", "Int64", "float32"):
        assert score(signatures([GOOD]).astype(dtype)).equals(score(signatures([GOOD])))


def test_orient_turns_only_lower_measures():
    scores = pd.DataFrame({"pmi": [1, np.nan], "third_sokal_sneath": [np.inf, 0], "own": [1, 2]})
    expected = [[1, -np.inf, -1], [np.nan, 0, -2]]
    np.testing.assert_array_equal(orient(scores, {"own": "lower"}), expected)
    assert scores.own.tolist() == [1, 2]
    assert orient(scores.third_sokal_sneath).tolist() == [-np.inf, 0]
    for direction in ("lower", "third_sokal_sneath", REGISTRY["third_sokal_sneath"]):
        assert orient(np.array([1, 2], dtype=np.uint8), direction).tolist() == [-1, -2]


def test_orient_never_guesses():
    with pytest.raises(InputError, match="Unknown measure 'own'"):
        orient(pd.DataFrame({"own": [1.0]}))
    with pytest.raises(InputError, match="'higher' or 'lower'"):
        orient([1.0])


def test_contexts_bring_in_the_context_measures(tmp_path):
    (tmp_path / "corpus.txt").write_text("red wine tastes good. cold beer and red wine. good cold beer.\n")
    extraction = extract_corpus([tmp_path / "corpus.txt"], ExtractOptions(min_frequency=2))
    counts, contexts = extraction.candidates, extraction.contexts
    scores = score(counts, contexts=contexts)
    assert list(scores) == list(SETS["all"]) and len(scores) == 2
    narrow = score(counts, "context_entropy", contexts=contexts, context_settings=ContextSettings(window=0))
    assert (narrow.context_entropy < scores.context_entropy).all()
    with pytest.raises(InputError, match="needs contexts"):
        score(counts, "context_entropy")


def test_the_baselines_are_the_rarity_of_each_word():
    counts = pd.DataFrame({"f": [2, 2], "f1": [4, 64], "f2": [32, 8], "N": [1024, 1024]})
    assert score(counts, "baselines").to_dict("list") == {
        "first_word_rarity": [8, 4],
        "second_word_rarity": [5, 7],
    }
