"""Which columns group a run's rows."""

import numpy as np
import pandas as pd
import pytest

from rocequiv.inputs import dependence
from rocequiv.tables.names import COPY

ROWS = pd.DataFrame(
    {
        "patient": [f"p{row // 4}" for row in range(120)],
        "site": [f"s{row % 12}" for row in range(120)],
        "label": np.arange(120) // 4 % 2,
    }
)


@pytest.mark.parametrize(
    ("table", "columns"),
    [({"units": ["patient", "site"]}, ["patient", "site"]), ({"unit": "patient"}, ["patient"]), ({}, [])],
)
def test_auto_takes_the_columns_that_were_found(table, columns):
    assert list(dependence.describe(ROWS, "auto", dependence.found_columns(table))["ways"]) == columns


def test_words_come_before_any_other_column():
    words = ROWS.assign(w1=np.arange(120) % 50, w2=np.arange(120) % 41)
    assert dependence.describe(words, "auto", ["patient"])["columns"] == ["w1", "w2"]


def test_rows_written_out_for_their_weights_stay_dependent():
    described = dependence.describe(ROWS.assign(**{COPY: np.arange(120) % 4}), "auto", ["patient"])
    assert described["df"] == pytest.approx(30)
