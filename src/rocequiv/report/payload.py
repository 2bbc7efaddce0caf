"""The data behind the page's interactive parts, packed. assets/data.js reads it back."""

import base64
import zlib
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv._base.text import percent
from rocequiv.equivalence.multiplicity import adjusted
from rocequiv.equivalence.registry import TESTS
from rocequiv.equivalence.result import STATUSES
from rocequiv.plots.colours import group_colour
from rocequiv.report import cases, digits
from rocequiv.report.overview import Overview
from rocequiv.report.wording import ADJUSTMENTS, level
from rocequiv.results.naming import display_names
from rocequiv.roc.curve import RocCurve

# How many of the best measures have, for the pairs among them, every number; and every test's p.
DETAILED, EVERY_TEST = 300, 1000
_CURVE_POINTS, _FEWEST_POINTS, _MOST_POINTS = 100_000, 150, 2000
_RECORD = ("symbol", "compares", "null")
_DETAILS = ("statistic", "critical_value", "statistic_ba", "fpr_low", "fpr_high")
_EFFECT_DETAILS = ("auroc_difference", "auroc_difference_low", "auroc_difference_high", "spearman")
# The bits of a pair's flags, above three for its status.
_FLAGS = {"rejected": 8, "equivalent": 16, "at_most": 32, "ab_at_most": 64, "ba_at_most": 128}


def payload(run: Overview) -> dict[str, Any]:
    """Everything as JSON values. Names are never keys, which JavaScript could take for its own."""
    results, terms = run.results, run.terms
    curves, tops = [], []
    ranks: list[NDArray[np.int32]] = []
    for measure in run.names:
        curve, sign = results.curve(measure), -1 if results.directions[measure] == "lower" else 1
        curves.append(_points(curve, sign, len(run.names)))
        tops.append(cases.top(curve.ranking, sign))
        if len(ranks) < cases.parting_limit(len(results.labels)):
            ranks.append(cases.ranks_from_the_top(curve.ranking))
    parting, high, low = cases.partings(ranks, results.labels).reshape(3, -1)
    listed = np.unique(np.concatenate([parting[parting >= 0], *(top["rows"] for top in tops)])).astype(
        np.intp
    )
    bands = results.bands.groupby("measure", sort=False)
    return {
        "noun": run.noun,
        "item": run.item,
        "aboutWords": terms.about_words,
        "labels": [terms.label("negative"), terms.label("positive")],
        "positives": run.positives,
        "negatives": run.negatives,
        "margin": run.settings["margin"],
        "level": level(run.settings),
        "adjust": run.adjust,
        "criticalLevel": results.test_options.level,
        "groupColours": [group_colour(group + 1) for group in range(run.clusters["group"].max())],
        "confidence": percent(run.settings["confidence"]),
        "statuses": list(STATUSES.items()),
        "flags": _FLAGS,
        "measures": [
            entry | {"top": top | {"rows": np.searchsorted(listed, top["rows"]).tolist()}}
            for entry, top in zip(_measures(run), tops, strict=True)
        ],
        "leader": run.names.index(run.advice.leader),
        "listed": cases.described(results, listed),
        "parting": cases.PARTING,
        "order": results.measures.index.get_indexer(run.clusters.index).tolist(),
        "tests": run.tests,
        "records": [[test.name, {key: getattr(test, key) for key in _RECORD}] for test in TESTS.values()],
        "grid": bands.get_group(run.names[0])["fpr"].tolist(),
        "thinned": any(curve["thinned"] for curve in curves),
        "arrays": {
            "ends": pack(np.cumsum([len(curve["fp"]) for curve in curves], dtype=np.int32)),
            **{
                key: pack(np.concatenate([curve[key] for curve in curves]))
                for key in ("fp", "tp", "threshold")
            },
            "gridTpr": pack(np.concatenate([bands.get_group(m)["tpr"] for m in run.names], dtype=np.float32)),
            "partingRow": pack(np.where(parting < 0, -1, np.searchsorted(listed, parting)).astype(np.int32)),
            "partingHigh": pack(high),
            "partingLow": pack(low),
            **_pair_arrays(run),
        },
    }


