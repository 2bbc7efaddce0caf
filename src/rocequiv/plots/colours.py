"""The palette. It loads no Matplotlib, so that the report can share it."""

from rocequiv._base.errors import InputError

# Okabe and Ito's colour-blind safe palette, with a wine red for its yellow, which is faint on white.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#882255")
GREY = "#767676"

# Black is kept for what belongs to no group. The additions are from Paul Tol's muted palette.
GROUP_COLOURS = (*COLOURS[:6], "#332288", "#882255", "#999933", "#44AA99", "#AA4499", "#117733")


def group_colour(group: int) -> str:
    """The colour, as #RRGGBB, of a group numbered from 1. Colours repeat after 12 groups."""
    if group < 1:
        raise InputError(f"Groups are numbered from 1; there is no group {group}.")
    return GROUP_COLOURS[(group - 1) % len(GROUP_COLOURS)]
