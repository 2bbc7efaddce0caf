"""`rocequiv check`"""

import argparse
import textwrap
from pathlib import Path

from rocequiv.cli.arguments import given_settings
from rocequiv.intake import carried_columns, read_table
from rocequiv.measures.registry import left_out_lines
from rocequiv.plan.scorers import bigrams_in, plan_scores
from rocequiv.settings import resolve
from rocequiv.tables import Layout


def main(arguments: argparse.Namespace) -> int:
    settings = resolve(given_settings(arguments))
    given = settings["input"]
    gold, contexts = (given[key] and Path(given[key]) for key in ("gold", "contexts"))
    candidates = read_table(
        Path(arguments.table), given, gold, contexts, carried=carried_columns(settings), require_labels=False
    )
    summary = candidates.summary
    layout = Layout("f" in candidates.frame, summary.positives is not None, candidates.directions)
    scores, left_out = plan_scores(settings, layout, bigrams_in(contexts))
    names = f"A run would compare {len(scores)}: {', '.join(score.name for score in scores)}."
    print(*summary.details(), *(f"Warning: {warning}" for warning in summary.warnings), sep="\n")
    for line in (names, *left_out_lines(left_out)):
        print(
            textwrap.fill(line, 110, subsequent_indent="  ", break_on_hyphens=False, break_long_words=False)
        )
    if summary.positives is None:
        print("The table lacks labels, which a run needs. Set input.columns.label or input.gold.")
    elif min(summary.positives, summary.negatives or 0) < 2:
        print("A run needs at least 2 candidates in each class. Is input.positive right?")
    return 0
