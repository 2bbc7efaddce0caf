"""Results for tests of figures and the report: the real steps, run in this process without Snakemake."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd

from rocequiv.folder import published_name
from rocequiv.plan import Plan
from rocequiv.results import Results
from rocequiv.settings import merged
from rocequiv.steps import run_step
from rocequiv.tables import write_tsv


def make_results(folder, scores, labels, **settings):
    """Analyse named scores. Settings are those of config.yaml, such as `tests=["nbest"]`."""
    table = Path(folder) / "made-up.tsv"
    write_tsv(pd.DataFrame({"label": np.asarray(labels, dtype=int), **scores}), table)
    return analyse(folder, table, **merged({"input": {"scores": list(scores)}}, settings))


def analyse(folder, table, **settings):
    """Analyse any table that needs no contexts."""
    plan = Plan(merged({"input": {"candidates": str(table)}, "pairs_per_job": 10**6}, settings))

    def placed(paths):
        return [path.replace("<results>", str(folder)) for path in paths]

    def run(key, outputs, **inputs):
        files = {name: placed(paths) for name, paths in inputs.items()}
        run_step(files, placed(outputs), key, [Path(folder) / "steps.log"])

    ingested = plan.ingest.paths("candidates.tsv", "columns.npz", "input.json")
    given = {role: plan.inputs.paths(role) for role in ("candidates", "gold", "contexts")}
    run(plan.ingest.key(), ingested, **given)
    scores, curves = plan.score_files(), plan.curve_files()
    for score, score_file, curve_file in zip(plan.scores, scores, curves, strict=True):
        wildcards = SimpleNamespace(measure=score.token)
        run(plan.score_key(wildcards), [score_file], source=ingested[1:2])
        run(plan.curve_key(wildcards), [curve_file], scores=[score_file], columns=ingested[1:2])
    for file in plan.pair_files():
        wildcards = SimpleNamespace(a=Path(file).parent.name, b=Path(file).stem)
        run(plan.pair.key(wildcards), [file], curves=plan.pair.inputs(wildcards))
    run(plan.tabulate.key(), plan.measure_tables, scores=scores, curves=curves, summary=ingested[2:])
    pairs = plan.gather.paths("pairs.tsv")
    run(plan.gather.key(), pairs, pairs=plan.pair_files(), summary=plan.tabulate.paths("summary.json"))
    run(plan.cluster.key(), plan.tree_files, tables=[*pairs, plan.tabulate.path("measures.tsv")])
    return Results({published_name(path): path for path in placed(plan.tables)}, plan.settings)
