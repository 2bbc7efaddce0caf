import json
import math
import os
import random
import threading

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from rocequiv._base.errors import InputError
from rocequiv.tables import (
    NO_LABEL,
    Candidates,
    TableOptions,
    limits,
    peek,
    read_candidates,
    read_tsv,
    write_candidates,
)

HEADER = "w1\tw2\tf\tf1\tf2\tN\tlabel\n"
ROWS = [
    ("black", "tea", 12, 1200, 30, 1000000, 1),
    ("green", "idea", 1, 70, 2500, 1000000, 0),
    ("red", "tape", 9, 80, 40, 1000000, 1),
    ("the", "of", 3, 60000, 30000, 1000000, 0),
]


def lines(pattern, start=""):
    names = ("w1", "w2", "f", "f1", "f2", "N", "y")
    rows = [dict(zip(names, row, strict=True), i=number) for number, row in enumerate(ROWS, 1)]
    cells = [
        {"b": r["f1"] - r["f"], "c": r["f2"] - r["f"], "d": r["N"] - r["f1"] - r["f2"] + r["f"]} for r in rows
    ]
    return start + "".join(
        pattern.format(**row, **more) + "\n" for row, more in zip(rows, cells, strict=True)
    )


CLEAN = lines("{w1}\t{w2}\t{f}\t{f1}\t{f2}\t{N}\t{y}", HEADER)
COMMAS = "{w1},{w2},{f},{f1},{f2},{N},{y}"
BY_NUMBER = {"columns": {"w1": 1, "w2": 2, "f": 3, "f1": 4, "f2": 5, "N": 6, "label": 7}}
FORMS = {
    "no header": (lines(COMMAS), BY_NUMBER),
    "no header, said so": (lines(COMMAS, "My list\n"), BY_NUMBER | {"header": False}),
    "foreign header, by number": (lines(COMMAS, "s1,s2,čet,m1,m2,vše,ok\n"), BY_NUMBER),
    "by name": (lines(COMMAS, "x,z,f,f1,f2,N,OK\n"), {"columns": {"w1": "x", "w2": "z", "label": "ok"}}),
    "header line given": (CLEAN.replace(HEADER, "1\t2\t3\t4\t5\t6\t1\n" + HEADER), {"header": 2}),
    "header as a comment": ("# " + CLEAN, {}),
    "header as a comment, spaces": ("# " + CLEAN.replace("\t", " "), {}),
    "UCS": (
        lines(
            "{i}\t{w1}\t{w2}\t{f}\t{f1}\t{f2}\t{N}\t{y}",
            "# a\n##:: size = 4\nid\tl1\tl2\tf\tf1\tf2\tN\tb.TP\n",
        ),
        {},
    ),
    "association-measures": (lines("{w1} {w2},{f},{b},{c},{d},{y}", "bigram,O11,O12,O21,O22,label\n"), {}),
    "underscores": (lines("{w1}_{w2},{f},{b},{c},{y}", "collocation,a,b,c,label\n"), {"N": "1e6"}),
    "N as a setting": (lines("{w1},{w2},{f},{f1},{f2},{y}", "w1,w2,f,f1,f2,label\n"), {"N": 1000000}),
    "R's write.table": (
        lines(
            '"{i}" "{w1}" "{w2}" {f} {f1} {f2} 1e+06 {y}',
            '"PP" "verb" "freq" "f.PP" "f.verb" "N" "is.colloc"\n',
        ),
        {},
    ),
    "aligned": (lines("  {w1:8}{w2:8}{f:5}{f1:8}{f2:8}{N:9}{y:3}", "w1  w2   f f1 f2   N label\n"), {}),
    "Markdown": (
        lines(
            "| {w1} | {w2} | {f} | {f1} | {f2} | {N} | {y} |", "|w1|w2|f|f1|f2|N|label|\n|-|-|-|-|-|-|---|\n"
        ),
        {},
    ),
    "Excel's hint": ("sep=;\n" + CLEAN.replace("\t", ";"), {}),
    "other separator": (CLEAN.replace("\t", "~"), {"separator": "~"}),
    "trailing separators": (lines(COMMAS + ",", HEADER.replace("\t", ",")), {}),
    "notes over two lines": (lines(COMMAS + ',"see\nthis, ""too"""', "w1,w2,f,f1,f2,N,label,note\n"), {}),
    "notes left off": (CLEAN.replace("label", "label\tnote").replace("\t1\n", "\t1\tsure\n"), {}),
    "files joined": (CLEAN.replace("red", "\ufeff" + HEADER + "# second part\nred"), {}),
    "three zero decimals": (
        lines("{w1},{w2},{f}.000,{f1}.000,{f2}.000,{N}.000,{y}", "w1,w2,f,f1,f2,N,label\n"),
        {},
    ),
    "unlabelled totals": (CLEAN + "Total\t\t25\t\t\t\t\n", {}),
    "null settings": (
        CLEAN,
        {"columns": {"w1": None}, "scores": None, "corpus": ["x"], "positive": [1, True, True]},
    ),
}


