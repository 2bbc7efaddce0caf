"""`Results` gives the facts that are new for folders that do not store them."""

import tarfile
from pathlib import Path

import pandas as pd
import pytest

from rocequiv.results import Results

RELEASED = Path(__file__).parent.parent / "released"


@pytest.mark.parametrize("release", ["version1", "version2"])
def test_an_earlier_run_gets_a_recommendation_and_keeps_its_numbers(release, tmp_path):
    with tarfile.open(RELEASED / release / "stored.tar.xz") as stored:
        stored.extractall(tmp_path, filter="data")
    results = Results.open(tmp_path / "table")
    advice = results.recommendation()
    ranks = results.ranks.query("criterion == 'auroc'")

    assert results.beats_chance
    assert ranks.loc[ranks["recommended"], "measure"].tolist() == [advice.recommended]
    assert advice.leader == results.measures.index[0]
    assert results.fixed_words == {}
    assert "negatives" in results.breakdown
    if release == "version2":
        kept = results.table("ranks.tsv", "measure")
        pd.testing.assert_frame_equal(results.ranks[list(kept)], kept, check_exact=True)