def _measures(run: Overview) -> list[dict[str, Any]]:
    by_id = {measure: place for place, measure in enumerate(sorted(run.names))}
    titles = display_names(run.names, run.results.name)
    return [
        {"id": measure, "name": titles[measure], "byId": by_id[measure], "lower": row["direction"] == "lower"}
        | {"auroc": f"{row['auroc']:.4f}", "class": int(row["class"]), "group": int(row["group"])}
        for measure, row in run.results.measures.join(run.clusters).iterrows()
    ]


def pack(values: NDArray[Any]) -> list[str]:
    """The type and the deflated bytes. Like bytes go together, since they deflate far better so."""
    planes = values.astype(values.dtype.newbyteorder("<")).view(np.uint8).reshape(len(values), -1).T
    return [values.dtype.name, base64.b64encode(zlib.compress(planes.tobytes(), 4)).decode()]


def _pair_arrays(run: Overview) -> dict[str, list[str]]:
    detailed, arrays = DETAILED * (DETAILED - 1) // 2, {}

    def add(key: str, rounded: digits.Rounded, count: int | None = None) -> None:
        arrays[f"{key}.mantissa"], arrays[f"{key}.exponent"] = (pack(part[:count]) for part in rounded)

    for test in run.tests:
        table = run.pairs[test]
        count = None if test == run.leading else EVERY_TEST * (EVERY_TEST - 1) // 2
        log10_p, bound = table["log10_p"].to_numpy(), table["at_most"].to_numpy()
        flags = pd.Index(STATUSES).get_indexer(table["status"])
        for flag, bit in _FLAGS.items():
            flags += bit * table[flag].to_numpy()
        arrays[f"{test}.flags"] = pack(flags[:count].astype(np.uint8))
        add(f"{test}.p_value", digits.from_log10(log10_p, up=bound), count)
        for how in ADJUSTMENTS:
            reach = count if how == run.adjust else detailed
            add(f"{test}.p_{how}", digits.from_log10(adjusted(log10_p, how), up=bound), reach)
        for way in ("ab", "ba"):
            rounded = digits.from_log10(table[f"log10_p_{way}"], up=table[f"{way}_at_most"])
            add(f"{test}.p_{way}", rounded, detailed)
        for column in _DETAILS:
            add(f"{test}.{column}", digits.from_values(table[column].iloc[:detailed]))
    effects = run.pairs[run.leading]
    for column in ("area", "area_upper"):
        add(column, digits.from_values(effects[column]))
    for column in _EFFECT_DETAILS:
        add(column, digits.from_values(effects[column].iloc[:detailed]))
    return arrays


def thin(curve: RocCurve, points: int) -> NDArray[np.intp]:
    """About `points` of the curve's own points. A long tie keeps both ends, and so its true shape."""
    if len(curve.fpr) <= points:
        return np.arange(len(curve.fpr))
    along = (curve.fpr + curve.tpr) * (points / 2)
    keep = np.diff(np.floor(along), prepend=-1) > 0
    keep[:-1] |= np.diff(along) > 1
    keep[-1] = True
    return np.flatnonzero(keep)


def _points(curve: RocCurve, sign: int, curves: int) -> dict[str, Any]:
    kept = thin(curve, min(max(_CURVE_POINTS // curves, _FEWEST_POINTS), _MOST_POINTS))
    return {
        # Steps, not counts: they are small numbers.
        "fp": np.diff(curve.fp[kept], prepend=0).astype(np.int32),
        "tp": np.diff(curve.tp[kept], prepend=0).astype(np.int32),
        "threshold": sign * curve.thresholds[kept] + 0.0,
        "thinned": len(kept) < len(curve.fp),
    }
