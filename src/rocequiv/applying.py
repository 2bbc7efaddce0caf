"""New candidates ranked by a run's combined classifier."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from rocequiv.combine import Model
from rocequiv.corpus import read_contexts
from rocequiv.errors import InputError
from rocequiv.intake import read_table
from rocequiv.measures import ContextSettings, formula_measures, get_measure, orient, score
from rocequiv.results import Results
from rocequiv.tables import TableOptions, peek

MODEL = "combined_model.json"


def rank_candidates(
    folder: Path, table: Path, reading: dict[str, Any], contexts: Path | None
) -> pd.DataFrame:
    """The table's candidates, likeliest first. `reading` holds the settings of `input`."""
    if not (folder / MODEL).is_file():
        raise InputError(f"{folder}: there is no {MODEL} here. Run with --set combine.enabled=true first.")
    model = Model.load(
        Results.open(folder).file(MODEL) if (folder / "provenance.json").is_file() else folder / MODEL
    )
    try:
        needed = {name: model.metadata["measures"][name] for name in model.measures}
    except (KeyError, TypeError):
        raise InputError(f"{folder / MODEL}: this model does not say how its scores are computed.") from None
    columns = [name for name, measure in needed.items() if measure["kind"] == "column"]
    computed = [
        formula_measures({name: measure["formula"]})[0] if measure["kind"] == "formula" else get_measure(name)
        for name, measure in needed.items()
        if name not in columns
    ]
    reading = reading | {"scores": columns or None}
    if computed and not peek(table, TableOptions.from_config(reading)).has_counts:
        raise InputError(
            f"{table}: the model needs counts (f, f1, f2, N or a, b, c, d), which the table lacks."
        )
    contexts = (
        (contexts or _contexts_of_the_run(folder)) if any(m.needs == "contexts" for m in computed) else None
    )
    candidates = read_table(table, reading, None, contexts, ignore_labels=True)

    scores = candidates.scores[columns]
    if computed:
        values = score(
            candidates.frame,
            computed,
            contexts=read_contexts(contexts) if contexts else None,
            context_settings=ContextSettings.from_config(model.metadata["contexts"]),
            list_size=model.list_size,
        )
        scores = pd.concat([scores, values], axis=1)
    scores = orient(scores, {name: measure["direction"] for name, measure in needed.items()})
    log_odds = pd.Series(model.log_odds(scores))
    ranked = candidates.frame.assign(
        line=candidates.origin, probability=model.predict(scores), log_odds=log_odds
    )
    ranked.insert(0, "rank", log_odds.rank(method="min", ascending=False).astype(np.int64))
    return ranked.sort_values(["rank", "line"])


def _contexts_of_the_run(folder: Path) -> Path:
    """They serve for candidates from the same corpus."""
    places = [folder / "contexts.npz"]
    if (record := folder / "provenance.json").is_file():
        places += [
            Path(i["path"]) for i in json.loads(record.read_bytes())["inputs"] if i["role"] == "contexts"
        ]
    for path in places:
        if path.is_file():
            return path
    raise InputError(
        "The model uses context measures. Give the new candidates' contexts.npz with --contexts."
    )
