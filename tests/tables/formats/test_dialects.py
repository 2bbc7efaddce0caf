"""Random tables in random dialects read back as they were; damaged ones give a result or a clear error."""

import bz2
import csv
import gzip
import io
import json
import lzma
import math
import os
import random
import unicodedata

import openpyxl
import pytest

from rocequiv._base.errors import InputError
from rocequiv.tables import TableOptions, peek, read_candidates, read_gold, write_candidates

ROUNDS = int(os.environ.get("ROCEQUIV_FUZZ", "1"))
CZECH = ["příliš", "žluťoučký", "šťastný", "úpěl", "ďábelské", "řeka", "vážný", "škola"]
TRICKY = ["null", "NA", "nan", "007", '"', "#", "#tag", "a", "f", "N", "label", "1,5", "it's", "=A1", "x;y"]
TRICKY += ["a|b", "-", ",", '5"', "true", "1e5", "New York", '"so', "back\\"]
SCORE_NAMES = [
    "a",
    "b",
    "f",
    "N",
    "<b>x</b>",
    "50%",
    "=A1",
    "../up",
    "příliš šťastný",
    "my score",
    "x,y",
    "2019",
]
COUNT_HEADERS = [
    ["w1", "w2", "f", "f1", "f2", "N", "label"],
    ["l1", "l2", "f", "f1", "f2", "N", "b.TP"],
    ["word1", "word2", "O11", "O12", "O21", "O22", "label"],
    ["w1", "w2", "a", "b", "c", "d", "label"],
]
LABELS = [("1", "0"), ("TRUE", "FALSE"), ("yes", "no"), ("+1", "-1"), ("Y", "N"), ("1.0", "0.0")]


class Style:
    """One way of saving a table."""

    def __init__(self, rng, plain=False):
        self.rng = rng
        self.workbook = rng.random() < 0.06
        self.separator = rng.choice("\t,;| ")
        self.decimal = rng.choice(".,")
        self.grouping = rng.choice(["", "", "\u00a0", "'", "." if self.decimal == "," else ","])
        self.whole = rng.choice(["", "", "", self.decimal + "0", "e0"])
        self.labels = rng.choice(LABELS)
        self.encoding = rng.choice(
            ["utf-8", "utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1250", "iso8859-2"]
        )
        self.packers = [bytes] * 5 + [gzip.compress, bz2.compress, lambda data: lzma.compress(data, preset=0)]
        if plain:
            self.workbook = False
            self.encoding = "utf-8"
            self.packers = [bytes]
        self.spaced = self.separator == " " and not self.workbook

    def sometimes(self):
        return self.rng.random() < 0.25

    def count(self, value):
        return value if self.workbook else f"{value:,}".replace(",", self.grouping) + self.whole

    def score(self, value):
        if math.isnan(value):
            return self.rng.choice(["NA", "NaN"] if self.spaced else ["NA", "NaN", ""])
        return value if self.workbook and math.isfinite(value) else repr(value).replace(".", self.decimal)

    def label(self, value):
        return self.labels[1 - value]

    def decorate(self, header, rows):
        """Rows of cells, with what people add to a table."""
        order = self.rng.sample(range(len(header)), len(header)) if self.sometimes() else range(len(header))
        table = [[row[at] for at in order] for row in [header, *self.rng.sample(rows, len(rows))]]
        if self.sometimes():
            table = [[*row, "note" if not at else f"seen{at % 3}"] for at, row in enumerate(table)]
        if not self.spaced:
            if self.sometimes():
                table[0] = [f" {name} " for name in table[0]]
            if self.sometimes():
                table = [[str(at - 1) if at else "", *row] for at, row in enumerate(table)]
            if self.sometimes():
                place = self.rng.randint(0, len(table[0]))
                table = [[*row[:place], "", *row[place:]] for row in table]
        width = 0 if self.spaced else len(table[0])  # spaces cannot show an empty cell
        if self.sometimes():
            for _ in range(3):
                table.insert(self.rng.randint(0, len(table)), [""] * self.rng.choice([0, width]))
        if self.sometimes():
            title = self.rng.choice(
                ["Candidates", "Annotated list, spring 2024", "# made with care; do not edit"]
            )
            table = [[title] + [""] * self.rng.choice([0, width - 1]), [], *table]
        return table

    def save(self, table):
        if self.workbook:
            book = openpyxl.Workbook()
            data = io.BytesIO()
            for row in table:
                book.active.append([cell if cell != "" else None for cell in row])
            book.save(data)
            return data.getvalue()
        text = io.StringIO()
        end = self.rng.choice(["\n", "\r\n", "\r"])
        if self.separator == "\t" and self.sometimes():
            text.writelines("\t".join(row) + end for row in table)
        else:
            quoting = csv.QUOTE_ALL if self.sometimes() else csv.QUOTE_MINIMAL
            csv.writer(text, delimiter=self.separator, lineterminator=end, quoting=quoting).writerows(table)
        content = text.getvalue().removesuffix(end) if self.sometimes() else text.getvalue()
        if self.encoding.startswith("utf") and self.sometimes() and "příliš šťastný" not in content:
            content = unicodedata.normalize("NFD", content)
        return self.rng.choice(self.packers)(content.encode(self.encoding))


