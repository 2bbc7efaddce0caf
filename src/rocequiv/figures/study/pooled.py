"""Figures of the pooled tests: one pair over the data sets, and all measures' mean ranks."""

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from rocequiv._base.text import percent
from rocequiv.choice.criteria import title
from rocequiv.figures.canvas import MARGIN, Canvas
from rocequiv.figures.options import FigureOptions
from rocequiv.figures.rows import MOST_FOR_A_COLUMN, Rows, dot
from rocequiv.figures.subject import Drawn
from rocequiv.figures.typography import fitted
from rocequiv.plots.colours import COLOURS, GREY
from rocequiv.plots.style import GUIDE
from rocequiv.results.naming import well_known
from rocequiv.study.pooling import FEWEST
from rocequiv.study.results import Study

_UNTESTED = f"With fewer than {FEWEST} data sets there is no pooled test."
# A slash keeps these apart from any data set's name.
_POOLED, _NEW = "/pooled", "/new"


def forest(study: Study, options: FigureOptions) -> Drawn:
    first, second = study.forest_pair(options.pair)
    pooled, rows = study.against(first).loc[second], study.leading(study.differences)
    own = rows[(rows["a"] == min(first, second)) & (rows["b"] == max(first, second))].set_index("dataset")
    table = own[["difference", "low", "high"]].copy()
    if first > second:
        table = (0 - table).set_axis(["difference", "high", "low"], axis=1)[["difference", "low", "high"]]
    table.loc[_POOLED] = pooled[["difference", "low", "high"]].astype(float)
    canvas, confidence = Canvas(options, "column"), percent(study.settings["confidence"])
    named = fitted([first, second], 0.8 * canvas.inner_width, canvas.small, study.titles)
    canvas.note(f"{named[first]} less {named[second]}, with {confidence} intervals.")
    if np.isnan(pooled["p_value"]):
        canvas.note(_UNTESTED, joined=True)
    else:
        table.loc[_NEW] = pooled["difference"], pooled["new_low"], pooled["new_high"]
        canvas.note(
            f"Pooled p = {pooled['p_value']:.3g}; Holm-adjusted, {pooled['p_holm']:.3g}.", joined=True
        )
    names, em = table.index.tolist(), canvas.em
    titles = {name: name for name in names} | {_POOLED: "Pooled", _NEW: "A new data set"}
    lines = Rows(canvas, names, titles, names[::-1], MARGIN + 3 * em, 0.4, 1.5 * em, "data set")
    left = MARGIN + lines.label_width + 4
    ax = canvas.place(left, MARGIN, canvas.width - MARGIN - 1.5 * em - left, lines.height, below=3 * em)
    lines.frame(ax, ruled=True)
    lines.name(ax)
    ax.axvline(0, **GUIDE)
    ax.axhline(len(own) - 0.5, color=GREY, linewidth=0.4)
    looks = {_POOLED: (COLOURS[0], "D", 2.2, "solid"), _NEW: (COLOURS[0], "", 1.2, "dashed")}
    for y, (name, row) in enumerate(table.iterrows()):
        ink, marker, width, dashes = looks.get(name, ("#333333", "s", 0.8, "solid"))
        ax.plot([row["low"], row["high"]], [y, y], color=ink, linewidth=width, linestyle=dashes)
        ax.plot(
            row["difference"],
            y,
            marker=marker,
            color=ink,
            markersize=lines.dot * (1.2 if name in looks else 0.8),
        )
    ax.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
    ax.set_xlabel(
        f"Difference in {title(study.criterion)}", loc="center" if study.criterion == "auroc" else "right"
    )
    numbers = table.rename_axis("dataset").reset_index()
    kinds = numbers["dataset"].map({_POOLED: "pooled", _NEW: "new"})
    numbers = numbers.assign(dataset=numbers["dataset"].where(kinds.isna(), ""), row=kinds.fillna("dataset"))
    return canvas, numbers.assign(a=first, b=second)[
        ["a", "b", "row", "dataset", "difference", "low", "high"]
    ]


def mean_ranks(study: Study, options: FigureOptions) -> Drawn:
    """Demšar's diagram with a row for each measure, so that 86 names fit: bars join rows."""
    standings = study.standings()
    table = standings.loc[study.common or standings.index].sort_values("mean_rank", kind="stable")
    names, is_tested = table.index.tolist(), bool(study.common) and table["datasets"].min() >= FEWEST
    bars = study.undivided(names) if is_tested else []
    canvas = Canvas(options, "column" if len(names) <= MOST_FOR_A_COLUMN else "page")
    em = canvas.em
    joining = (
        Line2D([], [], color="black", linewidth=2),
        f"no pair differs at {study.settings['alpha']:g} (Holm)",
    )
    canvas.key([(dot(COLOURS[0]), "mean rank"), *[joining] * bool(bars)])
    if not is_tested:
        canvas.note(_UNTESTED)
    if apart := len(standings) - len(names):
        canvas.note(f"Not shown, as some data set lacks them: {apart:,}.")
    first = [*names[:1], *well_known(names), *names]
    rows = Rows(canvas, names, study.titles, first, MARGIN + 3 * em, 0.4, 1.5 * em, study.noun)
    left, lanes = MARGIN + rows.label_width + 4, _lanes(bars)
    beside = min((max(lanes, default=-1) + 1) * 0.6 * em, 0.25 * canvas.width)
    across = canvas.width - MARGIN - left - beside - em
    ax = canvas.place(left, MARGIN, across, rows.height, below=3 * em)
    rows.frame(ax, ruled=True)
    rows.name(ax)
    ax.scatter(table["mean_rank"], np.arange(len(names)), s=rows.dot**2, c=COLOURS[0], linewidths=0, zorder=3)
    ax.set(xlim=(0.7 - 0.02 * len(standings), table["mean_rank"].max() * 1.03 + 0.3), xlabel="Mean rank")
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    if bars:
        side = canvas.place(left + across + 0.7 * em, MARGIN, beside, rows.height)
        rows.frame(side)
        side.set(xlim=(-0.5, max(lanes) + 0.5))
        side.set_axis_off()
        starts, ends = np.array(bars).T
        side.vlines(
            lanes, starts - 0.2, ends + 0.2, color="black", linewidth=min(2, 0.5 * beside / (max(lanes) + 1))
        )
    joined = [
        " ".join(str(n + 1) for n, (a, b) in enumerate(bars) if a <= at <= b) for at in range(len(names))
    ]
    return canvas, table[["mean_rank"]].assign(bars=joined).reset_index()


def _lanes(bars: list[tuple[int, int]]) -> list[int]:
    """The first column in which each bar is free of those before it."""
    ends: list[int] = []
    lanes = []
    for start, end in bars:
        lanes.append(next((lane for lane, last in enumerate(ends) if last < start), len(ends)))
        ends[lanes[-1] : lanes[-1] + 1] = [end]
    return lanes