def rows_of(found):
    return list(found.frame.itertuples(index=False, name=None))


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_file(form, read, tmp_path):
    text, settings = FORMS[form]
    write_candidates(read(text, require_labels=True, **settings), tmp_path / "candidates.tsv")
    assert (tmp_path / "candidates.tsv").read_text() == CLEAN


def test_ngram_statistics_package(read, refusal):
    text = lines("{w1}<>{w2}<>{f} {f1} {f2} ", "1000000\n")
    assert rows_of(read(text)) == [row[:-1] for row in ROWS]
    assert rows_of(read(lines("{w1}<>{w2}<>{i} 0.5 {f} {f1} {f2}"), N=10**6)) == [row[:-1] for row in ROWS]
    assert "line 6: expected 'word1<>word2<>f f1 f2'" in refusal(text + "a<>b<>3\n")


def test_words_that_look_missing_or_numeric_stay_words(read, tmp_path):
    pairs = [("null", "hypothesis"), ("NA", "zdraví"), ("nan", "bread"), ('"', "a"), ("007", '"'), ('"', '"')]
    pairs += [("#", "x" * 63), ("#", "x" * 64 + "1"), ("#", "x" * 64 + "2"), ('"', "b")]
    found = read(HEADER + "".join(f"{one}\t{other}\t1\t2\t2\t9\t1\n" for one, other in pairs))
    assert [row[:2] for row in rows_of(found)] == sorted(pairs)
    write_candidates(found, tmp_path / "out.tsv")
    assert read_candidates(tmp_path / "out.tsv", require_labels=False).frame.equals(found.frame)
    assert read_tsv(tmp_path / "out.tsv", ["w1", "w2"]).equals(found.frame)


def test_a_word_repeated_through_a_text_leaves_three_empty_cells(read):
    assert rows_of(read("w1,w2,a,b,c,d\nha,ha,4,0,0,0\n")) == [("ha", "ha", 4, 4, 4, 4)]


BAD = {
    "x\ty\t6\t4\t9\t50\t1": "line 6, column 'f': f exceeds f1 (6 > 4)",
    "x\ty\t6\t9\t4\t50\t1": "line 6, column 'f': f exceeds f2 (6 > 4)",
    "x\ty\t1\t30\t30\t50\t1": "line 6, column 'N': f1 + f2 - f exceeds N",
    "x\ty\t0\t0\t0\t0\t1": "line 6, column 'N': N is 0",
    "x\ty\tmany\t9\t9\t50\t1": "line 6, column 'f': found 'many'; expected a count",
    "x\ty\t2.5\t9\t9\t50\t1": "line 6, column 'f': found '2.5'; expected a count",
    "x\ty\t-1\t9\t9\t50\t1": "line 6, column 'f': found '-1'; expected a count",
    "x\ty\t1\t9\t9\t99999999999999999999\t1": "line 6, column 'N': found '99999999999999999999'",
    "x\ty\t1\t\t9\t50\t1": "line 6, column 'f1': found an empty cell",
    "x\ty\t1.000\t9000\t9000\t50000\t1": "line 6, column 'f': found '1.000'; this may be 1 or 1000",
    "\ty\t1\t9\t9\t50\t1": "line 6, column 'w1': found an empty cell; expected a word",
    "x\ty\t1\t9\t9\t50\tmaybe": "line 6, column 'label': unknown label 'maybe'",
    "x\ty\t1\t9\t9\t50\t-1": "line 6, column 'label': unknown label '-1'",
    "x\ty\t1\t9\t50\t1": "line 6: 6 fields, expected 7",
    "#tag\ty\t1\t9\t50\t1": "line 6: 6 fields, expected 7",
    "\n\nx\ty\t1\t9\t9\t50\t1\t1": "line 8: 8 fields, expected 7",
    "red\ttape\t9\t80\t40\t1000000\t0": "line 6: the candidate 'red tape' conflicts with line 4: label is 0",
}


