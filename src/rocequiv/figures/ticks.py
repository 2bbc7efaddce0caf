"""Tick labels that are readable and do not touch."""

import re

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import ScalarFormatter

from rocequiv._base.text import power_of_ten


class PlainPowers(ScalarFormatter):
    """Writes an axis's common factor as "× 10⁵" where Matplotlib would write "1e5"."""

    def get_offset(self) -> str:
        text = re.sub(r"e(−?\d+)", _times_a_power, super().get_offset())
        return re.sub(r"^1 ×", "×", text)


def _times_a_power(match: re.Match[str]) -> str:
    return f" × {power_of_ten(int(match[1].replace('−', '-')))}"


def tick_texts(axis: Axis) -> list[str]:
    """The labels that an axis will show, without drawing it."""
    shown = axis.get_tick_params()
    if not shown.get("labelleft", shown.get("labelbottom", True)):
        return []
    low, high = sorted(axis.get_view_interval())
    places = axis.get_majorticklocs()
    texts = axis.get_major_formatter().format_ticks(list(places))
    return [text for place, text in zip(places, texts, strict=True) if low <= place <= high]


def thin_ticks(ax: Axes, gap: float) -> None:
    """Drop ticks of the x axis whose labels would touch the one before, or leave the figure."""
    low, high = sorted(ax.get_xlim())
    labels = [label for label in ax.get_xticklabels() if low <= label.get_position()[0] <= high]
    if not labels or labels[0].get_rotation():
        return
    boxes = [label.get_window_extent().padded(gap / 2) for label in labels]
    kept: list[int] = []
    for index, box in enumerate(boxes):
        is_inside = box.x1 - gap / 2 <= ax.figure.bbox.x1
        if is_inside and not (kept and box.overlaps(boxes[kept[-1]])):
            kept.append(index)
    if len(kept) == len(labels):
        return
    ticks = [labels[index].get_position()[0] for index in kept]
    if isinstance(ax.xaxis.get_major_formatter(), ScalarFormatter):
        ax.set_xticks(ticks)  # the formatter has to stay, as it may show a power of ten beside the axis
    else:
        ax.set_xticks(ticks, [labels[index].get_text() for index in kept])
