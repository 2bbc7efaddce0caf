"""The estimates of `rocequiv run --dry-run` against real runs: dry_run.py [example] [rows] [study]."""

import re
import subprocess
import sys

import numpy as np
import pandas as pd
from commands import CORES, footprint, rocequiv_run, run_parts, warm_up
from timing import show

from rocequiv.locations import EXAMPLE_TABLE
from rocequiv.tables import TEXT_COLUMNS, read_tsv, write_tsv

UNITS = {"s": 1, "min": 60, "h": 3600, "MB": 1, "GB": 1000}


def estimates(folder, arguments):
    """The dry run's figures by their labels, in seconds and megabytes."""
    command = [sys.executable, "-m", "rocequiv", "run", "--dry-run", "-c", CORES, "-o", folder, *arguments]
    text = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True).stdout
    found = re.findall(r"^([\w ]+): +(?:about|up to) ([\d,.]+) (\w+)", text, re.MULTILINE)
    return {label: float(number.replace(",", "")) * UNITS[unit] for label, number, unit in found}


def compared(what, home, *arguments):
    warm_up(home)
    expected = estimates(home / "out", arguments)
    cost = rocequiv_run(home / "out", *arguments)
    measured = {"CPU time": cost.cpu, "Wall time": cost.seconds, "Disk space": footprint(home / "out")[1]}
    met = [
        show(
            f"{what}, {label}: estimated / measured",
            expected[label] / amount,
            at_least=0.5,
            at_most=2,
            detail=f"{expected[label]:.0f} against {amount:.0f}",
        )
        for label, amount in measured.items()
    ]
    return all(met)


def ten_times_the_example():
    """Ten copies, each with its own words and slightly different counts."""
    example = read_tsv(EXAMPLE_TABLE, TEXT_COLUMNS)
    rng = np.random.default_rng(0)
    copies = [
        example.assign(
            w1=example["w1"] + f"_{number}",
            w2=example["w2"] + f"_{number}",
            f1=example["f1"] + rng.poisson(3, len(example)),
            f2=example["f2"] + rng.poisson(3, len(example)),
        )
        for number in range(10)
    ]
    return pd.concat(copies)


def example(home):
    return compared("the example", home)


def rows(home):
    write_tsv(ten_times_the_example(), home / "longer.tsv")
    return compared("ten times its rows", home, home / "longer.tsv")


def study(home):
    return compared("the preset study", home, "--preset", "study")


if __name__ == "__main__":
    run_parts({"example": example, "rows": rows, "study": study})
