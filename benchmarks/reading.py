"""Reading against pandas.read_csv, how its cost grows, and refusing input past the limits within 1 GB."""

import gzip
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet
from commands import python
from timing import cpu_seconds, show

from rocequiv.inputs.intake import take_table
from rocequiv.tables import TableOptions, limits, peek, read_candidates, read_tsv, write_tsv

ROWS = 1_000_000
HEADER = b"w1\tw2\tf\tf1\tf2\tN\tlabel\n"
REFUSE = """
import resource, sys, time
resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
from rocequiv._base.errors import InputError
from rocequiv.tables import read_candidates
try:
    read_candidates(sys.argv[1])
except InputError as error:
    print(time.process_time(), str(error).split(": ", 1)[1])
"""


def counts_table(rng):
    """Distinct pairs from a Zipf-like vocabulary of 200,000 words, in random order."""
    letters = np.array(list("aábcčdeéěhiíjklmnoprřsštuvyýzž"))
    words = pd.unique(
        np.array(["".join(rng.choice(letters, n)) for n in rng.integers(4, 11, 200_000)], object)
    )
    pairs = pd.DataFrame((len(words) ** rng.random((3 * ROWS, 2))).astype(int)).drop_duplicates()[:ROWS]
    f = rng.zipf(2, ROWS).clip(max=10_000)
    margins = {name: f + rng.integers(0, 50_000, ROWS) for name in ("f1", "f2")}
    columns = {"w1": words[pairs[0]], "w2": words[pairs[1]], "f": f, **margins, "N": 10**8}
    return pd.DataFrame(columns | {"label": rng.integers(0, 2, ROWS)})


def scores_table(rng, rows=ROWS):
    scores = {f"model_{number}": rng.normal(size=rows) for number in range(5)}
    return pd.DataFrame({"label": rng.integers(0, 2, rows)} | scores)


def against_pandas(what, path, **dialect):
    assert len(read_candidates(path).frame) == ROWS
    theirs = cpu_seconds(lambda: pd.read_csv(path, **dialect), 3)
    ours = cpu_seconds(lambda: read_candidates(path), 3)
    detail = f"{ours:.2f} s against {theirs:.2f} s; peek {cpu_seconds(lambda: peek(path)):.3f} s"
    return show(f"a million rows, {what}", ours / theirs, at_most=10, unit=" x pandas", detail=detail)


