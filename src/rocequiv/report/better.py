"""Which of two measures is better by the leading criterion, decided just as the shortlist is."""

import numpy as np
from numpy.typing import NDArray

from rocequiv.report import verdicts
from rocequiv.report.overview import Overview


class Better:
    """`verdicts` has each pair's position in `PAIR_VERDICTS`, and `rivals` has for each measure the number
    of the one that beats it most clearly, or None if it is on the shortlist."""

    def __init__(self, run: Overview) -> None:
        differences = run.differences[run.advice.criterion]
        leads = _evidence_of_leads(run)
        # A measure's lowest rank counts the others whose lead passes one limit, which allows for all
        # comparisons. That limit is not stored, but these others must be those with the clearest leads.
        beaten_count = run.advice.table.loc[run.names, "rank_low"].to_numpy() - 1
        clearest_first = np.argsort(-leads, axis=1, kind="stable")
        beaten_by = np.argsort(clearest_first, axis=1) < beaten_count[:, None]
        self.verdicts = verdicts.pair_verdicts(
            identical=run.is_identical,
            beaten=beaten_by[run.earlier, run.later] | beaten_by[run.later, run.earlier],
            differs_alone=(differences["low"] > 0) | (differences["high"] < 0),
            within_margin=differences["difference"].abs() <= run.advice.recommendation.margin,
        )
        self.rivals = [
            int(rival) if count else None
            for rival, count in zip(clearest_first[:, 0], beaten_count, strict=True)
        ]


def _evidence_of_leads(run: Overview) -> NDArray[np.float64]:
    """How clearly the column's measure is ahead of the row's: −log p, with the sign of the difference."""
    differences = run.differences[run.advice.criterion]
    a = run.results.measures.index.get_indexer(differences["a"])
    b = run.results.measures.index.get_indexer(differences["b"])
    p_values = differences["p_value"].clip(lower=np.finfo(np.float64).tiny)
    for_a = (-np.log(p_values) * np.sign(differences["difference"])).to_numpy()
    evidence = np.zeros((len(run.names), len(run.names)))
    evidence[b, a] = for_a
    evidence[a, b] = -for_a
    return evidence
