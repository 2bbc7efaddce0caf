"""A study's sheet, as spreadsheets save it."""

import pytest

from rocequiv._base.errors import InputError
from rocequiv.plan.records import read_records

CLEAN = (
    "name,input.candidates,input.N,margin,input.where.Site\nde,de.csv,1200,0.02,1.50\nfr,fr.csv,2500,,010\n"
)


@pytest.fixture
def records(tmp_path):
    def read(text):
        (tmp_path / "sheet.csv").write_text(text)
        return read_records(tmp_path / "sheet.csv")

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";").replace("0.02", "0,02").replace("2500", "2.500"),
        CLEAN.replace("1200", "1200.0").replace("0.02", "2%"),
        CLEAN.replace(
            "name,input.candidates,input.N,margin,input.where",
            "NAME,INPUT.CANDIDATES,Input.n,Margin,INPUT.WHERE",
        ),
        CLEAN + "Total,,3700,0.02,\n",
        "Our data sets\n\n" + CLEAN + ",,,,\n",
    ],
)
def test_a_sheet_reads_as_the_clean_one(text, records):
    header, rows = records(text)
    assert header == ["name", "input.candidates", "input.N", "margin", "input.where.Site"]
    assert [list(row.values()) for row in rows] == [
        ["de", "de.csv", "1200", "0.02", "1.50"],
        ["fr", "fr.csv", "2500", "", "010"],
    ]


def test_a_data_set_with_a_file_may_be_called_total(records):
    assert records(CLEAN + "Total,all.csv,3700,,\n")[1][-1]["name"] == "Total"


def test_an_ambiguous_number_is_refused_with_its_line(records):
    with pytest.raises(InputError, match=r"line 3, column 'seed': '1,000' may be 1 or 1000"):
        records("name;seed\na;1\nb;1,000\n")
