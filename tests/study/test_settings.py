"""From `study` to analyses, and bad input on the way."""

import openpyxl
import pytest
import running

from rocequiv._base.errors import InputError
from rocequiv.plan import plan_of
from rocequiv.plan.datasets import datasets_of
from rocequiv.plan.study_names import value_texts


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    running.write(running.counts_table(), tmp_path / "a.tsv")
    running.write(running.counts_table(1).assign(own=range(240)), tmp_path / "b.tsv")
    (tmp_path / "scores.tsv").write_text("label\tpmi\town\n" + "1\t2.5\t1.5\n0\t1.5\t3.5\n" * 9)
    return tmp_path


def planned(**study):
    return plan_of({"measures": ["pmi", "dice"], "study": study})


def test_every_combination_on_every_data_set_with_dotted_or_nested_keys():
    dotted = planned(
        datasets={"a": "a.tsv", "b": {"input.candidates": "b.tsv"}},
        vary={"seed": [1, 2], "inference.grid": [16]},
    )
    nested = planned(
        datasets={"a": "a.tsv", "b": {"input": {"candidates": "b.tsv"}}},
        vary={"seed": [1, 2], "inference": {"grid": [16]}},
    )
    assert [each.name for each in dotted.analyses] == [f"{d},seed={s},grid=16" for d in "ab" for s in (1, 2)]
    assert [plan.settings["seed"] for plan in dotted.plans] == [1, 2, 1, 2]
    assert dotted.record() == nested.record() == plan_of(dotted.settings).record()


@pytest.mark.parametrize(
    "text",
    [
        "name\tinput.candidates\tinput.where.f\nno\ta.tsv\t>=2\n007\tb.tsv\t\n",
        "\ufeffName;input.candidates;input.where.f\r\nno;a.tsv;>=2\r\n007;b.tsv;\r\n;;\r\n",
        '# corpora\nname, input.candidates, input.where.f\nno, a.tsv,">=2"\n\n007, b.tsv\n',
        "sep=,\nOur corpora\ninput.where.f,name,input.candidates\n>=2,no,a.tsv\n,007,b.tsv\n",
        None,
    ],
)
def test_a_sheet_as_users_save_it(home, text):
    if text is None:
        book = openpyxl.Workbook()
        for row in (["name", "input.candidates", "input.where.f"], ["no", "a.tsv", ">=2"], ["007", "b.tsv"]):
            book.active.append(row)
        book.save(home / "sheet")
    else:
        (home / "sheet").write_text(text, encoding="utf-8", newline="")
    given = {"no": {"input.candidates": "a.tsv", "input.where.f": ">=2"}, "007": "b.tsv"}
    assert planned(datasets="sheet").settings == planned(datasets=given).settings


def test_each_data_set_gets_the_measures_that_it_supports():
    study = plan_of(
        {
            "measures": ["dice", "t_score", "context_entropy"],
            "names": {"own": "Ours"},
            "study": {"datasets": {"a": "a.tsv", "s": "scores.tsv"}},
        }
    )
    assert [[score.name for score in plan.scores] for plan in study.plans] == [
        ["normalized_expectation", "t_score"],
        ["own", "pmi"],
    ]


