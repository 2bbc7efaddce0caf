"""The whole workflow, in blocks, with ten times the candidates and with ten times the pairs."""

import tempfile
from pathlib import Path

import pandas as pd
from commands import rocequiv_run
from pair_cost import SCORERS, binormal
from timing import show

from rocequiv.tables import write_tsv


def cost(home, times, scorers):
    y, scores = binormal(times, scorers)
    table = home / f"{times}-{scorers}.tsv"
    write_tsv(pd.DataFrame(scores).add_prefix("score_").assign(label=y), table)
    return rocequiv_run(table.with_suffix(""), table, "--set", "pairs_per_job=100")


def main(home):
    base = cost(home, 1, SCORERS)
    longer = cost(home, 10, SCORERS)
    wider = cost(home, 1, 272)
    met = []
    for what, larger in (("122,320 candidates / 12,232", longer), ("36,856 pairs / 3,655", wider)):
        met.append(show(what, larger.seconds / base.seconds, at_most=12, detail=larger.against(base)))
        met.append(show("  peak memory", larger.gigabytes, unit=" GB", at_most=4))
    return all(met)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        raise SystemExit(not main(Path(temporary)))
