"""The data behind the page's interactive parts, packed. assets/data.js reads it back."""

import base64
import math
import zlib
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rocequiv._base.text import counted, percent
from rocequiv.choice.criteria import title
from rocequiv.equivalence.multiplicity import adjusted
from rocequiv.equivalence.registry import TESTS
from rocequiv.equivalence.result import STATUSES
from rocequiv.plots.colours import group_colour
from rocequiv.report import digits, verdicts
from rocequiv.report.better import Better
from rocequiv.report.cases import PARTING, Cases, parting_limit
from rocequiv.report.overview import Overview
from rocequiv.report.picture import thin
from rocequiv.report.wording import ADJUSTMENTS, level

Packed = dict[str, list[str]]

# The pairs among this many of the best measures have every number in the page.
DETAILED = 300
# The pairs among this many have every test's p-value. All others have only the leading test's.
EVERY_TEST = 1000
# The points of all curves together, and the limits for one curve.
_ALL_POINTS = 100_000
_FEWEST_POINTS = 150
_MOST_POINTS = 2000
_TEST_DETAILS = ("statistic", "critical_value", "statistic_ba", "fpr_low", "fpr_high")
# The bits of a pair's flags. The three lowest bits hold its status.
_FLAGS = {"rejected": 8, "equivalent": 16, "at_most": 32, "ab_at_most": 64, "ba_at_most": 128}


def payload(run: Overview) -> dict[str, Any]:
    """Everything as JSON values. Users' names are never keys, which JavaScript could take for its own."""
    results = run.results
    better = Better(run)
    curves = _curves(run)
    lists = _lists(run)
    negatives, positives = results.ranking(run.names[0]).class_sizes
    arrays = (
        curves.pop("arrays") | lists.pop("arrays") | _pair_arrays(run) | {"better": pack(better.verdicts)}
    )
    return {
        **_words(run),
        **curves,
        **lists,
        "positives": float(positives),
        "negatives": float(negatives),
        "isSample": run.advice.weights is not None,
        "margin": run.settings["margin"],
        "adjust": run.adjust,
        "criticalLevel": results.test_options.level,
        "groupColours": [group_colour(group + 1) for group in range(run.clusters["group"].max())],
        "flags": _FLAGS,
        "measures": _measures(run, better),
        "firstPair": [run.names.index(measure) for measure in run.first_pair],
        "order": results.measures.index.get_indexer(run.clusters.index).tolist(),
        "tests": run.tests,
        "arrays": arrays,
    }


def _words(run: Overview) -> dict[str, Any]:
    terms = run.terms
    return {
        "noun": run.noun,
        "item": run.item,
        "aboutWords": terms.about_words,
        "labels": [terms.label("negative"), terms.label("positive")],
        "level": level(run.settings),
        "confidence": percent(run.settings["confidence"]),
        "criteria": [{"id": criterion, "title": title(criterion)} for criterion in run.advice.tables],
        "others": counted(len(run.names) - 1, "other"),
        "statuses": [[status, terms.adapted(meaning)] for status, meaning in STATUSES.items()],
        "records": {
            test.name: {"symbol": test.symbol, "compares": test.compares, "null": test.null}
            for test in TESTS.values()
        },
        "pairVerdicts": [{"key": key, **asdict(each)} for key, each in verdicts.PAIR_VERDICTS.items()],
        "curveVerdicts": [{"key": key, **asdict(each)} for key, each in verdicts.CURVE_VERDICTS.items()],
        "why": {"notAlone": verdicts.WHY_NOT_ALONE, "behind": verdicts.WHY_BEHIND, **verdicts.WHY_CURVES},
    }


def _measures(run: Overview, better: Better) -> list[dict[str, Any]]:
    alphabetical = {measure: place for place, measure in enumerate(sorted(run.names))}
    table = run.advice.table
    return [
        {
            "id": measure,
            "name": run.terms.titles[measure],
            "alphabetical": alphabetical[measure],
            "isLower": run.results.directions[measure] == "lower",
            "value": f"{table.at[measure, 'value']:.3f}",
            "rank": int(table.at[measure, "rank"]),
            "standing": asdict(run.advice.standings[measure]),
            "rival": rival,
            "group": int(run.clusters.at[measure, "group"]),
        }
        for measure, rival in zip(run.names, better.rivals, strict=True)
    ]


def _sign(run: Overview, measure: str) -> int:
    """Turns an oriented score back to the measure's own scale."""
    return -1 if run.results.directions[measure] == "lower" else 1


