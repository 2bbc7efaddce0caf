"""A sheet's weights describe the whole list: under each design, partly filled, and over several rounds."""

import numpy as np
import pandas as pd
import pytest
import running

from rocequiv import InputError
from rocequiv._base.questions import Ambiguous
from rocequiv.inputs.annotation.options import AnnotationOptions
from rocequiv.inputs.annotation.sheet import EarlierLabels, sheet_of
from rocequiv.tables.drawn import FilledSheet

SIZE = 400
LIST = running.counts_table(rows=SIZE).drop(columns="label")
SCORES = pd.DataFrame({"pmi": np.arange(SIZE, dtype=float)})
TOP = np.arange(SIZE) >= SIZE - 100


def draw(seed, size, design="top", after=None, candidates=LIST, scores=SCORES, blind=True):
    """`after` holds the `drawn` cells of the rows that have labels; an empty one was not drawn."""
    earlier = None
    if after is not None:
        votes = pd.DataFrame({"label": 1}, after.index)
        earlier = EarlierLabels(votes, 1 / weights_of(after), FilledSheet(after))
    options = AnnotationOptions(sample=size, design=design, blind=blind)
    return sheet_of(candidates, scores, options, seed, earlier=earlier)["drawn"]


def weights_of(cells):
    by_cell = FilledSheet(cells).weights()
    return cells.map(by_cell) if by_cell else pd.Series(1.0, cells.index)


def one_round(seed):
    return draw(seed, 80)


def half_filled(seed):
    return draw(seed, 80)[:40]


def two_rounds_each_half_filled(seed):
    second = draw(seed, 100, after=draw(seed, 60)[:30])
    return pd.concat([second[:50], second[100:]])


def even_and_then_top(seed):
    return draw(seed, 40, after=draw(seed, 60, "even"))


def the_top_and_then_a_sample(seed):
    return draw(seed, 60, after=pd.Series("", range(SIZE - 50, SIZE)))


@pytest.mark.parametrize(
    "labelled",
    [one_round, half_filled, two_rounds_each_half_filled, even_and_then_top, the_top_and_then_a_sample],
)
def test_the_weights_count_the_top_and_the_rest_without_bias(labelled):
    samples = [weights_of(labelled(seed)) for seed in range(60)]
    totals = np.array([[each[TOP[each.index]].sum(), each[~TOP[each.index]].sum()] for each in samples])
    error = totals.std(axis=0) / np.sqrt(len(totals))
    assert (np.abs(totals.mean(axis=0) - [100, SIZE - 100]) < 3 * error).all() and (error < [3, 8]).all()


def test_top_favours_the_top_and_a_larger_sample_contains_the_smaller():
    for design in ("even", "top"):
        assert set(draw(0, 30, design).index) < set(draw(0, 90, design).index)
    in_the_top = {design: TOP[draw(0, 200, design).index].sum() for design in ("even", "top")}
    assert in_the_top["top"] > in_the_top["even"] + 10


def test_a_second_round_adds_new_rows_above_the_labelled_ones():
    first = draw(0, 50)
    second = draw(0, 30, after=first)
    assert len(second) == 80 and set(second.index[30:]) == set(first.index)
    assert set(second.index) == set(draw(0, 80).index)


def test_a_blind_sheet_hides_its_chances_and_gives_the_same_weights():
    blind, shown = draw(0, 50), draw(0, 50, blind=False)
    assert not blind.str.contains(r"chance \d\.").any() and shown.str.contains(r"chance \d\.").all()
    pd.testing.assert_series_equal(weights_of(blind), weights_of(shown))


def test_an_even_sample_has_equal_weights_also_on_a_sheet_of_the_last_release():
    assert set(weights_of(draw(0, 100, "even")[:80])) == {5.0}
    old = pd.Series(["100 of 400 / seed 0 / blind / examples 3"] * 80)
    assert set(weights_of(old)) == {5.0}
    assert FilledSheet(draw(0, SIZE)).weights() is None


def test_gaps_are_a_question_unless_they_are_few():
    cells = draw(0, 100)
    assert FilledSheet(cells.drop(cells.index[[3, 40]])).weights()
    with pytest.raises(Ambiguous, match="no label in 49 of its first 99 rows"):
        FilledSheet(cells[::2]).weights()
    assert FilledSheet(cells[::2]).weights(gaps_are_random=True)


def test_another_seed_list_or_set_of_measures_is_refused():
    first = draw(0, 50)
    with pytest.raises(InputError, match="with the seed 0"):
        draw(1, 50, after=first)
    with pytest.raises(InputError, match="another list"):
        draw(0, 50, after=first, candidates=LIST.assign(N=7))
    with pytest.raises(InputError, match="other measures"):
        draw(0, 50, after=first, scores=SCORES.assign(dice=0.0))


def test_a_mixture_of_sheets_and_an_edited_record_are_refused():
    with pytest.raises(InputError, match="different sheets"):
        FilledSheet([*draw(0, 20), *draw(1, 20)])
    with pytest.raises(InputError, match="was edited"):
        FilledSheet([cell[:-3] for cell in draw(0, 20)])


def test_labelled_tops_are_not_analysed_before_the_sample_of_the_rest_has_labels():
    second = the_top_and_then_a_sample(0)
    with pytest.raises(InputError, match="Only 0 of the rows that were drawn"):
        FilledSheet(second[60:]).weights()


def test_rows_that_are_there_twice_do_not_shrink_the_weights():
    small, large = draw(0, 40, "even"), draw(0, 100, "even")
    assert set(FilledSheet([*large[:80], *large[:30]]).weights().values()) == {5.0}
    assert set(FilledSheet([*small, *large]).weights().values()) == {4.0}


def test_rows_that_an_annotator_never_reached_are_not_offered_as_negative():
    cells = draw(0, 300)
    for marked, answers in ((cells[::3], 2), (cells[:100:3], 1)):
        with pytest.raises(Ambiguous) as asked:
            FilledSheet(marked).weights()
        assert len(asked.value.questions[0].answers) == answers
