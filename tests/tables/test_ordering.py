import numpy as np
import pytest

from rocequiv.tables.ordering import ranks, sort_rows


@pytest.mark.parametrize("count", [1, 3, 4, 7])
def test_order_and_ranks_are_those_of_sorted_tuples(count):
    columns = np.random.default_rng(count).choice([0.5, 2.0, np.nan], (count, 400))
    rows = list(map(tuple, np.nan_to_num(columns, nan=9).T))
    assert sort_rows({}, dict(zip("abcdefg", columns, strict=False))).tolist() == sorted(
        range(400), key=rows.__getitem__
    )
    assert ranks(list(columns)).tolist() == list(map(sorted(rows).index, rows))