@pytest.mark.parametrize(
    ("study", "message"),
    [
        ({"vary": {"extract.min_frequncy": [2]}}, "study.vary: .*Did you mean .*min_frequency"),
        ({"vary": {"seed": 3}}, "seed needs a list"),
        ({"vary": {"seed": [3, 3]}}, "one value twice"),
        ({"vary": {"alpha": [0.05, 7]}}, "study.vary: .*alpha"),
        ({"vary": {"hpc.jobs": [1, 2]}}, "holds for the whole study"),
        (
            {"vary": {"seed": list(range(101)), "inference.grid": list(range(16, 116))}},
            "at most 10,000 analyses",
        ),
        ({"datasets": {}}, "no data set"),
        ({"datasets": {"a": {"inptu": {}}}}, "data set 'a'.*Did you mean 'input'"),
        ({"datasets": {"a": "a.tsv", "b": "gone.tsv"}}, "Data set 'b': .*gone.tsv: there is no such file"),
        ({"datasets": {"a": "a.tsv", "b": {"seed": 1}}}, "Data set 'b': it names no input"),
        ({"datasets": {"de": "a.tsv", "DE": "b.tsv"}}, "two data sets are named 'DE'"),
        *[
            ({"datasets": {name: "a.tsv"}}, "cannot name")
            for name in ("../up", "a/b", "", ".", "a\nb", "x" * 101)
        ],
        ({"datasets": "gone.csv"}, "gone.csv"),
        ({"datasets": "~nobody-at-all/a.tsv"}, "~nobody-at-all/a.tsv"),
        ({"datasets": {"a": "a.tsv"}, "overrides": {"b": {"seed": 1}}}, "there is no data set 'b'"),
        ({"datasets": {"a": "a.tsv"}, "overrides": {"a": {"input.gold": "g"}}}, "under study.datasets"),
    ],
)
def test_bad_settings_name_their_cause(study, message):
    with pytest.raises(InputError, match=message):
        planned(**study)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,input.candidats\na,a.tsv\n", "sheet.csv.*Did you mean .*candidates"),
        ("name,input.candidates,sede\na,a.tsv,\n", "sheet.csv.*Did you mean 'seed'"),
        ("name,input.candidates,seed.x\na,a.tsv,\n", "sheet.csv.*seed must be"),
        ("name,input.candidates\na,a.tsv\na,b.tsv\n", "two data sets are named 'a'"),
        ("corpus,input.candidates\na,a.tsv\n", "needs a column 'name'"),
    ],
)
def test_a_bad_sheet(home, text, message):
    (home / "sheet.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        planned(datasets="sheet.csv")


@pytest.mark.parametrize(
    ("paths", "names"),
    [
        (["a/p.csv", "b/p.csv"], ["a", "b"]),
        (["a/p.csv", "b/p.csv", "b/q.csv"], ["a-p", "b-p", "b-q"]),
        (["p.tsv", "p.csv.gz"], ["p.tsv", "p.csv.gz"]),
        (["x" * 120 + "1.tsv", "x" * 120 + "2.tsv"], [f"{'x' * 48}…{'x' * 47}{end}" for end in "12"]),
    ],
)
def test_files_with_the_same_or_a_long_name_are_told_apart(paths, names):
    assert list(datasets_of(paths)) == names


def test_one_file_cannot_be_two_data_sets():
    with pytest.raises(InputError, match="two data sets are named 'a'"):
        datasets_of(["a.tsv", "a.tsv"])


@pytest.mark.parametrize(
    "text",
    [
        "name;input.candidates;margin;inference.resamples\na;a.tsv;0,02;1200.0\nb;b.tsv;0,02;1200,0\n",
        "NAME,INPUT.CANDIDATES,Margin,Inference.Resamples\na,a.tsv,0.02,1200\nb,b.tsv,0.02,1200\n",
        "name,input.candidates,margin,inference.resamples\na,a.tsv,0.02,1200\nb,b.tsv,0.02,1200\nTotal,,0.04,2400\n",
    ],
)
def test_a_sheets_numbers_headers_and_totals_as_a_spreadsheet_writes_them(home, text):
    (home / "sheet.csv").write_text(text)
    clean = {
        name: {"input.candidates": f"{name}.tsv", "margin": 0.02, "inference.resamples": 1200}
        for name in "ab"
    }
    assert planned(datasets="sheet.csv").settings == planned(datasets=clean).settings


def test_overrides_lie_over_one_data_set():
    study = planned(datasets={"a": "a.tsv", "b": "b.tsv"}, overrides={"b": {"seed": 7}})
    assert [plan.settings["seed"] == 7 for plan in study.plans] == [False, True]


def test_varied_files_of_one_name_show_no_path():
    texts = value_texts("input.gold", ["/home/ann/gold.txt", "/home/bob/gold.txt"])
    assert texts == ["gold.txt (1)", "gold.txt (2)"]
