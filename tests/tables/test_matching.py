"""Values in settings are matched against cells as they were typed."""

import pytest

from rocequiv._base.errors import TooFew


@pytest.fixture
def kept(read):
    def kept(cells, wanted):
        text = "label,s,code\n" + "".join(f"{n % 2},{n}.5,{cell}\n" for n, cell in enumerate(cells))
        found = read(text, where={"code": wanted})
        assert list(found.scores) == ["s"]
        return [cells[line - 2] for line in sorted(found.origin)]

    return kept


@pytest.mark.parametrize(
    ("cells", "wanted", "expected"),
    [
        (["010", "008", "10"], "010", ["010"]),
        (["010", "008", "10", "10.0"], 10, ["10", "10.0"]),
        (["1.0", "2.0"], "1", ["1.0"]),
        (["1.1", "1.10"], "1.10", ["1.10"]),
        (["1.5", "2.5"], "1.50", ["1.5"]),
        (["NO", "N", "no"], "NO", ["NO"]),
        (["Oslo", "Bergen"], "oslo", ["Oslo"]),
        (["TRUE", "FALSE"], "yes", ["TRUE"]),
        (["Y", "N"], True, ["Y"]),
    ],
)
def test_where(cells, wanted, expected, kept):
    assert kept(cells, wanted) == expected


def test_norway_is_not_the_letter_n_where_it_is_absent(kept):
    with pytest.raises(TooFew):
        kept(["N", "S"], "NO")


def test_positive_as_typed(read):
    text = "label,s\nNO,1\nN,2\nSE,3\n"
    assert read(text, positive="NO").summary.label_values["positive"] == ["NO"]
    assert read("label,s\n1,1\n0,2\n", positive="yes").summary.label_values["positive"] == ["1"]


def test_missing_values_as_typed_and_by_score(read):
    text = "label,s,t\n1,-99.9,99\n0,99,3\n1,2,4\n"
    assert read(text, missing_values="-99.90", missing="lowest").summary.missing_scores == {"s": 1}
    assert read(text, missing_values={"t": 99}, missing="lowest").summary.missing_scores == {"t": 1}