def counts_table(rng, style):
    """A file, and the rows that it holds."""
    pairs = {(rng.choice(CZECH + TRICKY), rng.choice(CZECH + TRICKY)) for _ in range(rng.randint(3, 30))}
    truth = []
    for first, second in sorted(pairs | {("příliš", "šťastný"), ("vážný", "žluťoučký")}):
        f = rng.randint(0, 2000)
        truth.append(
            (first, second, f, f + rng.randint(0, 9000), f + rng.randint(0, 99), 12345678, rng.randint(0, 1))
        )
    header = rng.choice(COUNT_HEADERS)
    rows = []
    for first, second, f, f1, f2, n, label in truth:
        counts = (f, f1, f2, n) if "f" in header else (f, f1 - f, f2 - f, n - f1 - f2 + f)
        rows.append([first, second, *map(style.count, counts), style.label(label)])
    header = list(map(rng.choice([str, str, str.upper, str.title]), header))
    return style.save(style.decorate(header, rows)), truth


def scores_table(rng, style):
    names = sorted(rng.sample(SCORE_NAMES, rng.randint(1, 5)))

    def score():
        value = rng.choice([rng.gauss(0, 1)] * 5 + [rng.random() * 1e-20, 2.5, math.inf, -math.inf, math.nan])
        return float(f"{value:.15g}") if style.workbook else value  # openpyxl rounds what it writes

    truth = [(rng.randint(0, 1), *(score() for _ in names)) for _ in range(rng.randint(3, 30))]
    truth.append((1, *[0.25] * len(names)))
    rows = [[style.label(label), *map(style.score, scores)] for label, *scores in truth]
    return style.save(style.decorate(["label", *names], rows)), names, truth


def seeds(count):
    return range(count * ROUNDS)


def test_counts_read_back_from_any_dialect(save):
    for seed in seeds(250):
        rng = random.Random(seed)
        content, truth = counts_table(rng, Style(rng))
        found = read_candidates(save(content), require_labels=False)
        assert list(found.frame.itertuples(index=False, name=None)) == truth, f"seed {seed}"


def test_scores_read_back_from_any_dialect_and_from_our_own_file(save, tmp_path):
    for seed in seeds(150):
        rng = random.Random(seed)
        content, names, truth = scores_table(rng, style := Style(rng))
        path = save(content)
        options = TableOptions(missing="lowest")
        found = read_candidates(path, options, require_labels=False)
        if found.summary.encoding_guessed and list(found.scores) != names:  # two words fit several code pages
            assert "encoding is guessed" in found.summary.warnings[0]
            options = TableOptions(encoding=style.encoding, missing="lowest")
            found = read_candidates(path, options, require_labels=False)
        assert list(found.scores) == list(peek(path, options).scores) == names, f"seed {seed}"
        rows = found.frame.join(found.scores).itertuples(index=False, name=None)
        assert sorted(map(repr, rows)) == sorted(map(repr, truth)), f"seed {seed}"
        write_candidates(found, tmp_path / "candidates.tsv")
        again = read_candidates(
            tmp_path / "candidates.tsv", TableOptions(missing="lowest"), require_labels=False
        )
        assert again.frame.equals(found.frame) and again.scores.equals(found.scores), f"seed {seed}"


def damage(rng, data):
    data = bytearray(data)
    pieces = [
        b'"',
        b"\t",
        b",",
        b";",
        b" ",
        b"\n",
        b"\r",
        b"\0",
        b"\xff",
        b"#",
        b"<>",
        b"-",
        b"9" * 400,
        b"e999",
    ]
    pieces += [b'\n"', b"\xef\xbb\xbf", b"\xff\xfe", b"\n\n", b"%", b"\\", b"\x0b", b"\xc2\xa0"]
    for _ in range(rng.choice([1, 1, 1, 1, 2, 3, 20])):
        at = rng.randint(0, len(data))
        match rng.randrange(6):
            case 0:
                del data[at:]
            case 1:
                del data[at : at + rng.randint(1, 40)]
            case 2:
                data[at : at + 1] = rng.randbytes(1)
            case 3:
                data[at:at] = data[rng.randint(0, at) : at]
            case _:
                data[at:at] = rng.choice(pieces)
    return bytes(data)


ODD_SETTINGS = [{}] * 12 + [
    {"header": False, "columns": {"label": 1}},
    {"header": 2},
    {"separator": "space"},
    {"separator": "."},
    {"encoding": "utf-16"},
    {"encoding": "ascii"},
    {"decimal": ","},
    {"N": 5},
    {"scores": [2, "f"]},
    {"positive": ["yes", 1]},
    {"columns": {"bigram": 1, "label": [2, 3]}},
    {"columns": {"id": 2}},
    {"sheet": 2},
]


def test_damaged_tables_give_a_result_or_a_clear_error(save):
    outcomes = {"read": 0, "refused": 0}
    for seed in seeds(700):
        rng = random.Random(seed)
        content = rng.choice([counts_table, scores_table])(rng, Style(rng, plain=seed % 5 > 0))[0]
        path = save(damage(rng, content))
        options = TableOptions.from_config(rng.choice(ODD_SETTINGS))
        try:
            if seed % 4 == 0:
                assert len(read_gold(path, options).frame)
                continue
            found = read_candidates(path, options, require_labels=bool(seed % 2))
        except InputError as error:
            assert str(error).startswith(str(path)), f"seed {seed}"
            outcomes["refused"] += 1
            continue
        except Exception as error:
            pytest.fail(f"seed {seed}: {error!r}")
        outcomes["read"] += 1
        assert peek(path, options).scores == found.directions, f"seed {seed}"
        assert json.dumps(found.summary.to_dict(), allow_nan=False) and found.summary.details()
        if "f" in found.frame:
            assert found.frame.eval("0 <= f <= f1 and f <= f2 and f1 + f2 - f <= N").all(), f"seed {seed}"
    assert min(outcomes.values()) > 20
