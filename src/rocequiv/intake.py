"""A user's table together with the files that go with it."""

from pathlib import Path
from typing import Any

from rocequiv.tables import Candidates, TableOptions, read_candidates, read_gold


def read_table(
    table: Path, settings: Any, gold: Path | None, contexts: Path | None, **how: Any
) -> Candidates:
    """Read a user's table under the settings of `input`, and check that the contexts are its own."""
    options = TableOptions.from_config(settings)
    candidates = read_candidates(table, options, gold=read_gold(gold, options) if gold else None, **how)
    if contexts:
        from rocequiv.corpus import read_contexts

        read_contexts(contexts).rows_for(
            candidates.frame, source=str(table), lines=candidates.origin.tolist()
        )
    return candidates
