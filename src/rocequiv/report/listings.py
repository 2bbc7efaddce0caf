"""The rows of the page's tables."""

from typing import Any

import pandas as pd

from rocequiv.equivalence.registry import TESTS
from rocequiv.equivalence.result import STATUSES
from rocequiv.measures.registry import REGISTRY
from rocequiv.report import wording
from rocequiv.report.overview import Overview
from rocequiv.results.naming import SHORT_NAMES, well_known

_IN_THE_PICTURE, _BEST_IN_THE_PICTURE = 12, 6


def measure_rows(run: Overview) -> list[dict[str, Any]]:
    """In the order of the leading criterion, with its row of ranks.tsv."""
    results, advice = run.results, run.advice
    table = advice.table.join(
        [results.measures, run.clusters, results.bundles.set_index("measure")[["bundle"]]]
    )
    versus, good = run.against_leader().to_dict("index"), set(advice.as_good(advice.criterion))
    rows = []
    for measure, row in table.to_dict("index").items():
        pair = versus.get(measure)
        more = {
            "id": measure,
            "standing": _standing(run, measure, measure in good),
            "verdict": pair and wording.standing(pair["status"], pair["rejected"], pair["equivalent"]),
            "others": [ranks.loc[measure] for ranks in list(advice.tables.values())[1:]],
            "search": "|".join(_known_as(run, measure)),
        }
        rows.append(run.described[measure] | row | more)
    return rows


def _standing(run: Overview, measure: str, is_as_good: bool) -> tuple[str, str]:
    if measure == run.advice.leader:
        return "good", "leads"
    if is_as_good:
        return "good", "as good"
    return ("open", "could be best") if measure in run.advice.shortlist else ("plain", "behind")


def _known_as(run: Overview, measure: str) -> list[str]:
    described = run.described[measure]
    names = [measure, run.results.name(measure), described["title"], SHORT_NAMES.get(described["title"], "")]
    if described["kind"] != "column" and measure in REGISTRY:
        names += [*REGISTRY[measure].aliases, *(name for _, name in REGISTRY[measure].other_names)]
    return list(dict.fromkeys(filter(None, names)))


def pictured(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """The best and the well-known, filled up with the next best."""
    ids = [row["id"] for row in rows]
    chosen = list(dict.fromkeys([*ids[:_BEST_IN_THE_PICTURE], *well_known(ids), *ids]))[:_IN_THE_PICTURE]
    return [row for row in rows if row["id"] in chosen]


def by_measure(table: pd.DataFrame, key: str, measures: list[str]) -> dict[str, dict[Any, pd.Series]]:
    """A long table's rows, by measure and then by the value of `key`."""
    parts = table[table["measure"].isin(measures)].groupby("measure")
    return (
        {measure: dict(parts.get_group(measure).set_index(key).iterrows()) for measure in measures}
        if len(table)
        else {}
    )


def groups(run: Overview) -> dict[int, list[dict[str, Any]]]:
    found: dict[int, list[dict[str, Any]]] = {}
    for members in run.classes:
        first, auroc = run.clusters.loc[members[0]], run.results.measures.at[members[0], "auroc"]
        entry = {"number": int(first["class"]), "members": members, "auroc": auroc}
        found.setdefault(int(first["group"]), []).append(entry)
    return {group: sorted(found[group], key=lambda entry: entry["number"]) for group in sorted(found)}


def test_rows(run: Overview) -> list[dict[str, Any]]:
    rows = []
    for test in run.tests:
        counts = run.pairs[test]["status"].value_counts()
        # The advice for a small sample is a permutation test.
        counts = counts.drop(
            ["ok", "small_sample"] if TESTS[test].null == "permutation" else "ok", errors="ignore"
        )
        rows.append(
            {
                "name": test,
                "hypothesis": TESTS[test].hypothesis,
                "note": TESTS[test].note,
                "rejected": int(run.pairs[test]["rejected"].sum()),
                "disagreement": run.disagreement(test),
                "classes": len(run.results.clustering(test).representatives),
                "statuses": [(int(counts[key]), STATUSES[key]) for key in STATUSES if key in counts],
            }
        )
    return rows
