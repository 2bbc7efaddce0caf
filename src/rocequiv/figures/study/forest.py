"""The forest plot: one pair's difference in each data set, and its mean."""

from typing import NamedTuple

import pandas as pd
from matplotlib.ticker import MaxNLocator

from rocequiv._base.text import percent
from rocequiv.choice.criteria import title
from rocequiv.figures.canvas import MARGIN, Canvas, NothingToDraw
from rocequiv.figures.options import FigureOptions
from rocequiv.figures.rows import Rows
from rocequiv.figures.subject import Drawn
from rocequiv.figures.typography import fitted
from rocequiv.plots.colours import GREY
from rocequiv.plots.style import GUIDE
from rocequiv.study.results import Study


class _Look(NamedTuple):
    marker: str
    is_filled: bool
    width: float
    dashes: str


_LOOKS = {
    "dataset": _Look("s", True, 0.8, "solid"),
    "here": _Look("D", True, 1.8, "solid"),
    "pooled": _Look("D", False, 1.8, "solid"),
    "new": _Look("", False, 1.2, "dashed"),
}


def forest(study: Study, options: FigureOptions) -> Drawn:
    pair = study.forest_pair(options.pair)
    if not pair:
        raise NothingToDraw("No analysis has two scorers.")
    table = _numbers(study, *pair)
    canvas = Canvas(options, "column")
    em = canvas.em
    names = fitted(pair, 0.8 * canvas.inner_width, canvas.small, study.titles)
    confidence = percent(study.settings["confidence"])
    canvas.note(f"{names[pair[0]]} minus {names[pair[1]]}, with {confidence} intervals")

    summaries = {"here": "Mean of these", "pooled": "Mean of new ones", "new": "One new data set"}
    titles = {
        str(row.Index): summaries.get(row.row) or study.words.title(row.dataset) for row in table.itertuples()
    }
    rows = Rows(canvas, list(titles), titles, list(titles)[::-1], MARGIN + 3 * em, 0.4, 1.5 * em, "data set")
    left = MARGIN + rows.label_width + 4
    ax = canvas.place(left, MARGIN, canvas.width - MARGIN - 1.5 * em - left, rows.height, below=3 * em)
    rows.frame(ax, ruled=True)
    rows.name(ax)
    ax.axvline(0, **GUIDE)
    ax.axhline((table["row"] == "dataset").sum() - 0.5, color=GREY, linewidth=0.4)
    for row in table.itertuples():
        look = _LOOKS[row.row]
        ink = "#333333" if row.row == "dataset" else canvas.palette.accent
        ax.plot([row.low, row.high], [row.Index] * 2, color=ink, linewidth=look.width, linestyle=look.dashes)
        ax.plot(
            row.difference,
            row.Index,
            marker=look.marker,
            color=ink,
            markerfacecolor=ink if look.is_filled else "white",
            markersize=rows.dot * (0.8 if row.row == "dataset" else 1.2),
        )
    ax.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    label = f"Difference in {title(study.criterion)}"
    ax.set_xlabel(label, loc="center" if study.criterion == "auroc" else "right")
    return canvas, table


def _numbers(study: Study, first: str, second: str) -> pd.DataFrame:
    """`row` is "dataset", "here" (their mean), "pooled" (the mean of new ones) or "new" (one new one)."""
    own = study.between(first, second)
    rows = [("dataset", row.Index, row.difference, row.low, row.high) for row in own.itertuples()]
    mean = study.against(first).loc[second]
    if len(own) > 1:
        rows.append(("here", "", mean["difference"], mean["here_low"], mean["here_high"]))
    if pd.notna(mean["p_value"]):
        rows.append(("pooled", "", mean["difference"], mean["low"], mean["high"]))
        rows.append(("new", "", mean["difference"], mean["new_low"], mean["new_high"]))
    table = pd.DataFrame(rows, columns=["row", "dataset", "difference", "low", "high"])
    return table.assign(a=first, b=second)[["a", "b", *table]]