@pytest.mark.parametrize("row", BAD)
def test_a_bad_row_is_named(row, refusal):
    assert f"table.txt, {BAD[row]}" in refusal(CLEAN + row + "\n")


@pytest.mark.parametrize(
    ("text", "settings", "expected"),
    [
        ("", {}, "the file is empty"),
        (HEADER, {}, "no rows"),
        (lines(COMMAS), {}, "found no header"),
        (CLEAN.replace("f2", "other"), {}, "no column for the count f2"),
        (CLEAN.replace("\tN", "\tall"), {}, "input.N"),
        (CLEAN, {"N": 5}, "N is 1000000, but input.N is 5"),
        (CLEAN, {"columns": {"label": "lable"}}, "Did you mean 'label'?"),
        (CLEAN, {"columns": {"label": 9}}, "input.columns.label is 9, but there are 7 columns"),
        (CLEAN, {"columns": {"f": 3, "f1": 3}}, "given twice"),
        (CLEAN, {"positive": "TP"}, "no label is 'TP' (input.positive)"),
        (CLEAN.replace("label", "ok"), {}, "lacks labels"),
        (CLEAN.replace("\t0\n", "\t1\n"), {}, "only one class"),
        (CLEAN.replace("\t0\n", "\t\n", 1), {}, "2 positive and 1 negative"),
        ("w1,w2,label\nx,z,1\n", {}, "neither counts"),
        ("label,s,s\n1,2,3\n", {}, "two score columns are named 's'"),
        ("class,target,s\n1,0,3\n0,1,4\n", {}, "could each be label"),
        ("label,s\n1,2\n", {"scores": ["label"], "columns": {"label": 1}}, "both the label and"),
        ("bigram,f,f1,f2,N,label\nby and large,1,2,2,9,1\n", {}, "expected two words"),
        ('w1,w2,s,label\n"a,b",1,1\n' + "c,d,1,1\n" * 3, {}, "line 2: 3 fields"),
    ],
)
def test_a_bad_table_is_explained(text, settings, expected, refusal):
    assert expected in refusal(text, **settings)


@pytest.mark.parametrize(
    "settings",
    [
        {"N": -1},
        {"N": "many"},
        {"encoding": "rot13"},
        {"separator": "ab"},
        {"decimal": "x"},
        {"header": "top"},
        {"annotators": "most"},
        {"scores": {"s": "up"}},
        {"columns": {"word": 1}},
        {"columns": {"f": 0}},
        {"columns": ["f"]},
        {"positive": [[1]]},
        {"sheet": 0},
        {"gold_format": {"decimal": ","}},
    ],
)
def test_a_bad_setting_is_named(settings):
    with pytest.raises(InputError, match=rf"\binput\.{next(iter(settings))}"):
        TableOptions.from_config(settings)


def test_each_cause_gets_one_message_however_many_rows_share_it(refusal):
    rows = "".join(f"x\t{number}\tbad\t9\t9\t50\t1\n" for number in range(40))
    first, second = refusal(CLEAN + rows + "y\tz\t1\t9\t-9\t50\t1\n").split("\n")
    assert "line 6, column 'f'" in first and first.endswith("Likewise 39 more lines: 7, 8, 9, 10, ...")
    assert "line 46, column 'f2'" in second and "Likewise" not in second


