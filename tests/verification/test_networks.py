"""A network's training magnifies rounding, so it has a tolerance of its own. Other models do not."""

import pandas as pd
import pytest

from rocequiv.tables import write_tsv
from rocequiv.verification.tables import TOLERANCE, largest_difference, read_result


def differ(name, one, other, folder):
    for side, table in (("one", one), ("other", other)):
        write_tsv(table, folder / side / name)
    found = largest_difference(name, read_result(folder / "one", name), read_result(folder / "other", name))
    return found is not None and found.size > TOLERANCE


@pytest.mark.parametrize(("change", "expected"), [([0.001, 0], False), ([0.02, 0], True), ([0, 0.001], True)])
def test_only_a_networks_figures_may_move_and_only_a_little(change, expected, tmp_path):
    one = pd.DataFrame(
        {"model": ["combined", "all_logistic"], "learner": ["network", "logistic"], "auroc": 0.8}
    )
    assert differ("combined.tsv", one, one.assign(auroc=one["auroc"] + change), tmp_path) == expected


@pytest.mark.parametrize(
    ("column", "expected"), [("all_network", False), ("all_logistic", True), ("fold", True)]
)
def test_single_predictions_count_except_for_a_network(column, expected, tmp_path):
    one = pd.DataFrame({"fold": [1, 2], "all_network": 0.4, "all_logistic": 0.4})
    assert differ("combined_predictions.tsv", one, one.assign(**{column: 0.42}), tmp_path) == expected
