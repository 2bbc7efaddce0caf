"""Whether higher or lower values of each score mean positive."""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from rocequiv._base.options import Direction
from rocequiv.tables import names
from rocequiv.tables.options import TableOptions
from rocequiv.tables.rows import Rows


def with_declared(directions: Mapping[str, Direction], options: TableOptions) -> dict[str, Direction]:
    """The directions, overridden by the map in `input.directions`. A name comes before a glob."""
    declared = options.directions if isinstance(options.directions, Mapping) else {}
    result = dict(directions)
    for name in directions:
        patterns = [pattern for pattern in declared if _means(pattern, name, directions)]
        if patterns:
            result[name] = declared[min(patterns, key=names.is_glob)]
    return result


def undeclared(rows: Rows, options: TableOptions) -> list[str]:
    """The scores whose direction no setting gives."""
    if options.directions == "higher":
        return []
    by_number = {column.number: column.name for column in rows.facts.get("columns", ())}
    patterns = [str(by_number.get(reference, reference)) for reference in options.declared_scores]
    patterns += rows.declared
    if isinstance(options.directions, Mapping):
        patterns += options.directions
    return sorted(name for name in rows.scores if not any(_means(p, name, rows.scores) for p in patterns))


def settle_directions(rows: Rows, options: TableOptions) -> None:
    """Give each score its final direction."""
    directions = {name: rows.directions.get(name, "higher") for name in rows.scores}
    rows.directions = with_declared(directions, options)
    if options.directions == "from_data" and "label" in rows.frame:
        for name in undeclared(rows, options):
            rows.directions[name] = _better_direction(rows, rows.scores[name])


def _means(pattern: str, name: str, all_names: Iterable[str]) -> bool:
    """Letter case counts where the pattern is itself a score's name."""
    return pattern == name if pattern in all_names else names.matches(pattern, name)


def _better_direction(rows: Rows, values: NDArray[np.float64]) -> Direction:
    """The direction whose AUROC on the scored rows is at least one half."""
    scored = ~np.isnan(values)
    weights = rows.frame.get(names.SAMPLING_WEIGHT, np.ones(len(values)))[scored]
    is_positive = rows.frame["label"][scored] == 1
    block = np.unique(values[scored], return_inverse=True)[1]
    positives = np.bincount(block, weights * is_positive)
    negatives = np.bincount(block, weights * ~is_positive)
    wins = positives @ (negatives.cumsum() - negatives / 2)
    return "higher" if 2 * wins >= positives.sum() * negatives.sum() else "lower"
