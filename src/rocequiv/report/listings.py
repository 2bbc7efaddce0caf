"""The rows of the page's tables."""

from typing import Any

import pandas as pd

from rocequiv.equivalence.registry import TESTS
from rocequiv.equivalence.result import STATUSES
from rocequiv.measures.registry import COMMON_NAMES, REGISTRY
from rocequiv.report import verdicts
from rocequiv.report.overview import Overview
from rocequiv.results.naming import SHORT_NAMES


def measure_rows(run: Overview) -> list[dict[str, Any]]:
    """Each measure with its row of ranks.tsv, in the order of the leading criterion."""
    results = run.results
    advice = run.advice
    bundles = results.bundles.set_index("measure")[["bundle"]]
    table = advice.table.join([results.measures, run.clusters, bundles])
    curve_verdicts = verdicts.curve_verdicts(run.pairs[run.leading])
    rows = []
    for measure, row in table.to_dict("index").items():
        is_built_in = run.described[measure]["kind"] != "column" and measure in REGISTRY
        relatives = absent_relatives(measure, run.names) if is_built_in else []
        curves = None
        if measure != advice.reference:
            curves = list(verdicts.CURVE_VERDICTS.values())[
                curve_verdicts[run.pair_number(measure, advice.reference)]
            ]
        more = {
            "id": measure,
            "standing": advice.standings[measure],
            "relatives": [REGISTRY[relative].name for relative in relatives],
            "curves": curves,
            "by_criterion": [ranks.loc[measure] for ranks in advice.tables.values()],
            "search": search_text(measure, results.name(measure), relatives if is_built_in else None),
        }
        rows.append(run.described[measure] | row | more)
    return rows


def absent_relatives(measure: str, present: list[str]) -> list[str]:
    """The built-in measures that always rank as this one does, and that are not among those present."""
    family = REGISTRY[measure].family
    return [
        other.id
        for other in REGISTRY.values()
        if family and other.family == family and other.id not in present
    ]


def search_text(measure: str, display_name: str, relatives: list[str] | None) -> str:
    """Every name under which the page's search finds a measure. `relatives` is None for the user's own."""
    names = [measure, display_name]
    if relatives is not None:
        for built_in in (REGISTRY[each] for each in (measure, *relatives)):
            names += [built_in.id, built_in.name, SHORT_NAMES.get(built_in.name, "")]
            names += [*built_in.aliases, *COMMON_NAMES.get(built_in.id, ())]
            names += [other_name for _, other_name in built_in.other_names]
    return "|".join(dict.fromkeys(filter(None, names)))


def by_measure(table: pd.DataFrame, key: str, measures: list[str]) -> dict[str, dict[Any, pd.Series]]:
    """A long table's rows, by measure and then by the value of `key`."""
    if table.empty:
        return {}
    return {
        measure: dict(table[table["measure"] == measure].set_index(key).iterrows()) for measure in measures
    }


def groups(run: Overview) -> dict[int, list[dict[str, Any]]]:
    """The classes within each group of the tree."""
    found: dict[int, list[dict[str, Any]]] = {}
    for members in run.classes:
        representative = run.clusters.loc[members[0]]
        entry = {
            "number": int(representative["class"]),
            "members": members,
            "auroc": run.results.measures.at[members[0], "auroc"],
        }
        found.setdefault(int(representative["group"]), []).append(entry)
    return {group: sorted(found[group], key=lambda entry: entry["number"]) for group in sorted(found)}


def test_rows(run: Overview) -> list[dict[str, Any]]:
    adapted = run.terms.adapted
    rows = []
    for test in run.tests:
        counts = run.pairs[test]["status"].value_counts()
        # A permutation test is the remedy for a small sample, so that status needs no remark there.
        ordinary = ["ok", "small_sample"] if TESTS[test].null == "permutation" else ["ok"]
        unusual = [status for status in STATUSES if status in counts and status not in ordinary]
        rows.append(
            {
                "name": test,
                "hypothesis": adapted(TESTS[test].hypothesis),
                "note": adapted(TESTS[test].note),
                "rejected": int(run.pairs[test]["rejected"].sum()),
                "disagreement": run.disagreement(test),
                "classes": len(run.results.clustering(test).representatives),
                "statuses": [(int(counts[status]), adapted(STATUSES[status])) for status in unusual],
            }
        )
    return rows