def ten_times_the_rows(path, table):
    costs = []
    for rows in (ROWS // 10, ROWS):
        write_tsv(table[:rows], path)
        costs.append(cpu_seconds(lambda: read_candidates(path), 3))
    return show("ten times the rows, time", costs[1] / costs[0], at_most=12)


def ten_times_the_json_lines(path, rng):
    costs = []
    for rows in (20_000, 200_000):
        table = scores_table(rng, rows).assign(id=[f"case{row}" for row in range(rows)])
        table.to_json(path, orient="records", lines=True)
        costs.append(cpu_seconds(lambda: read_candidates(path), 3))
    detail = f"{costs[1]:.2f} s against {costs[0]:.2f} s"
    return show("ten times the JSON Lines rows, time", costs[1] / costs[0], at_most=12, detail=detail)


def ten_times_the_model_files(folder, rng):
    """Each file has 5,000 cases in its own order, with a label, an age and the model's score."""
    size = 5_000
    cases = pd.DataFrame({"id": [f"case{row}" for row in range(size)], "label": rng.integers(0, 2, size)})
    cases["age"] = rng.integers(18, 90, size)
    paths = [folder / f"model_{number}.csv" for number in range(100)]
    for path in paths:
        cases.assign(score=rng.random(size)).sample(frac=1, random_state=rng).to_csv(path, index=False)

    def join(count):
        found = take_table(paths[0], TableOptions(directions="higher"), None, None, paths[1:count])
        assert found.candidates.scores.shape == (size, count)

    few = cpu_seconds(lambda: join(10), 3)
    many = cpu_seconds(lambda: join(100), 3)
    detail = f"{many:.2f} s against {few:.2f} s"
    return show("ten times the model files, time", many / few, at_most=12, detail=detail)


def a_hundred_scores(path, rng):
    scores = pd.DataFrame(rng.normal(size=(ROWS, 100)).round(6)).add_prefix("model_")
    write_tsv(scores.assign(label=rng.integers(0, 2, ROWS)), path)
    cost = python("-c", "import sys, rocequiv.tables as t; t.read_candidates(sys.argv[1])", path)
    return show(
        "a million rows of 100 scores", cost.gigabytes, at_most=8, unit=" GB", detail=f"{cost.cpu:.0f} s"
    )


def write_repeated(path, start, piece, times):
    """A small gzip file that unpacks to `start` and then `piece` many times."""
    path.write_bytes(gzip.compress(start) + gzip.compress(piece) * times)


def oversized(folder):
    """Files past each limit."""
    row = b"a\tb\t1\t2\t2\t9\t1\n"
    path = folder / "oversized"
    write_repeated(path, HEADER, row * 100_000, 10 * limits.MAX_ROWS // 100_000)
    yield "rows", path
    write_repeated(path, HEADER, (b"a" * 1000 + row) * 1000, 10_000)
    yield "unpacked size", path
    write_repeated(path, HEADER, b"a" * 2**20, 10_000)
    yield "line length", path
    for what, width in (("columns", 10 * limits.MAX_COLUMNS), ("scores", limits.MAX_MEASURES + 1)):
        header = "label" + "".join(f",s{number}" for number in range(width)) + "\n"
        write_repeated(path, header.encode(), b"1" + b",0.5" * width + b"\n", 10**9 // (4 * width))
        yield what, path
    write_repeated(path, b"", b'{"label": 1, "s": 0.5}\n' * 100_000, 10 * limits.MAX_ROWS // 100_000)
    yield "JSON size", path
    with path.open("wb") as file:
        header = {"descr": "<f8", "fortran_order": False, "shape": (10 * limits.MAX_ROWS, 3)}
        np.lib.format.write_array_header_1_0(file, header)
    yield "rows of an array", path
    ones = pyarrow.array(np.ones(ROWS, np.int8))
    names = ["label", *(f"s{number}" for number in range(limits.MAX_CELLS // ROWS))]
    pyarrow.parquet.write_table(pyarrow.table([ones] * len(names), names), path)
    yield "cells", path
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as book, book.open("xl/workbook.xml", "w") as part:
        for _ in range(limits.MAX_WORKBOOK_BYTES // 2**20 + 1):
            part.write(b" " * 2**20)
    yield "workbook size", path


def refusal(what, path):
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    run = subprocess.run(
        [sys.executable, "-c", REFUSE, path], capture_output=True, text=True, env=environment
    )
    seconds, _, message = run.stdout.strip().partition(" ")
    seconds = float(seconds) if "limit" in message else float("inf")
    return show(f"refusing, {what}", seconds, at_most=10, unit=" s", detail=message or run.stderr[-200:])


def main():
    rng = np.random.default_rng(0)
    met = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        path = folder / "table"
        counts = counts_table(rng)
        write_tsv(counts, path)
        met.append(against_pandas("words and counts", path, sep="\t"))
        counts.to_csv(path, sep=";", quoting=2, index=False, encoding="cp1250", lineterminator="\r\n")
        met.append(against_pandas("quoted, in Windows-1250", path, sep=";", encoding="cp1250"))
        write_tsv(scores_table(rng), path)
        met.append(against_pandas("five scores", path, sep="\t"))

        met += [ten_times_the_rows(path, counts), a_hundred_scores(path, rng)]
        met += [ten_times_the_json_lines(path, rng), ten_times_the_model_files(folder, rng)]

        results = pd.DataFrame(rng.normal(size=(13_000, 90)))
        theirs = cpu_seconds(lambda: results.to_csv(path, sep="\t", index=False))
        ours = cpu_seconds(lambda: write_tsv(results, path))
        detail = f"{ours:.2f} s; read back in {cpu_seconds(lambda: read_tsv(path)):.2f} s"
        show("writing 13,000 x 90 floats", ours / theirs, unit=" x pandas", detail=detail)
        met += [refusal(what, file) for what, file in oversized(folder)]
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
