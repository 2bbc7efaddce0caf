"""A user's table together with the files that go with it."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from rocequiv.dependence import named_columns
from rocequiv.tables import Candidates, TableOptions, read_candidates, read_gold


def carried_columns(settings: Mapping[str, Any]) -> dict[str, str]:
    """The columns that a run's settings name, each with that setting. They travel in candidates.tsv."""
    asked = {name: key for key in ("breakdown", "dependence") for name in named_columns(settings[key])}
    return {name: key for name, key in asked.items() if (name, key) != ("frequency", "breakdown")}


def table_options(section: Any, carried: Mapping[str, str] | None) -> TableOptions:
    return replace(TableOptions.from_config(section), carried=dict(carried or {}))


def read_table(
    table: Path,
    settings: Any,
    gold: Path | None,
    contexts: Path | None,
    *,
    carried: Mapping[str, str] | None = None,
    **how: Any,
) -> Candidates:
    """Read a user's table under the settings of `input`, and check that the contexts are its own."""
    options = table_options(settings, carried)
    candidates = read_candidates(table, options, gold=read_gold(gold, options) if gold else None, **how)
    if contexts:
        from rocequiv.corpus import read_contexts

        read_contexts(contexts).rows_for(
            candidates.frame, source=str(table), lines=candidates.origin.tolist()
        )
    return candidates
