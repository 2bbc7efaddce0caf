"""Results for tests of figures and the report: the real workflow, stopped before it draws."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from running import call

from rocequiv.results import Results
from rocequiv.settings import merged, resolve
from rocequiv.store.work import published_name
from rocequiv.tables import write_tsv


def make_results(folder, scores, labels, **settings):
    """Analyse named scores. Settings are those of config.yaml, such as `tests=["nbest"]`."""
    table = Path(folder) / "made-up.tsv"
    write_tsv(pd.DataFrame({"label": np.asarray(labels, dtype=int), **scores}), table)
    # Declared, so that no made-up score leads to a question about its direction or its missing values.
    described = {"scores": dict.fromkeys(scores, "higher"), "missing": "lowest"}
    return analyse(folder, table, **merged({"input": described}, settings))


def analyse(folder, table, **settings):
    """Analyse any table."""
    settings = merged({"input": {"candidates": str(table)}, "pairs_per_job": 10**6}, settings)
    config = Path(folder) / "made-up.json"
    config.write_text(json.dumps(settings))
    out = Path(folder) / f"made-up-{len(list(Path(folder).iterdir()))}"
    call("rocequiv", "run", "--config", config, "-o", out, "-c", 1, "--", "--omit-from", "figures")
    files = (path for path in out.glob("work/*-*/**/[!.]*") if path.is_file())
    return Results({published_name(path): path for path in files}, resolve(settings))