@pytest.mark.parametrize("separator", ["\t", ",", ";", " "])
def test_rows_between_two_lone_quotation_marks_are_not_swallowed(read, separator):
    words = [('"', "open"), ("red", "tape"), ("hot", "dog"), ("close", '"'), ("green", "tea")]
    rows = [["w1", "w2", "s", "label"], *([*pair, str(n), str(n % 2)] for n, pair in enumerate(words))]
    found = read("".join(separator.join(row) + "\n" for row in rows))
    assert list(zip(found.frame["w1"], found.frame["w2"], strict=True)) == sorted(words)


def test_pythons_own_spelling_of_a_number_is_none(refusal):
    assert "line 6, column 'f1': found '1_000'" in refusal(CLEAN + "x\ty\t1\t1_000\t9\t5000\t1\n")


def test_repeats_are_merged_only_where_rows_have_an_identity(read, refusal):
    found = read(CLEAN + "red \ttape\t9\t80\t40\t1e6\tyes\n")
    assert rows_of(found) == ROWS and found.summary.repeats == 1
    assert "'red tape' on line 6" in found.summary.warnings[0]
    assert len(read("label,s\n1,2\n1,2\n0,2\n").frame) == 3
    assert len(read("id,label,s\n7,1,2\n7,1,2\n,0,2\n,0,3\n").frame) == 3
    assert read("id,label,s\n7,1,2\n7,1,3\n").summary.unit == "id"
    assert len(read("id,label,s\n7,1,2\n7,1,3\n", columns={"id": False}).frame) == 2
    assert list(read("patient_id,label,s\n7,1,2\n7,1,3\n").scores["s"]) == [2, 3]
    tagged = read("word1,pos1,word2,pos2,s\nto,TO,work,VB,1\nto,IN,work,NN,2\n")
    assert list(tagged.frame["pos"]) == ["IN NN", "TO VB"]


def test_order_depends_on_neither_row_order_nor_an_increasing_transform(read):
    rng = random.Random(0)
    rows = [
        (rng.randint(0, 1), rng.choice([-0.0, 0.0, 1, math.nan]), rng.randint(0, 3), f"p{n}")
        for n in range(200)
    ]

    def table(transform):
        shuffled = rng.sample(rows, len(rows))
        return read(
            "label,u,v,id\n" + "".join(f"{y},{transform(u)},{v},{name}\n" for y, u, v, name in shuffled),
            missing="lowest",
        )

    one, other = table(float), table(math.exp)
    expected = sorted(rows, key=lambda row: (row[0], 9 if math.isnan(row[1]) else row[1], *row[2:]))
    assert list(one.frame["id"]) == list(other.frame["id"]) == [row[3] for row in expected]
    assert one.scores.to_numpy().tobytes() == table(float).scores.to_numpy().tobytes()
    again = Candidates.from_frame(one.frame[::-1], one.scores[::-1])
    assert again.frame.equals(one.frame) and again.scores.equals(one.scores)


def test_from_frame_orders_like_the_reader_and_leaves_out_the_unlabelled(read):
    frame = pd.DataFrame([("a", "b", 1, 1, 1, 9, NO_LABEL), *ROWS[::-1]], columns=HEADER.split())
    found = Candidates.from_frame(frame)
    assert found.frame.equals(read(CLEAN).frame)
    assert (list(found.origin), found.summary.unlabelled, found.summary.positives) == ([4, 3, 2, 1], 1, 2)


def test_rows_without_labels(read):
    text = CLEAN + "x\ty\t1\t2\t2\t9\t\n"
    assert read(text).summary.unlabelled == 1
    everything = read(text + "x\tz\t1\t2\t2\t9\t?\n", ignore_labels=True, require_labels=True)
    assert "label" not in everything.frame and list(everything.origin) == [2, 3, 4, 5, 6, 7]
    blank = read(CLEAN.replace("\t1\n", "\t\n").replace("\t0\n", "\t\n"))
    assert len(blank.frame) == 4 and blank.summary.positives is None