def _curves(run: Overview) -> dict[str, Any]:
    points = min(max(_ALL_POINTS // len(run.names), _FEWEST_POINTS), _MOST_POINTS)
    step_type = np.int32 if run.advice.weights is None else np.float64
    steps: dict[str, list[NDArray[Any]]] = {"fp": [], "tp": [], "threshold": []}
    is_thinned = False
    for measure in run.names:
        curve = run.results.curve(measure)
        kept = thin(curve, points)
        is_thinned |= len(kept) < len(curve.fp)
        # Steps are smaller numbers than counts, and so pack better.
        steps["fp"].append(np.diff(curve.fp[kept], prepend=0).astype(step_type))
        steps["tp"].append(np.diff(curve.tp[kept], prepend=0).astype(step_type))
        steps["threshold"].append(_sign(run, measure) * curve.thresholds[kept] + 0.0)
    bands = run.results.bands.groupby("measure", sort=False)
    on_grid = [bands.get_group(measure)["tpr"] for measure in run.names]
    arrays = {key: pack(np.concatenate(parts)) for key, parts in steps.items()}
    arrays["ends"] = pack(np.cumsum([len(part) for part in steps["fp"]], dtype=np.int32))
    arrays["gridTpr"] = pack(np.concatenate(on_grid, dtype=np.float32))
    return {"grid": bands.get_group(run.names[0])["fpr"].tolist(), "thinned": is_thinned, "arrays": arrays}


def _lists(run: Overview) -> dict[str, Any]:
    """Each listed case is described once, in `listed`. The lists hold positions in that."""
    cases = Cases(run.results)
    tops = []
    places = []
    for number, measure in enumerate(run.names):
        ranking = run.results.ranking(measure)
        tops.append(cases.top(ranking, _sign(run, measure)))
        if number < parting_limit(len(run.results.labels)):
            places.append(cases.places_to_compare(ranking))
    partings = cases.partings(places)
    parting = partings["case"]
    listed = np.unique(np.concatenate([parting[parting >= 0], *(top["cases"] for top in tops)]))
    partings["case"] = np.where(parting < 0, -1, np.searchsorted(listed, parting)).astype(np.int32)
    for side in ("high", "low"):  # most ties are short, so their lengths pack better than their ends
        partings[f"{side}Tied"] = partings.pop(f"{side}Last") - partings[f"{side}First"]
    return {
        "listed": cases.described(listed.astype(np.intp)),
        "tops": [top | {"cases": np.searchsorted(listed, top["cases"]).tolist()} for top in tops],
        "parting": PARTING,
        "arrays": {f"parting.{key}": pack(values.ravel()) for key, values in partings.items()},
    }


def _pair_arrays(run: Overview) -> Packed:
    detailed = math.comb(DETAILED, 2)
    arrays: Packed = {}
    for test in run.tests:
        arrays |= _test_arrays(run, test, detailed)
    effects = run.pairs[run.leading]
    for column in ("area", "area_upper"):
        arrays |= _packed_numbers(column, digits.from_values(effects[column]))
    arrays |= _packed_numbers("spearman", digits.from_values(effects["spearman"].iloc[:detailed]))
    for criterion, table in run.differences.items():
        for column in ("difference", "low", "high"):
            arrays |= _packed_numbers(
                f"{criterion}.{column}", digits.from_values(table[column].iloc[:detailed])
            )
    return arrays


def _test_arrays(run: Overview, test: str, detailed: int) -> Packed:
    table = run.pairs[test]
    count = len(table) if test == run.leading else math.comb(EVERY_TEST, 2)
    flags = pd.Index(STATUSES).get_indexer(table["status"])
    for flag, bit in _FLAGS.items():
        flags += bit * table[flag].to_numpy()
    arrays = {
        f"{test}.flags": pack(flags[:count].astype(np.uint8)),
        f"{test}.verdict": pack(verdicts.curve_verdicts(table)[:count]),
    }
    log10_p = table["log10_p"].to_numpy()
    arrays |= _packed_numbers(f"{test}.p_value", digits.from_log10(log10_p, up=table["at_most"]), count)
    for adjustment in ADJUSTMENTS:
        rounded = digits.from_log10(adjusted(log10_p, adjustment), up=table["at_most"])
        decides = adjustment == run.adjust
        arrays |= _packed_numbers(f"{test}.p_{adjustment}", rounded, count if decides else detailed)
    for direction in ("ab", "ba"):
        rounded = digits.from_log10(table[f"log10_p_{direction}"], up=table[f"{direction}_at_most"])
        arrays |= _packed_numbers(f"{test}.p_{direction}", rounded, detailed)
    for column in _TEST_DETAILS:
        arrays |= _packed_numbers(f"{test}.{column}", digits.from_values(table[column].iloc[:detailed]))
    return arrays


def _packed_numbers(key: str, rounded: digits.Rounded, count: int | None = None) -> Packed:
    mantissas, exponents = rounded
    return {f"{key}.mantissa": pack(mantissas[:count]), f"{key}.exponent": pack(exponents[:count])}


def pack(values: NDArray[Any]) -> list[str]:
    """The type and the deflated bytes. All first bytes come before all second ones, which deflates better."""
    little_endian = values.astype(values.dtype.newbyteorder("<"))
    planes = little_endian.view(np.uint8).reshape(len(values), values.itemsize).T
    return [values.dtype.name, base64.b64encode(zlib.compress(planes.tobytes(), 4)).decode()]
