"""The few measures that a study's figure shows where not all fit."""

from rocequiv.figures.options import FigureOptions
from rocequiv.plots.style import MARKERS
from rocequiv.results.naming import well_known
from rocequiv.study.results import Study


def by_interest(study: Study) -> list[str]:
    """All measures: the recommended one, the leader, the well-known ones, and then the rest."""
    ranked = study.standings().index.tolist()
    return list(dict.fromkeys([study.recommended or ranked[0], ranked[0], *well_known(ranked), *ranked]))


def featured(study: Study, options: FigureOptions, usual_number: int) -> list[str]:
    """Those of `figures.measures`, or else the most interesting."""
    ranked = study.standings().index
    chosen = [name for name in options.measures if name in ranked]
    return chosen[: len(MARKERS)] or by_interest(study)[:usual_number]