def test_the_summary_tells_what_was_understood(read, tmp_path):
    summary = read(CLEAN.replace("red", "příliš").replace("\t", ";").encode("cp1250")).summary
    assert summary.lines() == [
        "Format: semicolon-separated, encoding windows-1250 (guessed).",
        "Columns: w1, w2, f, f1, f2, N, label.",
        "4 candidates: 2 positive, 2 negative.",
    ]
    assert "'příliš'" in summary.warnings[0] and "input.encoding" in summary.warnings[0]
    assert "  label: 'label'" in summary.details()
    assert tmp_path.name not in json.dumps(summary.to_dict())


def test_a_table_can_come_from_a_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    threading.Thread(target=(tmp_path / "pipe").write_text, args=[CLEAN], daemon=True).start()
    assert rows_of(read_candidates(tmp_path / "pipe")) == ROWS


@pytest.mark.parametrize("limit", ["MAX_ROWS", "MAX_LINES", "MAX_COLUMNS", "MAX_MEASURES", "MAX_TABLE_BYTES"])
def test_limits(limit, refusal, monkeypatch):
    monkeypatch.setattr(limits, limit, 2)
    assert "the limit of" in refusal("label,r,s,t\n" + "1,2,3,4\n" * 3)


def test_a_long_table_is_read_whole_and_peek_reads_only_its_start(save, monkeypatch):
    monkeypatch.setattr("rocequiv.tables.formats.lines._HELD_BYTES", 1000)
    monkeypatch.setattr("rocequiv.tables.formats.grid._CELLS_PER_CHUNK", 1)
    text = "label,s\n" + "".join(f"{n % 2},{n}\n" for n in range(60_000))
    assert read_candidates(save(text + "1,0.5\n")).scores["s"].sum() == sum(range(60_000)) + 0.5
    path = save(text + "1,\0\n")
    assert peek(path).scores == {"s": "higher"}
    with pytest.raises(InputError, match="line 60002"):
        read_candidates(path)


def test_krenn(reference_file):
    path = reference_file("krenn_pp_verb.ds")
    theirs = pd.read_csv(path, sep="\t").sort_values(["l1", "l2"])[["l1", "l2", "f", "f1", "f2", "N", "b.TP"]]
    found = read_candidates(path)
    assert rows_of(found) == list(theirs.itertuples(index=False, name=None))
    assert (len(found.frame), found.summary.positives, found.directions) == (5102, 566, {})


def test_asah_gives_the_areas_of_proc(reference_file):
    options = TableOptions(columns={"label": "outcome"}, positive="Poor")
    found = read_candidates(reference_file("aSAH.tsv"), options)
    assert list(found.scores) == ["age", "ndka", "s100b", "wfns"]
    for name, marker in json.loads(reference_file("proc-asah.json").read_text())["markers"].items():
        assert roc_auc_score(found.frame["label"], found.scores[name]) == pytest.approx(
            marker["auc"], abs=1e-12
        )


def test_titanic_keeps_its_identical_passengers(reference_file):
    found = read_candidates(
        reference_file("titanic.tsv"),
        TableOptions(columns={"label": "survived"}, positive=True, missing="lowest"),
    )
    assert (len(found.frame), found.summary.positives, list(found.scores)) == (1309, 500, ["age"])
    assert np.isnan(found.scores["age"]).sum() == found.summary.missing_scores["age"] == 263


@pytest.mark.parametrize(("name", "size"), [("ucs-gold-100.ds", 94), ("df-zeros-sig.tsv", 2131)])
def test_real_files_without_labels(name, size, reference_file):
    path = reference_file(name)
    theirs = pd.read_csv(path, sep="\t", skiprows=5 * name.startswith("ucs"), quoting=3)
    ours = read_candidates(path, require_labels=False).frame
    assert len(ours) == size
    assert all(sorted(ours[count]) == sorted(theirs[count]) for count in ("f", "f1", "f2", "N"))
    with pytest.raises(InputError, match=r"lacks labels.*input\.gold"):
        read_candidates(path)
